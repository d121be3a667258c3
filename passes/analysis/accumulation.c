#include "analysis/accumulation.h"

#include "ir/node.h"

// `chosen` is the value if the test holds, and `other` if it fails. They must be the two that it compares.
static Operator choice_in(const Node *test, const Node *target, Node *chosen, Node *other) {
    if (test->kind != NODE_BINARY || test->op < OP_LESS || test->op > OP_GREATER_EQUAL)
        return OP_NONE;
    bool is_on_right = nodes_equal(without_casts(test->children[1]), target);
    bool takes_rival = nodes_equal(without_casts(other), target);
    if (!nodes_equal(without_casts(test->children[is_on_right]), target) ||
        !nodes_equal(without_casts(takes_rival ? other : chosen), target) ||
        !nodes_equal(without_casts(takes_rival ? chosen : other),
                     without_casts(test->children[!is_on_right])))
        return OP_NONE;
    return ((test->op <= OP_LESS_EQUAL) == is_on_right) == takes_rival ? OP_MIN : OP_MAX;
}

// As in `if (is_wet && x > most) most = x`.
static Operator choice_under(const Node *test, Node *target, Node *value) {
    if (test->kind != NODE_BINARY || test->op != OP_AND)
        return choice_in(test, target, value, target);
    bool is_on_right = reads(test->children[1], target);
    return reads(test->children[!is_on_right], target)
               ? OP_NONE
               : choice_under(test->children[is_on_right], target, value);
}

// Of fmax and its kin, and of a function that only returns the like of `a > b ? a : b`.
static Operator choice_of(const Function *function) {
    if (!function->body)
        return g_str_has_prefix(function->name, "fmin")   ? OP_MIN
               : g_str_has_prefix(function->name, "fmax") ? OP_MAX
                                                          : OP_NONE;
    const Node *statement = function->body->count == 1 ? function->body->children[0] : NULL;
    Node *value = statement && statement->kind == NODE_RETURN ? statement->children[0] : NULL;
    if (!value || value->kind != NODE_CONDITIONAL || function->parameters->len != 2 ||
        without_casts(value->children[1])->kind != NODE_VARIABLE ||
        without_casts(value->children[2])->kind != NODE_VARIABLE)
        return OP_NONE;
    return choice_in(value->children[0], without_casts(value->children[1]), value->children[1],
                     value->children[2]);
}

static Operator reducing(Operator op) {
    op = op == OP_SUBTRACT ? OP_ADD : op == OP_DIVIDE ? OP_MULTIPLY : op;
    bool is_known = op == OP_ADD || op == OP_MULTIPLY || (op >= OP_BIT_AND && op <= OP_BIT_XOR) ||
                    op == OP_AND || op == OP_OR;
    return is_known ? op : OP_NONE;
}

bool reads(Node *tree, const Node *target) {
    FOR_EACH_NODE(node, tree)
        if (nodes_equal(node, target))
            return true;
    return false;
}

Operator accumulation_in(const Node *store, const Node *test) {
    Node *target = store->children[0];
    if (store->op != OP_NONE)
        return reducing(store->op);
    Node *value = without_casts(store->children[1]);
    const Function *callee = value->kind == NODE_CALL ? called_function(value) : NULL;
    if (!reads(value, target))
        return test ? choice_under(test, target, value) : OP_NONE;
    if (value->kind == NODE_CONDITIONAL)
        return choice_in(value->children[0], target, value->children[1], value->children[2]);
    if (callee)
        return choice_of(callee);
    return value->kind == NODE_BINARY ? reducing(value->op) : OP_NONE;
}
