// Builders for the vectors of runtime/hybridc_lanes.h. To the IR, each is a type that it knows nothing of.
#include "lanes/steps.h"

#include <limits.h>

static const char *type_tag(const Type *scalar) {
    char kind = scalar->kind == TYPE_FLOATING ? 'f' : is_integer(scalar) && scalar->is_signed ? 'i' : 'u';
    return arena_format("%c%d", kind, (int)scalar->size * CHAR_BIT);
}

Type *vector_type(const Type *scalar) {
    Type *type = ARENA_NEW(Type);
    *type = (Type){.kind = TYPE_OTHER, .name = g_intern_string(arena_format("hybridc_%s", type_tag(scalar)))};
    return type;
}

Type *mask_type(void) {
    return vector_type(&type_long);
}

Node *lanes_constant(const char *name, Type *type) {
    Variable *constant = new_variable(name, type, (Location){0});
    constant->is_predeclared = true;
    return make_variable(constant);
}

Node *pure_call(const char *name, Type *result) {
    Node *call = make_call(name, result, 0);
    called_function(call)->is_pure = true;
    return call;
}

Node *helper_call(const char *family, const Type *scalar, Type *result) {
    const char *name = g_intern_string(arena_format("hybridc_%s_%s", family, type_tag(scalar)));
    return result->kind == TYPE_VOID ? make_call(name, result, 0) : pure_call(name, result);
}

Node *with_arguments(Node *call, int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    for (int n = 0; n < count; n++)
        node_append(call, va_arg(arguments, Node *));
    va_end(arguments);
    return call;
}

Node *splat(const Type *scalar, Node *value) {
    return with_arguments(helper_call("splat", scalar, vector_type(scalar)), 1,
                          value->type->kind == TYPE_POINTER ? make_cast(&type_unsigned_long, value) : value);
}

Node *converted(const Type *scalar, Node *vector) {
    Type *type = vector_type(scalar);
    if (types_equal(type, vector->type))
        return vector;
    return with_arguments(pure_call("HYBRIDC_CONVERT", type), 2, vector, lanes_constant(type->name, type));
}

Node *vector_operation(Operator op, Node *left, Node *right) {
    Node *node = node_new(NODE_BINARY, left->type, left->location, 2, left, right);
    node->op = op;
    return node;
}

Node *vector_unary(Operator op, Node *operand) {
    Node *node = node_new(NODE_UNARY, operand->type, operand->location, 1, operand);
    node->op = op;
    return node;
}

Node *vector_comparison(Operator op, Node *left, Node *right) {
    return with_arguments(pure_call("HYBRIDC_TEST", mask_type()), 1, vector_operation(op, left, right));
}

Node *selected(const Type *scalar, Node *mask, Node *if_on, Node *if_off) {
    return with_arguments(helper_call("select", scalar, vector_type(scalar)), 3, mask, if_on, if_off);
}

Node *lane_of(Variable *vector, Type *scalar, Variable *lane) {
    return node_new(NODE_INDEX, scalar, vector->location, 2, make_variable(vector), make_variable(lane));
}

Node *bits_of(Node *mask) {
    return with_arguments(pure_call("hybridc_bits", &type_unsigned), 1, mask);
}

Node *current_bits(const Stepper *stepper) {
    return is_masked(stepper->divergence, stepper->statement) ? bits_of(make_variable(stepper->on))
                                                              : make_variable(stepper->live);
}
