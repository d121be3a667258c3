// The call graph for Graphviz, with each function in the colour of the granularity at which it runs.
#include "explain/explain.h"

#include "analysis/call_graph.h"

typedef enum { GRAIN_HOST, GRAIN_BOTH, GRAIN_CPU, GRAIN_GPU, GRAIN_INSIDE, GRAINS } Grain;

static const struct {
    const char *colour, *meaning;
} grains[] = {[GRAIN_HOST] = {"white", "host code"},
              [GRAIN_BOTH] = {"palegreen", "regions for CPU and GPU"},
              [GRAIN_CPU] = {"lightskyblue", "coarse regions: appliesTo(CPU)"},
              [GRAIN_GPU] = {"orange", "fine regions: appliesTo(GPU)"},
              [GRAIN_INSIDE] = {"lightgrey", "runs inside regions"}};

#define WARNING_STYLE ", color=red, penwidth=3"

typedef struct {
    const Explanation *explanation;
    GHashTable *inside;  // the functions that regions call
    GHashTable *numbers; // from each function to its place in the program, from 1
    GString *text;
} Graph;

// In a label, Graphviz also reads backslashes and entities.
static void append_label_line(GString *text, const char *line) {
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    g_autoptr(GString) escaped = g_string_new(valid);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_string_replace(escaped, "&", "&amp;", 0);
    g_string_append_printf(text, "%s\\n", escaped->str);
}

static Grain grain_of(const Graph *graph, Function *function) {
    unsigned applies_to = 0;
    FOR_EACH_NODE(node, function->body)
        applies_to |= node->kind == NODE_REGION ? node->directive->applies_to : 0;
    if (applies_to == 0)
        return g_hash_table_contains(graph->inside, function) ? GRAIN_INSIDE : GRAIN_HOST;
    return applies_to == APPLIES_TO_CPU ? GRAIN_CPU : applies_to == APPLIES_TO_GPU ? GRAIN_GPU : GRAIN_BOTH;
}

// The lines of a label that say what to mend.
static GString *warnings_for(const Explanation *explanation, const Function *function) {
    GString *text = g_string_new(NULL);
    FOR_EACH(Transfer, transfer, explanation->transfers)
        if (transfer->function == function && transfer->driver.function)
            append_label_line(text, arena_format("line %d %s %s", transfer->location.line, transfer->cause,
                                                 comma_list(transfer->arrays)));
    FOR_EACH(Suggestion, suggestion, explanation->suggestions)
        if (suggestion->function == function && suggestion->driver.function)
            append_label_line(text, arena_format("line %d looks parallel", suggestion->location.line));
    return text;
}

static void append_function(const Graph *graph, Function *function, guint number) {
    GString *text = graph->text;
    g_autoptr(GString) warnings = warnings_for(graph->explanation, function);
    g_string_append_printf(text, "    f%u [label=\"", number);
    append_label_line(text, function->name);
    append_label_line(text, arena_format("%s:%d", function->location.file, function->location.line));
    FOR_EACH(RegionSummary, region, graph->explanation->regions)
        if (region->nest->function == function)
            append_label_line(text, arena_format("%s: %u kernel%s", region->nest->name, region->kernels->len,
                                                 region->kernels->len == 1 ? "" : "s"));
    g_string_append_printf(text, "%s\", fillcolor=%s%s];\n", warnings->str,
                           grains[grain_of(graph, function)].colour, warnings->len ? WARNING_STYLE : "");
}

static void append_calls(const Graph *graph, Function *caller, guint number) {
    g_autoptr(GPtrArray) callees = g_ptr_array_new();
    FOR_EACH_NODE(node, caller->body) {
        g_autoptr(GPtrArray) targets = node->kind == NODE_CALL ? call_targets(node) : g_ptr_array_new();
        FOR_EACH(Function, target, targets)
            if (target->body && add_unique(callees, target))
                g_string_append_printf(graph->text, "    f%u -> f%u;\n", number,
                                       GPOINTER_TO_UINT(g_hash_table_lookup(graph->numbers, target)));
    }
}

static void append_legend(GString *text, const char *target) {
    g_string_append_printf(text, "    subgraph cluster_legend {\n        label=\"for %s\";\n", target);
    for (Grain grain = GRAIN_HOST; grain < GRAINS; grain++)
        g_string_append_printf(text, "        key%d [label=\"%s\", fillcolor=%s];\n", grain,
                               grains[grain].meaning, grains[grain].colour);
    g_string_append(text,
                    "        warning [label=\"host work between regions\", fillcolor=white" WARNING_STYLE
                    "];\n    }\n");
}

GString *explanation_as_graph(const Explanation *explanation, const char *target) {
    g_autoptr(GHashTable) inside = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    Graph graph = {explanation, inside, numbers,
                   g_string_new("digraph calls {\n    rankdir=LR;\n    node [shape=box, style=filled];\n")};
    FOR_EACH(RegionSummary, region, explanation->regions) {
        g_autoptr(GPtrArray) callees = reachable_functions(region->nest->loop);
        FOR_EACH(Function, callee, callees)
            g_hash_table_add(inside, callee);
    }
    FOR_EACH(Function, function, explanation->program->functions)
        g_hash_table_insert(numbers, function, GUINT_TO_POINTER(function_index + 1));
    FOR_EACH(Function, function, explanation->program->functions)
        if (function->body) {
            append_function(&graph, function, function_index + 1);
            append_calls(&graph, function, function_index + 1);
        }
    append_legend(graph.text, target);
    return g_string_append(graph.text, "}\n");
}
