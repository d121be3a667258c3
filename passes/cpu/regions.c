// Takes each region through the passes that the devices use, but keeps a column's work in one kernel: on a
// CPU its temporaries then stay in cache.
#include "analysis/call_graph.h"
#include "cpu/cpu.h"
#include "explain/explain.h"
#include "inspect.h"
#include "kernels/sharing.h"
#include "support/diagnostics.h"

// The `openmp` target does not check domSize.
static Node *without_checks_and_marks(Node *node, G_GNUC_UNUSED void *context) {
    if (node->kind == NODE_REGION)
        return node->children[0];
    Node *then = node->kind == NODE_IF && !node->children[IF_ELSE] ? node->children[IF_THEN] : NULL;
    Node *call = then && then->count == 2 ? call_in(then->children[0]) : NULL;
    return call && is_call_of(call, "hybridc_fail") ? make_block() : node;
}

static bool may_be_repeated(Facts *facts, Node *statement) {
    if (statement->kind != NODE_DECLARE || !is_scalar(statement->variable->type) ||
        !definition_of(facts, statement->variable))
        return false;
    FOR_EACH_NODE(node, statement->children[0])
        if (node->kind != NODE_VARIABLE && is_lvalue(node) &&
            (!address_of(facts, node).root || may_be_stored(facts, node)))
            return false;
    return !has_effects(statement->children[0]);
}

// The innermost of the named loops that follow each other with only such declarations between them.
static Node *end_of_chain(Facts *facts, Node *parallel, int depth) {
    Node *body = parallel->children[0]->children[FOR_BODY];
    int first = 0;
    while (first < body->count && may_be_repeated(facts, body->children[first]))
        first++;
    bool goes_on =
        first + 1 == body->count && body->children[first]->kind == NODE_PARALLEL && depth < MAX_AXES;
    return goes_on ? end_of_chain(facts, body->children[first], depth + 1) : parallel;
}

// The other named loops run within a thread. One that reduces nothing keeps its directive, as a sign that its
// iterations are independent.
static void keep_one_kernel(Region *region) {
    g_autoptr(Facts) facts = gather_facts(region->body);
    Node *body = end_of_chain(facts, outermost_loop(region), 1)->children[0]->children[FOR_BODY];
    FOR_EACH_NODE(node, body) {
        Address target = node->kind == NODE_COMBINE ? address_of(facts, node->children[0]) : (Address){0};
        if (target.root && !target.is_pointee)
            *node = *located(plain_update(node->op, node->children[0], node->children[1]), node->location);
        if (node->kind != NODE_PARALLEL)
            continue;
        Directive *directive =
            contains_kind(node, NODE_COMBINE) || node->is_only_fast ? NULL : node->directive;
        *node = *node->children[0];
        node->directive = directive;
    }
}

static const char *make_one_kernel(Region *region) {
    privatize(region);
    propagate(region);
    check_pointer_stores(region);
    if (error_count() > 0 || !outermost_loop(region))
        return "its scratch cannot be made private";
    lower_reductions(region);
    survey_clear(&region->survey);
    join_synonyms(region);
    settle_lengths(region);
    keep_one_kernel(region);
    const char *obstacle = late_obstacle(region);
    if (obstacle)
        return obstacle;
    split(region);
    if (error_count() > 0 || region->body->count != 1 || region->kernels->len != 1 ||
        region->body->children[0]->kind != NODE_LAUNCH || region->setup->count != (int)region->totals->len)
        return "it would take several kernels";
    return NULL;
}

// What the passes would say of a device does not hold here, and the nest must stay as the loop's pragmas need
// it.
static const char *try_kernel(Region *region) {
    const Options *options = region->options;
    Nest *nest = region->nest, trial = *nest;
    Options quiet = *options;
    quiet.explanation = NULL;
    region->options = &quiet;
    region->nest = &trial;
    hold_messages();
    const char *obstacle = make_one_kernel(region);
    drop_messages();
    region->options = options;
    region->nest = nest;
    return obstacle;
}

static bool gets_kernel(Region *region) {
    rewrite(region->body, without_checks_and_marks, NULL);
    tidy(region->body);
    const char *obstacle = early_obstacle(region);
    obstacle = obstacle ? obstacle : try_kernel(region);
    if (!obstacle) {
        find_views(region);
        inspect_region(region, "split");
        return true;
    }
    const char *text = arena_format("this region runs as written, since %s", obstacle);
    note_finding(region->options, region->nest, "lanes", region->nest->loop->location, "%s", text);
    if (region->options->wants_remarks)
        report_remark(region->nest->loop->location, "%s [lanes]", text);
    return false;
}

// Lanes that are off may raise floating-point exceptions.
static bool tests_exceptions(const Program *program) {
    static const char *const readers[] = {"fetestexcept", "fegetexceptflag", NULL};
    return uses_library_function(program, readers);
}

// To the merger, a region without a kernel is host code.
static GPtrArray *merge_on_cpu(Program *program, GPtrArray *kept, GPtrArray *all) {
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    FOR_EACH(Region, region, kept)
        g_ptr_array_add(loops, region->nest->loop);
    analyse_call_graph(program, loops);
    GPtrArray *runs = merge_regions(program, kept);
    analyse_call_graph(program, all);
    return runs;
}

CpuKernels make_cpu_kernels(Program *program, GPtrArray *regions, GPtrArray *launched) {
    CpuKernels kernels = {g_ptr_array_new(), g_ptr_array_new()};
    const Options *options = regions->len > 0 ? ((Region *)regions->pdata[0])->options : NULL;
    if (!options || !is_enabled(options, "lanes") || options->is_reproducible || tests_exceptions(program))
        return kernels;
    FOR_EACH(Region, region, regions)
        if (!region->nest->directive->is_from_openmp && !region->nest->serial_reason && gets_kernel(region))
            g_ptr_array_add(kernels.regions, region);
    if (!options->keep_regions && !options->verifies && is_enabled(options, "merge"))
        kernels.runs = merge_on_cpu(program, kernels.regions, launched);
    return kernels;
}
