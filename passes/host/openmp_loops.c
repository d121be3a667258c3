// OpenMP takes fewer forms of loop than a region does, converts the bound to the counter's type, and may
// evaluate it in each thread. A loop for which that matters is given a counter of iterations.
#include "host/openmp_loops.h"

#include "analysis/polynomial.h"
#include "host/edit.h"
#include "host/tokens.h"
#include "ir/build.h"

static Node *as_written(Node *node) {
    while (node->kind == NODE_CAST && node->is_implicit)
        node = node->children[0];
    return node;
}

static const char *text_of(const Plan *plan, Node *expression) {
    return source_text(plan->unit, expression_span(plan->unit, expression));
}

// As the operand of a cast or of `-`.
static const char *operand_text(const Plan *plan, Node *expression) {
    const char *text = text_of(plan, expression);
    NodeKind kind = as_written(expression)->kind;
    bool is_primary =
        kind == NODE_INTEGER || kind == NODE_VARIABLE || kind == NODE_MEMBER || kind == NODE_INDEX;
    return is_primary ? text : arena_format("(%s)", text);
}

static bool is_bare(Node *operand, const Variable *counter) {
    operand = as_written(operand);
    return is_variable(operand, counter) && !operand->is_parenthesized;
}

static bool has_bare_counter(const Node *node, const Variable *counter) {
    if (node->is_parenthesized)
        return false;
    return is_bare(node->children[0], counter) || (node->count > 1 && is_bare(node->children[1], counter));
}

static bool is_spelled_plainly(Node *loop, const LoopHeader *header) {
    Node *step = loop->children[FOR_STEP], *start = loop->children[FOR_START];
    bool has_sum = step->kind == NODE_ASSIGN && step->op == OP_NONE;
    Node *sum = has_sum ? as_written(step->children[1]) : NULL;
    return has_bare_counter(loop->children[FOR_CONDITION], header->counter) && !step->is_parenthesized &&
           is_bare(step->children[0], header->counter) &&
           (!sum || (sum->kind == NODE_BINARY && has_bare_counter(sum, header->counter))) &&
           (header->declares_counter || has_bare_counter(start->children[0], header->counter));
}

static bool converts_exactly(const LoopHeader *header) {
    const Type *counter = header->counter->type;
    Node *limit = as_written(header->limit);
    if (header->limit->type->is_signed != counter->is_signed || counter->size < type_int.size ||
        header->relation == OP_NOT_EQUAL)
        return false;
    bool has_odd_step = header->step && (!counter->is_signed || !as_written(header->step)->type->is_signed) &&
                        header->is_subtracting != is_descending(header);
    return !has_odd_step && (limit->type->size <= counter->size ||
                             (limit->kind == NODE_INTEGER && limit->integer == (int32_t)limit->integer));
}

// Whether each thread can evaluate it again, with its private variables.
static bool is_repeatable(const Plan *plan, Node *expression) {
    FOR_EACH_NODE(node, expression) {
        if (stored_lvalue(node) || node->kind == NODE_CALL || node->kind == NODE_STATEMENTS ||
            node->kind == NODE_OPAQUE || is_variable(node, plan->nest->header.counter))
            return false;
        FOR_EACH(Share, share, plan->shares)
            if (nodes_equal(node, share->target))
                return false;
    }
    return true;
}

static bool is_canonical(const Plan *plan, Node *loop, const LoopHeader *header) {
    return is_spelled_plainly(loop, header) && converts_exactly(header) &&
           is_repeatable(plan, header->first) && is_repeatable(plan, header->limit) &&
           is_repeatable(plan, header->step);
}

static bool needs_last_iteration(const Share *share) {
    return share->means == MEANS_COPY && share->sharing.needs_last_value;
}

bool keeps_header(const Plan *plan) {
    const Nest *nest = plan->nest;
    FOR_EACH(Share, share, plan->shares)
        if (needs_last_iteration(share))
            return false;
    return !nest->needs_last_counter && !share_of(plan, nest->header.counter) &&
           is_canonical(plan, nest->loop, &nest->header);
}

static bool is_inclusive(const LoopHeader *header) {
    return header->relation == OP_LESS_EQUAL || header->relation == OP_GREATER_EQUAL;
}

// How far each iteration moves toward the bound. Adding an unsigned -1 counts down.
static const char *stride_text(const Plan *plan, const LoopHeader *header) {
    if (!header->step)
        return "1";
    const Type *type = header->step->type;
    return arena_format("%s%s%s", header->is_subtracting == is_descending(header) ? "" : "-(long)",
                        !type->is_signed && type->size == type_int.size ? "(int)" : "",
                        operand_text(plan, header->step));
}

static const char *distance_text(const LoopHeader *header, const char *first, const char *limit) {
    bool descends = is_descending(header);
    return arena_format("%s - %s%s", descends ? first : limit, descends ? limit : first,
                        is_inclusive(header) ? " + 1" : "");
}

static const char *bound_text(const Plan *plan, const LoopHeader *header, const char *value) {
    const Type *compared = header->limit->type;
    bool may_wrap = !compared->is_signed && compared->size < type_long.size;
    return arena_format("(long)%s%s", may_wrap ? "(unsigned)" : "",
                        value ? value : operand_text(plan, header->limit));
}

// An unsigned counter may reach a bound of `!=` by wrapping around.
static const char *count_declaration(const Plan *plan, const LoopHeader *header) {
    const char *distance =
        distance_text(header, bound_text(plan, header, "hybridc_first"), bound_text(plan, header, NULL));
    if (header->relation == OP_NOT_EQUAL && !header->counter->type->is_signed)
        distance = arena_format("(%s)(%s)", header->counter->type->name, distance);
    return arena_format("const long hybridc_count = hybridc_trips(%s, hybridc_stride);", distance);
}

static const char *counter_value(const LoopHeader *header, const char *trips) {
    return arena_format("(%s)(hybridc_first %c %s * hybridc_stride)", header->counter->type->name,
                        is_descending(header) ? '-' : '+', trips);
}

static const char *iteration_start(const Plan *plan) {
    const LoopHeader *header = &plan->nest->header;
    const Share *own_counter = share_of(plan, header->counter);
    const char *value = counter_value(header, "hybridc_trip");
    g_autoptr(GString) text = g_string_new("{ ");
    if (header->declares_counter)
        g_string_append_printf(text, "%s %s = %s; (void)%s; ", header->counter->type->name,
                               header->counter->name, value, header->counter->name);
    else
        g_string_append_printf(text, "%s = %s; ", own_counter ? own_text(own_counter) : header->counter->name,
                               value);
    if (!header->declares_counter && !own_counter)
        g_string_append_printf(text, "(void)%s; ", header->counter->name);
    FOR_EACH(Share, share, plan->shares)
        if (needs_last_iteration(share))
            g_string_append_printf(text, "hybridc_copy_%s.is_last = hybridc_trip == hybridc_count - 1; ",
                                   share->tag);
    return arena_format("%s", text->str);
}

void rewrite_header(const Plan *plan, GPtrArray *before, GPtrArray *after) {
    const Nest *nest = plan->nest;
    const LoopHeader *header = &nest->header;
    const char *declarations[] = {arena_format("const %s hybridc_first = %s;", header->counter->type->name,
                                               operand_text(plan, header->first)),
                                  arena_format("const long hybridc_stride = %s;", stride_text(plan, header)),
                                  count_declaration(plan, header), "long hybridc_trip;"};
    for (size_t n = 0; n < G_N_ELEMENTS(declarations); n++)
        g_ptr_array_add(before, (char *)declarations[n]);
    if (nest->needs_last_counter)
        g_ptr_array_add(after, (char *)arena_format("%s = %s;", header->counter->name,
                                                    counter_value(header, "hybridc_count")));

    Span body = nest->loop->children[FOR_BODY]->span;
    body.first = first_pragma_before(plan->unit, body.first);
    edit_replace(plan->unit, (Span){nest->loop->span.first, body.first - 1},
                 "for (hybridc_trip = 0; hybridc_trip < hybridc_count; hybridc_trip++)");
    edit_wrap(plan->unit, body, iteration_start(plan), " }");
}

static bool holds_loop(Node *tree) {
    return contains_kind(tree, NODE_FOR) || contains_kind(tree, NODE_DO);
}

static bool runs_loop(const Plan *plan, Node *tree) {
    if (contains_kind(tree, NODE_CALL))
        FOR_EACH(Function, callee, plan->callees)
            if (holds_loop(callee->body))
                return true;
    return holds_loop(tree);
}

static bool reads_any(Node *expression, GPtrArray *loops) {
    LoopHeader header;
    FOR_EACH(Node, loop, loops)
        if (match_counted_loop(loop, &header) && mentions(expression, header.counter))
            return true;
    return false;
}

// The only statement of a loop, if nothing but braces stands around it.
static Node *only_statement(const Plan *plan, const Node *loop) {
    Node *inner = loop->children[FOR_BODY];
    int braces = inner->kind == NODE_BLOCK && inner->count == 1 && !inner->is_implicit;
    Node *statement = braces ? inner->children[0] : inner;
    bool is_alone = inner->span.first + braces == statement->span.first &&
                    inner->span.last - braces == statement->span.last &&
                    token_at(plan->unit, inner->span.first - 1)->kind == TOKEN_PLAIN;
    return is_alone ? statement : NULL;
}

// An innermost loop stays whole, so that it is vectorized.
static bool may_collapse(const Plan *plan, GPtrArray *outers, Node *loop) {
    g_autoptr(GPtrArray) named = named_loops(plan->nest->region);
    LoopHeader header;
    if (!loop || !g_ptr_array_find(named, loop, NULL) || !match_loop_header(loop, &header))
        return false;
    const Share *counter = share_of(plan, header.counter);
    return is_canonical(plan, loop, &header) && runs_loop(plan, loop->children[FOR_BODY]) &&
           (header.declares_counter || (counter && counter->means == MEANS_CLAUSE)) &&
           !reads_any(header.first, outers) && !reads_any(header.limit, outers) &&
           !reads_any(header.step, outers) && !contains_kind(header.limit, NODE_INDEX) &&
           !contains_kind(header.limit, NODE_DEREFERENCE);
}

// Collapsing keeps the compiler from moving a stencil's index arithmetic out of the inner named loop. That
// costs a tenth, so it is done only where a column has more to do, or the outer loop is known to be short.
static bool is_light_stencil(const Plan *plan) {
    enum { SHORT_LOOP = 64 };
    LoopHeader header = plan->nest->header;
    g_autoptr(Facts) facts = gather_facts(plan->nest->loop);
    int64_t distance = 0;
    int loops = 0;
    FOR_EACH_NODE(node, plan->nest->loop)
        loops += is_loop(node);
    Polynomial range =
        polynomial_subtract(polynomial_of(facts, header.limit), polynomial_of(facts, header.first));
    return loops == 3 && !contains_kind(plan->nest->loop, NODE_CALL) &&
           !(is_constant_polynomial(range, &distance) && llabs(distance) < SHORT_LOOP);
}

GPtrArray *collapsed_loops(const Plan *plan) {
    GPtrArray *loops = g_ptr_array_new();
    g_ptr_array_add(loops, plan->nest->loop);
    if (plan->nest->has_inner_scratch || is_light_stencil(plan))
        return loops;
    FOR_EACH(Share, share, plan->shares)
        if (share->sharing.needs_last_value)
            return loops;
    for (Node *inner = only_statement(plan, plan->nest->loop);
         keeps_header(plan) && may_collapse(plan, loops, inner); inner = only_statement(plan, inner))
        g_ptr_array_add(loops, inner);
    return loops;
}

static bool has_uneven_cost(const Plan *plan, Node *node) {
    LoopHeader header;
    if (node->kind == NODE_IF)
        for (int part = IF_THEN; part <= IF_ELSE; part++)
            if (holds_loop(node->children[part]) || contains_kind(node->children[part], NODE_CALL))
                return true;
    if (!is_loop(node))
        return false;
    return !match_loop_header(node, &header) || contains_kind(node, NODE_BREAK) ||
           contains_kind(node, NODE_RETURN) || contains_kind(header.limit, NODE_INDEX) ||
           mentions(header.first, plan->nest->header.counter) ||
           mentions(header.limit, plan->nest->header.counter);
}

static bool has_uneven_iterations(const Plan *plan) {
    for (guint n = 0; n <= plan->callees->len; n++)
        FOR_EACH_NODE(node, n ? ((Function *)plan->callees->pdata[n - 1])->body
                              : plan->nest->loop->children[FOR_BODY])
            if (has_uneven_cost(plan, node))
                return true;
    return false;
}

static const char *trips_text(const Plan *plan, Node *loop) {
    LoopHeader header;
    match_loop_header(loop, &header);
    const char *limit = operand_text(plan, header.limit);
    bool is_plain = is_constant(as_written(header.first), 0) && header.relation == OP_LESS;
    const char *distance = is_plain ? limit : distance_text(&header, operand_text(plan, header.first), limit);
    if (header.step)
        return arena_format("hybridc_trips(%s, %s)", distance, stride_text(plan, &header));
    return arena_format(is_plain ? "(long)%s" : "(long)(%s)", distance);
}

// Under a dynamic schedule GCC 12 takes the largest counter for the last iteration, even if the loop counts
// down.
static bool seeks_last_writer(const Plan *plan) {
    FOR_EACH(Share, share, plan->shares)
        if (share->sharing.needs_last_value && !share->sharing.is_written_alike)
            return true;
    return false;
}

const char *division_clauses(const Plan *plan) {
    g_autoptr(GPtrArray) loops = collapsed_loops(plan);
    const char *collapse = loops->len > 1 ? arena_format(" collapse(%u)", loops->len) : "";
    if (!has_uneven_iterations(plan) || seeks_last_writer(plan))
        return arena_format("%s schedule(static)", collapse);
    const char *count = "hybridc_count";
    if (keeps_header(plan))
        FOR_EACH(Node, loop, loops)
            count =
                loop_index ? arena_format("%s * %s", count, trips_text(plan, loop)) : trips_text(plan, loop);
    return arena_format("%s schedule(dynamic, hybridc_chunk(%s))", collapse, count);
}
