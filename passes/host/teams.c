#include "host/teams.h"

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

const Node *thread_number_in(Node *tree, GPtrArray *carriers) {
    FOR_EACH_NODE(node, tree)
        if ((node->kind == NODE_FUNCTION && g_str_equal(node->function->name, "omp_get_thread_num")) ||
            (node->kind == NODE_VARIABLE && g_ptr_array_find(carriers, node->variable, NULL)))
            return node;
    return NULL;
}

void follow_thread_number(Node *node, GPtrArray *carriers) {
    Node *target = stored_lvalue(node);
    if (node->kind == NODE_DECLARE && is_integer(node->variable->type) && thread_number_in(node, carriers))
        add_unique(carriers, node->variable);
    if (target && target->kind == NODE_VARIABLE && is_integer(target->type) &&
        thread_number_in(node, carriers))
        add_unique(carriers, target->variable);
    Function *callee = node->kind == NODE_CALL ? called_function(node) : NULL;
    for (int n = 1; callee && callee->body && n < node->count && n <= (int)callee->parameters->len; n++)
        if (is_integer(node->children[n]->type) && thread_number_in(node->children[n], carriers))
            add_unique(carriers, callee->parameters->pdata[n - 1]);
}
