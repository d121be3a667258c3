// Reduces a loop's body to the few forms that lock step knows; see steps.h.
#include "analysis/facts.h"
#include "ir/copy.h"
#include "kernels/region.h"
#include "lanes/steps.h"

// Where `break`, `continue` and `return` lead.
typedef struct {
    Label *after_loop, *next_iteration, *after_call;
    Variable *result;
} Exits;

static Node *straight_block(Exits exits, Node *statement);
static Node *straight_value(Node *expression, Node *block);

static bool is_integer_division(const Node *node) {
    return node->kind == NODE_BINARY && (node->op == OP_DIVIDE || node->op == OP_REMAINDER) &&
           is_integer(node->type);
}

// Whether it is safe and cheap where the program would not have computed it.
static bool is_harmless(Node *expression) {
    static const char *const cheap_calls[] = {"fabs",  "fmin",        "fmax",        "fabsf", "fminf",
                                              "fmaxf", "hybridc_min", "hybridc_max", NULL};
    FOR_EACH_NODE(node, expression) {
        Node *divisor = is_integer_division(node) ? without_casts(node->children[1]) : NULL;
        if ((is_lvalue(node) && node->kind != NODE_VARIABLE) || stored_lvalue(node) ||
            (divisor && (divisor->kind != NODE_INTEGER || divisor->integer <= 0)) ||
            (node->kind == NODE_CALL && !g_strv_contains(cheap_calls, called_function(node)->name)))
            return false;
    }
    return true;
}

static Node *setting_block(Variable *variable, Node *value) {
    Node *block = make_block();
    value = straight_value(value, block);
    node_append(block, make_assign(make_variable(variable), value));
    return block;
}

static Node *truth_of(Node *value) {
    return make_not(make_not(value));
}

static Node *as_branches(Node *choice, Node *block) {
    Node **parts = choice->children, *condition = straight_value(parts[0], block);
    Variable *result = new_variable("chosen", choice->type, choice->location);
    node_append(
        block, make_declare(result, choice->kind == NODE_CONDITIONAL ? NULL : make_int(choice->op == OP_OR)));
    if (choice->kind == NODE_CONDITIONAL)
        node_append(block,
                    make_if(condition, setting_block(result, parts[1]), setting_block(result, parts[2])));
    else
        node_append(block, make_if(choice->op == OP_AND ? condition : make_not(condition),
                                   setting_block(result, truth_of(parts[1])), NULL));
    return make_variable(result);
}

static Node *inlined(Node *call, Node *block) {
    const Function *clone = called_function(call);
    Exits exits = {.after_call = new_label("returned"),
                   .result = new_variable(clone->name, clone->result, call->location)};
    Copier copier = copier_new();
    Node *body = make_block();
    FOR_EACH(Variable, parameter, clone->parameters)
        node_append(body, make_declare(copy_declared_variable(&copier, parameter),
                                       call->children[parameter_index + 1]));
    append_all(body, straight_block(exits, copy_tree(&copier, clone->body)));
    g_hash_table_unref(copier.renamed);
    if (body->count > 0 && body->children[body->count - 1]->kind == NODE_GOTO)
        body->count--;
    body->text = clone->name;
    node_append(block, make_declare(exits.result, NULL));
    node_append(block, body);
    node_append(block, make_jump(NODE_LABEL, exits.after_call));
    return make_variable(exits.result);
}

static void add_store(Node *store, Node *block) {
    Node *lvalue = straight_value(store->children[0], block);
    Node *value = store->kind == NODE_INCREMENT ? make_int(1) : straight_value(store->children[1], block);
    if (store->op == OP_SHIFT_LEFT || store->op == OP_SHIFT_RIGHT)
        value = make_cast(store->operand_type, value);
    if (store->op != OP_NONE)
        value = make_binary(store->op, node_copy(lvalue), value);
    node_append(block, located(make_assign(lvalue, value), store->location));
}

static void add_effects(Node *expression, Node *block) {
    if (stored_lvalue(expression))
        add_store(expression, block);
    else if (expression->kind == NODE_COMMA)
        for (int n = 0; n < expression->count; n++)
            add_effects(expression->children[n], block);
    else if (expression->kind == NODE_CALL && !is_pure_call(expression))
        node_append(block, make_evaluate(straight_value(expression, block)));
}

static Node *straight_value(Node *expression, Node *block) {
    Node **parts = expression->children;
    if (expression->kind == NODE_COMMA) {
        add_effects(parts[0], block);
        return straight_value(parts[1], block);
    }
    bool is_lazy =
        expression->kind == NODE_CONDITIONAL || expression->op == OP_AND || expression->op == OP_OR;
    if (is_lazy && !(is_harmless(parts[1]) && is_harmless(parts[expression->count - 1])))
        return as_branches(expression, block);
    for (int n = 0; n < expression->count; n++)
        parts[n] = straight_value(parts[n], block);
    return expression->kind == NODE_CALL && called_function(expression)->origin ? inlined(expression, block)
                                                                                : expression;
}

// Each operand of `&&` gets its own jump, so that a uniform bound stays a real one.
static void add_exit_test(Node *condition, Label *exit, Node *block) {
    if (condition && condition->kind == NODE_BINARY && condition->op == OP_AND) {
        add_exit_test(condition->children[0], exit, block);
        add_exit_test(condition->children[1], exit, block);
    } else if (condition) {
        Node *is_over = make_not(straight_value(condition, block));
        node_append(block, make_if(is_over, make_jump(NODE_GOTO, exit), NULL));
    }
}

// Lanes that have left come on again outside the counter's scope, so it can stay uniform.
static void add_loop(Exits exits, Node *loop, Node *block) {
    Node **parts = loop->children, *iteration = make_block();
    bool is_for = loop->kind == NODE_FOR;
    exits.after_loop = new_label("finished");
    exits.next_iteration = new_label("next");
    Node *scope = is_for && parts[FOR_START] ? straight_block(exits, parts[FOR_START]) : make_block();
    add_exit_test(is_for ? parts[FOR_CONDITION] : NULL, exits.after_loop, iteration);
    node_append(iteration, straight_block(exits, parts[is_for ? FOR_BODY : DO_BODY]));
    node_append(iteration, make_jump(NODE_LABEL, exits.next_iteration));
    if (is_for && parts[FOR_STEP])
        add_effects(parts[FOR_STEP], iteration);
    add_exit_test(is_for ? NULL : parts[DO_CONDITION], exits.after_loop, iteration);
    node_append(scope, node_new(NODE_FOR, NULL, loop->location, 4, NULL, NULL, NULL, iteration));
    node_append(block, scope);
    node_append(block, make_jump(NODE_LABEL, exits.after_loop));
}

static void add_statement(Exits exits, Node *statement, Node *block) {
    Node **parts = statement->children;
    switch (statement->kind) {
    case NODE_EVALUATE:
        add_effects(parts[0], block);
        return;
    case NODE_FOR:
    case NODE_DO:
        add_loop(exits, statement, block);
        return;
    case NODE_PARALLEL:
        add_loop(exits, parts[0], block);
        return;
    case NODE_BLOCK:
        if (statement->is_implicit)
            append_all(block, straight_block(exits, statement));
        else
            node_append(block, straight_block(exits, statement));
        return;
    case NODE_RETURN:
        append_all(block, setting_block(exits.result, parts[0]));
        statement = make_jump(NODE_GOTO, exits.after_call);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
        statement =
            make_jump(NODE_GOTO, statement->kind == NODE_BREAK ? exits.after_loop : exits.next_iteration);
        break;
    default: // a declaration, an `if`, a jump or a label
        for (int n = 0; n < statement->count; n++)
            if (parts[n])
                parts[n] = is_statement(parts[n]) ? straight_block(exits, parts[n])
                                                  : straight_value(parts[n], block);
    }
    node_append(block, statement);
}

static Node *straight_block(Exits exits, Node *statement) {
    Node *source = make_block_of(statement), *block = located(make_block(), statement->location);
    block->text = source->text;
    for (int n = 0; n < source->count; n++)
        add_statement(exits, source->children[n], block);
    return block;
}

void straighten(Node *body) {
    Exits exits = {.next_iteration = new_label("next")};
    Node *whole = make_block();
    node_append(whole, straight_block(exits, body));
    node_append(whole, make_jump(NODE_LABEL, exits.next_iteration));
    *body = *whole;
    tidy(body);
}
