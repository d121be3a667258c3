// Completes the directive of each `omp for`, and refuses what only a team of threads could do in its loop.
#include "from_openmp/from_openmp.h"

#include "analysis/call_graph.h"
#include "analysis/points_to.h"
#include "host/tokens.h"
#include "support/diagnostics.h"

#include <string.h>

static Node *first_loop_in(Node *tree) {
    FOR_EACH_NODE(node, tree)
        if (is_loop(node))
            return node;
    return NULL;
}

// OpenMP makes the counter private by itself, and so does a region.
static void drop_private(Directive *directive, const Variable *counter) {
    for (guint n = directive->privates->len; n-- > 0;)
        if (is_variable(((ClauseItem *)directive->privates->pdata[n])->target, counter))
            g_ptr_array_remove_index(directive->privates, n);
}

static void name_loops(Function *function, Node *region) {
    Directive *directive = region->directive;
    Node *loop = region->children[0];
    if (!is_loop(loop)) {
        report_error(directive->location,
                     "this OpenMP loop pragma stands on no loop; move it before a 'for'");
        return;
    }
    for (int depth = 0; depth < directive->collapse;
         depth++, loop = first_loop_in(loop->children[FOR_BODY])) {
        LoopHeader header;
        if (!loop) {
            report_error(directive->location, "collapse asks for %d nested loops, but finds %d; lower it",
                         directive->collapse, depth);
            return;
        }
        if (!match_loop_header(loop, &header)) {
            check_named_loop(function, loop);
            return;
        }
        g_ptr_array_add(directive->names, (char *)header.counter->name);
        if (depth == 0)
            drop_private(directive, header.counter);
    }
}

static const char *refusal_of_pragma(const Token *token) {
    if (is_omp_directive(token, "ordered"))
        return "the iterations of a region cannot be 'ordered'; move this to a serial loop after it";
    if (is_omp_directive(token, "task taskloop taskwait taskgroup taskyield"))
        return "a region has no tasks; remove the pragma, and the iteration does this work itself";
    if (is_omp_directive(token, "sections"))
        return "a region has no 'sections'; remove their pragmas, and the iteration runs them in turn";
    if (is_omp_directive(token, "cancel cancellation"))
        return "a region cannot be cancelled; record the event in a reduction, and act after the loop";
    if (is_omp_directive(token, "scan"))
        return "a region has no 'scan'; compute the terms here, and add them up in a serial loop";
    if (is_omp_directive(token, "atomic") && is_omp_directive(token, "capture"))
        return "what 'atomic capture' takes depends on the order of the iterations; store a flag for each, "
               "and "
               "number them in a serial loop";
    return NULL;
}

static const char *refusal_of_function(const Function *function) {
    const char *name = function->name;
    if (function->body || !g_str_has_prefix(name, "omp_") || g_str_has_prefix(name, "omp_get_wt") ||
        is_answered_for_one_thread(function))
        return NULL;
    return arena_format(
        strstr(name, "_lock")
            ? "a region has no locks, so it cannot call '%s'; guard the update with 'omp atomic'"
            : "a region has no team of threads, so it cannot call '%s'; declare a thread's "
              "scratch in the loop, and make its totals a reduction",
        name);
}

static void refuse(const Directive *directive, Location location, const char *refusal) {
    if (!refusal)
        return;
    report_error(location, "%s", refusal);
    report_note(directive->location, "--from-openmp makes a region of this loop");
}

static void check_code(const Directive *directive, const Unit *unit, Node *tree) {
    for (int index = tree->span.first; index < tree->span.last; index++)
        if (token_at(unit, index)->kind == TOKEN_OMP_PRAGMA)
            refuse(directive, token_location(unit, index), refusal_of_pragma(token_at(unit, index)));
    FOR_EACH_NODE(node, tree)
        if (node->kind == NODE_FUNCTION)
            refuse(directive, node->location, refusal_of_function(node->function));
}

static void adopt(Function *function, Node *region) {
    int errors = error_count();
    name_loops(function, region);
    find_doubt(region, token_at(function->unit, region->directive->token));
    g_autoptr(GPtrArray) callees = reachable_functions(region);
    check_code(region->directive, function->unit, region->children[0]);
    FOR_EACH(Function, callee, callees)
        if (callee->body)
            check_code(region->directive, callee->unit, callee->body);
    region->directive->is_faulty |= error_count() > errors;
}

bool is_openmp_loop(const Node *node) {
    return node->kind == NODE_REGION && node->directive->is_from_openmp;
}

// An `omp parallel for` has a team of its own.
void add_shared_loops(GPtrArray *regions, const Unit *unit, Node *tree) {
    FOR_EACH_NODE(node, tree)
        if (is_openmp_loop(node) && !is_omp_directive(token_at(unit, node->directive->token), "parallel"))
            g_ptr_array_add(regions, node);
}

static void adopt_team(Program *program, const Team *team) {
    const Token *pragma = token_at(team->function->unit, team->token);
    g_autoptr(GPtrArray) callees = reachable_functions(team->statement);
    g_autoptr(GPtrArray) regions = g_ptr_array_new();
    add_shared_loops(regions, team->function->unit, team->statement);
    FOR_EACH(Function, callee, callees)
        add_shared_loops(regions, callee->unit, callee->body);
    if (regions->len == 0)
        return;
    FOR_EACH(Node, region, regions)
        find_doubt(region, pragma);
    add_memory_of_team(program, team, regions);
    check_slots(program, team);
    check_lost_copies(team);
}

void adopt_openmp_loops(Program *program) {
    FOR_EACH(Variable, variable, program->variables)
        variable->is_thread_local |= variable->declarations && has_threadprivate_pragma(variable);
    g_autoptr(GPtrArray) regions = g_ptr_array_new();
    FOR_EACH(Function, function, program->functions) {
        g_autoptr(GPtrArray) teams = g_ptr_array_new();
        find_teams(function, teams);
        FOR_EACH(Team, team, teams)
            if (!is_omp_directive(token_at(function->unit, team->token), "for loop distribute"))
                adopt_team(program, team);
        if (teams->len == 0 && is_entry_point(function))
            add_memory_of_orphans(program, function);
        FOR_EACH_NODE(node, function->body)
            if (is_openmp_loop(node) && !node->directive->is_faulty) {
                adopt(function, node);
                add_memory_of_loop(program, function, node);
                g_ptr_array_add(regions, node);
            }
    }
    settle_team_size(program, regions);
}
