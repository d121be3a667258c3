// Puts the steps together: blocks of iterations around the vector form of a body, and totals for each lane.
#include "analysis/address.h"
#include "ir/copy.h"
#include "kernels/sharing.h"
#include "lanes/steps.h"

// A smaller body is written twice, so that its whole blocks test no mask.
enum { LARGEST_REPEATED_BODY = 1200 };

static Node *lane_count(void) {
    return lanes_constant("HYBRIDC_LANES", &type_int);
}

// Returns the pointers that stand for them.
static GPtrArray *move_local_arrays(Node *body, Node *thread) {
    GPtrArray *pointers = g_ptr_array_new();
    g_autoptr(Facts) facts = gather_facts(body);
    FOR_EACH_NODE(node, body)
        if (node->kind == NODE_DECLARE &&
            (!is_scalar(node->variable->type) || facts_of(facts, node->variable)->is_addressed))
            g_ptr_array_add(pointers, move_to_thread(body, node, thread, "hybridc_lane_scratch"));
    return pointers;
}

static GHashTable *own_lvalues(Node *body, GPtrArray *pointers) {
    GHashTable *own = g_hash_table_new(NULL, NULL);
    g_autoptr(Facts) facts = gather_facts(body);
    FOR_EACH_NODE(node, pointers->len > 0 ? body : NULL) {
        if (!node->type || !is_lvalue(node) || node->kind == NODE_VARIABLE)
            continue;
        g_autoptr(GArray) addresses = addresses_of(facts, node);
        if (addresses->len > 0 && g_ptr_array_find(pointers, g_array_index(addresses, Address, 0).root, NULL))
            g_hash_table_add(own, node);
    }
    return own;
}

// Gives each lane a part of the total, from the start of `before` to the end of `after`.
static Variable *add_part_of_total(Stepper *stepper, const Node *combination, Node *before, Node *after) {
    Variable *total = combination->children[0]->variable,
             *lane = new_variable("lane", &type_int, (Location){0});
    Variable *part = new_variable(total->name, total->type, total->location);
    Variable *lanes =
        declare_in(before, total->name, splat(total->type, identity_of(combination->op, total->type)));
    g_hash_table_insert(stepper->vectors, part, lanes);
    node_append(after, make_counting_loop(lane, lane_count(),
                                          plain_update(combination->op, make_variable(total),
                                                       lane_of(lanes, total->type, lane))));
    return part;
}

// Adds the parts to `varying`.
static void divide_totals(Stepper *stepper, Node *body, Node *before, Node *after, GPtrArray *varying) {
    g_autoptr(GHashTable) parts = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE(node, body) {
        if (node->kind != NODE_COMBINE)
            continue;
        Variable *total = node->children[0]->variable;
        if (!g_hash_table_contains(parts, total))
            g_hash_table_insert(parts, total, add_part_of_total(stepper, node, before, after));
        Variable *part = g_hash_table_lookup(parts, total);
        add_unique(varying, part);
        *node = *located(plain_update(node->op, make_variable(part), node->children[1]), node->location);
    }
}

// The start of a block of iterations: its counters and its mask.
static Node *block_start(Stepper *stepper, const LoopHeader *header, Variable *trip) {
    Node *start = make_block();
    Variable *counter = header->counter;
    Linear *parts = scratch_allocate(sizeof(Linear));
    Node *first = make_binary(OP_ADD, make_cast(&type_long, node_copy(header->first)),
                              make_binary(OP_MULTIPLY, make_variable(trip), signed_step(header)));
    *parts = (Linear){make_variable(declare_in(start, arena_format("%s_base", counter->name), first)),
                      signed_step(header), NULL};
    Node *steps = vector_operation(OP_MULTIPLY, lanes_constant("HYBRIDC_LANE_NUMBERS", mask_type()),
                                   splat(&type_long, signed_step(header)));
    Node *lanes =
        vector_operation(OP_ADD, splat(counter->type, make_cast(counter->type, node_copy(parts->base))),
                         converted(counter->type, steps));
    g_hash_table_insert(stepper->vectors, counter, declare_in(start, counter->name, lanes));
    if (header->relation != OP_NOT_EQUAL || counter->type->is_signed) // else it may wrap
        g_hash_table_insert(stepper->linears, counter, parts);
    stepper->on = declare_in(
        start, "on", with_arguments(pure_call("hybridc_mask", mask_type()), 1, make_variable(stepper->live)));
    return start;
}

// while (trip + room <= end) { body; trip += HYBRIDC_LANES; }
static Node *blocks_loop(Variable *trip, Node *room, Variable *end, Node *body) {
    Node *fits =
        make_binary(OP_LESS_EQUAL, make_binary(OP_ADD, make_variable(trip), room), make_variable(end));
    return node_new(NODE_FOR, NULL, (Location){0}, 4, NULL, fits,
                    plain_update(OP_ADD, make_variable(trip), lane_count())->children[0], body);
}

static void add_blocks(Node *whole, Variable *trip, Variable *end, Variable *live, Node *code,
                       bool is_small) {
    if (is_small) {
        Node *full = replace_equal(renamed_copy(code), make_variable(live),
                                   lanes_constant("HYBRIDC_ALL_LANES", &type_unsigned));
        node_append(whole, blocks_loop(trip, lane_count(), end, full));
    }
    Node *left = make_binary(OP_SUBTRACT, make_variable(end), make_variable(trip));
    prepend_all(code, make_block_of(make_declare(
                          live, with_arguments(pure_call("hybridc_live", &type_unsigned), 1, left))));
    node_append(whole,
                is_small ? make_if(make_binary(OP_LESS, make_variable(trip), make_variable(end)), code, NULL)
                         : blocks_loop(trip, make_int(1), end, code));
}

Node *in_lock_step(Node *loop, Trips trips, Node *thread) {
    loop = renamed_copy(loop);
    LoopHeader header;
    match_loop_header(loop, &header);
    Node *body = loop->children[FOR_BODY], *whole = make_block(), *after = make_block();
    bool is_small = inlined_size(body, LARGEST_REPEATED_BODY) <= LARGEST_REPEATED_BODY;
    g_autoptr(GHashTable) vectors = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) linears = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) waiting = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) varying = g_ptr_array_new();
    Stepper stepper = {.vectors = vectors,
                       .linears = linears,
                       .waiting = waiting,
                       .live = new_variable("live", &type_unsigned, (Location){0})};
    g_ptr_array_add(varying, header.counter);
    divide_totals(&stepper, body, whole, after, varying);
    g_autoptr(GPtrArray) pointers = move_local_arrays(body, thread);
    straighten(body);
    g_autoptr(GHashTable) own = stepper.own = own_lvalues(body, pointers);
    g_autoptr(GHashTable) calls = stepper.calls_by_lane = calls_by_lane(body);
    stepper.divergence = find_divergence(body, varying, own);

    Variable *trip = declare_in(whole, "trip", trips.first), *end = declare_in(whole, "trips", trips.end);
    Node *code = block_start(&stepper, &header, trip);
    append_all(code, vector_block(&stepper, body));
    divergence_free(stepper.divergence);
    add_blocks(whole, trip, end, stepper.live, code, is_small);
    append_all(whole, after);
    return whole;
}
