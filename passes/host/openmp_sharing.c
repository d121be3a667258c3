// Chooses the plainest means that gives each thread its own data and leaves the serial values. Where there is
// none, the nest runs on one thread, with a warning.
#include "analysis/call_graph.h"
#include "analysis/points_to.h"
#include "explain/explain.h"
#include "host/openmp_plan.h"
#include "host/teams.h"
#include "ir/build.h"
#include "reproducible/reproducible.h"
#include "support/diagnostics.h"

// Clauses and `threadprivate` put their copies on the threads' stacks, which may be as small as 2 MB.
enum { LARGEST_ON_STACK = 256 << 10 };

static bool has_static_storage(const Variable *variable) {
    return variable->storage == STORAGE_FILE || variable->storage == STORAGE_STATIC_LOCAL;
}

Share *share_of(const Plan *plan, const Variable *variable) {
    FOR_EACH(Share, share, plan->shares)
        if (share->variable == variable)
            return share;
    return NULL;
}

bool is_section(const Share *share) {
    return share->sharing.item && share->sharing.item->length;
}

static bool is_named_below(const Plan *plan, const Variable *variable) {
    if (has_static_storage(variable))
        FOR_EACH(Function, callee, plan->callees)
            if (mentions(callee->body, variable))
                return true;
    return false;
}

static bool uses(const Plan *plan, const Variable *variable) {
    return mentions(plan->nest->loop, variable) || is_named_below(plan, variable);
}

static bool declares(Node *tree, const Variable *variable) {
    FOR_EACH_NODE(node, tree)
        if (node->kind == NODE_DECLARE && node->variable == variable)
            return true;
    return false;
}

// The variables that the nest or its callees name, and that outlive it.
static GPtrArray *outer_variables(const Plan *plan) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *outers = g_ptr_array_new();
    for (guint n = 0; n <= plan->callees->len; n++)
        FOR_EACH_NODE(node, n ? ((Function *)plan->callees->pdata[n - 1])->body : plan->nest->loop)
            if (node->kind == NODE_VARIABLE && g_hash_table_add(seen, node->variable) &&
                (has_static_storage(node->variable) ||
                 (n == 0 && !declares(plan->nest->loop, node->variable))))
                g_ptr_array_add(outers, node->variable);
    return outers;
}

bool is_held_outside(const Plan *plan, const Variable *variable) {
    if (!is_pointed_to(variable))
        return false;
    g_autoptr(GPtrArray) outers = outer_variables(plan);
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    FOR_EACH(Variable, outer, outers)
        if (outer != variable && outer->object && contains_pointer(outer->type))
            g_ptr_array_add(holders, outer->object);
    return g_ptr_array_find(reachable_objects(holders), variable->object, NULL);
}

// Whether the variable's name means it where the nest stands.
static bool is_in_scope(const Plan *plan, const Share *share) {
    const Variable *variable = share->variable;
    return !variable || share->sharing.item || !has_static_storage(variable) ||
           is_visible_at(plan->nest, variable);
}

static bool is_per_thread(const Variable *variable) {
    return variable && has_static_storage(variable) &&
           (variable->is_thread_local || has_threadprivate_pragma(variable));
}

static const char *unique_tag(const Plan *plan, const Node *target) {
    while (target->kind != NODE_VARIABLE && (target->kind != NODE_MEMBER || !target->field->name) &&
           target->count)
        target = target->children[0];
    const char *stem = target->kind == NODE_VARIABLE ? target->variable->name
                       : target->kind == NODE_MEMBER ? target->field->name
                                                     : "item";
    FOR_EACH(Share, other, plan->shares)
        if (g_strcmp0(other->tag, stem) == 0)
            return arena_format("%u_%s", plan->shares->len, stem);
    return stem;
}

static void add_share(Plan *plan, Sharing sharing) {
    Share *share = ARENA_NEW(Share);
    const ClauseItem *item = sharing.item;
    *share = (Share){.sharing = sharing,
                     .target = item ? item->target : make_variable(sharing.variable),
                     .text = item ? item->target_text : sharing.variable->name};
    if (share->target->kind == NODE_VARIABLE && !is_section(share))
        share->variable = share->target->variable;
    share->is_tallied =
        item && sharing.kind == SHARING_REDUCTION && is_tallied(plan->options, item->op, item->target->type);
    share->tag = unique_tag(plan, share->target);
    g_ptr_array_add(plan->shares, share);
}

// OpenMP makes the counter private, but only in the loop's own text.
static void add_counter(Plan *plan) {
    Variable *counter = plan->nest->header.counter;
    if (!plan->nest->header.declares_counter && !share_of(plan, counter) &&
        (is_named_below(plan, counter) || is_held_outside(plan, counter) || is_per_thread(counter)))
        add_share(plan, (Sharing){.kind = SHARING_PRIVATE, .variable = counter, .is_named_in_callee = true});
}

static Plan *new_plan(Nest *nest, const Options *options) {
    Plan *plan = ARENA_NEW(Plan);
    *plan = (Plan){
        nest,   nest->function->unit, g_ptr_array_new(), g_ptr_array_new(), nest->serial_reason != NULL,
        options};
    g_autoptr(GPtrArray) callees = reachable_functions(nest->loop);
    FOR_EACH(Function, callee, callees)
        if (callee->body)
            g_ptr_array_add(plan->callees, callee);
    FOR_EACH(Sharing, sharing, nest->sharings)
        if (!plan->is_serial || (options->is_reproducible && sharing->kind == SHARING_REDUCTION))
            add_share(plan, *sharing);
    if (!plan->is_serial)
        add_counter(plan);
    return plan;
}

static bool is_named_on_host(const Node *tree, const Variable *variable) {
    if (!tree || is_launched(tree))
        return false;
    for (int n = 0; n < tree->count; n++)
        if (is_named_on_host(tree->children[n], variable))
            return true;
    return is_variable(tree, variable);
}

// Whether no value of a static variable ever enters or leaves an iteration.
static bool is_pure_scratch(const Program *program, GPtrArray *plans, const Variable *variable) {
    FOR_EACH(Plan, plan, plans) {
        const Share *share = share_of(plan, variable);
        if (uses(plan, variable) && (!share || share->sharing.kind != SHARING_PRIVATE ||
                                     share->sharing.needs_first_value || is_held_outside(plan, variable)))
            return false;
    }
    FOR_EACH(Function, function, program->functions)
        if (runs_on_host(function) && is_named_on_host(function->body, variable))
            return false;
    FOR_EACH(Variable, other, program->variables)
        if (mentions(other->initializer, variable))
            return false;
    return !g_ptr_array_find(escaped_objects(), variable->object, NULL);
}

static void make_serial(Plan *plan, const char *reason, const char *name, const char *remedy) {
    if (!plan->is_serial)
        report_warning(plan->nest->directive->location, "this region runs on one thread, since '%s' %s; %s",
                       name, reason, remedy);
    note_finding(plan->options, plan->nest, "refused", plan->nest->directive->location,
                 "this region runs on one thread, since '%s' %s", name, reason);
    plan->is_serial = true;
}

static bool fits_stack(const Share *share) {
    const Type *type = share->target->type;
    if (is_variable_length(type))
        return share->sharing.kind == SHARING_PRIVATE;
    return type->size <= LARGEST_ON_STACK;
}

static Means means_for(const Plan *plan, const Share *share, bool is_scratch) {
    bool is_named_here = !share->sharing.is_named_in_callee && is_in_scope(plan, share);
    if (is_per_thread(share->variable))
        return MEANS_THREAD_LOCAL;
    if (is_section(share) || share->is_tallied || !fits_stack(share))
        return MEANS_COPY;
    if (is_named_here && share->variable)
        return MEANS_CLAUSE;
    if (is_named_here && is_scalar(share->target->type))
        return MEANS_LOCAL;
    return is_scratch && share->variable->declarations->len == 1 ? MEANS_THREADPRIVATE : MEANS_COPY;
}

// `lastprivate(conditional:)` sees only assignments to a scalar in the loop's own text.
static bool can_find_last_writer(const Plan *plan, const Share *share) {
    if ((share->means != MEANS_CLAUSE && share->means != MEANS_LOCAL) || !is_scalar(share->target->type))
        return false;
    FOR_EACH_NODE(node, plan->nest->loop)
        if (node->kind == NODE_ADDRESS && nodes_equal(node->children[0], share->target))
            return false;
    return true;
}

static void choose_means(const Program *program, GPtrArray *plans, Plan *plan, Share *share) {
    Sharing *sharing = &share->sharing;
    bool is_scratch = share->variable && has_static_storage(share->variable) &&
                      is_pure_scratch(program, plans, share->variable);
    sharing->needs_last_value &= sharing->kind == SHARING_PRIVATE && !is_scratch;
    share->means = means_for(plan, share, is_scratch);
    if (share->means == MEANS_COPY && !is_in_scope(plan, share))
        make_serial(plan, "needs a copy for each thread and has no name here", share->text,
                    "make it an automatic variable, or declare it before this function");
    if (sharing->needs_last_value && !sharing->is_written_alike && !can_find_last_writer(plan, share))
        make_serial(plan, "must end with the values of the last iterations that wrote it", share->text,
                    "if nothing reads them, name it in private(...)");
}

// In the serial program all iterations see the first thread's variable.
static void check_thread_locals(Plan *plan) {
    g_autoptr(GPtrArray) outers = outer_variables(plan);
    FOR_EACH(Variable, outer, outers) {
        const Share *share = share_of(plan, outer);
        bool is_unshared = share && share->sharing.kind == SHARING_PRIVATE &&
                           !share->sharing.needs_first_value && !share->sharing.needs_last_value;
        if (!is_unshared && !innermost_element(outer->type)->is_const && is_per_thread(outer))
            make_serial(plan, "is thread-local and carries values into or out of it", outer->name,
                        "make it an ordinary variable");
    }
}

// The clauses of a nest below would name the shared memory, not this thread's copy.
static void check_nests_below(Plan *plan, GPtrArray *plans) {
    FOR_EACH(Plan, below, plans)
        if (below->shares->len && g_ptr_array_find(plan->callees, below->nest->function, NULL))
            FOR_EACH(Share, share, plan->shares)
                if (share->means == MEANS_COPY && share->sharing.is_named_in_callee)
                    make_serial(plan, "is used by callees, one of which has a region of its own", share->text,
                                "pass it to them as an argument");
}

// What one nest makes threadprivate, no other may name in a clause.
static void share_threadprivate(const Plan *plan, GPtrArray *plans) {
    FOR_EACH(Share, share, plan->shares)
        FOR_EACH(Plan, other, plans) {
            Share *same = share->means == MEANS_THREADPRIVATE && other != plan
                              ? share_of(other, share->variable)
                              : NULL;
            if (same)
                same->means = MEANS_THREAD_LOCAL;
        }
}

GPtrArray *plan_sharing(Program *program, GPtrArray *nests, const Options *options) {
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    FOR_EACH(Nest, nest, nests)
        g_ptr_array_add(loops, nest->loop);
    analyse_call_graph(program, loops);

    GPtrArray *plans = g_ptr_array_new();
    FOR_EACH(Nest, nest, nests)
        if (runs_on_host(nest->function))
            g_ptr_array_add(plans, new_plan(nest, options));
    FOR_EACH(Plan, plan, plans) {
        FOR_EACH(Share, share, plan->shares)
            choose_means(program, plans, plan, share);
        check_thread_locals(plan);
        check_nests_below(plan, plans);
    }
    FOR_EACH(Plan, plan, plans)
        if (!plan->is_serial)
            share_threadprivate(plan, plans);
    return plans;
}
