// Finds the memory of which each of OpenMP's threads may have had its own. The iterations of an `omp for` use
// that freely, for scratch and for partial results, so its pragma does not promise that they stay apart
// there.
#include "from_openmp/from_openmp.h"

#include "analysis/call_graph.h"
#include "analysis/points_to.h"
#include "host/tokens.h"

static void add_objects(GHashTable *own, const GPtrArray *objects) {
    FOR_EACH(Object, object, objects)
        g_hash_table_add(own, object);
}

static void add_variable(GHashTable *own, Variable *variable) {
    add_objects(own, objects_of_lvalue(make_variable(variable)));
}

// `clauses` is a pattern for their names.
static void add_listed(GHashTable *own, const Token *pragma, Node *statement, const char *clauses) {
    bool is_default = is_listed(pragma, "default", "private") || is_listed(pragma, "default", "firstprivate");
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE(node, statement) {
        if (node->kind != NODE_VARIABLE || !g_hash_table_add(seen, node->variable))
            continue;
        const char *name = node->variable->name;
        bool is_named = is_listed(pragma, clauses, name);
        if (is_named || (is_default && !is_listed(pragma, "shared|reduction", name)))
            add_variable(own, node->variable);
        if (is_named && node->type->kind == TYPE_POINTER && is_listed(pragma, "reduction", name))
            add_objects(own, objects_of_pointer(node));
    }
}

bool is_slot(const Node *node, GPtrArray *carriers) {
    bool is_offset =
        node->kind == NODE_INDEX || (node->kind == NODE_BINARY && node->type->kind == TYPE_POINTER);
    return is_offset && thread_number_in(node->children[1], carriers);
}

static void add_slots(GHashTable *own, Node *statement) {
    g_autoptr(GPtrArray) carriers = find_carriers(statement);
    g_autoptr(GPtrArray) trees = trees_run_by(statement);
    FOR_EACH(Node, tree, trees)
        FOR_EACH_NODE(node, tree)
            if (is_slot(node, carriers))
                add_objects(own, reachable_objects(objects_of_pointer(node->children[0])));
}

// What one thread does for all.
static GPtrArray *statements_run_once(const Unit *unit, Node *tree) {
    GPtrArray *statements = g_ptr_array_new();
    for (int index = tree->span.first; index < tree->span.last; index++)
        if (is_omp_directive(token_at(unit, index), "single master masked") &&
            !pragma_has_word(token_at(unit, index), "copyprivate"))
            g_ptr_array_add(statements, statement_after(tree, index));
    return statements;
}

// The nodes that every thread of a team runs.
static void add_replicated(GHashTable *nodes, GPtrArray *run_once, Node *node) {
    if (!node || is_openmp_loop(node) || g_ptr_array_find(run_once, node, NULL) ||
        !g_hash_table_add(nodes, node))
        return;
    for (int n = 0; n < node->count; n++)
        add_replicated(nodes, run_once, node->children[n]);
    g_autoptr(GPtrArray) callees = node->kind == NODE_CALL ? call_targets(node) : g_ptr_array_new();
    FOR_EACH(Function, callee, callees)
        if (callee->body && !g_hash_table_contains(nodes, callee->body)) {
            g_autoptr(GPtrArray) inner = statements_run_once(callee->unit, callee->body);
            add_replicated(nodes, inner, callee->body);
        }
}

// What every thread declares and allocates.
static void add_made(GHashTable *own, const Program *program, const Unit *unit, Node *tree) {
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) run_once = statements_run_once(unit, tree);
    g_autoptr(GPtrArray) trees = trees_run_by(tree);
    add_replicated(nodes, run_once, tree);
    FOR_EACH(Node, code, trees)
        FOR_EACH_NODE(node, code)
            if (node->kind == NODE_DECLARE && node->variable->storage == STORAGE_AUTOMATIC)
                add_variable(own, node->variable);
    FOR_EACH(Object, object, program->objects)
        if (g_hash_table_contains(nodes, object->node))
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

void add_memory_of_team(const Program *program, const Team *team, GPtrArray *regions) {
    g_autoptr(GPtrArray) callees = reachable_functions(team->statement);
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    const Token *pragma = token_at(team->function->unit, team->token);
    const char *clauses = "private|firstprivate|reduction";
    add_listed(own, pragma, team->statement, clauses);
    FOR_EACH(Variable, variable, program->variables) // callees may name these
        if (is_listed(pragma, clauses, variable->name))
            add_variable(own, variable);
    add_slots(own, team->statement);
    add_made(own, program, team->function->unit, team->statement);
    FOR_EACH(Function, callee, callees)
        for (guint n = 0; callee->body && n < callee->parameters->len; n++)
            add_variable(own, callee->parameters->pdata[n]);
    FOR_EACH(Node, region, regions)
        add_to_directive(region->directive, program, own);
}

// The copies that the pragmas inside a loop make, as `omp simd private(work)` does, go with those pragmas.
static void add_listed_within(GHashTable *own, const Unit *unit, Node *tree) {
    for (int index = tree->span.first; index < tree->span.last; index++)
        if (is_omp_directive(token_at(unit, index), "parallel teams distribute for loop simd"))
            add_listed(own, token_at(unit, index), statement_after(tree, index),
                       "private|firstprivate|lastprivate");
}

void add_memory_of_loop(const Program *program, const Function *function, Node *region) {
    Directive *directive = region->directive;
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) callees = reachable_functions(region);
    FOR_EACH(ClauseItem, item, directive->copied)
        add_objects(own, objects_of_lvalue(item->target));
    add_listed(own, token_at(function->unit, directive->token), region, "firstprivate");
    add_listed_within(own, function->unit, region->children[0]);
    FOR_EACH(Function, callee, callees)
        if (callee->body)
            add_listed_within(own, callee->unit, callee->body);
    add_slots(own, region);
    FOR_EACH(Variable, variable, program->variables)
        if (variable->is_thread_local)
            add_objects(own, reachable_objects(objects_of_lvalue(make_variable(variable))));
    if (g_hash_table_size(own) > 0)
        add_to_directive(directive, program, own);
}

void add_memory_of_orphans(const Program *program, const Function *function) {
    g_autoptr(GPtrArray) regions = g_ptr_array_new();
    add_shared_loops(regions, function->unit, function->body);
    if (regions->len == 0)
        return;
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    add_slots(own, function->body);
    add_made(own, program, function->unit, function->body);
    FOR_EACH(Node, region, regions)
        add_to_directive(region->directive, program, own);
}
