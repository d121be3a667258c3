// Brings the sweeps under an `if` into the block around it, where they can join a march. Each statement gets
// the condition for itself, and a sweep tests it at every level.
//
// Legal if the condition is evaluated once, and if what leaves the branch cannot fail: the bounds of the
// sweeps, and the declarations.
#include "optimise/march.h"

#include "ir/jumps.h"

static bool may_divide(Node *value) {
    FOR_EACH_NODE(node, value)
        if (is_integer(node->type) && (node->op == OP_DIVIDE || node->op == OP_REMAINDER))
            return true;
    return false;
}

static bool is_harmless(const Work *work, Node *value) {
    return is_stable(work->facts, value) && !may_divide(value) && !contains_kind(value, NODE_CALL);
}

static bool find_free_sweep(const Work *work, Node *statement, Sweep *sweep) {
    LoopHeader header;
    return find_sweep(work, statement, sweep) && !is_short_sweep(sweep) &&
           is_uniform_polynomial(sweep->low) && is_uniform_polynomial(sweep->high) &&
           match_loop_header(statement, &header) && is_harmless(work, expanded(work->facts, header.first)) &&
           is_harmless(work, expanded(work->facts, header.limit));
}

// Lists the highest level of each sweep that stands in the statement, under any conditions.
static void list_heights(const Work *work, Node *statement, GArray *heights) {
    Sweep sweep;
    if (find_free_sweep(work, statement, &sweep))
        g_array_append_val(heights, sweep.high);
    for (int n = 0; (statement->kind == NODE_IF || statement->kind == NODE_BLOCK) && n < statement->count;
         n++)
        if (statement->children[n] && is_statement(statement->children[n]))
            list_heights(work, statement->children[n], heights);
}

static bool holds_free_sweep(const Work *work, Node *statement) {
    g_autoptr(GArray) heights = g_array_new(false, false, sizeof(Polynomial));
    list_heights(work, statement, heights);
    return heights->len > 0;
}

// Whether one of its sweeps is as high as one elsewhere in the block.
static bool has_company(const Work *work, Node *block, Node *choice) {
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(Polynomial));
    g_autoptr(GArray) others = g_array_new(false, false, sizeof(Polynomial));
    list_heights(work, choice, own);
    for (int n = 0; own->len > 0 && n < block->count; n++)
        if (block->children[n] != choice)
            list_heights(work, block->children[n], others);
    for (guint n = 0; n < own->len; n++)
        if (find_at_constant_distance(others, g_array_index(own, Polynomial, n), &(int64_t){0}) < others->len)
            return true;
    return false;
}

static bool may_leave_branch(const Work *work, Node *statement) {
    Node *value = statement->kind == NODE_DECLARE ? statement->children[0] : NULL;
    if (value && statement->variable->is_extent)
        return is_uniform(work->facts, value) && is_harmless(work, expanded(work->facts, value));
    if (value)
        return is_arithmetic(value->type) || is_harmless(work, value);
    if (!holds_free_sweep(work, statement) || statement->kind == NODE_FOR)
        return true;
    for (int n = statement->kind == NODE_IF; n < statement->count; n++)
        if (statement->children[n] && !may_leave_branch(work, statement->children[n]))
            return false;
    return statement->kind == NODE_IF || !has_inner_jumps(work->kernel->launch, statement);
}

static Node *guarded(const Node *condition, Node *statement) {
    return located(make_if(node_copy(condition), make_block_of(statement), NULL), statement->location);
}

static Node *under(const Node *condition, Node *test) {
    return condition ? make_binary(OP_AND, node_copy(condition), test) : test;
}

static void append_opened(const Work *work, Node *block, const Node *condition, Node *statement);

static void append_choice(const Work *work, Node *block, const Node *condition, const Node *choice) {
    Node *test = choice->children[IF_CONDITION];
    if (!is_stable(work->facts, test))
        test = make_variable(declare_in(block, "is_taken",
                                        make_conditional(under(condition, test), make_int(1), make_int(0))));
    append_opened(work, block, under(condition, node_copy(test)), choice->children[IF_THEN]);
    if (choice->children[IF_ELSE])
        append_opened(work, block, under(condition, make_not(test)), choice->children[IF_ELSE]);
}

static void append_opened(const Work *work, Node *block, const Node *condition, Node *statement) {
    if (statement->kind == NODE_DECLARE) {
        Node *value = statement->children[0];
        if (value && !is_harmless(work, value))
            statement->children[0] =
                make_cast(value->type, make_conditional(node_copy(condition), value, make_zero(value->type)));
        node_append(block, statement);
    } else if (!holds_free_sweep(work, statement)) {
        node_append(block, guarded(condition, statement));
    } else if (statement->kind == NODE_FOR) {
        statement->children[FOR_BODY] = make_block_of(guarded(condition, statement->children[FOR_BODY]));
        node_append(block, statement);
    } else if (statement->kind == NODE_IF) {
        append_choice(work, block, condition, statement);
    } else {
        for (int n = 0; n < statement->count; n++)
            append_opened(work, block, condition, statement->children[n]);
    }
}

bool open_branch(Work *work, Node *block) {
    for (int n = 0; n < block->count; n++) {
        Node *choice = block->children[n];
        if (choice->kind != NODE_IF || !has_company(work, block, choice) || is_barrier(choice) ||
            !may_leave_branch(work, choice) || has_inner_jumps(work->kernel->launch, block))
            continue;
        Node *statements = make_block();
        statements->is_implicit = true;
        append_choice(work, statements, NULL, choice);
        block->children[n] = statements;
        return true;
    }
    return false;
}
