// A library that is given a function is taken to call it there, and an unknown one to call any that escaped.
#include "analysis/call_graph.h"

#include "analysis/library_effects.h"
#include "analysis/points_to.h"
#include "ir/node.h"

// Each function once, in the order met.
typedef struct {
    GPtrArray *list;
    GHashTable *members;
} FunctionSet;

static GHashTable *launched_statements, *host_functions, *launching_functions;

static FunctionSet new_function_set(void) {
    return (FunctionSet){g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
}

static GPtrArray *finish_function_set(FunctionSet *set) {
    g_hash_table_unref(set->members);
    return set->list;
}

static void add_function(FunctionSet *set, Function *function) {
    if (g_hash_table_add(set->members, function))
        g_ptr_array_add(set->list, function);
}

GPtrArray *call_targets(const Node *call) {
    GPtrArray *targets = g_ptr_array_new();
    if (called_function(call))
        g_ptr_array_add(targets, called_function(call));
    else
        FOR_EACH(Object, object, objects_of_pointer(call->children[0]))
            if (object->kind == OBJECT_FUNCTION && may_be_called_by(object->function, call))
                g_ptr_array_add(targets, object->function);
    return targets;
}

bool may_call_foreign(const Node *call) {
    if (!called_function(call))
        FOR_EACH(Object, object, objects_of_pointer(call->children[0]))
            if (object->kind == OBJECT_FOREIGN)
                return true;
    return false;
}

static void add_entry_points(FunctionSet *set, const GPtrArray *objects) {
    FOR_EACH(Object, object, objects)
        if (object->kind == OBJECT_FUNCTION && is_entry_point(object->function))
            add_function(set, object->function);
}

static void add_callbacks(FunctionSet *set, const Function *library, const Node *call) {
    if (library_effects(library)->flags & EFFECT_UNKNOWN)
        add_entry_points(set, escaped_objects());
    for (int n = 0; n < call->count - 1; n++)
        if (argument_use(library, call, n) == USE_CALLBACK)
            add_entry_points(set, objects_of_pointer(call->children[n + 1]));
}

// Does not look into the statements in `skipped`, which may be NULL.
static void add_callees(FunctionSet *set, const Node *tree, GHashTable *skipped) {
    if (!tree || (skipped && g_hash_table_contains(skipped, tree)))
        return;
    if (tree->kind == NODE_CALL) {
        g_autoptr(GPtrArray) targets = call_targets(tree);
        FOR_EACH(Function, target, targets) {
            add_function(set, target);
            if (!target->body)
                add_callbacks(set, target, tree);
        }
        if (may_call_foreign(tree))
            add_callbacks(set, NULL, tree);
    }
    for (int n = 0; n < tree->count; n++)
        add_callees(set, tree->children[n], skipped);
}

static GPtrArray *callees_in(const Node *tree) {
    FunctionSet callees = new_function_set();
    add_callees(&callees, tree, NULL);
    return finish_function_set(&callees);
}

// The user's trees never change, so theirs are kept. The caller owns a reference.
static GPtrArray *callees_of(Function *function) {
    static _Thread_local GHashTable *known;
    if (!function->object || function->object->function != function)
        return callees_in(function->body);
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(known, function))
        g_hash_table_insert(known, function, callees_in(function->body));
    return g_ptr_array_ref(g_hash_table_lookup(known, function));
}

GPtrArray *reachable_functions(Node *tree) {
    FunctionSet reached = new_function_set();
    add_callees(&reached, tree, NULL);
    FOR_EACH(Function, function, reached.list) {
        g_autoptr(GPtrArray) callees = callees_of(function);
        FOR_EACH(Function, callee, callees)
            add_function(&reached, callee);
    }
    return finish_function_set(&reached);
}

GPtrArray *reachable_on_host(Node *tree) {
    FunctionSet reached = new_function_set();
    add_callees(&reached, tree, launched_statements);
    FOR_EACH(Function, function, reached.list)
        add_callees(&reached, function->body, launched_statements);
    return finish_function_set(&reached);
}

// A function that nothing names may still run: as a constructor, or as a variable's cleanup.
static void find_host_functions(Program *program) {
    FunctionSet reached = new_function_set();
    FOR_EACH(Function, function, program->functions)
        if (is_entry_point(function) || !is_mentioned(function) || g_str_equal(function->name, "main"))
            add_function(&reached, function);
    FOR_EACH(Function, function, reached.list)
        add_callees(&reached, function->body, launched_statements);
    g_ptr_array_unref(reached.list);
    host_functions = reached.members;
}

static bool launches_itself(const Node *tree) {
    for (int n = 0; tree && n < tree->count; n++)
        if (launches_itself(tree->children[n]))
            return true;
    return tree && (is_launched(tree) || (tree->kind == NODE_DEPENDANT &&
                                          (tree->directive->attributes & ATTRIBUTE_TRANSFER_HERE)));
}

static bool includes_launching(const GPtrArray *functions) {
    FOR_EACH(Function, function, functions)
        if (g_hash_table_contains(launching_functions, function))
            return true;
    return false;
}

static void find_launching_functions(Program *program) {
    launching_functions = g_hash_table_new(NULL, NULL);
    FOR_EACH(Function, function, program->functions)
        if (launches_itself(function->body))
            g_hash_table_add(launching_functions, function);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH(Function, function, program->functions) {
            g_autoptr(GPtrArray) callees = callees_of(function);
            if (includes_launching(callees))
                has_grown |= g_hash_table_add(launching_functions, function);
        }
    }
}

void analyse_call_graph(Program *program, GPtrArray *launched) {
    launched_statements = g_hash_table_new(NULL, NULL);
    FOR_EACH(Node, statement, launched)
        g_hash_table_add(launched_statements, statement);
    find_host_functions(program);
    find_launching_functions(program);
}

bool is_launched(const Node *statement) {
    return is_statement(statement) && g_hash_table_contains(launched_statements, statement);
}

bool runs_on_host(const Function *function) {
    return g_hash_table_contains(host_functions, function);
}

bool may_launch(Node *tree) {
    g_autoptr(GPtrArray) callees = callees_in(tree);
    return includes_launching(callees) || launches_itself(tree);
}

bool uses_library_function(const Program *program, const char *const *names) {
    FOR_EACH(Function, function, program->functions)
        if (!function->body && g_strv_contains(names, function->name))
            return true;
    return false;
}
