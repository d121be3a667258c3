// All that one allocation wrapper returns is one object, so objects alone would not tell a grid's sizes
// from its fields. As in C's own rule, a store is also taken to leave values of other kinds alone.
#include "host/changes.h"

#include "analysis/call_graph.h"
#include "analysis/library_effects.h"
#include "analysis/points_to.h"
#include "host/accesses.h"
#include "ir/jumps.h"
#include "ir/node.h"

enum { INTEGERS = 1, FLOATS = 2, POINTERS = 4, ALL_KINDS = 7 };

struct Changes {
    GHashTable *kinds;  // from each Object to the kinds of value that are stored in it
    GHashTable *stores; // from each Variable to how many stores name it
    GPtrArray *declared;
};

static unsigned kinds_of(const Node *lvalue) {
    for (const Node *part = lvalue; part->count && part->kind != NODE_CALL; part = part->children[0])
        if (part->kind == NODE_MEMBER && part->children[0]->type->record->is_union)
            return ALL_KINDS;
    switch (lvalue->type->kind) {
    case TYPE_INTEGER:
        return lvalue->type->size == 1 ? ALL_KINDS : INTEGERS;
    case TYPE_FLOATING:
        return FLOATS;
    case TYPE_POINTER:
        return POINTERS;
    default:
        return ALL_KINDS;
    }
}

static unsigned kinds_in(const Changes *changes, const Object *object) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(changes->kinds, object));
}

static void add_kinds(void *object, void *kinds, void *changes) {
    g_hash_table_insert(((Changes *)changes)->kinds, object,
                        GUINT_TO_POINTER(kinds_in(changes, object) | GPOINTER_TO_UINT(kinds)));
}

static void add_stores(Changes *changes, const GPtrArray *objects, unsigned kinds) {
    FOR_EACH(Object, object, objects) {
        add_kinds(object, GUINT_TO_POINTER(kinds), changes);
        if (object->kind == OBJECT_FOREIGN)
            FOR_EACH(Object, escaped, escaped_objects())
                add_kinds(escaped, GUINT_TO_POINTER(kinds), changes);
    }
}

static void add_library_call(Changes *changes, const Function *function, const Node *call) {
    if (library_effects(function)->flags & (EFFECT_UNKNOWN | EFFECT_COMPLETES))
        add_stores(changes, escaped_objects(), ALL_KINDS);
    if (library_effects(function)->flags & EFFECT_TAKES_LIST)
        add_stores(changes, variadic_objects(), ALL_KINDS);
    for (int n = 0; n < call->count - 1; n++) {
        const Node *argument = call->children[n + 1];
        ArgumentUse use = argument_use(function, call, n);
        if (use == USE_KEEP)
            add_stores(changes, escaped_objects(), ALL_KINDS);
        else if (use == USE_DEEP)
            add_stores(changes,
                       reachable_objects(argument->type->kind == TYPE_POINTER ? objects_of_pointer(argument)
                                                                              : objects_of_lvalue(argument)),
                       ALL_KINDS);
        else if (use != USE_NONE && use != USE_READ && use != USE_READ_SIZED)
            add_stores(changes, objects_of_pointer(argument), ALL_KINDS);
    }
}

static void count_store(Changes *changes, Variable *variable) {
    int count = GPOINTER_TO_INT(g_hash_table_lookup(changes->stores, variable));
    g_hash_table_insert(changes->stores, variable, GINT_TO_POINTER(count + 1));
}

static void add_declaration(Changes *changes, const Node *declaration) {
    add_kinds(declaration->variable->object, GUINT_TO_POINTER(ALL_KINDS), changes);
    g_ptr_array_add(changes->declared, declaration->variable);
    if (declaration->children[0])
        count_store(changes, declaration->variable);
}

static void add_node(Changes *changes, Node *node) {
    HostAccess access;
    for (int n = 0; n < node->count; n++) {
        if (match_access(node, n, &access) && access.is_written) {
            add_stores(changes, objects_of_lvalue(access.lvalue), kinds_of(access.lvalue));
            if (access.lvalue->kind == NODE_VARIABLE)
                count_store(changes, access.lvalue->variable);
        }
        if (node->kind == NODE_OPAQUE && node->children[n]->type->kind == TYPE_POINTER)
            add_stores(changes, objects_of_pointer(node->children[n]), ALL_KINDS);
    }
    if (node->kind == NODE_DECLARE)
        add_declaration(changes, node);
    if (node->kind != NODE_CALL)
        return;
    g_autoptr(GPtrArray) targets = call_targets(node);
    FOR_EACH(Function, target, targets)
        if (!target->body)
            add_library_call(changes, target, node);
    if (may_call_foreign(node))
        add_library_call(changes, NULL, node);
}

// Finds the tree's entry in a table that is made on first use. Returns whether the entry is new.
static bool find_entry(GHashTable **table, const Node *tree, Changes **changes) {
    if (!*table)
        *table = g_hash_table_new(NULL, NULL);
    if ((*changes = g_hash_table_lookup(*table, tree)))
        return false;
    *changes = ARENA_NEW(Changes);
    **changes = (Changes){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), g_ptr_array_new()};
    g_hash_table_insert(*table, (void *)tree, *changes);
    return true;
}

static const Changes *own_changes(Node *tree) {
    static GHashTable *known;
    Changes *changes;
    if (find_entry(&known, tree, &changes))
        FOR_EACH_NODE(node, tree)
            add_node(changes, node);
    return changes;
}

const Changes *changes_in(Node *statement) {
    static GHashTable *known;
    Changes *changes;
    if (!find_entry(&known, statement, &changes))
        return changes;
    g_hash_table_foreach(own_changes(statement)->kinds, add_kinds, changes);
    g_autoptr(GPtrArray) callees = reachable_functions(statement);
    FOR_EACH(Function, callee, callees)
        if (callee->body)
            g_hash_table_foreach(own_changes(callee->body)->kinds, add_kinds, changes);
    return changes;
}

static bool any_may_change(const Changes *changes, const GPtrArray *objects, unsigned kinds) {
    FOR_EACH(Object, object, objects)
        if (kinds_in(changes, object) & kinds)
            return true;
    return false;
}

bool may_change(const Changes *changes, const Node *lvalue) {
    const GPtrArray *objects = objects_of_lvalue(lvalue);
    FOR_EACH(Object, object, objects)
        if (object->kind == OBJECT_FOREIGN && any_may_change(changes, escaped_objects(), kinds_of(lvalue)))
            return true;
    return lvalue->type->is_volatile || any_may_change(changes, objects, kinds_of(lvalue));
}

const GPtrArray *declared_in(Node *statement) {
    return own_changes(statement)->declared;
}

int times_set(Node *statement, const Variable *variable) {
    return GPOINTER_TO_INT(g_hash_table_lookup(own_changes(statement)->stores, variable));
}

static bool may_stop(Node *tree) {
    g_autoptr(GPtrArray) callees = reachable_functions(tree);
    FOR_EACH(Function, callee, callees)
        if (!callee->body && (library_effects(callee)->flags & (EFFECT_STOPS | EFFECT_UNKNOWN)))
            return true;
    return false;
}

bool leaves_early(Node *statement) {
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    void *leaves = NULL;
    if (!g_hash_table_lookup_extended(known, statement, NULL, &leaves)) {
        leaves = GINT_TO_POINTER(has_exit(statement) || contains_kind(statement, NODE_RETURN) ||
                                 contains_kind(statement, NODE_STATEMENTS) || may_stop(statement));
        g_hash_table_insert(known, statement, leaves);
    }
    return leaves != NULL;
}
