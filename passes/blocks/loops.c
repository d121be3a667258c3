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

GPtrArray *accesses_of_loop(const Blocks *blocks, const Context *loop) {
    return accesses_within(&(Work){.survey = blocks->survey}, loop->node->children[FOR_BODY]);
}

// One column may end the loop for those after it.
static bool may_change_limit(const Blocks *blocks, const Context *loop, Node *limit) {
    if (is_stable(blocks->facts, limit))
        return false;
    g_autoptr(GPtrArray) accesses = accesses_within(&(Work){.survey = blocks->survey}, loop->node);
    FOR_EACH(Access, read, accesses) {
        if (!contains_node(limit, read->node))
            continue;
        FOR_EACH(Access, store, accesses)
            if (store->is_write &&
                (!read->address.root || !store->address.root || have_same_root(read, store)))
                return true;
    }
    return false;
}

static bool has_plain_form(const Blocks *blocks, const Context *loop) {
    LoopHeader header;
    if (!loop->counter || !loop->outer || loop->step == 0 || !match_loop_header(loop->node, &header))
        return false;
    Node *body = loop->node->children[FOR_BODY];
    bool may_wrap = header.counter->type->size < type_int.size ||
                    (!header.counter->type->is_signed && (loop->step < 0 || header.relation == OP_NOT_EQUAL));
    return !may_wrap && is_descending(&header) == (loop->step < 0) &&
           !mentions(header.limit, header.counter) && !has_exit(loop->node) && !breaks_out(body) &&
           !contains_kind(body, NODE_PARALLEL) && !may_change_limit(blocks, loop, header.limit);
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

static bool is_named(const Blocks *blocks, const Context *loop, const char *name) {
    for (const Context *outer = loop->outer; outer; outer = outer->outer)
        if (outer->counter && g_str_equal(name_of_counter(outer), name))
            return false;
    return loop->counter && g_str_equal(name_of_counter(loop), name) && has_plain_form(blocks, loop);
}

// Loops that the region itself holds are parallel already. They gain only if they would be many launches.
static bool is_block_code(GPtrArray *named) {
    FOR_EACH(Context, loop, named)
        if (!loop->parallel || (named->len > 1 && lies_in_sequential_loop(loop)))
            return true;
    return false;
}

static bool runs_along(const Blocks *blocks, const Context *loop, GHashTable *arrays) {
    g_autoptr(GPtrArray) accesses = accesses_of_loop(blocks, loop);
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
static int64_t constant_shift(const Blocks *blocks, const Context *loop) {
    g_autoptr(GPtrArray) accesses = accesses_of_loop(blocks, loop);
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

static bool has_steady_parts(const Facts *facts, const Node *node) {
    if (node->kind == NODE_MEMBER)
        return has_steady_parts(facts, node->children[0]);
    for (int n = 0; n < node->count; n++)
        if (!is_steady_node(facts, node->children[n]))
            return false;
    return node->count > 0;
}

bool is_steady_node(const Facts *facts, const Node *node) {
    if (is_stable(facts, node))
        return true;
    if (node->kind == NODE_ADDRESS || node->kind == NODE_DECAY)
        return has_steady_parts(facts, node->children[0]);
    if (node->kind == NODE_CAST || node->kind == NODE_BINARY)
        return has_steady_parts(facts, node);
    if (!is_lvalue(node) || holding_variable(node) || node->type->is_volatile || may_be_stored(facts, node))
        return false;
    Address address = address_of((Facts *)facts, (Node *)node);
    return address.root && is_host_memory(&address) && has_steady_parts(facts, node);
}

bool is_steady(const Blocks *blocks, Polynomial value) {
    g_autoptr(GPtrArray) atoms = atoms_in(value);
    FOR_EACH(Atom, atom, atoms)
        if (!is_steady_node(blocks->facts, atom->node))
            return false;
    return true;
}

// A library routine counts from 0, and is given `&row[kidia]`.
static bool starts_at_offset(const Blocks *blocks, const Context *loop, Polynomial shift) {
    Polynomial variable = plus(shift, -constant_term(shift));
    if (variable.count == 0 || !is_steady(blocks, variable))
        return false;
    g_autoptr(GPtrArray) accesses = accesses_of_loop(blocks, loop);
    FOR_EACH(Access, access, accesses)
        if (access->is_write && is_adjacent_along(access, loop) &&
            polynomial_subtract(access->address.offset, variable).count + variable.count ==
                access->address.offset.count)
            return true;
    return false;
}

// Loops with one header had best agree.
static Polynomial shift_of(const Blocks *blocks, const ColumnLoop *loop, GPtrArray *earlier) {
    const Context *context = loop->context;
    FOR_EACH(ColumnLoop, other, earlier)
        if (context->first.count == 0 && starts_at_offset(blocks, context, other->ends[LOW]))
            return other->ends[LOW];
    Polynomial limit = polynomial_of(blocks->facts, loop->header.limit);
    FOR_EACH(ColumnLoop, other, earlier)
        if (polynomials_equal(context->first, other->context->first) &&
            polynomials_equal(limit, polynomial_of(blocks->facts, other->header.limit)) &&
            is_constant_polynomial(other->shift, &(int64_t){0}))
            return other->shift;
    return polynomial_constant(constant_shift(blocks, context));
}

static ColumnLoop *new_column_loop(const Blocks *blocks, Context *context, GPtrArray *earlier) {
    ColumnLoop *loop = ARENA_NEW(ColumnLoop);
    *loop =
        (ColumnLoop){.statement = context->parallel ? context->parallel : context->node, .context = context};
    match_loop_header(context->node, &loop->header);
    loop->shift = shift_of(blocks, loop, earlier);
    Side last = context->step > 0 ? HIGH : LOW;
    bool is_inclusive = loop->header.relation == OP_LESS_EQUAL || loop->header.relation == OP_GREATER_EQUAL;
    int beyond = is_inclusive ? 0 : last == HIGH ? 1 : -1;
    loop->ends[!last] = polynomial_add(context->first, loop->shift);
    loop->ends[last] =
        plus(polynomial_add(polynomial_of(blocks->facts, loop->header.limit), loop->shift), -beyond);
    return loop;
}

// Adds the loops that run along the same arrays as these, and then those that run along theirs.
static void add_companions(const Blocks *blocks, GPtrArray *chosen) {
    g_autoptr(GHashTable) arrays = g_hash_table_new(NULL, NULL);
    for (guint seen = 0; seen < chosen->len;) {
        for (; seen < chosen->len; seen++) {
            g_autoptr(GPtrArray) accesses = accesses_of_loop(blocks, chosen->pdata[seen]);
            FOR_EACH(Access, access, accesses)
                if (is_adjacent_along(access, chosen->pdata[seen]))
                    g_hash_table_add(arrays, access->address.root);
        }
        FOR_EACH(Context, loop, blocks->survey.contexts)
            if (loop->counter && !loop->parallel && !meets_any(loop, chosen) &&
                has_plain_form(blocks, loop) && runs_along(blocks, loop, arrays))
                g_ptr_array_add(chosen, loop);
    }
}

GPtrArray *find_column_loops(const Blocks *blocks, const char *name) {
    GPtrArray *loops = g_ptr_array_new();
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    FOR_EACH(Context, loop, blocks->survey.contexts)
        if (is_named(blocks, loop, name))
            g_ptr_array_add(chosen, loop);
    if (!is_block_code(chosen))
        return loops;
    add_companions(blocks, chosen);
    FOR_EACH(Context, loop, blocks->survey.contexts)
        if (g_ptr_array_find(chosen, loop, NULL))
            g_ptr_array_add(loops, new_column_loop(blocks, loop, loops));
    FOR_EACH(ColumnLoop, loop, loops)
        loop->is_named = g_str_equal(name_of_counter(loop->context), name);
    return loops;
}

static bool may_be_over_columns(const Blocks *blocks, const Context *loop) {
    LoopHeader header;
    if (!has_plain_form(blocks, loop) || !lies_in_sequential_loop(loop) ||
        !match_loop_header(loop->node, &header))
        return false;
    const Node *trips = trip_count(&header);
    g_autoptr(GPtrArray) accesses = accesses_of_loop(blocks, loop);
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
    return polynomial_add(polynomial_of(blocks->facts, loop->context->counter->node), loop->shift);
}
