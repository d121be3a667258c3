#include "optimise/order.h"

#include "analysis/bounds.h"
#include "ir/jumps.h"

static bool may_be_pointed_to(const Work *work, const Address *address) {
    return !address->root || address->is_pointee || facts_of(work->facts, address->root)->is_addressed;
}

static bool is_shared_update(const Access *access) {
    return access->node->kind == NODE_COMBINE && access->address.is_pointee;
}

bool may_interfere(const Work *work, const Access *a, const Access *b) {
    if ((!a->is_write && !b->is_write) ||
        (is_shared_update(a) && is_shared_update(b) && a->node->op == b->node->op))
        return false;
    if (!a->address.root || !b->address.root)
        return may_be_pointed_to(work, &a->address) && may_be_pointed_to(work, &b->address);
    return have_same_root(a, b);
}

// The contexts of `inner` that `outer` lacks, inside `outer`.
static const Context *joined(const Context *inner, const Context *outer) {
    if (lies_in(outer, inner))
        return outer;
    Context *copy = scratch_allocate(sizeof(Context));
    *copy = *inner;
    copy->outer = (Context *)joined(inner->outer, outer);
    copy->depth = copy->outer ? copy->outer->depth + 1 : 0;
    return copy;
}

bool has_stable_address(const Work *work, const Access *access) {
    g_autoptr(GPtrArray) atoms = atoms_in(access->address.offset);
    FOR_EACH(Atom, atom, atoms)
        if (!is_stable(work->facts, atom->node))
            return false;
    return is_plain(access);
}

// The copies of an extended array are interleaved, so all its subscripts are multiples of their number.
static Polynomial in_levels(const Access *access, Polynomial offset) {
    if (offset.count == 0 || !access->address.is_pointee || is_host_memory(&access->address))
        return offset;
    for (int n = 0; n < offset.terms[0].degree; n++) {
        Atom *atom = offset.terms[0].atoms[n];
        Polynomial rest, factor = polynomial_of_monomial((Monomial){1, 1, {atom}});
        Polynomial levels = polynomial_divide(offset, factor, &rest);
        if (atom->kind == ATOM_UNIFORM && atom->node->kind == NODE_VARIABLE &&
            atom->node->variable->is_positive && rest.count == 0)
            return levels;
    }
    return offset;
}

static bool is_positive(Work *work, Polynomial value, const Context *context) {
    g_autoptr(GPtrArray) assumed = g_ptr_array_new();
    g_autoptr(GArray) bounds = bounds_of(value, context, OP_MIN, assumed);
    for (guint n = 0; n < bounds->len && assumed->len == 0; n++)
        if (promise_natural(work, plus(g_array_index(bounds, Polynomial, n), -1)))
            return true;
    return false;
}

bool are_apart(Work *work, const Access *a, const Access *b) {
    if (!has_stable_address(work, a) || !has_stable_address(work, b))
        return false;
    Polynomial distance = in_levels(a, polynomial_subtract(a->address.offset, b->address.offset));
    const Context *context = joined(a->context, b->context);
    return is_positive(work, distance, context) ||
           is_positive(work, polynomial_subtract(polynomial_constant(0), distance), context);
}

static bool holds_barrier(const Node *node) {
    if (node->kind == NODE_RETURN || node->kind == NODE_PARALLEL ||
        (node->kind == NODE_CALL && !is_pure_call(node)) || (node->type && node->type->is_volatile))
        return true;
    for (int n = 0; n < node->count; n++)
        if (node->children[n] && holds_barrier(node->children[n]))
            return true;
    return false;
}

bool is_barrier(Node *statement) {
    return holds_barrier(statement) || has_exit(statement);
}

Effects effects_of(const Work *work, Node *statement) {
    return (Effects){statement, accesses_within(work, statement), is_barrier(statement)};
}

static bool needs_declaration(Node *statement, const Variable *variable) {
    FOR_EACH_NODE(node, statement)
        if (is_variable(node, variable) ||
            (node->kind == NODE_DECLARE && node->variable->type->extent == variable))
            return true;
    return false;
}

bool must_precede(Work *work, const Effects *earlier, const Effects *later) {
    if (earlier->is_barrier || later->is_barrier ||
        (earlier->statement->kind == NODE_DECLARE &&
         needs_declaration(later->statement, earlier->statement->variable)))
        return true;
    FOR_EACH(Access, a, earlier->accesses)
        FOR_EACH(Access, b, later->accesses)
            if (may_interfere(work, a, b) && !are_apart(work, a, b))
                return true;
    return false;
}

static bool is_constant_above(Polynomial value, int64_t limit) {
    int64_t constant = 0;
    return is_constant_polynomial(value, &constant) && constant > limit;
}

bool are_separate(const Track *a, const Track *b, Polynomial span) {
    if (!polynomials_equal(a->stride, b->stride))
        return false;
    int64_t stride = 0, gap = 0;
    Polynomial rest, levels = polynomial_divide(polynomial_subtract(b->base, a->base), a->stride, &rest);
    if (rest.count > 0)
        return is_constant_polynomial(a->stride, &stride) && is_constant_polynomial(rest, &gap) &&
               gap % stride != 0;
    return is_constant_above(polynomial_subtract(levels, span), 0) ||
           is_constant_above(polynomial_subtract(polynomial_constant(0), polynomial_add(levels, span)), 0);
}

static bool is_declared_in(const Work *work, const Sweep *sweep, const Address *address) {
    const Node *declaration =
        address->root && !address->is_pointee ? facts_of(work->facts, address->root)->declaration : NULL;
    return declaration && lies_within(work, declaration, sweep->body);
}

static bool is_own_level(const Work *work, const Sweep *sweep, const Access *a, const Access *b) {
    Track first, second;
    return match_track(work, sweep, a, &first) && match_track(work, sweep, b, &second) &&
           (polynomials_equal(a->address.offset, b->address.offset) ||
            are_separate(&first, &second, span_of(sweep)));
}

const char *carried_dependence(const Work *work, const Sweep *sweep) {
    if (is_barrier(sweep->body))
        return "a call";
    g_autoptr(GPtrArray) accesses = accesses_within(work, sweep->body);
    FOR_EACH(Access, a, accesses) {
        if (!a->is_write || is_declared_in(work, sweep, &a->address))
            continue;
        FOR_EACH(Access, b, accesses)
            if (may_interfere(work, a, b) && !is_own_level(work, sweep, a, b))
                return arena_format("'%s'", access_name(a));
    }
    return NULL;
}
