// Finds the loops over the columns of a block, and what is known of their ranges.
#include "blocks/blocks.h"

#include "ir/jumps.h"
#include "optimise/sweep.h"

// A subscript such as `jl - 1` shifts the column. A larger constant is taken for a number of rows.
enum { LARGEST_SHIFT = 4, FEW_ITERATIONS = 8, FEWEST_UNNAMED_LOOPS = 3 };

static const char *name_of_counter(const Context *loop) {
    return loop->counter->node->variable->name;
}

static bool breaks_out(const Node *node) {
    if (!node || !is_statement(node) || is_loop(node) || node->kind == NODE_SWITCH)
        return false;
    for (int n = 0; n < node->count; n++)
        if (breaks_out(node->children[n]))
            return true;
    return node->kind == NODE_BREAK;
}

static bool has_plain_form(const Context *loop) {
    LoopHeader header;
    if (!loop->counter || !loop->outer || loop->step == 0 || !match_loop_header(loop->node, &header))
        return false;
    Node *body = loop->node->children[FOR_BODY];
    bool may_wrap = header.counter->type->size < type_int.size ||
                    (!header.counter->type->is_signed && (loop->step < 0 || header.relation == OP_NOT_EQUAL));
    return !may_wrap && is_descending(&header) == (loop->step < 0) &&
           !mentions(header.limit, header.counter) && !has_exit(loop->node) && !breaks_out(body) &&
           !contains_kind(body, NODE_PARALLEL);
}

static GPtrArray *accesses_in(const Blocks *blocks, const Context *loop) {
    return accesses_within(&(Work){.survey = blocks->survey}, loop->node->children[FOR_BODY]);
}

static bool is_adjacent_along(const Access *access, const Context *loop) {
    return is_plain(access) &&
           polynomials_equal(coefficient_of(access->address.offset, loop->counter), polynomial_constant(1));
}

static bool lies_in_sequential_loop(const Context *loop) {
    for (const Context *outer = loop->outer; outer; outer = outer->outer)
        if (is_loop(outer->node) && !outer->parallel)
            return true;
    return false;
}

static bool is_named(const Context *loop, const char *name) {
    for (const Context *outer = loop->outer; outer; outer = outer->outer)
        if (outer->counter && g_str_equal(name_of_counter(outer), name))
            return false;
    return has_plain_form(loop) && g_str_equal(name_of_counter(loop), name);
}

// Loops that the region itself holds are parallel already. They gain only if they would be many launches.
static bool is_block_code(GPtrArray *named) {
    FOR_EACH(Context, loop, named)
        if (!loop->parallel || (named->len > 1 && lies_in_sequential_loop(loop)))
            return true;
    return false;
}

static bool runs_along(const Blocks *blocks, const Context *loop, GHashTable *arrays) {
    g_autoptr(GPtrArray) accesses = accesses_in(blocks, loop);
    FOR_EACH(Access, access, accesses)
        if (is_adjacent_along(access, loop) && g_hash_table_contains(arrays, access->address.root))
            return true;
    return false;
}

static bool meets_any(const Context *loop, GPtrArray *others) {
    FOR_EACH(Context, other, others)
        if (lies_in(loop, other) || lies_in(other, loop))
            return true;
    return false;
}

static int64_t constant_term(Polynomial value) {
    return value.count > 0 && value.terms[value.count - 1].degree == 0
               ? value.terms[value.count - 1].coefficient
               : 0;
}

// A guess, which makes loops that count from 0 and from 1 agree.
static int64_t shift_of(const Blocks *blocks, const Context *loop) {
    g_autoptr(GPtrArray) accesses = accesses_in(blocks, loop);
    FOR_EACH(Access, access, accesses) {
        const Node *element = access->address.element;
        if (!access->is_write || !is_adjacent_along(access, loop) || element->kind != NODE_INDEX)
            continue;
        int64_t shift = constant_term(polynomial_of(blocks->facts, element->children[1]));
        if (llabs(shift) <= LARGEST_SHIFT)
            return shift;
    }
    int64_t first = 0;
    return is_constant_polynomial(loop->first, &first) && first == 1 && loop->step == 1 ? -1 : 0;
}

static bool is_steady_node(const Facts *facts, const Node *node) {
    if (is_stable(facts, node))
        return true;
    bool is_load = node->kind == NODE_INDEX || node->kind == NODE_DEREFERENCE;
    if (!is_load || holding_variable(node) || node->type->is_volatile || may_be_stored(facts, node))
        return false;
    Address address = address_of((Facts *)facts, (Node *)node);
    return address.root && is_host_memory(&address) && is_stable(facts, node->children[0]) &&
           (node->count == 1 || is_steady_node(facts, node->children[1]));
}

bool is_steady(const Blocks *blocks, Polynomial value) {
    g_autoptr(GPtrArray) atoms = atoms_in(value);
    FOR_EACH(Atom, atom, atoms)
        if (!is_steady_node(blocks->facts, atom->node))
            return false;
    return true;
}

static void add_limit(const Blocks *blocks, ColumnLoop *loop, Side side, Polynomial limit) {
    if (is_steady(blocks, limit) && !is_limit(loop, side, limit))
        g_array_append_val(loop->limits[side], limit);
}

// The operands of `a < b ? a : b`, in any spelling; else NULL.
static Node **operands_of_least(Facts *facts, Node *node) {
    if (node->kind == NODE_BINARY && node->op == OP_MIN)
        return node->children;
    Node *test = node->kind == NODE_CONDITIONAL ? node->children[0] : NULL;
    if (!test || test->kind != NODE_BINARY || test->op < OP_LESS || test->op > OP_GREATER_EQUAL ||
        !is_integer(test->children[0]->type) || !test->children[0]->type->is_signed)
        return NULL;
    Polynomial compared =
        polynomial_subtract(polynomial_of(facts, test->children[0]), polynomial_of(facts, test->children[1]));
    int lesser = test->op == OP_LESS || test->op == OP_LESS_EQUAL ? 1 : 2;
    Polynomial chosen = polynomial_subtract(polynomial_of(facts, node->children[lesser]),
                                            polynomial_of(facts, node->children[3 - lesser]));
    return polynomials_equal(compared, chosen) ? node->children + 1 : NULL;
}

// The last block is short: its length is the least of the full one and of what is left.
static void add_ceilings(const Blocks *blocks, ColumnLoop *loop, Polynomial high) {
    add_limit(blocks, loop, HIGH, high);
    g_autoptr(GPtrArray) atoms = atoms_in(high);
    FOR_EACH(Atom, atom, atoms) {
        Node *value = expanded(blocks->facts, atom->node);
        Node **operands =
            is_stable(blocks->facts, value) ? operands_of_least(blocks->facts, without_casts(value)) : NULL;
        if (!operands || !polynomials_equal(coefficient_of(high, atom), polynomial_constant(1)))
            continue;
        Polynomial rest = polynomial_subtract(high, polynomial_of_monomial((Monomial){1, 1, {atom}}));
        for (int n = 0; n < 2; n++)
            add_ceilings(blocks, loop, polynomial_add(rest, polynomial_of(blocks->facts, operands[n])));
    }
}

static ColumnLoop *new_column_loop(const Blocks *blocks, Context *context) {
    ColumnLoop *loop = ARENA_NEW(ColumnLoop);
    *loop = (ColumnLoop){.statement = context->parallel ? context->parallel : context->node,
                         .context = context,
                         .shift = shift_of(blocks, context)};
    match_loop_header(context->node, &loop->header);
    Side last = context->step > 0 ? HIGH : LOW;
    bool is_inclusive = loop->header.relation == OP_LESS_EQUAL || loop->header.relation == OP_GREATER_EQUAL;
    int beyond = is_inclusive ? 0 : last == HIGH ? 1 : -1;
    loop->ends[!last] = plus(context->first, loop->shift);
    loop->ends[last] = plus(polynomial_of(blocks->facts, loop->header.limit), loop->shift - beyond);
    for (Side side = LOW; side <= HIGH; side++)
        loop->limits[side] = g_array_new(false, false, sizeof(Polynomial));
    add_limit(blocks, loop, LOW, loop->ends[LOW]);
    add_ceilings(blocks, loop, loop->ends[HIGH]);
    return loop;
}

// Code may run through all the rows of an array from its first, as in `for (n = 0; n < rows * 8; n++)`.
static bool may_span_rows(Polynomial high) {
    return high.count > 0 && (high.terms[0].degree != 1 || high.terms[0].coefficient > 1);
}

// The length of the array or row that the access stays in, if the loop's column is its subscript there.
static bool find_row_length(const Blocks *blocks, const ColumnLoop *loop, const Access *access,
                            Polynomial *length) {
    if (!is_plain(access) || access->context != loop->context ||
        contains_kind(loop->context->node, NODE_CONTINUE))
        return false;
    Node *element = access->address.element;
    Type *whole = access->address.root->type;
    if (!access->address.is_pointee && polynomials_equal(access->address.offset, column_of(blocks, loop)) &&
        whole->kind == TYPE_ARRAY && whole->element->kind != TYPE_ARRAY) {
        *length = polynomial_of(blocks->facts, make_count(whole, whole->element));
        return true;
    }
    if (element->kind != NODE_INDEX || element->children[0]->kind != NODE_DECAY ||
        may_span_rows(loop->ends[HIGH]) ||
        !polynomials_equal(polynomial_of(blocks->facts, element->children[1]), column_of(blocks, loop)))
        return false;
    *length = polynomial_constant(element->children[0]->children[0]->type->length);
    return element->children[0]->children[0]->type->length > 1;
}

static bool is_within(const Blocks *blocks, const ColumnLoop *loop, const ColumnLoop *other) {
    int64_t below = 0, above = 0;
    return loop == other ||
           (llabs(other->context->step) == 1 && is_steady(blocks, other->ends[LOW]) &&
            is_steady(blocks, other->ends[HIGH]) &&
            is_constant_polynomial(polynomial_subtract(loop->ends[LOW], other->ends[LOW]), &below) &&
            is_constant_polynomial(polynomial_subtract(other->ends[HIGH], loop->ends[HIGH]), &above) &&
            below >= 0 && above >= 0);
}

// A subscript stays within its array, which so bounds each loop with that range.
static void add_limits_from_arrays(const Blocks *blocks, GPtrArray *loops, const ColumnLoop *witness) {
    g_autoptr(GPtrArray) accesses = accesses_in(blocks, witness->context);
    FOR_EACH(Access, access, accesses) {
        Polynomial length;
        if (!find_row_length(blocks, witness, access, &length) ||
            (is_limit(witness, LOW, polynomial_constant(0)) && is_limit(witness, HIGH, plus(length, -1))))
            continue;
        FOR_EACH(ColumnLoop, loop, loops)
            if (is_within(blocks, loop, witness)) {
                add_limit(blocks, loop, LOW, polynomial_constant(0));
                add_limit(blocks, loop, HIGH, plus(length, -1));
            }
    }
}

GPtrArray *find_column_loops(const Blocks *blocks, const char *name) {
    GPtrArray *loops = g_ptr_array_new();
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    FOR_EACH(Context, loop, blocks->survey.contexts)
        if (is_named(loop, name))
            g_ptr_array_add(named, loop);
    if (!is_block_code(named))
        return loops;
    g_autoptr(GHashTable) arrays = g_hash_table_new(NULL, NULL);
    FOR_EACH(Context, loop, named) {
        g_autoptr(GPtrArray) accesses = accesses_in(blocks, loop);
        FOR_EACH(Access, access, accesses)
            if (is_adjacent_along(access, loop))
                g_hash_table_add(arrays, access->address.root);
    }
    FOR_EACH(Context, loop, blocks->survey.contexts) {
        if (!loop->parallel && has_plain_form(loop) && !meets_any(loop, named) &&
            runs_along(blocks, loop, arrays))
            g_ptr_array_add(named, loop);
        if (g_ptr_array_find(named, loop, NULL))
            g_ptr_array_add(loops, new_column_loop(blocks, loop));
    }
    FOR_EACH(ColumnLoop, loop, loops)
        add_limits_from_arrays(blocks, loops, loop);
    return loops;
}

static bool may_be_over_columns(const Blocks *blocks, const Context *loop) {
    LoopHeader header;
    if (!has_plain_form(loop) || !lies_in_sequential_loop(loop) || !match_loop_header(loop->node, &header))
        return false;
    const Node *trips = trip_count(&header);
    g_autoptr(GPtrArray) accesses = accesses_in(blocks, loop);
    FOR_EACH(Access, access, accesses)
        if (access->is_write && is_adjacent_along(access, loop))
            return trips->kind != NODE_INTEGER || trips->integer > FEW_ITERATIONS;
    return false;
}

const char *likely_column_name(const Blocks *blocks) {
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    const char *best = NULL;
    int most = FEWEST_UNNAMED_LOOPS - 1;
    FOR_EACH(Context, loop, blocks->survey.contexts) {
        if (!may_be_over_columns(blocks, loop))
            continue;
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, name_of_counter(loop))) + 1;
        g_hash_table_insert(counts, (char *)name_of_counter(loop), GINT_TO_POINTER(count));
        best = count > most ? name_of_counter(loop) : best;
        most = MAX(most, count);
    }
    return best;
}

ColumnLoop *loop_around(const Blocks *blocks, const Access *access) {
    for (const Context *context = access->context; context; context = context->outer)
        if (context->counter && g_hash_table_contains(blocks->loop_of, context))
            return g_hash_table_lookup(blocks->loop_of, context);
    return NULL;
}

Polynomial column_of(const Blocks *blocks, const ColumnLoop *loop) {
    return plus(polynomial_of(blocks->facts, loop->context->counter->node), loop->shift);
}

bool is_limit(const ColumnLoop *loop, Side side, Polynomial value) {
    for (guint n = 0; n < loop->limits[side]->len; n++) {
        int64_t excess = 0;
        if (is_constant_polynomial(
                polynomial_subtract(value, g_array_index(loop->limits[side], Polynomial, n)), &excess) &&
            (side == HIGH ? excess >= 0 : excess <= 0))
            return true;
    }
    return false;
}
