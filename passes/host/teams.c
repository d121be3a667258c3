#include "host/teams.h"

#include "analysis/call_graph.h"
#include "host/tokens.h"
#include "ir/node.h"
#include "ir/type.h"

Node *statement_after(Node *body, int index) {
    Node *next = NULL;
    FOR_EACH_NODE(node, body)
        if (is_statement(node) && node->span.first > index && (!next || node->span.first < next->span.first))
            next = node;
    return next;
}

void find_teams(Function *function, GPtrArray *teams) {
    for (int index = function->body ? function->body->span.first : 0;
         index && index < function->body->span.last; index++) {
        const Token *token = token_at(function->unit, index);
        if (!is_omp_directive(token, "parallel teams") || is_omp_directive(token, "cancel cancellation"))
            continue;
        Team *team = ARENA_NEW(Team);
        *team = (Team){function, index, statement_after(function->body, index)};
        if (team->statement)
            g_ptr_array_add(teams, team);
    }
}

bool is_guard(const Token *token) {
    return is_omp_directive(token, "atomic critical");
}

bool has_threadprivate_pragma(const Variable *variable) {
    for (guint n = 0; n < variable->declarations->len; n++) {
        Declaration declaration = g_array_index(variable->declarations, Declaration, n);
        int last =
            variable->function ? variable->function->body->span.last : (int)declaration.unit->tokens->len - 1;
        for (int index = declaration.span.last; index <= last; index++) {
            const Token *token = token_at(declaration.unit, index);
            if (is_omp_directive(token, "threadprivate") && pragma_has_word(token, variable->name))
                return true;
        }
    }
    return false;
}

static bool has_function(GPtrArray *functions, const char *name) {
    FOR_EACH(Function, function, functions)
        if (g_str_equal(function->name, name))
            return true;
    return false;
}

static void *carrier_named_by(const Node *node) {
    return node->kind == NODE_VARIABLE   ? (void *)node->variable
           : node->kind == NODE_MEMBER   ? (void *)node->field
           : node->kind == NODE_FUNCTION ? (void *)node->function
                                         : NULL;
}

const Node *thread_number_in(Node *tree, GPtrArray *carriers) {
    FOR_EACH_NODE(node, tree)
        if ((node->kind == NODE_FUNCTION && g_str_equal(node->function->name, "omp_get_thread_num")) ||
            g_ptr_array_find(carriers, carrier_named_by(node), NULL))
            return node;
    return NULL;
}

static void pass_number(Node *value, void *carrier, GPtrArray *carriers) {
    if (value && carrier && is_integer(value->type) && thread_number_in(value, carriers))
        add_unique(carriers, carrier);
}

static void follow_thread_number(Function *function, Node *tree, GPtrArray *carriers) {
    FOR_EACH_NODE(node, tree) {
        if (node->kind == NODE_DECLARE)
            pass_number(node->children[0], node->variable, carriers);
        else if (node->kind == NODE_ASSIGN && is_integer(node->type))
            pass_number(node->children[1], carrier_named_by(node->children[0]), carriers);
        else if (node->kind == NODE_RETURN)
            pass_number(node->children[0], function, carriers);
        Function *callee = node->kind == NODE_CALL ? called_function(node) : NULL;
        for (int n = 1; callee && callee->body && n < node->count && n <= (int)callee->parameters->len; n++)
            pass_number(node->children[n], callee->parameters->pdata[n - 1], carriers);
    }
}

GPtrArray *find_carriers(Node *tree) {
    GPtrArray *carriers = g_ptr_array_new();
    g_autoptr(GPtrArray) callees = reachable_functions(tree);
    for (guint known = G_MAXUINT; has_function(callees, "omp_get_thread_num") && known != carriers->len;) {
        known = carriers->len;
        follow_thread_number(NULL, tree, carriers);
        FOR_EACH(Function, callee, callees)
            follow_thread_number(callee, callee->body, carriers);
    }
    return carriers;
}

bool asks_team_size(const Program *program) {
    return has_function(program->functions, "omp_get_max_threads") ||
           has_function(program->functions, "omp_get_num_threads");
}

GPtrArray *trees_run_by(Node *tree) {
    GPtrArray *trees = g_ptr_array_new();
    g_autoptr(GPtrArray) callees = reachable_functions(tree);
    g_ptr_array_add(trees, tree);
    FOR_EACH(Function, callee, callees)
        if (callee->body)
            g_ptr_array_add(trees, callee->body);
    return trees;
}
