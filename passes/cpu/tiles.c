// Has a sweep of columns in lock step work on transposed copies of them; see runtime/hybridc_tiles.h.
//
// Legal if the sweep uses the element at each level whatever happens, so that the copy touches no other
// memory. An array that it writes must be used at that level alone.
#include "cpu/cpu.h"
#include "ir/jumps.h"
#include "optimise/order.h"

enum { FEWEST_LEVELS = 8, MOST_LEVELS = 1 << 15 };

typedef struct {
    Work *work;
    const Context *lanes;
    Sweep sweep;
    GPtrArray *accesses; // in the sweep
    GHashTable *tiled;   // those that have a tile
    Node *before, *after;
    bool limits_levels;
} Tiler;

static bool is_on_track(const Tiler *tiler, const Access *access, const Access *leader, const Track *track) {
    Track own;
    return have_same_root(access, leader) && access->address.element == access->lvalue &&
           match_track(tiler->work, &tiler->sweep, access, &own) &&
           polynomials_equal(own.base, track->base) && polynomials_equal(own.stride, track->stride);
}

static bool is_certain(const Tiler *tiler, const Access *access) {
    return access->context == tiler->sweep.context;
}

static bool may_lead(const Tiler *tiler, const Access *access, Track *track) {
    int64_t spacing = 0;
    Polynomial across = stride_along(access, tiler->lanes);
    return is_certain(tiler, access) && is_plain(access) && is_host_memory(&access->address) &&
           access->address.element == access->lvalue && types_equal(access->lvalue->type, &type_double) &&
           match_track(tiler->work, &tiler->sweep, access, track) &&
           polynomials_equal(track->stride, polynomial_constant(1)) && across.count > 0 &&
           !(is_constant_polynomial(across, &spacing) && llabs(spacing) < FEWEST_LEVELS);
}

// Lists the accesses that the tile would serve. Returns false if it would hide a store, or write what the
// sweep may not.
static bool find_users(const Tiler *tiler, const Access *leader, const Track *track, GPtrArray *users) {
    bool is_written = false, is_always_written = false;
    FOR_EACH(Access, access, tiler->accesses)
        if (is_on_track(tiler, access, leader, track)) {
            g_ptr_array_add(users, access);
            is_written |= access->is_write;
            is_always_written |= access->is_write && is_certain(tiler, access);
        }
    FOR_EACH(Access, other, tiler->accesses)
        FOR_EACH(Access, user, users)
            if (may_interfere(tiler->work, user, other) && !g_ptr_array_find(users, other, NULL))
                return false;
    return is_written == is_always_written;
}

static Node *transfer(const char *name, Variable *tile, const Address *lowest) {
    return make_evaluate(make_call(name, &type_void, 3, make_decay(make_variable(tile)),
                                   make_address(element_node(lowest, tile->location)),
                                   make_variable(tile->type->extent)));
}

static void add_tile(const Tiler *tiler, const Access *leader, const Track *track, GPtrArray *users) {
    const Sweep *sweep = &tiler->sweep;
    Variable *levels =
        declare_in(tiler->before, "levels", polynomial_node(plus(span_of(sweep), 1), &type_long));
    Variable *tile = new_variable(arena_format("%s_tile", access_name(leader)),
                                  array_of_extent(&type_double, levels), leader->lvalue->location);
    node_append(tiler->before, make_declare(tile, NULL));
    Address lowest = leader->address;
    lowest.offset = polynomial_add(track->base, sweep->low);
    bool is_read = false, is_written = false;
    FOR_EACH(Access, user, users) {
        is_read |= user->is_read;
        is_written |= user->is_write;
        Node *level = make_binary(OP_SUBTRACT, make_cast(&type_long, make_variable(sweep->counter)),
                                  polynomial_node(sweep->low, &type_long));
        *user->lvalue = *located(make_index(make_variable(tile), level), user->lvalue->location);
        g_hash_table_add(tiler->tiled, user);
    }
    if (is_read)
        node_append(tiler->before, transfer("hybridc_read_tile", tile, &lowest));
    if (is_written)
        node_append(tiler->after, transfer("hybridc_write_tile", tile, &lowest));
}

static bool is_long_plain_sweep(Tiler *tiler, Context *loop) {
    int64_t span = 0;
    return loop != tiler->lanes && lies_in(loop, tiler->lanes) && !loop->parallel &&
           loop->node->kind == NODE_FOR && match_sweep(tiler->work, loop, &tiler->sweep) &&
           !loop->has_jumps && !has_exit(tiler->sweep.body) && !is_barrier(tiler->sweep.body) &&
           is_uniform_polynomial(tiler->sweep.low) && is_uniform_polynomial(tiler->sweep.high) &&
           !(is_constant_polynomial(span_of(&tiler->sweep), &span) && span < FEWEST_LEVELS);
}

// Longer tiles would leave the cache, and might take as much memory as the arrays.
static void limit_levels(const Tiler *tiler) {
    Node *span = for_host(tiler->work->facts, polynomial_node(span_of(&tiler->sweep), &type_long));
    add_promise(tiler->work->region->binding, make_binary(OP_LESS, span, make_int(MOST_LEVELS)));
}

// Returns whether it changed the tree.
static bool tile_sweep(Tiler *tiler) {
    Node *loop = tiler->sweep.context->node;
    g_autoptr(GPtrArray) accesses = tiler->accesses = accesses_within(tiler->work, loop);
    g_autoptr(GHashTable) tiled = tiler->tiled = g_hash_table_new(NULL, NULL);
    tiler->before = make_block();
    tiler->after = make_block();
    FOR_EACH(Access, access, accesses) {
        Track track;
        g_autoptr(GPtrArray) users = g_ptr_array_new();
        if (!g_hash_table_contains(tiled, access) && may_lead(tiler, access, &track) &&
            find_users(tiler, access, &track, users))
            add_tile(tiler, access, &track, users);
    }
    if (tiler->before->count == 0)
        return false;
    remark(tiler->work, loop->location, "this loop works on transposed copies of its columns");
    if (tiler->limits_levels)
        limit_levels(tiler);
    node_append(tiler->before, node_moved(loop));
    append_all(tiler->before, tiler->after);
    *loop = *tiler->before;
    return true;
}

static bool tile_next_sweep(Work *work, Node *loop, bool limits_levels) {
    resurvey(work);
    Tiler tiler = {.work = work, .lanes = context_of(&work->survey, loop, 0), .limits_levels = limits_levels};
    FOR_EACH(Context, inner, work->survey.contexts)
        if (is_long_plain_sweep(&tiler, inner) && tile_sweep(&tiler))
            return true;
    return false;
}

// Tall local arrays are better off in a kernel than on the stack, whatever the tiles cost.
void tile_columns(Work *work, Node *loop) {
    bool has_work_arrays = false;
    FOR_EACH_NODE(node, loop)
        has_work_arrays |= node->kind == NODE_DECLARE && is_work_array(node->variable);
    while (tile_next_sweep(work, loop, !has_work_arrays))
        continue;
}
