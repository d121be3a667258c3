// Loads and stores. An address is taken apart into what is uniform, what grows with the lane, and the rest,
// so that most need no vector of addresses.
#include "lanes/steps.h"

static Linear uniform(Node *value) {
    return (Linear){make_cast(&type_long, node_copy(value)), make_integer(&type_long, 0), NULL};
}

static Node *times(Node *value, Node *factor) {
    return is_constant(value, 0) ? value : make_binary(OP_MULTIPLY, value, node_copy(factor));
}

static Linear scaled(Linear value, Node *factor) {
    factor = make_cast(&type_long, factor);
    return (Linear){times(value.base, factor), times(value.stride, factor),
                    value.rest && !is_constant(factor, 1)
                        ? vector_operation(OP_MULTIPLY, value.rest, splat(&type_long, node_copy(factor)))
                        : value.rest};
}

static Linear sum(Operator op, Linear a, Linear b) {
    Node *rest = !b.rest        ? a.rest
                 : a.rest       ? vector_operation(op, a.rest, b.rest)
                 : op == OP_ADD ? b.rest
                                : vector_unary(OP_NEGATE, b.rest);
    return (Linear){make_binary(op, a.base, b.base), make_binary(op, a.stride, b.stride), rest};
}

static Linear advanced(Stepper *stepper, Operator op, Node *pointer, Node *count) {
    Linear start = linear_of(stepper, pointer);
    return sum(op, start, scaled(linear_of(stepper, count), make_int(MAX(pointer->type->element->size, 1))));
}

static Linear address_in_lanes(Stepper *stepper, Node *lvalue) {
    Node **parts = lvalue->children;
    if (!has_varying_address(stepper->divergence, lvalue))
        return uniform(make_address(lvalue));
    if (lvalue->kind == NODE_MEMBER)
        return sum(OP_ADD, address_in_lanes(stepper, parts[0]), uniform(make_int(lvalue->field->offset)));
    return lvalue->kind == NODE_INDEX ? advanced(stepper, OP_ADD, parts[0], parts[1])
                                      : linear_of(stepper, parts[0]);
}

// Whether its sums and products are those of longs.
static bool never_wraps(const Type *type) {
    return type->size == type_long.size || (type->is_signed && type->size == type_int.size);
}

static bool keeps_value(const Type *from, const Type *to) {
    return from->kind != TYPE_FLOATING &&
           (to->size == type_long.size || (to->size > from->size && (to->is_signed || !from->is_signed)));
}

static bool split_operation(Stepper *stepper, Node *node, Linear *result) {
    Node **sides = node->children;
    bool is_sum = node->op == OP_ADD || node->op == OP_SUBTRACT;
    if (!never_wraps(node->type) || sides[1]->type->kind == TYPE_POINTER)
        return false;
    if (is_sum && node->type->kind == TYPE_POINTER) {
        *result = advanced(stepper, node->op, sides[0], sides[1]);
    } else if (is_sum) {
        Linear left = linear_of(stepper, sides[0]);
        *result = sum(node->op, left, linear_of(stepper, sides[1]));
    } else {
        int factor = is_varying(stepper->divergence, sides[0]);
        if (node->op != OP_MULTIPLY || is_varying(stepper->divergence, sides[factor]))
            return false;
        *result = scaled(linear_of(stepper, sides[!factor]), sides[factor]);
    }
    return true;
}

Linear linear_of(Stepper *stepper, Node *expression) {
    if (!is_varying(stepper->divergence, expression))
        return uniform(expression);
    const Linear *known = expression->kind == NODE_VARIABLE
                              ? g_hash_table_lookup(stepper->linears, expression->variable)
                              : NULL;
    if (known)
        return (Linear){node_copy(known->base), node_copy(known->stride), node_copy(known->rest)};
    if (expression->kind == NODE_ADDRESS || expression->kind == NODE_DECAY)
        return address_in_lanes(stepper, expression->children[0]);
    if (expression->kind == NODE_CAST && keeps_value(expression->children[0]->type, expression->type))
        return linear_of(stepper, expression->children[0]);
    Linear result = uniform(make_int(0));
    if (expression->kind != NODE_BINARY || !split_operation(stepper, expression, &result))
        result.rest = converted(&type_long, vector_of(stepper, expression));
    return result;
}

static Node *offsets_of(Linear address) {
    if (address.rest && is_constant(address.stride, 0))
        return address.rest;
    Node *steps = vector_operation(OP_MULTIPLY, lanes_constant("HYBRIDC_LANE_NUMBERS", mask_type()),
                                   splat(&type_long, address.stride));
    return address.rest ? vector_operation(OP_ADD, steps, address.rest) : steps;
}

Node *joined(Linear value) {
    return vector_operation(OP_ADD, splat(&type_long, value.base), offsets_of(value));
}

// Where all lanes use the same element of their own memory, that is one vector. Any lane may read it.
static Node *own_vector(const Stepper *stepper, Node *lvalue) {
    if (!g_hash_table_contains(stepper->own, lvalue) || has_varying_address(stepper->divergence, lvalue))
        return NULL;
    Type *type = vector_type(lvalue->type);
    return make_dereference(with_arguments(pure_call("HYBRIDC_OWN_LANES", pointer_to(type)), 2,
                                           lanes_constant(type->name, type),
                                           uniform(make_address(lvalue)).base));
}

// A call of the helper for evenly spaced elements, or of that for any, without the value to store.
static Node *access_call(Stepper *stepper, Node *lvalue, const char *even, const char *uneven, Type *result) {
    Linear address = address_in_lanes(stepper, lvalue);
    if (g_hash_table_contains(stepper->own, lvalue)) {
        address = scaled(address, lanes_constant("HYBRIDC_LANES", &type_long));
        address.stride = make_binary(OP_ADD, address.stride, make_int(lvalue->type->size));
    }
    return with_arguments(helper_call(address.rest ? uneven : even, lvalue->type, result), 3, address.base,
                          address.rest ? offsets_of(address) : address.stride, current_bits(stepper));
}

Node *vector_load(Stepper *stepper, Node *lvalue) {
    Node *own = own_vector(stepper, lvalue);
    return own ? own : access_call(stepper, lvalue, "load", "gather", vector_type(lvalue->type));
}

Node *vector_store(Stepper *stepper, Node *lvalue, Node *vector) {
    Node *own = own_vector(stepper, lvalue);
    if (!own)
        return make_evaluate(
            with_arguments(access_call(stepper, lvalue, "store", "scatter", &type_void), 1, vector));
    if (is_masked(stepper->divergence, stepper->statement))
        vector = selected(lvalue->type, make_variable(stepper->on), vector, node_copy(own));
    return make_assign(own, vector);
}

Node *vector_transfer(Stepper *stepper, Node *call) {
    Node **arguments = call->children + 1;
    return make_evaluate(
        make_call(called_function(call)->name, &type_void, 4, make_cast(&type_long, arguments[0]),
                  joined(linear_of(stepper, arguments[1])), arguments[2], current_bits(stepper)));
}
