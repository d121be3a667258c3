// Turns a kernel's named loops into a grid of threads, and its combinations into atomic updates. What is left
// is the work of one slot, the same for every target.
#include "kernels/sharing.h"
#include "optimise/optimise.h"
#include "reproducible/reproducible.h"

#include <limits.h>

enum { SLOT_MULTIPLE = 1024 };

typedef struct {
    Region *region;
    Kernel *kernel;
    int axes;
    bool is_counted[MAX_AXES]; // by the host, for each loop
    Variable *point;
    Variable *lanes; // for Kernel.row_sums
    Facts *facts;
    const Variable *lane_counter; // of the loop along a warp
    Node *before, *after;         // the slot's iterations
} Mapper;

static Node *grid_member(const Kernel *kernel, const char *name, Type *type) {
    Field *field = ARENA_NEW(Field);
    *field = (Field){.name = name, .type = type, .bit_width = -1};
    return make_member(make_variable(kernel->grid), field);
}

static Node *count_of(const Mapper *mapper, int loop) {
    return make_index(grid_member(mapper->kernel, "count", array_of(&type_long, MAX_AXES)),
                      make_int(mapper->kernel->axes[loop]));
}

static Node *place_of(const Mapper *mapper, int loop) {
    return make_index(make_variable(mapper->point), make_int(mapper->kernel->axes[loop]));
}

// A loop from 1 would have each warp straddle the lines of memory, so its first threads idle instead.
// Shuffles would wait for those.
static int64_t idle_threads(const Mapper *mapper, const LoopHeader *header, int number) {
    enum { LONGEST_HALO = 8 };
    bool is_plain = mapper->kernel->is_fast && is_enabled(mapper->region->options, "align") &&
                    mapper->kernel->axes[number] == 0 && mapper->is_counted[number] && !header->step &&
                    !header->is_subtracting && !mapper->kernel->row_sums;
    Node *first = without_casts(header->first), *count = trip_count(header);
    bool is_long = count->kind != NODE_INTEGER || count->integer > mapper->kernel->block_width;
    return is_plain && is_long && first->kind == NODE_INTEGER && first->integer > 0 &&
                   first->integer <= LONGEST_HALO
               ? first->integer
               : 0;
}

// Those threads move with each row, so that a warp's stores fill whole sectors.
static bool is_skewed(const Mapper *mapper, const LoopHeader *header, int number) {
    const Kernel *kernel = mapper->kernel;
    return kernel->row_start && kernel->axes[number] == 0 && mapper->is_counted[number] && !header->step &&
           (is_constant(without_casts(header->first), 0) || idle_threads(mapper, header, number) > 0) &&
           !(kernel->row_bits->kind == NODE_INTEGER && kernel->row_bits->integer % kernel->sector == 0) &&
           (trip_count(header)->kind != NODE_INTEGER || trip_count(header)->integer > kernel->block_width);
}

static Node *extra_threads(const Mapper *mapper, const LoopHeader *header, int number) {
    const Kernel *kernel = mapper->kernel;
    Node *idle = make_int(idle_threads(mapper, header, number));
    if (!is_skewed(mapper, header, number))
        return idle;
    Node *is_uneven = make_binary(
        OP_NOT_EQUAL, make_binary(OP_BIT_AND, kernel->row_bits, make_int(kernel->sector - 1)), make_int(0));
    return make_binary(OP_ADD, idle, make_conditional(is_uneven, make_int(kernel->sector - 1), make_int(0)));
}

static void declare_grid(Mapper *mapper, GPtrArray *loops) {
    Kernel *kernel = mapper->kernel;
    const Facts *facts = mapper->facts;
    Node *counts[MAX_AXES] = {0};
    FOR_EACH(Node, loop, loops) {
        LoopHeader header = parallel_header(loop);
        bool is_counted = has_uniform_trips(facts, &header);
        mapper->is_counted[loop_index] = is_counted;
        mapper->lane_counter = kernel->axes[loop_index] == 0 ? header.counter : mapper->lane_counter;
        counts[kernel->axes[loop_index]] =
            is_counted ? make_binary(OP_ADD, for_host(facts, trip_count(&header)),
                                     extra_threads(mapper, &header, (int)loop_index))
                       : make_cast(&type_long, make_variable(runtime_constant("HYBRIDC_UNKNOWN_COUNT")));
    }
    Node *grid = make_call("hybridc_grid", runtime_type("HybridcGrid"), 3, make_int(kernel->block_width),
                           make_int(kernel->block_height), make_int(mapper->axes));
    for (int axis = 0; axis < mapper->axes; axis++)
        node_append(grid, counts[axis]);
    kernel->setup = make_block();
    kernel->grid = declare_in(kernel->setup, "grid", grid);
}

static void declare_slots(Kernel *kernel) {
    int block = kernel->block_width * kernel->block_height;
    Node *slots = grid_member(kernel, "threads", &type_long);
    if (kernel->reuses_slots)
        slots = make_call("hybridc_slots", &type_long, 2, slots, kernel->slot_bytes);
    if (kernel->reuses_slots && SLOT_MULTIPLE % block != 0)
        slots = make_binary(OP_MULTIPLY, make_binary(OP_DIVIDE, slots, make_int(block)), make_int(block));
    node_append(kernel->setup, make_declare(kernel->slots, slots));
}

// for (counter = first; counter < limit; counter += step) body
static Node *striding_loop(Variable *counter, Node *first, Node *limit, Node *step, Node *body) {
    Node *loop = make_counting_loop(counter, limit, body);
    loop->children[FOR_START] = make_declare(counter, first);
    loop->children[FOR_STEP] = plain_update(OP_ADD, make_variable(counter), step)->children[0];
    return loop;
}

static void map_loop(const Mapper *mapper, Node *parallel, int number) {
    LoopHeader header = parallel_header(parallel);
    Node *body = parallel->children[0]->children[FOR_BODY], *block = make_block();
    Node *trip = place_of(mapper, number);
    int64_t idle = idle_threads(mapper, &header, number);
    if (is_skewed(mapper, &header, number)) {
        Node *skew = make_binary(OP_BIT_AND, mapper->kernel->row_start, make_int(mapper->kernel->sector - 1));
        trip = make_variable(declare_in(block, "place", make_binary(OP_SUBTRACT, trip, skew)));
        Node *end = make_binary(OP_ADD, trip_count(&header), make_int(idle));
        node_append(
            block, make_if(make_binary(OP_AND, make_binary(OP_GREATER_EQUAL, node_copy(trip), make_int(idle)),
                                       make_binary(OP_LESS, node_copy(trip), end)),
                           body, NULL));
        header.first = make_integer(header.counter->type, 0);
    } else if (idle > 0) {
        block = make_if(make_binary(OP_GREATER_EQUAL, node_copy(trip), make_int(idle)), body, NULL);
        header.first = make_integer(header.counter->type, 0);
    } else if (mapper->is_counted[number]) {
        block = body;
        block->is_implicit = true;
    } else {
        Variable *trips = declare_in(block, "trips", trip_count(&header));
        Variable *counter = new_variable("trip", &type_long, parallel->location);
        node_append(block,
                    striding_loop(counter, trip, make_variable(trips), count_of(mapper, number), body));
        trip = make_variable(counter);
    }
    prepend_all(body, make_block_of(located(make_declare(header.counter, counter_after(&header, trip)),
                                            parallel->location)));
    *parallel = *block;
}

static Node *update_call(const char *family, Operator op, Node *target, Node *value) {
    static const char *const names[] = {
        [OP_ADD] = "add",         [OP_MULTIPLY] = "multiply", [OP_MIN] = "min",
        [OP_MAX] = "max",         [OP_AND] = "and",           [OP_OR] = "or",
        [OP_BIT_AND] = "bit_and", [OP_BIT_OR] = "bit_or",     [OP_BIT_XOR] = "bit_xor"};
    const Type *type = value->type;
    const char *name = arena_format("hybridc_%s_%s_%c%d", family, names[op],
                                    type->kind == TYPE_FLOATING ? 'f'
                                    : type->is_signed           ? 'i'
                                                                : 'u',
                                    (int)type->size * CHAR_BIT);
    return make_evaluate(make_call(name, &type_void, 2, target, value));
}

static Variable *total_of(const Region *region, const Node *combination) {
    FOR_EACH(Variable, total, region->totals)
        if (combination->kind == NODE_COMBINE && mentions(combination->children[0], total))
            return total;
    return NULL;
}

// A slot gathers its share of a total, and contributes it once.
static Variable *add_share(Mapper *mapper, Variable *total, Operator op) {
    Variable *share = declare_in(mapper->before, arena_format("%s_share", total->name),
                                 identity_of(op, total->type->element));
    const char *family = mapper->region->options->target == TARGET_CUDA ? "reduce" : "atomic";
    node_append(mapper->after, update_call(family, op, make_variable(total), make_variable(share)));
    return share;
}

// Whether the lanes of a warp update copies of an extended array, and so need not look for a common target.
static bool has_own_target(const Mapper *mapper, Node *combination) {
    const Variable *root = address_of(mapper->facts, combination->children[0]).root;
    const Node *declaration =
        root && root->is_device_pointer ? facts_of(mapper->facts, root)->declaration : NULL;
    return mapper->region->options->target == TARGET_CUDA && declaration && mapper->lane_counter &&
           mentions(declaration, mapper->lane_counter);
}

static Node *row_sum(const Mapper *mapper, Node *combination) {
    Node *update = update_call("rows", combination->op, make_address(combination->children[0]),
                               combination->children[1]);
    node_append(update->children[0], make_variable(mapper->lanes));
    node_append(update->children[0], make_int(mapper->kernel->block_width));
    return update;
}

static void lower_combinations(Mapper *mapper, Node *body) {
    g_autoptr(GHashTable) shares = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE(node, body) {
        if (node->kind != NODE_COMBINE)
            continue;
        Variable *total = total_of(mapper->region, node);
        if (total && is_tallied(mapper->region->options, node->op, total->type)) {
            if (!g_hash_table_contains(shares, total))
                g_hash_table_insert(shares, total, declare_window(mapper->before, mapper->after, node->op));
            *node = *located(update_through_window(g_hash_table_lookup(shares, total), total, node),
                             node->location);
            continue;
        }
        if (total && !g_hash_table_contains(shares, total))
            g_hash_table_insert(shares, total, add_share(mapper, total, node->op));
        Node *update = total ? plain_update(node->op, make_variable(g_hash_table_lookup(shares, total)),
                                            node->children[1])
                             : update_call(has_own_target(mapper, node) ? "lone" : "atomic", node->op,
                                           make_address(node->children[0]), node->children[1]);
        if (mapper->kernel->row_sums && g_ptr_array_find(mapper->kernel->row_sums, node, NULL) && !total)
            update = row_sum(mapper, node);
        *node = *located(update, node->location);
    }
}

// A thread that stops still takes its part in the totals of its block.
static Node *with_stops_as_jumps(Node *body) {
    Label *end = new_label("stopped");
    FOR_EACH_NODE(node, body)
        if (node->kind == NODE_RETURN)
            *node = *located(make_jump(NODE_GOTO, end), node->location);
    Node *block = make_block();
    node_append(block, body);
    node_append(block, make_jump(NODE_LABEL, end));
    return block;
}

static Node *iteration_work(const Mapper *mapper, Node *body, Variable *thread) {
    Region *region = mapper->region;
    const Kernel *kernel = mapper->kernel;
    Node *position = make_integer(&type_long, 0);
    for (int n = 0; n < mapper->axes; n++)
        position =
            make_binary(OP_ADD, n > 0 ? make_binary(OP_MULTIPLY, position, count_of(mapper, n)) : position,
                        place_of(mapper, n));
    Node *work = make_block_of(located(make_declare(region->iteration, position), (Location){0}));
    if (region->options->target == TARGET_EMULATE)
        node_append(work, make_evaluate(make_call("hybridc_enter_thread", &type_void, 1,
                                                  make_variable(region->iteration))));
    append_all(work, contains_kind(body, NODE_RETURN) ? with_stops_as_jumps(body) : body);
    Node *has_work =
        make_call("hybridc_point", &type_int, 5, make_address(make_variable(kernel->grid)),
                  make_variable(thread), make_int((int64_t)kernel->block_width * kernel->block_height),
                  make_int(mapper->axes), make_decay(make_variable(mapper->point)));
    if (region->may_follow_stop)
        has_work =
            make_binary(OP_AND, has_work,
                        make_not(make_call("hybridc_has_stopped", &type_int, 1, make_variable(region->log))));
    Node *block = make_block();
    block->is_implicit = true;
    node_append(block, make_declare(mapper->point, NULL));
    if (mentions(work, mapper->lanes)) {
        has_work = make_variable(declare_in(block, "has_work", has_work));
        node_append(block, make_declare(mapper->lanes,
                                        make_call("hybridc_summing_lanes", &type_unsigned, 3,
                                                  make_address(make_variable(kernel->grid)),
                                                  make_int(kernel->block_width), node_copy(has_work))));
    }
    node_append(block, make_if(has_work, work, NULL));
    return block;
}

static Node *slot_work(Mapper *mapper, Node *body) {
    Kernel *kernel = mapper->kernel;
    mapper->before = make_block();
    mapper->after = make_block();
    g_autoptr(GPtrArray) loops = loops_of(body);
    for (guint n = loops->len; n-- > 0;)
        map_loop(mapper, loops->pdata[n], (int)n);
    lower_combinations(mapper, body);
    Variable *thread =
        kernel->reuses_slots ? new_variable("thread", &type_long, (Location){0}) : kernel->slot;
    Node *work = iteration_work(mapper, body, thread);
    if (kernel->reuses_slots)
        work = striding_loop(thread, make_variable(kernel->slot), grid_member(kernel, "threads", &type_long),
                             make_variable(kernel->slots), work);
    node_append(mapper->before, work);
    append_all(mapper->before, mapper->after);
    tidy(mapper->before);
    return mapper->before;
}

void map_to_threads(Region *region, Kernel *kernel) {
    g_autoptr(GPtrArray) loops = loops_of(kernel->launch);
    g_autoptr(Facts) facts = gather_facts(kernel->launch);
    Mapper mapper = {.region = region, .facts = facts, .kernel = kernel, .axes = (int)loops->len};
    mapper.lanes = new_variable("lanes", &type_unsigned, (Location){0});
    mapper.point = new_variable("point", array_of(&type_long, MAX(mapper.axes, 1)), (Location){0});
    FOR_EACH_NODE(node, kernel->launch)
        kernel->reuses_slots |= total_of(region, node) != NULL;
    declare_grid(&mapper, loops);
    declare_slots(kernel);
    kernel->work = slot_work(&mapper, kernel->launch->children[0]);
    kernel->launch->children[0] = make_block();
}
