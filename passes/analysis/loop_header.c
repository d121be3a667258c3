// Recognises counted loops, in the user's trees and in copies.
#include "analysis/nest.h"
#include "ir/build.h"

static bool match_start(Node *start, LoopHeader *header) {
    if (start && start->kind == NODE_BLOCK && start->count == 1)
        start = start->children[0];
    if (start && start->kind == NODE_DECLARE) {
        header->counter = start->variable;
        header->first = start->children[0];
        header->declares_counter = true;
    } else if (start && start->kind == NODE_EVALUATE) {
        Node *assignment = start->children[0];
        if (assignment->kind != NODE_ASSIGN || assignment->op != OP_NONE ||
            assignment->children[0]->kind != NODE_VARIABLE)
            return false;
        header->counter = assignment->children[0]->variable;
        header->first = assignment->children[1];
    }
    return header->first && header->counter->type->kind == TYPE_INTEGER;
}

// Looks through the conversions that C makes by itself.
static bool is_counter(Node *node, const LoopHeader *header) {
    while (node->kind == NODE_CAST && (node->is_implicit || node->type->size > node->children[0]->type->size))
        node = node->children[0];
    return is_variable(node, header->counter);
}

static bool match_step(Node *step, LoopHeader *header) {
    if (!step || !is_variable(stored_lvalue(step), header->counter))
        return false;
    Node *sum = step;
    if (step->kind == NODE_ASSIGN && step->op == OP_NONE) {
        sum = step->children[1]->kind == NODE_CAST ? step->children[1]->children[0] : step->children[1];
        if (sum->kind != NODE_BINARY)
            return false;
        bool is_reversed = sum->op == OP_ADD && is_counter(sum->children[1], header);
        if (!is_counter(sum->children[is_reversed], header))
            return false;
        header->step = sum->children[!is_reversed];
    } else if (step->kind == NODE_ASSIGN) {
        header->step = step->children[1];
    }
    header->is_subtracting = sum->op == OP_SUBTRACT;
    return (sum->op == OP_ADD || sum->op == OP_SUBTRACT) &&
           (!header->step || (is_integer(header->step->type) && !mentions(header->step, header->counter)));
}

// Takes `+= -1` for `-= 1`, since with `!=` only the step shows the direction.
static bool match_unit_step(LoopHeader *header) {
    Node *step = header->step ? without_casts(header->step) : NULL;
    if (step && step->kind == NODE_UNARY && step->op == OP_NEGATE && is_constant(step->children[0], 1)) {
        header->step = NULL;
        header->is_subtracting = !header->is_subtracting;
    }
    return !header->step || is_constant(step, 1);
}

static bool match_bound(Node *condition, LoopHeader *header) {
    static const Operator mirrored[] = {[OP_LESS] = OP_GREATER,
                                        [OP_LESS_EQUAL] = OP_GREATER_EQUAL,
                                        [OP_GREATER] = OP_LESS,
                                        [OP_GREATER_EQUAL] = OP_LESS_EQUAL,
                                        [OP_NOT_EQUAL] = OP_NOT_EQUAL};
    if (!condition || condition->kind != NODE_BINARY || condition->op > OP_NOT_EQUAL ||
        mirrored[condition->op] == OP_NONE || !is_integer(condition->children[0]->type))
        return false;
    bool is_reversed = is_counter(condition->children[1], header);
    if (!is_counter(condition->children[is_reversed], header) ||
        mentions(condition->children[!is_reversed], header->counter))
        return false;
    if (condition->op == OP_NOT_EQUAL && !match_unit_step(header))
        return false;
    header->limit = condition->children[!is_reversed];
    header->relation = is_reversed ? mirrored[condition->op] : condition->op;
    return true;
}

static bool match_any_bound(Node *condition, LoopHeader *header) {
    if (condition && condition->kind == NODE_BINARY && condition->op == OP_AND)
        return match_any_bound(condition->children[0], header) ||
               match_any_bound(condition->children[1], header);
    return match_bound(condition, header);
}

bool match_counted_loop(Node *loop, LoopHeader *header) {
    *header = (LoopHeader){0};
    if (loop->kind != NODE_FOR || !match_start(loop->children[FOR_START], header) ||
        !match_step(loop->children[FOR_STEP], header))
        return false;
    match_any_bound(loop->children[FOR_CONDITION], header);
    return true;
}

bool match_loop_header(Node *loop, LoopHeader *header) {
    return match_counted_loop(loop, header) && match_bound(loop->children[FOR_CONDITION], header);
}

// Adding an unsigned -1 counts down.
static Node *as_signed_long(Node *value) {
    if (!value->type->is_signed && value->type->size == type_int.size)
        value = make_cast(&type_int, value);
    return make_cast(&type_long, value);
}

static Node *step_times(const LoopHeader *header, bool is_negated) {
    Node *step = header->step ? as_signed_long(node_copy(header->step)) : make_integer(&type_long, 1);
    return is_negated == header->is_subtracting ? step : make_binary(OP_SUBTRACT, make_int(0), step);
}

Node *signed_step(const LoopHeader *header) {
    return step_times(header, false);
}

bool is_descending(const LoopHeader *header) {
    if (header->relation == OP_NOT_EQUAL || header->relation == OP_NONE)
        return header->is_subtracting;
    return header->relation == OP_GREATER || header->relation == OP_GREATER_EQUAL;
}

Node *trip_count(const LoopHeader *header) {
    Node *first = make_cast(&type_long, make_cast(header->limit->type, node_copy(header->first)));
    Node *limit = make_cast(&type_long, node_copy(header->limit));
    Node *distance = is_descending(header) ? make_binary(OP_SUBTRACT, first, limit)
                                           : make_binary(OP_SUBTRACT, limit, first);
    if (header->relation == OP_LESS_EQUAL || header->relation == OP_GREATER_EQUAL)
        distance = make_binary(OP_ADD, distance, make_int(1));
    if (header->relation == OP_NOT_EQUAL && !header->counter->type->is_signed) // it may get there by wrapping
        distance = make_cast(&type_long, make_cast(header->counter->type, distance));
    Node *step = step_times(header, is_descending(header));
    if (distance->kind == NODE_INTEGER && step->kind == NODE_INTEGER && step->integer > 0)
        return make_integer(&type_long, (MAX(distance->integer, 0) + step->integer - 1) / step->integer);
    return make_call("hybridc_count", &type_long, 2, distance, step);
}

Node *counter_after(const LoopHeader *header, Node *iterations) {
    Node *step = step_times(header, header->is_subtracting);
    Node *distance = is_constant(step, 1) ? iterations : make_binary(OP_MULTIPLY, iterations, step);
    Operator op = header->is_subtracting ? OP_SUBTRACT : OP_ADD;
    return make_cast(header->counter->type, make_binary(op, node_copy(header->first), distance));
}

Node *trip_index(const LoopHeader *header) {
    Node *distance = make_binary(OP_SUBTRACT, make_cast(&type_long, make_variable(header->counter)),
                                 make_cast(&type_long, node_copy(header->first)));
    return make_binary(OP_DIVIDE, distance, signed_step(header));
}

bool has_uniform_trips(const Facts *facts, const LoopHeader *header) {
    return is_uniform(facts, header->first) && is_uniform(facts, header->limit) &&
           (!header->step || is_uniform(facts, header->step));
}
