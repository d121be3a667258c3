// Runs several iterations side by side: of a named loop in each thread (`tile`), or of a sweep in each pass
// (`unroll`). They keep their order. Their loads are then gathered at the start, where
// they are in flight together, and equal ones are made once. The factor is bounded by the registers for
// those.
#include "optimise/order.h"
#include "optimise/tiling.h"

enum { LARGEST_TILE = 8, MOST_SWEEP_LOADS = 16, LARGEST_UNROLL = 8, LARGEST_UNROLLED_COST = 400 };

int loads_of(const Sweep *sweep, GPtrArray *accesses, int factor) {
    g_autoptr(GArray) loads = g_array_new(false, false, sizeof(Address));
    FOR_EACH(Access, access, accesses) {
        bool is_field =
            access->address.is_pointee ? is_per_thread(access) : access->lvalue->kind != NODE_VARIABLE;
        for (int n = 0; n < factor && access->is_read && is_field && access->node->kind != NODE_COMBINE;
             n++) {
            Address load = access->address;
            Polynomial stride = coefficient_of(load.offset, sweep->context->counter);
            load.offset = polynomial_add(load.offset, polynomial_multiply(stride, polynomial_constant(n)));
            bool is_new = true;
            for (guint known = 0; known < loads->len && is_new; known++)
                is_new = g_array_index(loads, Address, known).root != load.root ||
                         !polynomials_equal(g_array_index(loads, Address, known).offset, load.offset);
            if (is_new)
                g_array_append_val(loads, load);
        }
    }
    return (int)loads->len;
}

static int factor_for(const Sweep *sweep, GPtrArray *accesses, int largest, int most_loads) {
    int64_t span = INT32_MAX;
    is_constant_polynomial(span_of(sweep), &span);
    int factor = span < SHORTEST_AXIS ? 1 : largest;
    while (factor > 1 && (loads_of(sweep, accesses, factor) > most_loads ||
                          factor * cost_of(sweep->body) > LARGEST_UNROLLED_COST))
        factor /= 2;
    return factor;
}

// What one point loads, counting each field once.
static int bytes_loaded(GPtrArray *accesses, const Sweep *sweep) {
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    int bytes = 0;
    FOR_EACH(Access, access, accesses)
        if (access->is_read && access->address.is_pointee && stride_along(access, sweep->context).count > 0 &&
            is_per_thread(access) && add_unique(fields, access->address.root))
            bytes += (int)access->lvalue->type->size;
    return bytes > 0 ? bytes : (int)type_double.size;
}

// A tile grows until enough loads are in flight, and further only while its points share many.
static int tile_factor(const Sweep *sweep, GPtrArray *accesses) {
    enum { BYTES_IN_FLIGHT = 32 };
    const double worthwhile = 0.85;
    int largest = factor_for(sweep, accesses, LARGEST_TILE, MOST_TILE_LOADS), factor = 1;
    while (factor < largest &&
           (factor * bytes_loaded(accesses, sweep) < BYTES_IN_FLIGHT ||
            loads_of(sweep, accesses, 2 * factor) <= worthwhile * 2 * loads_of(sweep, accesses, factor)))
        factor *= 2;
    return factor;
}

// The levels from `start` on: `factor` of them, or those that are left. Adds each whole group to `groups`.
static Node *group_of(const Sweep *sweep, Variable *start, int factor, GPtrArray *groups) {
    enum { TAIL_SHARE = 4 };
    if (factor == 1)
        return instance_of(sweep, make_variable(start));
    Node *whole = make_block();
    for (int n = 0; n < factor; n++)
        node_append(whole, instance_of(sweep, displaced(start, (int64_t)n * sweep->direction)));
    g_ptr_array_add(groups, whole);
    Variable *counter = new_counter(sweep);
    int smaller = MAX(factor / TAIL_SHARE, 1);
    Node *tail = make_sweep(counter, make_variable(start), level_node(sweep, last_level(sweep)),
                            smaller * sweep->direction, group_of(sweep, counter, smaller, groups));
    Node *fits = make_binary(sweep->direction > 0 ? OP_LESS_EQUAL : OP_GREATER_EQUAL,
                             displaced(start, (int64_t)(factor - 1) * sweep->direction),
                             level_node(sweep, last_level(sweep)));
    return make_if(fits, whole, tail);
}

static void gather_in_groups(Work *work, GPtrArray *groups) {
    resurvey(work);
    FOR_EACH(Node, group, groups) // none holds another, so one survey serves all
        gather_loads(work, group);
}

static bool is_pointwise(const Work *work, Node *innermost) {
    Node *body = innermost->children[0]->children[FOR_BODY];
    FOR_EACH_NODE(node, body)
        if (is_loop(node) || (node->kind == NODE_DECLARE && node->variable->type->kind == TYPE_ARRAY))
            return false;
    return !is_barrier(body) && !mentions(work->kernel->launch, work->region->arena) && is_rectangular(work);
}

// `emulate` could not see a race between iterations that one thread takes.
static bool is_plainly_independent(const Work *work, const Context *loop) {
    FOR_EACH(Access, store, work->survey.accesses) {
        if (!store->is_write || !is_host_memory(&store->address) || store->node->kind == NODE_COMBINE)
            continue;
        FOR_EACH(Access, other, work->survey.accesses)
            if (may_interfere(work, store, other) &&
                !(is_plain(store) && is_plain(other) && stride_along(store, loop).count > 0 &&
                  polynomials_equal(store->address.offset, other->address.offset)))
                return false;
    }
    return true;
}

// The axis along which iterations share most loads; among equals, the slowest.
static int choose_tile(const Work *work, Sweep *best) {
    g_autoptr(GPtrArray) axes = loops_by_axis(work->region, &work->survey);
    int best_factor = 1, wanted = setting(work->region, work->kernel, "tile-axis", 0);
    double fewest = INT32_MAX;
    FOR_EACH(Context, loop, work->survey.contexts) {
        Sweep sweep;
        guint axis = 0;
        if (!loop->parallel || !match_sweep(work, loop, &sweep) ||
            !g_ptr_array_find(axes, loop->parallel, &axis) || axis == 0 || (wanted && (int)axis != wanted) ||
            !is_plainly_independent(work, loop))
            continue;
        Node *innermost = sweep.body;
        while (innermost->children[0]->kind == NODE_PARALLEL && innermost->count == 1)
            innermost = innermost->children[0]->children[0]->children[FOR_BODY];
        sweep.body = innermost;
        int factor =
            MAX(setting(work->region, work->kernel, "tile", tile_factor(&sweep, work->survey.accesses)), 1);
        double loads = (double)loads_of(&sweep, work->survey.accesses, factor) / factor - 1e-3 * axis;
        if (loads < fewest) {
            fewest = loads;
            best_factor = factor;
            *best = sweep;
        }
    }
    return best_factor;
}

// For a tile at an edge, which need not be the last.
static Node *point_by_point(const Sweep *sweep, Variable *start, int factor) {
    Variable *counter = new_counter(sweep);
    Node *loop = make_sweep(counter, make_variable(start), level_node(sweep, last_level(sweep)),
                            sweep->direction, instance_of(sweep, make_variable(counter)));
    Node *is_in_tile = make_binary(OP_NOT_EQUAL, make_variable(counter),
                                   displaced(start, (int64_t)factor * sweep->direction));
    loop->children[FOR_CONDITION] = make_binary(OP_AND, loop->children[FOR_CONDITION], is_in_tile);
    return loop;
}

void tile_threads(Work *work) {
    g_autoptr(GPtrArray) loops = loops_of(work->kernel->launch);
    if (loops->len < 2 || !is_pointwise(work, loops->pdata[loops->len - 1]))
        return;
    Node *body = make_perfect(work);
    tidy(body);
    if (body->count == 0)
        return;
    resurvey(work);
    Sweep sweep;
    int factor = choose_tile(work, &sweep);
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    if (factor > 1) {
        remark(work, sweep.context->node->location, "each thread takes %d iterations over '%s'", factor,
               sweep.counter->name);
        Variable *start = new_counter(&sweep);
        Node *group = group_of(&sweep, start, factor, groups);
        Node *fits = group->children[IF_CONDITION];
        group->children[IF_CONDITION] = with_interior_test(work, &sweep, start, factor, fits);
        if (group->children[IF_CONDITION] != fits)
            group->children[IF_ELSE] = make_block_of(point_by_point(&sweep, start, factor));
        group = make_block_of(group);
        work->group_start = start;
        *body = *group;
        *sweep.context->node = *sweep_loop(&sweep, start, factor, sweep.context->node->children[FOR_BODY]);
    } else {
        g_ptr_array_add(groups, body);
    }
    work->kernel->is_tiled = true;
    resurvey(work);
    simplify(work);
    gather_in_groups(work, groups);
}

static void unroll_sweep(const Work *work, Node *loop, GPtrArray *groups) {
    Sweep sweep;
    if (!find_sweep(work, loop, &sweep) || is_barrier(sweep.body) || contains_kind(sweep.body, NODE_FOR) ||
        contains_kind(sweep.body, NODE_DO))
        return;
    g_autoptr(GPtrArray) accesses = accesses_within(work, sweep.body);
    // Shared memory leaves room for few threads, each of which has many registers and must keep many loads in
    // flight.
    int scale = work->kernel->shares_memory ? 2 : 1;
    int factor = factor_for(&sweep, accesses, scale * LARGEST_UNROLL, scale * MOST_SWEEP_LOADS);
    factor = factor > 1 ? setting(work->region, work->kernel, "unroll", factor) : 1;
    if (factor <= 1 || loads_of(&sweep, accesses, 1) == 0) {
        g_ptr_array_add(groups, sweep.body);
        return;
    }
    remark(work, loop->location, "this loop loads %d levels at a time", factor);
    Variable *start = new_counter(&sweep);
    *loop = *sweep_loop(&sweep, start, factor, group_of(&sweep, start, factor, groups));
}

void unroll_loops(Work *work) {
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    FOR_EACH_NODE(node, work->kernel->is_tiled ? NULL : work->kernel->launch)
        if (node->kind == NODE_FOR) // only innermost loops change, so one survey serves all
            unroll_sweep(work, node, groups);
    gather_in_groups(work, groups);
}
