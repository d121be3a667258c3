// Calls of the math library on vectors. A function without a vector form is called for each lane that is on.
#include "lanes/steps.h"

#include <math.h>
#include <string.h>

static const char *const exact_functions[] = {"copysign", "fabs", "fmax", "fmin", "sqrt", NULL};

// As in hybridc_lanes.h.
static const char *const library_functions[] = {
    "acos", "acosh", "asin",  "asinh", "atan",  "atan2", "atanh", "cbrt", "cos", "cosh", "erf", "erfc", "exp",
    "exp2", "expm1", "hypot", "log",   "log10", "log1p", "log2",  "pow",  "sin", "sinh", "tan", "tanh", NULL};

static const char *name_for_doubles(const Node *call) {
    const char *name = called_function(call)->name;
    bool is_float = call->type->kind == TYPE_FLOATING && call->type->size < type_double.size &&
                    g_str_has_suffix(name, "f");
    return is_float ? g_intern_string(arena_format("%.*s", (int)strlen(name) - 1, name)) : name;
}

static bool is_extreme(const char *name) {
    return g_str_equal(name, "hybridc_min") || g_str_equal(name, "hybridc_max");
}

static bool is_two(Node *exponent) {
    exponent = without_casts(exponent);
    return is_constant(exponent, 2) || (exponent->kind == NODE_FLOATING && exponent->floating == 2);
}

// Compilers multiply too.
static bool is_square(const Node *call) {
    return g_str_equal(name_for_doubles(call), "pow") && is_two(call->children[2]);
}

static bool is_whole(const Node *value) {
    if (value->type->kind != TYPE_FLOATING)
        return true;
    if (value->kind == NODE_FLOATING)
        return value->floating == floor(value->floating);
    bool keeps_whole = value->kind == NODE_CAST || value->kind == NODE_UNARY ||
                       (value->kind == NODE_BINARY && value->op != OP_DIVIDE);
    return keeps_whole && is_whole(value->children[0]) && is_whole(value->children[value->count - 1]);
}

static bool has_whole_arguments(const Node *call) {
    for (int n = 1; n < call->count; n++)
        if (!is_whole(call->children[n]))
            return false;
    return true;
}

static bool truncates(const Node *node) {
    static const char *const functions[] = {"ceil", "floor", "fmod", "trunc", NULL};
    return node->kind == NODE_CALL ? g_strv_contains(functions, name_for_doubles(node))
                                   : node->kind == NODE_CAST && is_integer(node->type) &&
                                         node->children[0]->type->kind == TYPE_FLOATING;
}

// Programs count on `pow(10, n)` and `(int)log10(x)` to be exact where they can be, and libmvec's are not.
static void find_calls_by_lane(Node *node, bool is_truncated, GHashTable *calls) {
    if (node->kind == NODE_CALL && !called_function(node)->body) {
        const char *name = name_for_doubles(node);
        if (is_library_call(node)
                ? is_truncated || has_whole_arguments(node)
                : !is_extreme(name) && !is_square(node) && !g_strv_contains(exact_functions, name))
            g_hash_table_add(calls, node);
    }
    is_truncated |= truncates(node);
    for (int n = 0; n < node->count; n++)
        if (node->children[n])
            find_calls_by_lane(node->children[n], is_truncated, calls);
}

bool is_library_call(const Node *node) {
    return node->kind == NODE_CALL && !called_function(node)->body &&
           g_strv_contains(library_functions, name_for_doubles(node)) && !is_square(node);
}

GHashTable *calls_by_lane(Node *tree) {
    GHashTable *calls = g_hash_table_new(NULL, NULL);
    find_calls_by_lane(tree, false, calls);
    return calls;
}

static Variable *named_vector(Stepper *stepper, Node *argument) {
    return declare_in(stepper->block, "argument", vector_of(stepper, argument));
}

// The library takes a slow path for what a lane that is off may hold.
static Node *tame_argument(Stepper *stepper, const char *name, Node *vector) {
    Node *tame = splat(&type_double, make_floating(&type_double, g_str_equal(name, "acosh") ? 2 : 0.5));
    return selected(&type_double, make_variable(stepper->on), vector, tame);
}

static Node *exact_call(Stepper *stepper, const char *name, Node *call) {
    Node *result = helper_call(name, call->type, vector_type(call->type));
    for (int n = 1; n < call->count; n++)
        node_append(result, vector_of(stepper, make_cast(call->type, call->children[n])));
    return result;
}

static Node *library_call(Stepper *stepper, const char *name, Node *call) {
    Node *result =
        pure_call(g_intern_string(arena_format("hybridc_lanes_%s", name)), vector_type(&type_double));
    for (int n = 1; n < call->count; n++) {
        Node *vector = converted(&type_double, vector_of(stepper, make_cast(call->type, call->children[n])));
        bool may_be_wild = is_varying(stepper->divergence, call->children[n]);
        node_append(result, may_be_wild ? tame_argument(stepper, name, vector) : vector);
    }
    return converted(call->type, result);
}

static Node *call_by_lane(Stepper *stepper, Node *call) {
    Variable *lane = new_variable("lane", &type_int, call->location);
    Node *one = node_shallow_copy(call);
    for (int n = 1; n < call->count; n++)
        one->children[n] = lane_of(named_vector(stepper, call->children[n]), call->children[n]->type, lane);
    Variable *result = declare_in(stepper->block, "result", splat(call->type, make_int(0)));
    Node *is_on = make_binary(
        OP_BIT_AND, make_binary(OP_SHIFT_RIGHT, current_bits(stepper), make_variable(lane)), make_int(1));
    Node *store = make_assign(lane_of(result, call->type, lane), one);
    node_append(stepper->block, make_counting_loop(lane, lanes_constant("HYBRIDC_LANES", &type_int),
                                                   make_if(is_on, store, NULL)));
    return make_variable(result);
}

static Node *extreme(Stepper *stepper, Operator relation, Node *first, Node *second) {
    Variable *a = named_vector(stepper, first), *b = named_vector(stepper, second);
    return selected(first->type, vector_comparison(relation, make_variable(a), make_variable(b)),
                    make_variable(a), make_variable(b));
}

Node *vector_call(Stepper *stepper, Node *call) {
    const char *name = name_for_doubles(call);
    Node **arguments = call->children + 1;
    if (g_hash_table_contains(stepper->calls_by_lane, call))
        return call_by_lane(stepper, call);
    if (is_extreme(name))
        return extreme(stepper, g_str_equal(name, "hybridc_min") ? OP_LESS : OP_GREATER,
                       make_cast(call->type, arguments[0]), make_cast(call->type, arguments[1]));
    if (is_square(call)) {
        Variable *base = named_vector(stepper, make_cast(call->type, arguments[0]));
        return vector_operation(OP_MULTIPLY, make_variable(base), make_variable(base));
    }
    return is_library_call(call) ? library_call(stepper, name, call) : exact_call(stepper, name, call);
}
