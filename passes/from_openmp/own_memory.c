// Finds the memory of which each of OpenMP's threads may have had its own. The iterations of an `omp for` use
// that freely, for scratch and for partial results, so its pragma does not promise that they stay apart
// there.
#include "from_openmp/from_openmp.h"

#include "analysis/call_graph.h"
#include "analysis/points_to.h"
#include "host/teams.h"
#include "host/tokens.h"

static void add_objects(GHashTable *own, const GPtrArray *objects) {
    FOR_EACH(Object, object, objects)
        g_hash_table_add(own, object);
}

static void add_variable(GHashTable *own, Variable *variable) {
    add_objects(own, objects_of_lvalue(make_variable(variable)));
}

// `clauses` is a pattern for their names.
static bool is_listed(const Token *pragma, const char *clauses, const char *name) {
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern =
        g_strdup_printf("\\b(%s)\\s*\\(([^()]|\\([^()]*\\))*\\b%s\\b", clauses, escaped);
    return g_regex_match_simple(pattern, pragma_text(pragma), G_REGEX_RAW, 0);
}

static void add_listed(GHashTable *own, const Team *team) {
    const Token *pragma = token_at(team->function->unit, team->token);
    bool is_default = is_listed(pragma, "default", "private") || is_listed(pragma, "default", "firstprivate");
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE(node, team->statement) {
        if (node->kind != NODE_VARIABLE || !g_hash_table_add(seen, node->variable))
            continue;
        const char *name = node->variable->name;
        if (is_listed(pragma, "private|firstprivate|reduction", name) ||
            (is_default && !is_listed(pragma, "shared", name)))
            add_variable(own, node->variable);
        if (node->type->kind == TYPE_POINTER && is_listed(pragma, "reduction", name))
            add_objects(own, objects_of_pointer(node));
    }
}

// What the code declares, what it allocates, and the arrays of which the thread's number picks a part.
static void add_made(GHashTable *own, const Program *program, Node *tree, GPtrArray *carriers) {
    g_autoptr(GHashTable) calls = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE(node, tree) {
        bool is_offset =
            node->kind == NODE_INDEX || (node->kind == NODE_BINARY && node->type->kind == TYPE_POINTER);
        if (node->kind == NODE_DECLARE && node->variable->storage == STORAGE_AUTOMATIC)
            add_variable(own, node->variable);
        else if (node->kind == NODE_CALL || node->kind == NODE_LITERAL)
            g_hash_table_add(calls, node);
        else if (is_offset && thread_number_in(node->children[1], carriers))
            add_objects(own, reachable_objects(objects_of_pointer(node->children[0])));
        follow_thread_number(node, carriers);
    }
    FOR_EACH(Object, object, program->objects)
        if (g_hash_table_contains(calls, object->node))
            g_hash_table_add(own, object);
}

static void add_to_directive(Directive *directive, const Program *program, GHashTable *own) {
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    add_objects(known, directive->own_objects);
    g_ptr_array_set_size(directive->own_objects, 0);
    FOR_EACH(Object, object, program->objects)
        if (g_hash_table_contains(own, object) || g_hash_table_contains(known, object))
            g_ptr_array_add(directive->own_objects, object);
}

static bool is_openmp_loop(const Node *node) {
    return node->kind == NODE_REGION && node->directive->is_from_openmp;
}

// An `omp parallel for` has a team of its own.
static void add_shared_loops(GPtrArray *directives, const Unit *unit, Node *tree) {
    FOR_EACH_NODE(node, tree)
        if (is_openmp_loop(node) && !is_omp_directive(token_at(unit, node->directive->token), "parallel"))
            g_ptr_array_add(directives, node->directive);
}

static void survey_team(const Program *program, const Team *team) {
    g_autoptr(GPtrArray) callees = reachable_functions(team->statement);
    g_autoptr(GPtrArray) directives = g_ptr_array_new();
    add_shared_loops(directives, team->function->unit, team->statement);
    FOR_EACH(Function, callee, callees)
        add_shared_loops(directives, callee->unit, callee->body);
    if (directives->len == 0)
        return;
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) carriers = g_ptr_array_new();
    add_listed(own, team);
    for (guint known = G_MAXUINT; known != carriers->len;) {
        known = carriers->len;
        add_made(own, program, team->statement, carriers);
        FOR_EACH(Function, callee, callees)
            add_made(own, program, callee->body, carriers);
    }
    FOR_EACH(Function, callee, callees)
        for (guint n = 0; callee->body && n < callee->parameters->len; n++)
            add_variable(own, callee->parameters->pdata[n]);
    FOR_EACH(Directive, directive, directives)
        add_to_directive(directive, program, own);
}

static void survey_loop(const Program *program, Directive *directive) {
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    FOR_EACH(ClauseItem, item, directive->copied)
        add_objects(own, objects_of_lvalue(item->target));
    FOR_EACH(Variable, variable, program->variables)
        if (variable->is_thread_local)
            add_variable(own, variable);
    if (g_hash_table_size(own) > 0)
        add_to_directive(directive, program, own);
}

// Without a team in sight, as in a library, an orphaned loop's function may still be called by one.
static void survey_orphans(const Program *program, Function *function, GPtrArray *teams) {
    g_autoptr(GPtrArray) directives = g_ptr_array_new();
    if (teams->len == 0)
        add_shared_loops(directives, function->unit, function->body);
    if (directives->len == 0)
        return;
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) carriers = g_ptr_array_new();
    add_made(own, program, function->body, carriers);
    FOR_EACH(Directive, directive, directives)
        add_to_directive(directive, program, own);
}

void find_own_memory(Program *program) {
    FOR_EACH(Function, function, program->functions) {
        g_autoptr(GPtrArray) teams = g_ptr_array_new();
        find_teams(function, teams);
        FOR_EACH(Team, team, teams)
            if (!is_omp_directive(token_at(function->unit, team->token), "for loop distribute"))
                survey_team(program, team);
        if (is_entry_point(function))
            survey_orphans(program, function, teams);
        FOR_EACH_NODE(node, function->body)
            if (is_openmp_loop(node))
                survey_loop(program, node->directive);
    }
}
