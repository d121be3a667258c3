// A local struct whose address is not taken becomes a variable for each member. So a pointer or a size that
// travels in a struct is followed like any other.
#include "analysis/facts.h"
#include "kernels/region.h"

typedef struct {
    GHashTable *members; // from each such struct to a GPtrArray of Variable, by field
    Facts *facts;
    bool has_changed;
} Scalarizer;

static bool has_plain_fields(const Type *type) {
    if (type->kind != TYPE_RECORD || type->record->is_union || type->record->fields->len == 0)
        return false;
    FOR_EACH(Field, field, type->record->fields)
        if (field->bit_width >= 0 || field->type->size == 0)
            return false;
    return true;
}

static Node *member_of(const Node *value, Field *field) {
    return value->kind == NODE_INITIALIZER ? make_zero(field->type) : make_member(node_copy(value), field);
}

static void append_copy(Node *block, Node *target, Node *value) {
    if (target->type->kind != TYPE_ARRAY) {
        node_append(block, make_assign(target, value));
        return;
    }
    Variable *counter = new_variable("n", &type_int, target->location);
    Node *body = make_block();
    append_copy(body, make_index(target, make_variable(counter)),
                value->kind == NODE_INITIALIZER ? make_zero(target->type->element)
                                                : make_index(value, make_variable(counter)));
    node_append(block, make_counting_loop(counter, make_int(target->type->length), body));
}

// Whether copying member by member reads the same places as copying at once.
static bool is_steady(const Scalarizer *scalarizer, const Node *target, const Node *side) {
    if (side->kind == NODE_INITIALIZER || side->kind == NODE_VARIABLE)
        return true;
    if (!is_lvalue(side))
        return false;
    Variable *holder = holding_variable(target);
    return is_stable(scalarizer->facts, make_address(node_copy(side))) ||
           (holder && side != target && !mentions(side, holder));
}

static bool gains_from_members(const Scalarizer *scalarizer, const Node *side) {
    return is_lvalue(side) && (side->kind == NODE_VARIABLE || has_uniform_address(scalarizer->facts, side));
}

static Node *split_copy(Node *node, void *context) {
    Scalarizer *scalarizer = context;
    Node *store =
        node->kind == NODE_EVALUATE && node->children[0]->kind == NODE_ASSIGN ? node->children[0] : NULL;
    Node *target = store                        ? store->children[0]
                   : node->kind == NODE_DECLARE ? make_variable(node->variable)
                                                : NULL;
    Node *value = store ? store->children[1] : target ? node->children[0] : NULL;
    if (!value || !has_plain_fields(target->type))
        return node;
    value = without_casts(value);
    bool is_local_copy =
        target->kind == NODE_VARIABLE && (value->kind == NODE_VARIABLE || value->kind == NODE_INITIALIZER);
    if (!is_steady(scalarizer, target, target) || !is_steady(scalarizer, target, value) ||
        !(is_local_copy || gains_from_members(scalarizer, target) || gains_from_members(scalarizer, value)))
        return node;
    Node *block = make_sequence(store ? make_block() : make_declare(node->variable, NULL), make_block());
    FOR_EACH(Field, field, target->type->record->fields)
        append_copy(block, make_member(located(node_copy(target), node->location), field),
                    member_of(value, field));
    scalarizer->has_changed = true;
    return block;
}

static GPtrArray *member_variables(const Variable *record) {
    GPtrArray *members = g_ptr_array_new();
    FOR_EACH(Field, field, record->type->record->fields)
        g_ptr_array_add(
            members, new_variable(arena_format("%s_%s", record->name, field->name ? field->name : "member"),
                                  field->type, record->location));
    return members;
}

static void keep_whole_records(Scalarizer *scalarizer, const Node *node, const Node *parent) {
    if (node->kind == NODE_VARIABLE && parent->kind != NODE_MEMBER)
        g_hash_table_remove(scalarizer->members, node->variable);
    for (int n = 0; n < node->count; n++)
        if (node->children[n])
            keep_whole_records(scalarizer, node->children[n], node);
}

static Node *use_members(Node *node, void *context) {
    Scalarizer *scalarizer = context;
    const Node *record = node->kind == NODE_MEMBER && node->children[0]->kind == NODE_VARIABLE
                             ? node->children[0]
                         : node->kind == NODE_DECLARE ? node
                                                      : NULL;
    GPtrArray *members = record ? g_hash_table_lookup(scalarizer->members, record->variable) : NULL;
    if (!members)
        return node;
    scalarizer->has_changed = true;
    if (node->kind == NODE_DECLARE) {
        Node *block = make_sequence(make_block(), make_block());
        FOR_EACH(Variable, member, members)
            node_append(block, make_declare(member, NULL));
        return block;
    }
    guint position = 0;
    g_ptr_array_find(record->type->record->fields, node->field, &position);
    Variable *member = members->pdata[position];
    member->pointees = member->pointees ? member->pointees : node->pointees;
    Node *mention = located(make_variable(member), node->location);
    mention->pointees = node->pointees;
    return mention;
}

static bool has_records(const Node *node) {
    for (int n = 0; n < node->count; n++)
        if (node->children[n] && has_records(node->children[n]))
            return true;
    const Type *type = node->kind == NODE_DECLARE ? node->variable->type : node->type;
    return type && type->kind == TYPE_RECORD;
}

bool scalarize_records(Node *tree) {
    if (!has_records(tree))
        return false;
    g_autoptr(GHashTable) members =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(Facts) facts = gather_facts(tree);
    Scalarizer scalarizer = {.members = members, .facts = facts};
    rewrite(tree, split_copy, &scalarizer);
    FOR_EACH_NODE(node, tree)
        if (node->kind == NODE_DECLARE && !node->children[0] && has_plain_fields(node->variable->type))
            g_hash_table_insert(members, node->variable, member_variables(node->variable));
    keep_whole_records(&scalarizer, tree, NULL);
    rewrite(tree, use_members, &scalarizer);
    tidy(tree);
    return scalarizer.has_changed;
}
