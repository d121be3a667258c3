// Moves to the host what is the same in all iterations and decides where data is: loads of sizes, pointers
// and parameters, choices between arrays, and the addresses of members. Kernels get the results as arguments,
// so the structs that lead to an array need no mirror.
#include "analysis/address.h"
#include "analysis/points_to.h"
#include "kernels/region.h"

typedef struct {
    Region *region;
    Facts *facts;
    bool takes_parts;
} Hoister;

typedef struct {
    bool is_conditional; // the kernel might not have evaluated it
    bool is_bound;       // of the outermost loop, which the pragma promises does not change
} Place;

static const char *name_for(const Node *node) {
    if (node->kind == NODE_MEMBER && node->field->name)
        return node->field->name;
    if (node->kind == NODE_VARIABLE)
        return node->variable->name;
    return node->count > 0 ? name_for(node->children[node->kind == NODE_CONDITIONAL]) : "value";
}

static Variable *moved_before(const Hoister *hoister, const Node *source) {
    FOR_EACH(Node, known, hoister->region->hoisted)
        if (nodes_equal(known, source))
            return hoister->region->hoisted_to->pdata[known_index];
    return NULL;
}

static Variable *remember(Hoister *hoister, const Node *source, Variable *result) {
    g_ptr_array_add(hoister->region->hoisted, node_copy(source));
    g_ptr_array_add(hoister->region->hoisted_to, result);
    return result;
}

static Outer *outer_holding(const Hoister *hoister, Node *lvalue) {
    Address address = address_of(hoister->facts, lvalue);
    Outer *outer = address.root ? find_outer(hoister->region, address.root) : NULL;
    return outer && outer->held ? outer : NULL;
}

static bool is_bit_field(const Node *node) {
    return node->kind == NODE_MEMBER && node->field->bit_width >= 0;
}

// An element of a field stays: only the device may have it, and fetching it would wait for that.
static bool is_worth_loading(const Hoister *hoister, Node *lvalue) {
    const Outer *outer = outer_holding(hoister, lvalue);
    return lvalue->type->kind != TYPE_FLOATING || lvalue->kind == NODE_MEMBER ||
           (outer && is_scalar(outer->held));
}

static Variable *hoist_load(Hoister *hoister, Node *lvalue, Place place) {
    Node *source = for_host(hoister->facts, lvalue);
    Variable *value = moved_before(hoister, source);
    // On the CPU the user's text stays, and its names must stay apart too.
    if (!value && is_on_device(hoister->region))
        value = synonym_of(hoister->region, source);
    if (value)
        return value;
    value = remember(hoister, source, new_variable(name_for(lvalue), lvalue->type, lvalue->location));
    value->pointees = lvalue->type->kind == TYPE_POINTER ? objects_of_pointer(lvalue) : NULL;
    const Outer *outer = outer_holding(hoister, lvalue);
    value->origin = outer && is_scalar(outer->held) && !outer->part ? outer->origin : NULL;
    // A subscript may be anything where its loop does not run.
    bool may_be_unmapped = contains_kind(source, NODE_INDEX)
                               ? !place.is_bound
                               : place.is_conditional && !(outer && !outer->part);
    node_append(hoister->region->prologue, make_declare(value, NULL));
    node_append(hoister->region->prologue,
                make_evaluate(make_call("hybridc_peek", &type_void, 4, make_address(make_variable(value)),
                                        make_address(source), make_int(lvalue->type->size),
                                        make_int(may_be_unmapped))));
    return value;
}

static Variable *hoist_choice(Hoister *hoister, Node *choice) {
    Node *source = for_host(hoister->facts, choice);
    Variable *value = moved_before(hoister, source);
    if (!value) {
        value = remember(hoister, source, declare_in(hoister->region->prologue, name_for(choice), source));
        value->pointees = objects_of_pointer(choice);
    }
    return value;
}

static Node *hoist_part(Hoister *hoister, Node *member) {
    Node *source = for_host(hoister->facts, member);
    Variable *pointer = moved_before(hoister, source);
    if (!pointer) {
        const Outer *parent = outer_holding(hoister, member);
        pointer =
            remember(hoister, source, add_part(hoister->region, source, parent ? parent->origin : NULL));
    }
    Node *address = make_cast(pointer_to(member->type), located(make_variable(pointer), member->location));
    return make_dereference(address);
}

// Whether the node's child is used for where it is, and not for its value.
static bool takes_place_of(const Node *node, int child) {
    return child == 0 && (stored_lvalue(node) || node->kind == NODE_COMBINE || node->kind == NODE_MEMBER ||
                          node->kind == NODE_ADDRESS || node->kind == NODE_DECAY ||
                          (node->kind == NODE_CLAUSE && node->children[0]->type->kind != TYPE_POINTER));
}

static bool is_outer_memory(const Hoister *hoister, Node *node) {
    if (!node->type || !is_lvalue(node) || holding_variable(node) || is_bit_field(node) ||
        !has_uniform_address(hoister->facts, node))
        return false;
    Variable *root = address_of(hoister->facts, node).root;
    return root && !root->is_device_pointer;
}

static Node *hoisted(Hoister *hoister, Node *node, bool is_value, Place place) {
    if (!node)
        return NULL;
    if (is_outer_memory(hoister, node)) {
        if (is_value && is_scalar(node->type) && !node->type->is_volatile &&
            is_worth_loading(hoister, node) && (place.is_bound || !may_be_stored(hoister->facts, node)))
            return located(make_variable(hoist_load(hoister, node, place)), node->location);
        if (hoister->takes_parts && node->kind == NODE_MEMBER && !node->children[0]->type->record->is_union)
            return hoist_part(hoister, node);
    }
    if (node->kind == NODE_CONDITIONAL && node->type->kind == TYPE_POINTER &&
        is_uniform(hoister->facts, node))
        return located(make_variable(hoist_choice(hoister, node)), node->location);
    bool is_outermost = node->kind == NODE_FOR && outermost_loop(hoister->region) &&
                        outermost_loop(hoister->region)->children[0] == node;
    for (int n = 0; n < node->count; n++) {
        bool is_branch = node->kind == NODE_IF || node->kind == NODE_CONDITIONAL ||
                         node->kind == NODE_SWITCH || node->op == OP_AND || node->op == OP_OR;
        Place inner = {.is_conditional = place.is_conditional || (is_branch && n > 0),
                       .is_bound = is_outermost ? n != FOR_BODY : place.is_bound};
        node->children[n] = hoisted(hoister, node->children[n], !takes_place_of(node, n), inner);
    }
    return simplify_pointers(node, NULL);
}

// The value that the outermost counter is left with needs no kernel.
static void hoist_last_counter(Region *region, const Facts *facts) {
    Node *last = region->body->count > 1 ? region->body->children[region->body->count - 1] : NULL;
    Node *store = last && last->kind == NODE_EVALUATE ? last->children[0] : NULL;
    if (!store || store->kind != NODE_ASSIGN || store->children[0]->kind != NODE_DEREFERENCE ||
        !is_uniform(facts, store->children[1]))
        return;
    find_outer(region, store->children[0]->children[0]->variable)->is_set_by_host = true;
    node_append(region->epilogue, make_evaluate(for_host(facts, store)));
    region->body->count--;
}

// Members are taken last, since it is through them that a load is seen not to be stored to.
bool hoist_uniform_loads(Region *region) {
    g_autoptr(Facts) facts = gather_facts(region->body);
    Hoister hoister = {.region = region, .facts = facts};
    uint64_t original = node_fingerprint(region->body);
    hoisted(&hoister, region->body, true, (Place){0});
    if (node_fingerprint(region->body) == original) {
        hoist_last_counter(region, hoister.facts);
        hoister.takes_parts = true;
        hoisted(&hoister, region->body, true, (Place){0});
    }
    return node_fingerprint(region->body) != original;
}
