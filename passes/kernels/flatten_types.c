// CUDA has no variably modified types, so their subscripts become arithmetic on a pointer to the first
// element type of fixed size. That is also how the analyses want them.
#include "kernels/flatten.h"

static Type *flat_type(Type *type);

static Type *fixed_element(Type *type) {
    while (is_variable_length(type))
        type = type->element;
    return type;
}

static Type *flat_pointer_to(Type *type) {
    return pointer_to(flat_type(fixed_element(type)));
}

static Type *flat_type(Type *type) {
    if (!type || !is_variably_modified(type))
        return type;
    if (type->kind == TYPE_POINTER)
        return flat_pointer_to(type->element);
    if (!is_variable_length(type))
        return array_of(flat_type(type->element), type->length);
    return array_of_extent(flat_type(fixed_element(type)), NULL);
}

static Node *length_of(Type *type) {
    return make_count(type, fixed_element(type));
}

static bool points_to_variable_length(const Node *node) {
    return node->type->kind == TYPE_POINTER && is_variable_length(node->type->element);
}

static Node *scaled(Node *count, Type *element) {
    return make_binary(OP_MULTIPLY, make_cast(&type_long, count), length_of(element));
}

static Node *flattened(Node *node);

static Node *flattened_declaration(Node *declaration) {
    Variable *variable = declaration->variable;
    Type *type = variable->type;
    variable->type = flat_type(type);
    declaration->children[0] = flattened(declaration->children[0]);
    if (!is_variable_length(type))
        return declaration;
    Variable *length =
        new_variable(arena_format("%s_length", variable->name), &type_long, variable->location);
    variable->type->extent = length;
    return make_sequence(make_declare(length, length_of(type)), declaration);
}

// The pointer to the first fixed element of an array of run-time size.
static Node *first_element(Node *array, bool decays) {
    if (array->kind == NODE_VARIABLE)
        return make_decay(located(make_variable(array->variable), array->location));
    Node *pointer = flattened(array->children[0]);
    if (array->kind == NODE_DEREFERENCE)
        return pointer;
    Node *count = make_cast(&type_long, flattened(array->children[1])), *product = scaled(count, array->type);
    Node *row = make_binary(OP_ADD, pointer, product);
    row->is_declared_row = decays;
    product->is_declared_row = decays && !is_constant(count, 1);
    return row;
}

static Node *flattened_arithmetic(Node *node) {
    Type *element = node->children[0]->type->element;
    Node *left = flattened(node->children[0]),
         *right = node->count > 1 ? flattened(node->children[1]) : make_int(1);
    bool is_difference = right->type->kind == TYPE_POINTER;
    Node *result = node_new(node->kind == NODE_BINARY ? NODE_BINARY : NODE_ASSIGN, flat_type(node->type),
                            node->location, 2, left, is_difference ? right : scaled(right, element));
    result->op = node->op;
    result->pointees = node->pointees;
    if (result->kind == NODE_ASSIGN)
        result->operand_type = result->type;
    return is_difference ? make_binary(OP_DIVIDE, result, length_of(element)) : result;
}

static Node *flattened(Node *node) {
    if (!node)
        return NULL;
    if (node->kind == NODE_DECLARE)
        return flattened_declaration(node);
    if (node->kind == NODE_CLAUSE && node->children[2] &&
        is_variable_length(node->children[0]->type->element))
        for (int n = 1; n < node->count; n++) // a section of rows becomes one of elements
            node->children[n] =
                node->children[n] ? scaled(node->children[n], node->children[0]->type->element) : NULL;
    if (node->kind == NODE_SIZEOF)
        return make_cast(node->type,
                         scaled(make_int(fixed_element(node->operand_type)->size), node->operand_type));
    if (node->type && is_variable_length(node->type)) // the target of a clause
        return make_dereference(make_cast(pointer_to(flat_type(node->type)), first_element(node, false)));
    if ((node->kind == NODE_DECAY || node->kind == NODE_ADDRESS) &&
        is_variable_length(node->children[0]->type))
        return first_element(node->children[0], node->kind == NODE_DECAY);
    bool adds = node->op == OP_ADD || node->op == OP_SUBTRACT;
    if (adds && node->type && points_to_variable_length(node->children[0]))
        return flattened_arithmetic(node);
    node->is_declared_row = node->kind == NODE_INDEX && node->children[0]->kind == NODE_DECAY;
    for (int n = 0; n < node->count; n++)
        node->children[n] = flattened(node->children[n]);
    node->type = flat_type(node->type);
    bool is_idle_cast = node->kind == NODE_CAST && node->type->kind == TYPE_POINTER &&
                        types_equal(node->type, node->children[0]->type);
    return is_idle_cast ? node->children[0] : node;
}

void flatten_types(Region *region) {
    FOR_EACH(Outer, outer, region->outers)
        outer->variable->type = flat_type(outer->variable->type);
    flattened(region->body);
    tidy(region->body);
}
