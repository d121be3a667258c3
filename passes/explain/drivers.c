// Walks the host code, and knows which loop around it, here or in a caller, keeps running regions. What lies
// in such a loop happens again and again, and the rest only a few times.
#include "explain/explain.h"

#include "analysis/call_graph.h"

static void walk(HostPlace place, HostVisitor *visit, void *context) {
    if (!place.node || is_launched(place.node))
        return;
    if (!place.driver.function && is_loop(place.node) && may_launch(place.node))
        place.driver = (Driver){place.function, place.node->location};
    if (!visit(&place, context))
        return;
    for (int n = 0; n < place.node->count; n++)
        walk((HostPlace){place.node->children[n], &place, place.function, place.driver}, visit, context);
}

void walk_host_code(const Explanation *explanation, HostVisitor *visit, void *context) {
    FOR_EACH(Function, function, explanation->program->functions) {
        const Driver *driver = g_hash_table_lookup(explanation->drivers, function);
        if (function->body && runs_on_host(function))
            walk((HostPlace){function->body, NULL, function, driver ? *driver : (Driver){0}}, visit, context);
    }
}

typedef struct {
    Driver driver;
    GPtrArray *callees;
} DrivingLoop;

static bool collect_loop(const HostPlace *place, void *loops) {
    if (!place->driver.function)
        return is_statement(place->node);
    DrivingLoop *loop = ARENA_NEW(DrivingLoop);
    *loop = (DrivingLoop){place->driver, reachable_functions(place->node)};
    g_ptr_array_add(loops, loop);
    return false;
}

static int compare_reach(const void *left, const void *right) {
    return (int)(*(DrivingLoop *const *)left)->callees->len -
           (int)(*(DrivingLoop *const *)right)->callees->len;
}

// Of the loops that call a function, the time loop is likely the one that reaches most.
void find_drivers(Explanation *explanation) {
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    walk_host_code(explanation, collect_loop, loops);
    g_ptr_array_sort(loops, compare_reach);
    FOR_EACH(DrivingLoop, loop, loops) {
        FOR_EACH(Function, callee, loop->callees)
            g_hash_table_insert(explanation->drivers, callee, &loop->driver);
        g_ptr_array_unref(loop->callees);
    }
}
