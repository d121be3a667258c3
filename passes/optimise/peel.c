// Takes the first or last level out of a sweep, where that settles a choice between subscripts or loads, such
// as `k > 0 ? k - 1 : 0`. The levels that are left can then be carried in registers.
#include "optimise/order.h"

enum { LARGEST_PEELED_COST = 400 };

// Whether the sweep has such a choice that only its end on that side keeps open.
static bool settles_choice(const Work *work, const Sweep *sweep, Operator side) {
    Context inner = *sweep->context;
    Polynomial level = polynomial_of(work->facts, inner.counter->node);
    Polynomial distance =
        side == OP_MIN ? polynomial_subtract(level, sweep->low) : polynomial_subtract(sweep->high, level);
    g_autoptr(GArray) constraints = inner.constraints = g_array_copy(inner.constraints);
    distance = plus(distance, -1);
    g_array_append_val(constraints, distance);
    FOR_EACH_NODE(node, sweep->body)
        if (node->kind == NODE_CONDITIONAL && (is_integer(node->type) || contains_kind(node, NODE_INDEX)) &&
            is_decided(work->facts, node->children[0], &inner))
            return true;
    return false;
}

static void peel_sweep(Work *work, Node *loop) {
    Sweep sweep;
    if (!find_sweep(work, loop, &sweep) || is_barrier(sweep.body) || contains_kind(sweep.body, NODE_FOR) ||
        cost_of(sweep.body) > LARGEST_PEELED_COST)
        return;
    int below = settles_choice(work, &sweep, OP_MIN), above = settles_choice(work, &sweep, OP_MAX);
    if (below + above == 0 || !promise_natural(work, plus(span_of(&sweep), 1 - below - above)))
        return;
    remark(work, loop->location, "the %s taken out of this loop",
           below && above ? "end levels are"
           : below        ? "lowest level is"
                          : "highest level is");
    Node *block = make_block();
    block->is_implicit = true;
    append_peeled(block, sweep, sweep.direction, below, above);
    *loop = *block;
}

void peel_ends(Work *work) {
    FOR_EACH_NODE(node, work->kernel->launch)
        if (node->kind == NODE_FOR) // only innermost loops change, so one survey serves all
            peel_sweep(work, node);
    resurvey(work);
    simplify(work);
}
