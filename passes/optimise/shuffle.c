// Finds the updates that a spectral loop sums into its column. A warp then takes a few columns at a few
// spectral points, adds along those by shuffles, and makes a fraction of the atomic updates.
//
// Legal if all lanes make the update together, and its target does not depend on the spectral point.
#include "optimise/optimise.h"

static bool depends_on_thread(const Facts *facts, Node *expression, const Context *context) {
    for (; context; context = context->outer)
        if (context->parallel &&
            (!context->counter || depends_on(facts, expression, context->counter->node->variable)))
            return true;
    return false;
}

// Whether the expression names only counters and what all threads share. Any other variable may differ
// between lanes through the branches that set it, as a level that was searched for does.
static bool follows_counters(const Facts *facts, const Node *expression) {
    FOR_EACH_NODE(node, expanded(facts, expression))
        if (node->kind == NODE_VARIABLE && !facts_of(facts, node->variable)->loop && !is_uniform(facts, node))
            return false;
    return is_stable(facts, expression);
}

static bool is_made_in_step(const Facts *facts, const Context *context) {
    for (; context; context = context->outer) {
        LoopHeader header;
        if (!context->is_exact || context->has_jumps)
            return false;
        if (context->parallel && !(match_loop_header(context->node, &header) &&
                                   is_uniform(facts, header.first) && is_uniform(facts, header.limit)))
            return false;
        for (guint n = 0; !context->parallel && n < context->constraints->len; n++) {
            Node *constraint =
                polynomial_node(g_array_index(context->constraints, Polynomial, n), &type_long);
            if (!follows_counters(facts, constraint) || depends_on_thread(facts, constraint, context))
                return false;
        }
    }
    return true;
}

GPtrArray *find_row_sums(const Region *region, const Kernel *kernel, const Survey *survey,
                         const Node *parallel) {
    if (!kernel->is_fast || kernel->is_tiled || kernel->shares_memory ||
        region->options->target != TARGET_CUDA || !is_enabled(region->options, "shuffle") ||
        contains_kind(kernel->launch, NODE_RETURN))
        return NULL;
    g_autoptr(GPtrArray) sums = g_ptr_array_new();
    const Variable *counter = parallel_header(parallel).counter;
    FOR_EACH(Access, access, survey->accesses)
        if (access->node->kind == NODE_COMBINE && access->lvalue == access->node->children[0] &&
            access->address.is_pointee && is_plain(access) &&
            depends_on_thread(survey->facts, access->lvalue, access->context) &&
            follows_counters(survey->facts, polynomial_node(access->address.offset, &type_long)) &&
            !depends_on(survey->facts, access->lvalue, counter) &&
            is_made_in_step(survey->facts, access->context))
            add_unique(sums, access->node);
    if (sums->len > 0)
        remark(&(Work){.region = (Region *)region, .kernel = (Kernel *)kernel, .pass = "shuffle"},
               parallel->location, "warps sum over '%s' before they update a column", counter->name);
    return sums->len > 0 ? g_steal_pointer(&sums) : NULL;
}
