// Gives each independent use of a local scalar its own variable, declared where it is first assigned. Code
// that declares everything at the top then looks like code that does not: counters belong to their loops,
// and most temporaries are assigned once.
#include "analysis/facts.h"
#include "analysis/liveness.h"
#include "ir/jumps.h"
#include "kernels/region.h"

typedef struct {
    GHashTable *live_exits;
    bool has_changed;
} Narrowing;

static Node *assigned_value(const Node *statement, const Variable *variable) {
    Node *store = statement && statement->kind == NODE_EVALUATE ? statement->children[0] : NULL;
    bool assigns = store && store->kind == NODE_ASSIGN && store->op == OP_NONE &&
                   is_variable(store->children[0], variable);
    return assigns ? store->children[1] : NULL;
}

// The first statement, an assignment, becomes the declaration of a new variable that the others use.
static Variable *redeclare(Node **statements, int count, const Variable *variable) {
    Variable *fresh = ARENA_NEW(Variable);
    *fresh = *variable;
    statements[0] =
        located(make_declare(fresh, assigned_value(statements[0], variable)), statements[0]->location);
    for (int n = 1; n < count; n++)
        FOR_EACH_NODE(node, statements[n])
            if (is_variable(node, variable))
                node->variable = fresh;
    return fresh;
}

static void narrow_in(Narrowing *narrowing, const Node *tree, Node *node, const Variable *variable) {
    if (!node || !is_statement(node))
        return;
    bool dies_here = !g_hash_table_contains(narrowing->live_exits, node);
    for (int n = 0; n < node->count; n++) {
        bool may_declare = node->kind == NODE_BLOCK || (node->kind == NODE_FOR && n == FOR_START);
        if (dies_here && may_declare && assigned_value(node->children[n], variable) &&
            !has_entry(tree, node->children + n, node->count - n)) {
            variable = redeclare(node->children + n, node->count - n, variable);
            narrowing->has_changed = true;
        } else {
            narrow_in(narrowing, tree, node->children[n], variable);
        }
    }
}

static bool narrow_variable(const Node *tree, Node *scope, const Variable *variable) {
    Liveness liveness = {.variable = variable};
    solve_liveness(&liveness, scope);
    g_autoptr(GHashTable) live_exits = liveness.live_exits;
    Narrowing narrowing = {.live_exits = live_exits};
    narrow_in(&narrowing, tree, scope, variable);
    return narrowing.has_changed;
}

bool narrow_scopes(Node *tree) {
    g_autoptr(Facts) facts = gather_facts(tree);
    bool has_changed = false;
    FOR_EACH_NODE(scope, tree)
        for (int n = 0; scope->kind == NODE_BLOCK && n < scope->count; n++) {
            Variable *variable =
                scope->children[n]->kind == NODE_DECLARE ? scope->children[n]->variable : NULL;
            VariableFacts *known = variable ? facts_of(facts, variable) : NULL;
            if (known && known->stores > 0 && !known->is_addressed && is_scalar(variable->type))
                has_changed |= narrow_variable(tree, scope, variable);
        }
    return has_changed;
}
