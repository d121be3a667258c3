// Expressions as vectors, and conditions as masks.
#include "lanes/steps.h"

static bool is_test(const Node *node) {
    return (node->kind == NODE_BINARY && node->op >= OP_LESS && node->op <= OP_OR) ||
           (node->kind == NODE_UNARY && node->op == OP_NOT);
}

static Node *vector_as(Stepper *stepper, Type *type, Node *expression) {
    return vector_of(stepper, make_cast(type, expression));
}

static Node *comparison_mask(Stepper *stepper, Node *test) {
    Node **sides = test->children;
    if (sides[0]->type->kind != TYPE_POINTER && sides[1]->type->kind != TYPE_POINTER)
        sides = make_binary(test->op, sides[0], sides[1])->children;
    Node *left = vector_of(stepper, sides[0]);
    return vector_comparison(test->op, left, vector_as(stepper, sides[0]->type, sides[1]));
}

Node *mask_of(Stepper *stepper, Node *condition) {
    if (!is_varying(stepper->divergence, condition))
        return splat(&type_long, make_conditional(condition, make_int(-1), make_int(0)));
    if (!is_test(condition))
        return vector_comparison(OP_NOT_EQUAL, vector_of(stepper, condition),
                                 splat(condition->type, make_int(0)));
    if (condition->op == OP_NOT) {
        Node *operand = condition->children[0];
        return operand->kind == NODE_UNARY && operand->op == OP_NOT
                   ? mask_of(stepper, operand->children[0])
                   : vector_unary(OP_COMPLEMENT, mask_of(stepper, operand));
    }
    if (condition->op != OP_AND && condition->op != OP_OR)
        return comparison_mask(stepper, condition);
    Node *left = mask_of(stepper, condition->children[0]);
    return vector_operation(condition->op == OP_AND ? OP_BIT_AND : OP_BIT_OR, left,
                            mask_of(stepper, condition->children[1]));
}

static Node *truth_value(Stepper *stepper, Type *type, Node *condition) {
    return converted(type, vector_unary(OP_NEGATE, mask_of(stepper, condition)));
}

static Node *pointer_arithmetic(Stepper *stepper, Node *node) {
    Node **sides = node->children;
    Node *size = splat(&type_long, make_int(MAX(sides[0]->type->element->size, 1)));
    Node *left = vector_as(stepper, &type_long, sides[0]), *right = vector_as(stepper, &type_long, sides[1]);
    if (sides[1]->type->kind == TYPE_POINTER)
        return converted(node->type,
                         vector_operation(OP_DIVIDE, vector_operation(OP_SUBTRACT, left, right), size));
    return converted(node->type,
                     vector_operation(node->op, left, vector_operation(OP_MULTIPLY, right, size)));
}

static Node *arithmetic(Stepper *stepper, Node *node) {
    Node **sides = node->children;
    if (sides[0]->type->kind == TYPE_POINTER)
        return pointer_arithmetic(stepper, node);
    Node *left = vector_as(stepper, node->type, sides[0]), *right = vector_as(stepper, node->type, sides[1]);
    const Node *divisor = without_casts(sides[1]);
    bool may_trap = is_integer(node->type) && (node->op == OP_DIVIDE || node->op == OP_REMAINDER) &&
                    (divisor->kind != NODE_INTEGER || divisor->integer <= 0);
    if (may_trap)
        right = selected(node->type, make_variable(stepper->on), right, splat(node->type, make_int(1)));
    return vector_operation(node->op, left, right);
}

static Node *choice(Stepper *stepper, Node *node) {
    Node **parts = node->children;
    Node *if_true = vector_as(stepper, node->type, parts[1]),
         *if_false = vector_as(stepper, node->type, parts[2]);
    return is_varying(stepper->divergence, parts[0])
               ? selected(node->type, mask_of(stepper, parts[0]), if_true, if_false)
               : make_conditional(parts[0], if_true, if_false);
}

Node *vector_of(Stepper *stepper, Node *expression) {
    Type *type = expression->type;
    if (!is_varying(stepper->divergence, expression))
        return splat(type, node_copy(expression));
    if (is_test(expression))
        return truth_value(stepper, type, expression);
    switch (expression->kind) {
    case NODE_VARIABLE:
        return make_variable(g_hash_table_lookup(stepper->vectors, expression->variable));
    case NODE_CAST:
        return type->kind == TYPE_BOOL ? truth_value(stepper, type, expression->children[0])
                                       : converted(type, vector_of(stepper, expression->children[0]));
    case NODE_UNARY:
        return vector_unary(expression->op, vector_as(stepper, type, expression->children[0]));
    case NODE_BINARY:
        return arithmetic(stepper, expression);
    case NODE_CONDITIONAL:
        return choice(stepper, expression);
    case NODE_CALL:
        return vector_call(stepper, expression);
    case NODE_ADDRESS:
    case NODE_DECAY:
        return converted(type, joined(linear_of(stepper, expression)));
    default:
        return vector_load(stepper, expression);
    }
}
