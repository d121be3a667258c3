// A retired pragma stays as a comment, so that the reader of the output still sees it.
#include "host/pragmas.h"

#include "analysis/call_graph.h"
#include "host/edit.h"
#include "host/teams.h"
#include "host/tokens.h"
#include "ir/build.h"
#include "support/diagnostics.h"

#include <string.h>

typedef struct {
    const Options *options;
    GPtrArray *nests;
    GPtrArray *teams;
    GHashTable *retired;  // of Token
    GHashTable *unshared; // the functions in which a pragma that divided work among a team is retired
} Survey;

static void retire_pragma(Unit *unit, int index) {
    g_autoptr(GString) text = g_string_new(pragma_text(token_at(unit, index)));
    g_string_replace(text, "*/", "* /", 0);
    g_string_replace(text, "/*", "/ *", 0);
    edit_replace(unit, (Span){index, index}, arena_format("/* #pragma %s */", text->str));
}

void retire_hybrid_pragmas(Program *program) {
    FOR_EACH(Unit, unit, program->units)
        for (int index = 1; index < (int)unit->tokens->len; index++)
            if (token_at(unit, index)->kind == TOKEN_HYBRID_PRAGMA)
                retire_pragma(unit, index);
}

void retire_loop_pragmas(Unit *unit, const Node *loop) {
    for (int index = first_pragma_before(unit, loop->span.first); index < loop->span.first; index++)
        if (token_at(unit, index)->kind == TOKEN_OTHER_PRAGMA && is_loop_pragma(token_at(unit, index)))
            retire_pragma(unit, index);
}

static bool divides_work(const Token *token) {
    return is_omp_directive(token, "for loop sections section single master masked barrier ordered") &&
           !is_omp_directive(token, "parallel");
}

// On the CPU, the updates of an OpenMP loop stay as their author guarded them.
static bool keeps_guards(const Options *options) {
    return options->reads_openmp && options->target == TARGET_OPENMP;
}

static void retire(Survey *survey, Function *function, int index) {
    const Token *token = token_at(function->unit, index);
    if (token->kind != TOKEN_OMP_PRAGMA || is_omp_directive(token, "threadprivate declare") ||
        (keeps_guards(survey->options) && is_guard(token)) ||
        !g_hash_table_add(survey->retired, (void *)token))
        return;
    if (divides_work(token))
        g_hash_table_add(survey->unshared, function);
    retire_pragma(function->unit, index);
}

static void retire_on_region(Survey *survey, Function *function, const Node *region) {
    for (int index = first_pragma_before(function->unit, region->span.first); index <= region->span.last;
         index++)
        if (index > region->span.first ||
            is_omp_directive(token_at(function->unit, index),
                             "parallel for simd loop taskloop target teams distribute"))
            retire(survey, function, index);
}

static void survey_function(Survey *survey, Function *function) {
    FOR_EACH_NODE(node, function->body)
        if (node->kind == NODE_REGION)
            retire_on_region(survey, function, node);
    g_autoptr(GPtrArray) teams = g_ptr_array_new();
    find_teams(function, teams);
    FOR_EACH(Team, team, teams)
        if (!g_hash_table_contains(survey->retired, token_at(function->unit, team->token)))
            g_ptr_array_add(survey->teams, team);
}

static bool lies_in_team(const Survey *survey, const Function *function, int index) {
    FOR_EACH(Team, team, survey->teams)
        if (team->function == function && team->token < index && index <= team->statement->span.last)
            return true;
    return false;
}

// In a callee of a nest, an `omp for` with no team of its own would bind to the nest's threads.
static void retire_orphans(Survey *survey) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH(Nest, nest, survey->nests) {
        g_autoptr(GPtrArray) callees = reachable_functions(nest->loop);
        FOR_EACH(Function, callee, callees) {
            if (!callee->body || !g_hash_table_add(seen, callee))
                continue;
            for (int index = callee->body->span.first; index < callee->body->span.last; index++)
                if (divides_work(token_at(callee->unit, index)) && !lies_in_team(survey, callee, index))
                    retire(survey, callee, index);
        }
    }
}

static bool must_be_alone(const Survey *survey, const Team *team, GPtrArray *callees) {
    FOR_EACH(Nest, nest, survey->nests)
        if (g_ptr_array_find(callees, nest->function, NULL))
            return true;
    FOR_EACH(Function, callee, callees)
        if (g_hash_table_contains(survey->unshared, callee))
            return true;
    return contains_kind(team->statement, NODE_REGION);
}

// Asking whether this is the first thread divides nothing.
static const Node *dividing_use(Node *node, GPtrArray *carriers) {
    const Node *use = NULL;
    if (node->kind == NODE_FOR)
        for (int part = FOR_START; !use && part < FOR_BODY; part++)
            use = thread_number_in(node->children[part], carriers);
    else if (node->kind == NODE_SWITCH)
        use = thread_number_in(node->children[0], carriers);
    else if (node->kind == NODE_BINARY && node->op >= OP_LESS && node->op <= OP_NOT_EQUAL &&
             !is_constant(node->children[0], 0) && !is_constant(node->children[1], 0))
        use = thread_number_in(node, carriers);
    return use;
}

static void check_thread_numbers(const Team *team, const char *cause) {
    g_autoptr(GPtrArray) carriers = find_carriers(team->statement);
    g_autoptr(GPtrArray) trees = trees_run_by(team->statement);
    FOR_EACH(Node, tree, trees)
        FOR_EACH_NODE(node, tree) {
            const Node *use = dividing_use(node, carriers);
            if (!use)
                continue;
            report_error(use->location,
                         "work is divided by thread number in an 'omp parallel' that %s and so has one "
                         "thread; loop over all of it, in a region",
                         cause);
            report_note(token_location(team->function->unit, team->token), "the team starts here");
            return;
        }
}

static void erase_clause(GString *text, const char *name) {
    const char *start = strstr(text->str, name), *end = start ? strchr(start, '(') : NULL;
    for (int depth = 0; end && *end; end++) {
        depth += (*end == '(') - (*end == ')');
        if (depth == 0) {
            end += 1 + (end[1] == ',');
            g_string_erase(text, start - text->str, end - start);
            return;
        }
    }
}

static void make_alone(const Team *team) {
    Unit *unit = team->function->unit;
    g_autoptr(GString) text = g_string_new(pragma_text(token_at(unit, team->token)));
    erase_clause(text, " num_threads");
    g_string_append(text, " num_threads(1)");
    edit_replace(unit, (Span){team->token, team->token}, arena_format("\n#pragma %s\n", text->str));
}

// With no team at all, its clauses make no copies, and its sections and tasks run in the serial order.
static void dissolve(Survey *survey, const Team *team) {
    for (int index = team->token; index < team->statement->span.last; index++)
        retire(survey, team->function, index);
}

// OpenMP's own offloading would keep copies of arrays beside ours. And --reproducible edits the stores to
// reals into forms that `atomic` does not take.
static void adapt_other_pragmas(const Survey *survey, Unit *unit) {
    for (int index = 1; index < (int)unit->tokens->len; index++) {
        const Token *token = token_at(unit, index);
        if (is_omp_directive(token, "target teams distribute requires") &&
            g_hash_table_add(survey->retired, (void *)token))
            retire_pragma(unit, index);
        else if (keeps_guards(survey->options) && survey->options->is_reproducible &&
                 is_omp_directive(token, "atomic"))
            edit_replace(unit, (Span){index, index}, "\n#pragma omp critical(hybridc_atomic)\n");
    }
}

void retire_openmp_pragmas(Program *program, GPtrArray *nests, const Options *options) {
    g_autoptr(GPtrArray) teams = g_ptr_array_new();
    g_autoptr(GHashTable) retired = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) unshared = g_hash_table_new(NULL, NULL);
    Survey survey = {options, nests, teams, retired, unshared};
    FOR_EACH(Function, function, program->functions)
        if (function->body && function->body->span.first)
            survey_function(&survey, function);
    retire_orphans(&survey);
    FOR_EACH(Team, team, teams) {
        g_autoptr(GPtrArray) callees = reachable_functions(team->statement);
        if (must_be_alone(&survey, team, callees)) {
            check_thread_numbers(team, "reaches a region");
            if (options->reads_openmp)
                dissolve(&survey, team);
            else
                make_alone(team);
        } else if (program->has_one_thread) {
            if (!asks_team_size(program))
                check_thread_numbers(team, "may share its threads' memory with a region");
            dissolve(&survey, team);
        }
    }
    if (options->reads_openmp)
        FOR_EACH(Unit, unit, program->units)
            adapt_other_pragmas(&survey, unit);
}
