// Decides the comparisons that the ranges of the counters settle, such as `k > 0` once level 0 is peeled.
#include "analysis/bounds.h"
#include "optimise/sweep.h"

bool is_surely_natural(Polynomial value, const Context *context) {
    g_autoptr(GPtrArray) assumed = g_ptr_array_new();
    g_autoptr(GArray) bounds = bounds_of(value, context, OP_MIN, assumed);
    int64_t least = 0;
    for (guint n = 0; n < bounds->len && assumed->len == 0; n++)
        if (is_constant_polynomial(g_array_index(bounds, Polynomial, n), &least) && least >= 0)
            return true;
    return false;
}

// 1 or 0 if the comparison is always true or false; else -1.
static int outcome_of(Facts *facts, const Node *comparison, const Context *context) {
    const Type *type = comparison->children[0]->type;
    if (!is_integer(type) || !type->is_signed || !is_stable(facts, comparison))
        return -1;
    FOR_EACH_NODE(node, expanded(facts, comparison))
        if (is_integer(node->type) && !node->type->is_signed)
            return -1;
    Polynomial excess = polynomial_subtract(polynomial_of(facts, comparison->children[0]),
                                            polynomial_of(facts, comparison->children[1]));
    Polynomial lack = polynomial_subtract(polynomial_constant(0), excess);
    bool may_be_less = !is_surely_natural(excess, context),
         may_be_greater = !is_surely_natural(lack, context);
    bool may_be_equal =
        !is_surely_natural(plus(excess, -1), context) && !is_surely_natural(plus(lack, -1), context);
    Operator op = comparison->op;
    bool if_less = op == OP_LESS || op == OP_LESS_EQUAL || op == OP_NOT_EQUAL;
    bool if_equal = op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL || op == OP_EQUAL;
    bool if_greater = op == OP_GREATER || op == OP_GREATER_EQUAL || op == OP_NOT_EQUAL;
    bool may_hold = (may_be_less && if_less) || (may_be_equal && if_equal) || (may_be_greater && if_greater);
    bool may_fail =
        (may_be_less && !if_less) || (may_be_equal && !if_equal) || (may_be_greater && !if_greater);
    return may_hold && may_fail ? -1 : may_hold;
}

bool is_decided(Facts *facts, const Node *condition, const Context *context) {
    return condition->kind == NODE_BINARY && condition->op >= OP_LESS && condition->op <= OP_NOT_EQUAL &&
           outcome_of(facts, condition, context) >= 0;
}

static Node *folded_logic(Node *node) {
    for (int n = 0; n < 2; n++) {
        Node *known = node->children[n], *other = node->children[!n];
        if (known->kind != NODE_INTEGER || has_effects(other))
            continue;
        if ((known->integer != 0) == (node->op == OP_OR))
            return make_int(node->op == OP_OR);
        if (other->kind == NODE_INTEGER)
            return make_int(other->integer != 0);
        if (other->kind == NODE_BINARY && other->op >= OP_LESS && other->op <= OP_OR)
            return other;
    }
    return node;
}

static Node *folded(Facts *facts, Node *node, const Context *context) {
    Node **parts = node->children;
    if (node->kind == NODE_CONDITIONAL && parts[0]->kind == NODE_INTEGER)
        return make_cast(node->type, parts[parts[0]->integer ? 1 : 2]);
    if (node->kind == NODE_ASSIGN && node->op == OP_NONE && parts[0]->kind == NODE_VARIABLE &&
        nodes_equal(parts[0], parts[1]))
        return parts[0];
    if (node->kind == NODE_UNARY && node->op == OP_NOT && parts[0]->kind == NODE_INTEGER)
        return make_int(!parts[0]->integer);
    if (node->kind != NODE_BINARY || node->op < OP_LESS)
        return node;
    if (node->op == OP_AND || node->op == OP_OR)
        return folded_logic(node);
    int outcome = outcome_of(facts, node, context);
    return outcome < 0 ? node : make_int(outcome);
}

static Context *context_of_child(const Work *work, const Node *node, int child, Context *outer) {
    bool is_body = node->kind == NODE_FOR && child == FOR_BODY,
         is_branch = node->kind == NODE_IF && child > 0;
    Context *context =
        is_body || is_branch ? context_of(&work->survey, node, is_branch ? child - 1 : 0) : NULL;
    return context ? context : outer;
}

static Node *simplified(const Work *work, Node *node, Context *context) {
    if (!node)
        return NULL;
    for (int n = node->kind == NODE_FOR ? FOR_BODY : 0; n < node->count; n++)
        node->children[n] = simplified(work, node->children[n], context_of_child(work, node, n, context));
    return folded(work->facts, node, context);
}

void simplify(Work *work) {
    simplified(work, work->kernel->launch, NULL);
    tidy(work->kernel->launch);
    resurvey(work);
}
