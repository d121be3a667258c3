// Takes a host loop through the first passes as if it had a pragma. A real pragma is trusted unless a race is
// proved. Here it is the other way round, but for one thing: arrays behind different pointers are taken not
// to overlap.
#include "explain/explain.h"

#include "analysis/affine.h"
#include "analysis/call_graph.h"
#include "analysis/dependence.h"
#include "analysis/points_to.h"
#include "kernels/sharing.h"
#include "support/diagnostics.h"
#include "support/input_limits.h"

static bool stay_apart(const Usage *usage, const Access *a, const Access *b) {
    return a->address.is_exact && b->address.is_exact &&
           (share_own_subscript(usage->facts, usage->loop, a, b) ||
            !may_conflict(usage->facts, usage->loop, a, b));
}

static bool is_divided(const Usage *usage) {
    FOR_EACH(Access, write, usage->accesses)
        FOR_EACH(Access, other, usage->accesses)
            if (write->is_write && !stay_apart(usage, write, other))
                return false;
    return true;
}

// Behind a table of pointers, as in `t[j][i][k]`.
static bool has_own_row(const Survey *survey, const Context *loop, const Access *access) {
    FOR_EACH_NODE(node, expanded(survey->facts, access->lvalue))
        if (node->kind == NODE_INDEX &&
            is_variable(without_casts(node->children[1]), loop->counter->node->variable))
            return true;
    return false;
}

static bool are_tables_divided(const Survey *survey, const Context *loop) {
    FOR_EACH(Access, write, survey->accesses) {
        if (!write->is_write || write->address.root || !lies_in(write->context, loop))
            continue;
        FOR_EACH(Access, other, survey->accesses)
            if (!other->address.root && lies_in(other->context, loop) &&
                g_str_equal(access_name(write), access_name(other)) &&
                may_share_memory(objects_of_lvalue(write->lvalue), objects_of_lvalue(other->lvalue)) &&
                !has_own_row(survey, loop, other))
                return false;
    }
    return true;
}

static bool is_independent(const Region *region, const Survey *survey, Context *loop) {
    if (!loop->counter)
        return false;
    g_autoptr(GPtrArray) usages = written_roots(survey, loop);
    bool has_own_results = loop->parallel->directive->reductions->len > 0;
    FOR_EACH(Usage, usage, usages) {
        bool is_private = is_scratch(region, usage);
        if (is_private ? !are_reads_covered(usage) : !is_divided(usage))
            return false;
        has_own_results |= !is_private;
    }
    FOR_EACH(Access, access, survey->accesses)
        has_own_results |= access->is_write && !access->address.root;
    return has_own_results && are_tables_divided(survey, loop);
}

// Counts the nodes that inlining makes against `room`. Past the limits of a region, the passes would end the
// run.
static bool can_be_inlined(Node *tree, int depth, int *room) {
    FOR_EACH_NODE(node, tree) {
        g_autoptr(GPtrArray) callees = node->kind == NODE_CALL ? call_targets(node) : NULL;
        for (guint n = 0; callees && n < callees->len; n++)
            if (depth == 0 || !can_be_inlined(((Function *)callees->pdata[n])->body, depth - 1, room))
                return false;
        if (--*room < 0)
            return false;
    }
    return true;
}

static void analyse(Region *region) {
    void (*const passes[])(Region *) = {
        flatten,   expose_memory,      propagate, lower_memory_calls, lower_output_calls,
        propagate, check_device_limits};
    for (size_t n = 0; n < G_N_ELEMENTS(passes) && error_count() == 0; n++) {
        if (passes[n] == check_device_limits)
            update_survey(&region->survey, region->body);
        passes[n](region);
    }
    if (error_count() == 0)
        check_reductions(region);
}

GPtrArray *independent_loops(const Explanation *explanation, Function *function, Node *loop,
                             Directive *directive) {
    GPtrArray *names = g_ptr_array_new();
    if (!can_be_inlined(loop, DEEPEST_CALLS / 2, &(int){MOST_INLINED_NODES / 2}))
        return names;
    Options options = *explanation->options;
    options.target = TARGET_CUDA;
    options.explanation = NULL;
    Nest nest = {.name = function->name,
                 .directive = directive,
                 .function = function,
                 .region = node_new(NODE_REGION, NULL, loop->location, 1, loop),
                 .loop = loop};
    nest.region->directive = directive;
    match_loop_header(loop, &nest.header);
    Region *region = new_region(&nest, &options);
    hold_messages();
    analyse(region);
    g_autoptr(GPtrArray) dependent = g_ptr_array_new();
    for (guint n = 0; error_count() == 0 && n < region->survey.contexts->len; n++) {
        Context *context = region->survey.contexts->pdata[n];
        if (context->parallel && context->parallel->directive == directive)
            add_unique(is_independent(region, &region->survey, context) ? names : dependent,
                       (char *)g_intern_string(parallel_header(context->parallel).counter->name));
    }
    FOR_EACH(char, name, dependent)
        g_ptr_array_remove(names, name);
    drop_messages();
    survey_clear(&region->survey);
    return names;
}
