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

static bool is_divided(const Usage *usage) {
    FOR_EACH(Access, write, usage->accesses)
        FOR_EACH(Access, other, usage->accesses)
            if (write->is_write && !stay_apart(usage->facts, usage->loop, write, other))
                return false;
    return true;
}

// The pointer or array from which an access starts, such as `t` of `t[j][i][k]`; NULL if that varies. Appends
// the subscripts on the way, outermost first, and NULL where arithmetic may lead to a neighbour.
static const Node *start_of(const Facts *facts, const Node *node, GPtrArray *subscripts) {
    if (node->type->kind == TYPE_POINTER && is_uniform(facts, node))
        return node;
    if (node->kind == NODE_VARIABLE && node->type->kind == TYPE_POINTER)
        return definition_of(facts, node->variable)
                   ? start_of(facts, definition_of(facts, node->variable), subscripts)
                   : NULL;
    if (node->kind == NODE_VARIABLE)
        return node;
    if (node->kind == NODE_CONDITIONAL || node->kind == NODE_CALL || node->count == 0 ||
        (node->kind != NODE_ADDRESS && is_arithmetic(node->children[0]->type)))
        return NULL;
    const Node *start = start_of(facts, node->children[0], subscripts);
    if (node->kind == NODE_ADDRESS && node->children[0]->kind == NODE_INDEX && start)
        subscripts->pdata[subscripts->len - 1] = NULL;
    else if (node->kind == NODE_INDEX || node->kind == NODE_DEREFERENCE || node->kind == NODE_BINARY)
        g_ptr_array_add(subscripts, node->kind == NODE_INDEX    ? node->children[1]
                                    : node->kind == NODE_BINARY ? NULL
                                                                : make_int(0));
    return start;
}

static bool is_own_row(Facts *facts, const Context *loop, const Node *a, const Node *b) {
    Polynomial row = polynomial_of(facts, a);
    Polynomial counter = polynomial_of_variable(facts, loop->counter->node->variable);
    return polynomials_equal(row, polynomial_of(facts, b)) &&
           is_uniform_polynomial(polynomial_subtract(row, counter));
}

// For accesses that have no root, as behind a table of pointers. Its rows are taken not to overlap.
static bool have_own_rows(Facts *facts, const Context *loop, const Access *a, const Access *b) {
    g_autoptr(GPtrArray) a_rows = g_ptr_array_new();
    g_autoptr(GPtrArray) b_rows = g_ptr_array_new();
    const Node *a_start = start_of(facts, a->lvalue, a_rows), *b_start = start_of(facts, b->lvalue, b_rows);
    if (!a_start || !b_start || !nodes_equal(a_start, b_start))
        return a_start && b_start;
    for (guint n = 0; n < MIN(a_rows->len, b_rows->len) && a_rows->pdata[n] && b_rows->pdata[n]; n++)
        if (is_own_row(facts, loop, a_rows->pdata[n], b_rows->pdata[n]))
            return true;
    return false;
}

static bool are_tables_divided(const Survey *survey, const Context *loop) {
    FOR_EACH(Access, loose, survey->accesses) {
        if (loose->address.root || !lies_in(loose->context, loop))
            continue;
        FOR_EACH(Access, other, survey->accesses)
            if ((loose->is_write || other->is_write) && lies_in(other->context, loop) &&
                may_share_memory(objects_of_lvalue(loose->lvalue), objects_of_lvalue(other->lvalue)) &&
                !have_own_rows(survey->facts, loop, loose, other))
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

static void analyse(const Explanation *explanation, Region *region) {
    void (*const passes[])(Region *) = {
        flatten,   expose_memory,      propagate, lower_memory_calls, lower_output_calls,
        propagate, check_device_limits};
    for (size_t n = 0; n < G_N_ELEMENTS(passes) && error_count() == 0; n++) {
        if (passes[n] == check_device_limits)
            update_survey(&region->survey, region->body);
        passes[n](region);
    }
    if (error_count() > 0)
        return;
    check_reductions(region);
    check_pointer_stores(region);
    FOR_EACH(Directive, directive, explanation->host_attributes)
        check_host_attribute(&region->survey, directive);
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
                 .loop = loop,
                 .sharings = g_ptr_array_new()};
    nest.region->directive = directive;
    match_loop_header(loop, &nest.header);
    Region *region = new_region(&nest, &options);
    hold_messages();
    analyse(explanation, region);
    g_autoptr(GPtrArray) dependent = g_ptr_array_new();
    for (guint n = 0; error_count() == 0 && n < region->survey.contexts->len; n++) {
        Context *context = region->survey.contexts->pdata[n];
        if (context->parallel && context->parallel->directive == directive)
            add_unique(is_independent(region, &region->survey, context) ? names : dependent,
                       (char *)g_intern_string(parallel_header(context->parallel).counter->name));
    }
    FOR_EACH(char, name, dependent)
        g_ptr_array_remove(names, name);
    g_ptr_array_unref(nest.sharings);
    drop_messages();
    survey_clear(&region->survey);
    return names;
}
