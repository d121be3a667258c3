#include "ir/check.h"

#include "ir/node.h"
#include "ir/type.h"
#include "support/diagnostics.h"

enum { ANY_COUNT = -1 };

typedef struct {
    const char *pass;
    GHashTable *seen;     // nodes
    GHashTable *declared; // variables that the tree declares
    GHashTable *visible;  // those of them in scope
    GPtrArray *scope;
    Location location;
} Checker;

static int expected_count(NodeKind kind) {
    static const int counts[] = {[NODE_DEREFERENCE] = 1,
                                 [NODE_INDEX] = 2,
                                 [NODE_MEMBER] = 1,
                                 [NODE_ADDRESS] = 1,
                                 [NODE_DECAY] = 1,
                                 [NODE_CAST] = 1,
                                 [NODE_UNARY] = 1,
                                 [NODE_BINARY] = 2,
                                 [NODE_ASSIGN] = 2,
                                 [NODE_INCREMENT] = 1,
                                 [NODE_CONDITIONAL] = 3,
                                 [NODE_COMMA] = 2,
                                 [NODE_CALL] = ANY_COUNT,
                                 [NODE_INITIALIZER] = ANY_COUNT,
                                 [NODE_LITERAL] = 1,
                                 [NODE_STATEMENTS] = 1,
                                 [NODE_OPAQUE] = ANY_COUNT,
                                 [NODE_BLOCK] = ANY_COUNT,
                                 [NODE_EVALUATE] = 1,
                                 [NODE_DECLARE] = 1,
                                 [NODE_IF] = 3,
                                 [NODE_FOR] = 4,
                                 [NODE_DO] = 2,
                                 [NODE_SWITCH] = 2,
                                 [NODE_CASE] = 1,
                                 [NODE_RETURN] = 1,
                                 [NODE_REGION] = 1,
                                 [NODE_PARALLEL] = ANY_COUNT,
                                 [NODE_CLAUSE] = 3,
                                 [NODE_COMBINE] = 2,
                                 [NODE_LAUNCH] = 1};
    return counts[kind];
}

static void require(const Checker *checker, bool condition, const char *promise) {
    if (!condition)
        internal_error(checker->location, "after '%s' it is not true that %s", checker->pass, promise);
}

static void check_types(const Checker *checker, const Node *node) {
    const Node *first = node->count > 0 ? node->children[0] : NULL;
    require(checker, is_statement(node) == !node->type, "just the expressions have types");
    if (!first || first->kind == NODE_OPAQUE)
        return;
    if (node->kind == NODE_DEREFERENCE || node->kind == NODE_INDEX)
        require(checker, first->type->kind == TYPE_POINTER || first->type->kind == TYPE_OTHER,
                "only pointers and vectors are subscripted");
    if (node->kind == NODE_DECAY)
        require(checker, first->type->kind == TYPE_ARRAY, "only arrays decay");
    if (node->kind == NODE_MEMBER)
        require(checker, first->type->kind == TYPE_RECORD, "only records have members");
    if (stored_lvalue(node) || node->kind == NODE_COMBINE)
        require(checker, is_lvalue(first), "only lvalues are stored to");
    if (node->kind == NODE_PARALLEL)
        require(checker, first->kind == NODE_FOR, "only loops are parallel");
}

static void check_node(Checker *checker, Node *node) {
    if (!node)
        return;
    if (node->location.file)
        checker->location = node->location;
    require(checker, g_hash_table_add(checker->seen, node), "no node has two parents");
    require(checker, expected_count(node->kind) == ANY_COUNT || expected_count(node->kind) == node->count,
            "each node has the children of its kind");
    check_types(checker, node);
    if (node->kind == NODE_DECLARE) {
        g_hash_table_add(checker->visible, node->variable);
        g_ptr_array_add(checker->scope, node->variable);
    }
    if (node->kind == NODE_VARIABLE && g_hash_table_contains(checker->declared, node->variable))
        require(checker, g_hash_table_contains(checker->visible, node->variable),
                arena_format("'%s' is used only in its scope", node->variable->name));
    guint scope = checker->scope->len;
    for (int n = 0; n < node->count; n++) {
        require(checker, node->kind != NODE_BLOCK || is_statement(node->children[n]),
                "blocks hold statements");
        check_node(checker, node->children[n]);
    }
    bool is_scope = (node->kind == NODE_BLOCK && !node->is_implicit) || node->kind == NODE_FOR;
    while (is_scope && checker->scope->len > scope)
        g_hash_table_remove(checker->visible,
                            g_ptr_array_steal_index(checker->scope, checker->scope->len - 1));
}

void check_tree(Node *tree, const char *pass) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) visible = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) scope = g_ptr_array_new();
    Checker checker = {.pass = pass, .seen = seen, .declared = declared, .visible = visible, .scope = scope};
    FOR_EACH_NODE(node, tree)
        if (node->kind == NODE_DECLARE)
            require(&checker, g_hash_table_add(declared, node->variable), "each variable is declared once");
    check_node(&checker, tree);
}

void check_program(const Program *program) {
    FOR_EACH(Function, function, program->functions)
        if (function->body)
            check_tree(function->body, "parse");
}
