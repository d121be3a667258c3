// Accounts for each parallelRegion that is no region of its own: it runs inside another, or has no effect.
#include "explain/explain.h"

#include "analysis/call_graph.h"

static void note_inner_regions(const Explanation *explanation, const Nest *nest, const Function *function,
                               Node *tree, GHashTable *known) {
    FOR_EACH_NODE(node, tree)
        if (node->kind == NODE_REGION) {
            g_hash_table_add(known, node->directive);
            note_finding(explanation->options, nest, "inlined", node->directive->location,
                         "the region in '%s' runs as a part of this one", function->name);
        }
}

static const char *why_idle(const Explanation *explanation, const Function *function, Node *region) {
    if (is_column_code(region) && runs_on_host(function))
        return "it is column code, and no region calls it; add a pragma to the loops over the columns";
    if (explanation->options->target == TARGET_OPENMP && !(region->directive->applies_to & APPLIES_TO_CPU))
        return "it applies only to GPUs";
    return "nothing calls its function";
}

void account_for_pragmas(Explanation *explanation) {
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    FOR_EACH(RegionSummary, region, explanation->regions) {
        const Nest *nest = region->nest;
        if (region->is_merged)
            continue;
        g_hash_table_add(known, nest->directive);
        note_inner_regions(explanation, nest, nest->function, nest->loop, known);
        g_autoptr(GPtrArray) callees = reachable_functions(nest->loop);
        FOR_EACH(Function, callee, callees)
            note_inner_regions(explanation, nest, callee, callee->body, known);
    }
    FOR_EACH(Function, function, explanation->program->functions)
        FOR_EACH_NODE(node, function->body)
            if (node->kind == NODE_REGION && !g_hash_table_contains(known, node->directive)) {
                Finding *finding = ARENA_NEW(Finding);
                *finding = (Finding){.location = node->directive->location,
                                     .text = why_idle(explanation, function, node)};
                g_ptr_array_add(explanation->idle, finding);
            }
}
