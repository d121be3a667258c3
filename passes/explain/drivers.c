// Walks the host code, and knows how often each part runs among the regions. A loop that keeps running
// regions repeats what lies in it, here or in a callee. The rest happens a few times, or before any region.
#include "explain/explain.h"

#include "analysis/call_graph.h"
#include "analysis/points_to.h"

static void walk(HostPlace place, HostVisitor *visit, void *context) {
    Node *node = place.node;
    if (!node || is_launched(node))
        return;
    if (!place.driver.function && is_loop(node) && may_launch(node)) {
        place.driver = (Driver){place.function, node->location};
        place.is_late = true;
    }
    if (!visit(&place, context))
        return;
    bool is_late = place.is_late;
    for (int n = 0; n < node->count; n++) {
        walk((HostPlace){node->children[n], &place, place.function, place.driver, is_late}, visit, context);
        is_late = is_late || (node->children[n] && may_launch(node->children[n]));
    }
}

void walk_host_code(const Explanation *explanation, HostVisitor *visit, void *context) {
    FOR_EACH(Function, function, explanation->program->functions) {
        if (!function->body || !runs_on_host(function))
            continue;
        const Driver *driver = g_hash_table_lookup(explanation->drivers, function);
        bool is_late = g_hash_table_contains(explanation->late, function) ||
                       (contains_kind(function->body, NODE_GOTO) && may_launch(function->body));
        walk((HostPlace){function->body, NULL, function, driver ? *driver : (Driver){0}, is_late}, visit,
             context);
    }
}

static void add_late_callees(GHashTable *late, Node *tree) {
    g_autoptr(GPtrArray) callees = reachable_on_host(tree);
    FOR_EACH(Function, callee, callees)
        g_hash_table_add(late, callee);
}

static bool collect_late(const HostPlace *place, void *late) {
    bool has_late_arguments = false;
    for (int n = 0; place->node->kind == NODE_CALL && n < place->node->count; n++)
        has_late_arguments |= may_launch(place->node->children[n]);
    if (place->is_late || has_late_arguments)
        add_late_callees(late, place->node);
    return !place->is_late;
}

// Untranslated code may call an entry point at any time.
static void find_late_functions(Explanation *explanation) {
    FOR_EACH(Function, function, explanation->program->functions)
        if (is_entry_point(function) || (!is_mentioned(function) && !has_main(explanation->program)))
            g_hash_table_add(explanation->late, function);
    walk_host_code(explanation, collect_late, explanation->late);
}

typedef struct {
    Driver driver;
    GPtrArray *callees;
} DrivingLoop;

static bool collect_loop(const HostPlace *place, void *loops) {
    if (!place->driver.function)
        return is_statement(place->node);
    DrivingLoop *loop = ARENA_NEW(DrivingLoop);
    *loop = (DrivingLoop){place->driver, reachable_on_host(place->node)};
    g_ptr_array_add(loops, loop);
    return false;
}

static int compare_reach(const void *left, const void *right) {
    return (int)(*(DrivingLoop *const *)left)->callees->len -
           (int)(*(DrivingLoop *const *)right)->callees->len;
}

// Of the loops that call a function, the time loop is likely the one that reaches most.
void find_drivers(Explanation *explanation) {
    find_late_functions(explanation);
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    walk_host_code(explanation, collect_loop, loops);
    g_ptr_array_sort(loops, compare_reach);
    FOR_EACH(DrivingLoop, loop, loops) {
        FOR_EACH(Function, callee, loop->callees)
            g_hash_table_insert(explanation->drivers, callee, &loop->driver);
        g_ptr_array_unref(loop->callees);
    }
}
