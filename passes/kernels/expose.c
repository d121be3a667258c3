// Sorts what a region takes from outside. A scalar that it does not change stays a value. One that each
// iteration sets before using it becomes a local. All the rest is memory, reached through a pointer.
#include "analysis/facts.h"
#include "analysis/liveness.h"
#include "analysis/points_to.h"
#include "ir/jumps.h"
#include "kernels/sharing.h"

static Node *without_cast_to_same_element(Node *pointer, const Type *element) {
    Node *source = without_casts(pointer);
    return source->type->kind == TYPE_POINTER && types_equal(source->type->element, element) ? source : NULL;
}

Node *simplify_pointers(Node *node, G_GNUC_UNUSED void *context) {
    Node *first = node->count > 0 ? node->children[0] : NULL;
    if (!first)
        return node;
    bool is_first_element = node->kind == NODE_DEREFERENCE ||
                            (node->kind == NODE_INDEX && is_constant(without_casts(node->children[1]), 0));
    if (is_first_element && first->kind == NODE_ADDRESS)
        return located(first->children[0], node->location);
    if (node->kind == NODE_ADDRESS && first->kind == NODE_DEREFERENCE)
        return first->children[0];
    Node *source = NULL;
    if (node->kind == NODE_DECAY && first->kind == NODE_DEREFERENCE)
        source = without_cast_to_same_element(first->children[0], node->type->element);
    else if (node->kind == NODE_CAST && node->type->kind == TYPE_POINTER)
        source = without_cast_to_same_element(node, node->type->element);
    return source ? located(source, node->location) : node;
}

static void expose(Region *region, Outer *outer) {
    Variable *variable = outer->variable;
    outer->held = variable->type;
    Type *pointee = outer->held->kind == TYPE_ARRAY ? outer->held->element : outer->held;
    outer->variable = new_variable(variable->name, pointer_to(pointee), variable->location);
    outer->variable->pointees = g_ptr_array_new();
    outer->variable->is_table = outer->table != NULL;
    outer->variable->elements = element_count(outer->held);
    if (outer->origin && outer->origin->object)
        g_ptr_array_add(outer->variable->pointees, outer->origin->object);
    replace_equal(region->body, make_variable(variable),
                  make_dereference(make_cast(pointer_to(outer->held), make_variable(outer->variable))));
}

static bool is_reached_by_pointer(Node *tree, const Variable *origin) {
    if (!origin || !origin->object || !is_pointed_to(origin))
        return false;
    FOR_EACH_NODE(node, tree) {
        bool is_indirect =
            (node->kind == NODE_DEREFERENCE || node->kind == NODE_INDEX) && !holding_variable(node);
        if (is_indirect && g_ptr_array_find(objects_of_lvalue(node), origin->object, NULL))
            return true;
    }
    return false;
}

static Node *clause_on(Node *loop, const Variable *variable) {
    for (int n = 1; n < loop->count; n++)
        if (is_variable(loop->children[n]->children[0], variable) && !loop->children[n]->children[2])
            return loop->children[n];
    return NULL;
}

static bool is_always_set(Node *body, const Variable *variable) {
    Liveness liveness = {.variable = variable, .is_live_at_end = true};
    solve_liveness(&liveness, body);
    g_hash_table_unref(liveness.live_exits);
    return !liveness.is_live_at_start;
}

static void drop_clause(Node *loop, const Node *clause) {
    for (int n = 1; n < loop->count; n++)
        if (loop->children[n] == clause)
            loop->children[n] = loop->children[--loop->count];
}

// If its last value matters, each iteration ends by storing to the outer variable.
static void localize(Region *region, Outer *outer, const Facts *facts) {
    Node *loop = outermost_loop(region), *body = loop->children[0]->children[FOR_BODY];
    Variable *variable = outer->variable;
    Node *clause = clause_on(loop, variable);
    g_autoptr(Facts) inside = gather_facts(body);
    bool is_inside =
        facts_of(inside, variable)->mentions + (clause != NULL) == facts_of(facts, variable)->mentions;
    if (!is_inside || (clause ? clause->op != OP_NONE : is_live_at_start(body, variable)))
        return;
    bool needs_last_value = !clause && may_outlive(region->nest, outer->origin);
    if (needs_last_value && !is_always_set(body, variable))
        return;
    Variable *local = ARENA_NEW(Variable);
    *local = *variable;
    local->storage = STORAGE_AUTOMATIC;
    replace_equal(body, make_variable(variable), make_variable(local));
    prepend_all(body, make_block_of(make_declare(local, NULL)));
    if (needs_last_value)
        node_append(body,
                    make_assign(located(make_variable(variable), loop->location), make_variable(local)));
    else
        add_sharing(region, (Sharing){.variable = outer->origin,
                                      .item = clause ? clause->item : NULL,
                                      .is_written_alike = true});
    drop_clause(loop, clause);
}

static bool is_set_only_by_name(const Region *region, const Facts *facts, const Variable *variable) {
    const Outer *outer = find_outer(region, variable);
    return !facts_of(facts, variable)->is_addressed &&
           !(outer && is_reached_by_pointer(region->body, outer->origin));
}

static bool is_stored_in(Node *tree, const Variable *variable) {
    g_autoptr(Facts) facts = gather_facts(tree);
    return facts_of(facts, variable)->stores > 0;
}

static bool is_fixed_during(const Region *region, const Facts *facts, Node *expression, Node *loop) {
    g_autoptr(Facts) own = gather_facts(loop);
    FOR_EACH_NODE(node, expression) {
        bool is_load = node->kind != NODE_VARIABLE && is_lvalue(node) && !holding_variable(node);
        if (is_load ? may_be_stored(facts, node)
                    : node->kind == NODE_VARIABLE && (facts_of(own, node->variable)->stores > 0 ||
                                                      !is_set_only_by_name(region, facts, node->variable)))
            return false;
    }
    return true;
}

// Whether the header alone tells the value that the loop leaves in its counter.
static bool ends_predictably(const Region *region, const Facts *facts, Node *loop, const LoopHeader *header) {
    Node *body = loop->children[FOR_BODY];
    return header->counter->type->is_signed && header->limit->type->is_signed &&
           (!header->step || without_casts(header->step)->kind == NODE_INTEGER) &&
           header->is_subtracting == is_descending(header) && !is_stored_in(body, header->counter) &&
           !has_exit(body) && !has_entry(region->body, &loop, 1) &&
           is_set_only_by_name(region, facts, header->counter) &&
           is_fixed_during(region, facts, header->first, loop) &&
           is_fixed_during(region, facts, header->limit, loop);
}

static bool outlives_region(const Region *region, const Variable *variable) {
    const Outer *outer = find_outer(region, variable);
    return outer && outer->origin && may_outlive(region->nest, outer->origin);
}

static GHashTable *live_exits_of(const Region *region, const Variable *variable) {
    Liveness liveness = {.variable = variable, .is_live_at_end = outlives_region(region, variable)};
    solve_liveness(&liveness, region->body);
    return liveness.live_exits;
}

// A loop whose counter is read afterwards, as a global one may be, gets its own and then sets the other.
static void separate_counters(Region *region) {
    g_autoptr(Facts) facts = gather_facts(region->body);
    g_autoptr(GHashTable) exits = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    FOR_EACH_NODE(loop, region->body) {
        LoopHeader header;
        if (!match_loop_header(loop, &header) || header.declares_counter)
            continue;
        if (!g_hash_table_contains(exits, header.counter))
            g_hash_table_insert(exits, header.counter, live_exits_of(region, header.counter));
        bool is_live = g_hash_table_contains(g_hash_table_lookup(exits, header.counter), loop);
        if (!(is_live || outlives_region(region, header.counter)) ||
            !ends_predictably(region, facts, loop, &header))
            continue;
        Node *ending = make_assign(located(make_variable(header.counter), loop->location),
                                   counter_after(&header, trip_count(&header)));
        Variable *own = new_variable(header.counter->name, header.counter->type, loop->location);
        loop->children[FOR_START] = make_declare(own, header.first);
        FOR_EACH_NODE(node, loop)
            if (is_variable(node, header.counter))
                node->variable = own;
        if (is_live)
            *loop = *make_sequence(node_moved(loop), ending);
    }
    tidy(region->body);
}

void expose_memory(Region *region) {
    separate_counters(region);
    g_autoptr(Facts) facts = gather_facts(region->body);
    FOR_EACH(Outer, outer, region->outers) {
        const VariableFacts *known = facts_of(facts, outer->variable);
        bool is_candidate =
            outer->origin && known->stores > 0 && !known->is_addressed && is_scalar(outer->variable->type);
        if (is_candidate && !is_reached_by_pointer(region->body, outer->origin))
            localize(region, outer, facts);
    }
    facts_free(facts);
    facts = gather_facts(region->body);
    FOR_EACH(Outer, outer, region->outers) {
        Variable *variable = outer->variable;
        bool is_value = is_scalar(variable->type) && (outer->text || outer->function) &&
                        is_unchanged(facts, variable) && !is_reached_by_pointer(region->body, outer->origin);
        if (!is_value)
            expose(region, outer);
    }
    rewrite(region->body, simplify_pointers, NULL);
}
