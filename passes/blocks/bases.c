// A block may be a struct that holds its fields, or pointers to them. To the survey those are one array or
// none, so here each becomes a root of its own.
#include "blocks/blocks.h"

#include "analysis/points_to.h"

// `double *t = block->t` cannot be substituted in general, but here nothing changes what it loads.
static Node *with_definitions(Node *node, void *facts) {
    Node *definition =
        node->kind == NODE_VARIABLE && node->type->kind == TYPE_POINTER && !node->variable->is_device_pointer
            ? definition_of(facts, node->variable)
            : NULL;
    return definition && !mentions(definition, node->variable) && is_steady_node(facts, definition)
               ? rewrite(node_copy(definition), with_definitions, facts)
               : node;
}

// Where the lvalue keeps the loaded pointer or the member array that it lies behind; NULL if it has neither.
static Node **find_base(Node **slot) {
    Node *node = *slot;
    bool is_pointer = node->type->kind == TYPE_POINTER;
    if (is_pointer && is_lvalue(node))
        return node->kind == NODE_VARIABLE ? NULL : slot;
    if (node->kind == NODE_DECAY && node->children[0]->kind == NODE_MEMBER)
        return slot;
    bool leads_on = is_pointer ? node->kind == NODE_DECAY || node->kind == NODE_ADDRESS ||
                                     node->kind == NODE_CAST || node->kind == NODE_BINARY
                               : node->kind == NODE_INDEX || node->kind == NODE_DEREFERENCE;
    return leads_on ? find_base(&node->children[0]) : NULL;
}

static Variable *root_for(const Blocks *blocks, Node *base, const Access *access) {
    GHashTableIter known;
    gpointer root = NULL, other = NULL;
    for (g_hash_table_iter_init(&known, blocks->bases); g_hash_table_iter_next(&known, &root, &other);)
        if (nodes_equal(other, base))
            return root;
    const Node *member = base->kind == NODE_DECAY ? base->children[0] : base;
    bool has_name = member->kind == NODE_MEMBER && member->field->name;
    Type *type = base->type->element->kind == TYPE_VOID ? pointer_to(access->lvalue->type) : base->type;
    Variable *added =
        new_variable(has_name ? member->field->name : access_name(access), type, base->location);
    added->pointees = objects_of_pointer(base);
    g_hash_table_insert(blocks->bases, added, node_copy(base));
    return added;
}

// As in `column[jl].t[jk]`, whose root already shows the column.
static bool changes_within_block(const Facts *facts, const Node *base, const Access *access) {
    bool is_innermost = true;
    for (const Context *loop = access->context; loop && loop->outer; loop = loop->outer) {
        if (loop->counter && (!loop->parallel || is_innermost) &&
            depends_on(facts, base, loop->counter->node->variable))
            return true;
        is_innermost &= !loop->parallel;
    }
    return false;
}

static void rebase(const Blocks *blocks, Access *access) {
    Node *element = rewrite(node_copy(access->lvalue), with_definitions, blocks->facts),
         *rooted = node_copy(element);
    Node **base = is_arithmetic(rooted->type) ? find_base(&rooted) : NULL;
    if (!base || !is_steady_node(blocks->facts, *base) || changes_within_block(blocks->facts, *base, access))
        return;
    *base = make_variable(root_for(blocks, *base, access));
    Address address = address_of(blocks->facts, rooted);
    if (!address.is_exact)
        return;
    access->address = address;
    access->address.element = element;
}

void name_bases(const Blocks *blocks) {
    FOR_EACH(Access, access, blocks->survey.accesses)
        if (access->is_certain && access->address.is_pointee && !base_of_root(blocks, access->address.root) &&
            (!access->address.root || access->address.element != access->lvalue))
            rebase(blocks, access);
}

Node *base_of_root(const Blocks *blocks, const Variable *root) {
    return root ? g_hash_table_lookup(blocks->bases, root) : NULL;
}
