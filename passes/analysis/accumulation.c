#include "analysis/accumulation.h"

#include "ir/node.h"

static Operator choice_in(const Node *test, const Node *target, Node *chosen) {
    if (test->kind != NODE_BINARY || test->op < OP_LESS || test->op > OP_GREATER_EQUAL)
        return OP_NONE;
    bool is_on_right = nodes_equal(without_casts(test->children[1]), target);
    if (!nodes_equal(without_casts(test->children[is_on_right]), target))
        return OP_NONE;
    bool takes_other = !nodes_equal(without_casts(chosen), target);
    return ((test->op <= OP_LESS_EQUAL) == is_on_right) == takes_other ? OP_MIN : OP_MAX;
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
    const Node *target = store->children[0];
    if (store->op != OP_NONE)
        return reducing(store->op);
    Node *value = without_casts(store->children[1]);
    const Function *callee = value->kind == NODE_CALL ? called_function(value) : NULL;
    if (!reads(value, target))
        return test ? choice_in(test, target, value) : OP_NONE;
    if (value->kind == NODE_CONDITIONAL)
        return choice_in(value->children[0], target, value->children[1]);
    if (callee && (g_str_has_prefix(callee->name, "fmin") || g_str_has_prefix(callee->name, "fmax")))
        return g_str_has_prefix(callee->name, "fmin") ? OP_MIN : OP_MAX;
    return value->kind == NODE_BINARY ? reducing(value->op) : OP_NONE;
}
