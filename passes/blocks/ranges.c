// What bounds the columns of each loop, and so which threads a passage needs.
#include "blocks/blocks.h"

#include "ir/jumps.h"
#include "optimise/sweep.h"

enum { MOST_RANGES = 4 };

// Whether the value is surely at or beyond the limit, on that side.
static bool is_beyond(Side side, Polynomial value, Polynomial limit) {
    int64_t excess = 0;
    return is_constant_polynomial(polynomial_subtract(value, limit), &excess) &&
           (side == HIGH ? excess >= 0 : excess <= 0);
}

static bool is_beyond_any(Side side, Polynomial value, GArray *limits, guint count) {
    for (guint n = 0; n < count; n++)
        if (is_beyond(side, value, g_array_index(limits, Polynomial, n)))
            return true;
    return false;
}

bool is_limit(const ColumnLoop *loop, Side side, Polynomial value) {
    return is_beyond_any(side, value, loop->limits[side], loop->limits[side]->len);
}

bool is_limit_of_end(const ColumnLoop *loop, Side side, Polynomial value) {
    return is_beyond_any(side, value, loop->limits[side], loop->limits_of_end[side]);
}

static void add_limit(const Blocks *blocks, ColumnLoop *loop, Side side, Polynomial limit) {
    if (!is_limit(loop, side, limit) && is_steady(blocks, limit))
        g_array_append_val(loop->limits[side], limit);
}

// The operands of `a < b ? a : b` for the side HIGH, or of `a > b ? a : b` for LOW, in any spelling; else
// NULL.
static Node **operands_of_clamp(Facts *facts, Node *node, Side side) {
    if (node->kind == NODE_BINARY && node->op == (side == HIGH ? OP_MIN : OP_MAX))
        return node->children;
    Node *test = node->kind == NODE_CONDITIONAL ? node->children[0] : NULL;
    if (!test || test->kind != NODE_BINARY || test->op < OP_LESS || test->op > OP_GREATER_EQUAL ||
        !is_integer(test->children[0]->type) || !test->children[0]->type->is_signed)
        return NULL;
    Polynomial compared =
        polynomial_subtract(polynomial_of(facts, test->children[0]), polynomial_of(facts, test->children[1]));
    int left = (test->op == OP_LESS || test->op == OP_LESS_EQUAL) == (side == HIGH) ? 1 : 2;
    Polynomial chosen = polynomial_subtract(polynomial_of(facts, node->children[left]),
                                            polynomial_of(facts, node->children[3 - left]));
    return polynomials_equal(compared, chosen) ? node->children + 1 : NULL;
}

// The last block is short: its length is the least of the full one and of what is left.
static void add_clamps(const Blocks *blocks, ColumnLoop *loop, Side side, Polynomial end) {
    add_limit(blocks, loop, side, end);
    g_autoptr(GPtrArray) atoms = atoms_in(end);
    FOR_EACH(Atom, atom, atoms) {
        Node *value = expanded(blocks->facts, atom->node);
        Node **operands = is_stable(blocks->facts, value)
                              ? operands_of_clamp(blocks->facts, without_casts(value), side)
                              : NULL;
        if (!operands || !polynomials_equal(coefficient_of(end, atom), polynomial_constant(1)))
            continue;
        Polynomial rest = polynomial_subtract(end, polynomial_of_monomial((Monomial){1, 1, {atom}}));
        for (int n = 0; n < 2; n++)
            add_clamps(blocks, loop, side, polynomial_add(rest, polynomial_of(blocks->facts, operands[n])));
    }
}

static bool may_be_cut_short(Node *statement) {
    return contains_kind(statement, NODE_RETURN) ||
           has_exit(statement->kind == NODE_FOR ? statement->children[FOR_BODY] : statement);
}

static bool surely_iterates(const Context *loop) {
    LoopHeader header;
    return loop->counter && loop->is_exact && match_loop_header(loop->node, &header) &&
           trip_count(&header)->kind == NODE_INTEGER && trip_count(&header)->integer > 0;
}

// The outermost context in which the loop surely runs; NULL if there is none.
static const Context *sure_context(const ColumnLoop *loop) {
    const Context *sure = NULL;
    for (const Context *around = loop->context->outer;
         around && !around->has_jumps && !may_be_cut_short(around->node); around = around->outer) {
        sure = around;
        if (around->parallel || !surely_iterates(around))
            break;
    }
    return sure;
}

static bool is_within(const Blocks *blocks, const ColumnLoop *loop, const ColumnLoop *other) {
    return llabs(other->context->step) == 1 && is_beyond(LOW, other->ends[LOW], loop->ends[LOW]) &&
           is_beyond(HIGH, other->ends[HIGH], loop->ends[HIGH]) && is_steady(blocks, other->ends[LOW]) &&
           is_steady(blocks, other->ends[HIGH]);
}

// A row that all blocks share, each with its own part, would give each of them far too many threads.
static bool is_row_of_block(const Blocks *blocks, const Access *access, const ColumnLoop *loop) {
    g_autoptr(GPtrArray) atoms = atoms_in(access->address.offset);
    for (const Context *around = loop->context->outer; around; around = around->outer)
        FOR_EACH(Atom, atom, atoms)
            if (around->parallel && around->counter && atom != loop->context->counter &&
                depends_on(blocks->facts, atom->node, around->counter->node->variable))
                return true;
    return !access->address.is_pointee || base_of_root(blocks, access->address.root);
}

// The rows that the loop reaches in every iteration bound its columns.
static void add_rows(const Blocks *blocks, ColumnLoop *loop) {
    if (may_be_cut_short(loop->context->node))
        return;
    g_autoptr(GPtrArray) accesses = accesses_of_loop(blocks, loop->context);
    FOR_EACH(Access, access, accesses) {
        Row row;
        if (access->context != loop->context || !find_declared_row(blocks, access, &row) ||
            !is_row_of_block(blocks, access, loop))
            continue;
        for (Side side = LOW; side <= HIGH; side++)
            add_limit(blocks, loop, side, end_of_row(&row, side));
    }
}

// They also bound any loop with that range which never runs without this one. The array of an option that is
// off may well be shorter.
static void share_limits(const Blocks *blocks, const ColumnLoop *witness) {
    const Context *sure = sure_context(witness);
    FOR_EACH(ColumnLoop, loop, blocks->loops) {
        if (!sure || loop == witness || !lies_in(loop->context, sure) || !is_within(blocks, loop, witness))
            continue;
        for (Side side = LOW; side <= HIGH; side++)
            for (guint n = witness->limits_of_end[side]; n < witness->limits[side]->len; n++)
                if (is_uniform_polynomial(g_array_index(witness->limits[side], Polynomial, n)))
                    add_limit(blocks, loop, side, g_array_index(witness->limits[side], Polynomial, n));
    }
}

void find_limits(const Blocks *blocks) {
    FOR_EACH(ColumnLoop, loop, blocks->loops) {
        for (Side side = LOW; side <= HIGH; side++) {
            loop->limits[side] = g_array_new(false, false, sizeof(Polynomial));
            add_clamps(blocks, loop, side, loop->ends[side]);
            loop->limits_of_end[side] = loop->limits[side]->len;
        }
        add_rows(blocks, loop);
    }
    FOR_EACH(ColumnLoop, loop, blocks->loops)
        if (loop->limits[LOW]->len + loop->limits[HIGH]->len >
            loop->limits_of_end[LOW] + loop->limits_of_end[HIGH])
            share_limits(blocks, loop);
}

Polynomial end_of_row(const Row *row, Side side) {
    return side == LOW ? row->first : plus(polynomial_add(row->first, row->width), -1);
}

static bool is_bound(const Passage *passage, const ColumnLoop *loop, Side side, Polynomial value) {
    for (guint n = 0; n < passage->checks->len; n++) {
        const Check *check = &g_array_index(passage->checks, Check, n);
        if (check->side == side && is_beyond(side, value, check->limit) && is_limit(loop, side, check->end))
            return true;
    }
    return is_limit(loop, side, value);
}

bool bounds_all(const Passage *passage, GPtrArray *loops, Side side, Polynomial value) {
    FOR_EACH(ColumnLoop, loop, loops)
        if (!is_bound(passage, loop, side, value))
            return false;
    return true;
}

// Any other loop may be over all the elements of an array. It would fail each check, or leave most threads
// idle.
static bool is_likely_over_block(const Blocks *blocks, const ColumnLoop *loop) {
    Polynomial span = polynomial_subtract(loop->ends[HIGH], loop->ends[LOW]);
    int64_t constant = 0;
    if (!is_constant_polynomial(span, &constant) && may_span_rows(span, polynomial_constant(0)))
        return false;
    FOR_EACH(ColumnLoop, other, blocks->loops)
        if (other->is_named &&
            is_constant_polynomial(polynomial_subtract(other->ends[HIGH], loop->ends[HIGH]), &constant))
            return true;
    return false;
}

bool require_limit(const Blocks *blocks, Passage *passage, const ColumnLoop *loop, Side side,
                   Polynomial limit) {
    Check check = {side, loop->ends[side], limit};
    if (is_bound(passage, loop, side, limit))
        return true;
    if (is_beyond(side, check.end, limit) || !is_likely_over_block(blocks, loop) ||
        !may_compute_before(blocks, passage, check.end) || !may_compute_before(blocks, passage, limit))
        return false;
    g_array_append_val(passage->checks, check);
    return true;
}

bool find_common_limit(const Blocks *blocks, const Passage *passage, GPtrArray *loops, Side side,
                       Polynomial origin, Polynomial *limit) {
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Polynomial));
    FOR_EACH(ColumnLoop, loop, loops)
        for (guint n = 0; n < loop->limits[side]->len; n++) {
            Polynomial candidate = g_array_index(loop->limits[side], Polynomial, n);
            if (!is_beyond_any(!side, candidate, candidates, candidates->len) &&
                may_compute_before(blocks, passage, candidate))
                g_array_append_val(candidates, candidate);
        }
    for (guint n = 0; n < passage->checks->len; n++)
        if (g_array_index(passage->checks, Check, n).side == side)
            g_array_append_val(candidates, g_array_index(passage->checks, Check, n).limit);
    bool is_found = false;
    for (guint n = 0; n < candidates->len; n++) {
        Polynomial candidate = g_array_index(candidates, Polynomial, n);
        bool is_counted = is_uniform_polynomial(polynomial_subtract(candidate, origin));
        if ((is_found && !is_counted) || !bounds_all(passage, loops, side, candidate))
            continue;
        *limit = candidate;
        is_found = true;
        if (is_counted)
            break;
    }
    return is_found;
}

// The furthest of the loops' own ends, as with `kidia` and 0.
static bool find_furthest_end(const Blocks *blocks, const Passage *passage, Side side, Polynomial *furthest) {
    g_autoptr(GArray) ends = g_array_new(false, false, sizeof(Polynomial));
    Node *extreme = NULL;
    FOR_EACH(ColumnLoop, loop, passage->loops) {
        if (!is_likely_over_block(blocks, loop))
            return false;
        if (is_beyond_any(!side, loop->ends[side], ends, ends->len))
            continue;
        if (ends->len == MOST_RANGES || !may_compute_before(blocks, passage, loop->ends[side]))
            return false;
        g_array_append_val(ends, loop->ends[side]);
        Node *end = early_value(blocks, passage, loop->ends[side]);
        extreme = extreme ? make_extreme(side == LOW ? OP_MIN : OP_MAX, extreme, end) : end;
    }
    *furthest = polynomial_of(blocks->facts, extreme);
    return true;
}

bool find_thread_range(const Blocks *blocks, Passage *passage) {
    for (Side side = LOW; side <= HIGH; side++) {
        Polynomial origin = side == LOW ? polynomial_constant(0) : passage->ends[LOW];
        if (!find_common_limit(blocks, passage, passage->loops, side, origin, &passage->ends[side]) &&
            !find_furthest_end(blocks, passage, side, &passage->ends[side]))
            return false;
    }
    return true;
}
