// Splits a subscript into a row and a level, which index the transposed array.
#include "analysis/bounds.h"
#include "kernels/views.h"

#include <math.h>

// A subscript as `row * column + level`.
typedef struct {
    Facts *facts;
    const View *view;
    const Context *context;
    Polynomial row, level, column;
    GArray *lows, *highs;       // bounds on the level, each of which holds by itself
    Polynomial lowest, highest; // the typical ones
    GPtrArray *assumed;
} Position;

static double sample(Polynomial polynomial) {
    return polynomial_sample(polynomial, NULL, NULL);
}

static Node *on_host(const Position *position, Polynomial value) {
    return for_host(position->facts, polynomial_node(value, &type_long));
}

// Of two bounds the tighter, if that is sure. Otherwise the one that a loop gives, which is the looser.
static Polynomial typical_bound(GArray *bounds, Operator side) {
    Polynomial bound = g_array_index(bounds, Polynomial, 0);
    for (guint n = 1; n < bounds->len; n++) {
        Polynomial gain = polynomial_subtract(g_array_index(bounds, Polynomial, n), bound);
        int64_t constant = 0;
        bool is_tighter = side == OP_MIN ? sample(gain) > 0 : sample(gain) < 0;
        if (is_tighter == is_constant_polynomial(gain, &constant))
            bound = g_array_index(bounds, Polynomial, n);
    }
    return bound;
}

static bool has_positive_term(Polynomial polynomial) {
    for (int n = 0; n < polynomial.count; n++)
        if (polynomial.terms[n].coefficient > 0)
            return true;
    return false;
}

static int64_t whole_columns(Polynomial bound, Polynomial column) {
    Polynomial rest;
    return (int64_t)polynomial_sample(polynomial_divide(bound, column, &rest), NULL, NULL);
}

// Division leaves `nz - 1` as level -1 of the next row. Returns the rows to carry to undo that. Samples take
// every variable for an extent, though it may be a stagger of 0 or 1, so the bounds must bear a carry out.
static int64_t stray_rows(const Position *position) {
    double column = sample(position->column);
    double low = sample(position->lowest), high = sample(position->highest);
    int64_t constant = 0;
    if (is_constant_polynomial(position->column, &constant) &&
        !is_constant_polynomial(position->highest, &constant))
        return is_constant_polynomial(position->lowest, &constant) ? (int64_t)floor((low + 1) / column) : 0;
    if (is_constant_polynomial(position->column, &constant) &&
        !is_constant_polynomial(position->lowest, &constant))
        return (int64_t)floor(high / column);
    int64_t rows = (int64_t)floor((low + high) / 2 / column);
    if (is_constant_polynomial(position->column, &constant))
        return rows;
    if (rows >= 0)
        return CLAMP(whole_columns(position->lowest, position->column), 0, rows);
    if (has_positive_term(position->highest))
        return 0;
    return MAX(whole_columns(position->highest, position->column) - 1, rows);
}

// A number of rows that the host computes before it checks the promises, once for each key.
static Polynomial host_count(const Position *position, const char *name, Polynomial key, Node *value) {
    Region *region = position->view->region;
    Node *wanted = make_comma(on_host(position, key), position->view->column);
    Binding *binding = region->binding;
    FOR_EACH(Variable, known, binding->row_counts)
        if (nodes_equal(binding->row_keys->pdata[known_index], wanted) && g_str_equal(known->name, name))
            return polynomial_of(position->facts, make_variable(known));
    Variable *variable = declare_in(region->prologue, name, make_cast(&type_int, value));
    g_ptr_array_add(binding->row_counts, variable);
    g_ptr_array_add(binding->row_keys, wanted);
    return polynomial_of(position->facts, make_variable(variable));
}

static void carry_rows(Position *position, Polynomial rows) {
    Polynomial levels = polynomial_multiply(rows, position->column);
    position->row = polynomial_add(position->row, rows);
    position->level = polynomial_subtract(position->level, levels);
    position->lowest = polynomial_subtract(position->lowest, levels);
    position->highest = polynomial_subtract(position->highest, levels);
    for (guint n = 0; n < position->lows->len + position->highs->len; n++) {
        Polynomial *bound = n < position->lows->len
                                ? &g_array_index(position->lows, Polynomial, n)
                                : &g_array_index(position->highs, Polynomial, n - position->lows->len);
        *bound = polynomial_subtract(*bound, levels);
    }
}

// The variables that shift the whole range of levels, as `step` does in `a[at + step]`. They may hold rows.
static Polynomial shift_of(const Position *position) {
    Polynomial shift = polynomial_constant(0);
    for (int n = 0; n < position->level.count; n++) {
        const Monomial *term = &position->level.terms[n];
        if (term->degree == 1 && is_uniform_monomial(term) && !has_atom(position->column, term->atoms[0]) &&
            has_atom(position->lowest, term->atoms[0]) && has_atom(position->highest, term->atoms[0]))
            shift = polynomial_add(shift, polynomial_of_monomial(*term));
    }
    return shift;
}

// The same offset, with each opaque stride as a multiple of the column. Promises that it is one.
static Polynomial in_columns(const Position *position, Polynomial offset) {
    const View *view = position->view;
    Polynomial rows = polynomial_constant(0);
    FOR_EACH(Node, node, view->opaque_strides) {
        Polynomial stride = polynomial_of(position->facts, node),
                   steps = polynomial_divide(offset, stride, &offset);
        if (steps.count == 0)
            continue;
        Node *column = make_extreme(OP_MAX, node_copy(view->column), make_int(1));
        add_promise(view->region->binding, make_binary(OP_GREATER, node_copy(view->column), make_int(0)));
        add_promise(view->region->binding,
                    make_binary(OP_EQUAL,
                                make_binary(OP_REMAINDER, on_host(position, stride), node_copy(column)),
                                make_int(0)));
        Polynomial count =
            host_count(position, "rows", stride, make_binary(OP_DIVIDE, on_host(position, stride), column));
        rows = polynomial_add(rows, polynomial_multiply(steps, count));
    }
    return polynomial_add(offset, polynomial_multiply(rows, position->column));
}

// The condition that one of the bounds keeps the level in its column. A constant if sizes do not matter, or
// if it is too unlikely.
static Node *stays_within(const Position *position, Operator side, bool is_shifted) {
    GArray *bounds = side == OP_MIN ? position->lows : position->highs;
    Node *condition = NULL;
    bool may_stray = false;
    for (guint n = 0; n < bounds->len; n++) {
        Polynomial margin = g_array_index(bounds, Polynomial, n);
        if (side == OP_MAX)
            margin = polynomial_subtract(position->column, polynomial_add(margin, polynomial_constant(1)));
        int64_t constant = 0;
        if (is_constant_polynomial(margin, &constant) && constant >= 0)
            return make_int(1);
        may_stray |= constant < 0;
        if (constant < 0 || (!is_shifted && position->column.terms[0].degree > 0 &&
                             sample(margin) < -sample(position->column)))
            continue;
        Node *holds = make_binary(OP_GREATER_EQUAL, on_host(position, margin), make_int(0));
        condition = condition ? make_binary(OP_OR, condition, holds) : holds;
    }
    return condition && !may_stray ? condition : make_int(0);
}

// Nothing need hold for an access under a condition that the sizes rule out.
static Node *or_never_made(const Position *position, Node *condition) {
    for (const Context *context = position->context; context; context = context->outer)
        for (guint n = 0; !context->counter && n < context->constraints->len; n++) {
            Polynomial constraint = g_array_index(context->constraints, Polynomial, n);
            if (is_uniform_polynomial(constraint))
                condition = make_binary(OP_OR, condition,
                                        make_binary(OP_LESS, on_host(position, constraint), make_int(0)));
        }
    return condition;
}

// A column that turns out to be 1 is the host's order. Its pitch is 1 too, so any level will do.
static void promise_level(const Position *position, Node *condition) {
    const View *view = position->view;
    if (!condition || condition->kind == NODE_INTEGER)
        return;
    if (view->opaque_strides)
        condition =
            make_binary(OP_OR, make_binary(OP_EQUAL, node_copy(view->column), make_int(1)), condition);
    add_promise(view->region->binding, or_never_made(position, condition));
}

// Returns whether the level stays in its column, provided that the promises hold.
static bool settle_level(Position *position) {
    const Context *context = position->context;
    g_autoptr(GPtrArray) assumed = position->assumed = g_ptr_array_new();
    g_autoptr(GArray) lows = position->lows = bounds_of(position->level, context, OP_MIN, assumed);
    g_autoptr(GArray) highs = position->highs = bounds_of(position->level, context, OP_MAX, assumed);
    if (lows->len == 0 || highs->len == 0)
        return false;
    position->lowest = typical_bound(lows, OP_MIN);
    position->highest = typical_bound(highs, OP_MAX);
    Polynomial shift = shift_of(position);
    if (shift.count > 0)
        carry_rows(position,
                   host_count(position, "shift", shift,
                              make_call("hybridc_row_of", &type_long, 2, on_host(position, position->lowest),
                                        node_copy(position->view->column))));
    else
        carry_rows(position, polynomial_constant(stray_rows(position)));
    Node *above = stays_within(position, OP_MIN, shift.count > 0),
         *below = stays_within(position, OP_MAX, shift.count > 0);
    if (is_constant(above, 0) || is_constant(below, 0))
        return false;
    promise_level(position, above);
    promise_level(position, below);
    promise_level(position, assumption_test(position->facts, assumed));
    return true;
}

// Terms that an int cannot hold may cancel, as in `a[i - first]` of two longs. Unsigned sums wrap correctly.
static Node *as_int(Polynomial value) {
    enum { LARGE = 1 << 24 };
    bool may_cancel = false;
    for (int n = 0; n < value.count; n++) {
        const Monomial *term = &value.terms[n];
        may_cancel |= llabs(term->coefficient) > LARGE;
        for (int power = 0; power < term->degree; power++)
            may_cancel |= term->coefficient < 0 && term->degree == 1 &&
                          term->atoms[power]->node->type->size > type_int.size;
    }
    return make_cast(&type_int, polynomial_node(value, may_cancel ? &type_unsigned : &type_int));
}

Node *fast_index(Facts *facts, const View *view, Polynomial offset, const Context *context) {
    if (!view->pitch)
        return as_int(offset);
    Position position = {
        .facts = facts, .view = view, .context = context, .column = polynomial_of(facts, view->column)};
    if (view->opaque_strides)
        offset = in_columns(&position, offset);
    position.row = polynomial_divide(offset, position.column, &position.level);
    bool stays = settle_level(&position);
    Node *row = as_int(position.row), *level = as_int(position.level);
    if (!stays)
        return make_call("hybridc_carry", &type_int, 4, row, level,
                         polynomial_node(position.column, &type_int), make_variable(view->pitch));
    return is_constant(level, 0)
               ? row
               : make_binary(OP_ADD, make_binary(OP_MULTIPLY, level, make_variable(view->pitch)), row);
}
