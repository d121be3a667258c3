// Proves that the iterations of a loop are independent. A pragma's loop is trusted unless a race is proved,
// and may take it for granted that `i` in `t[i * n + k]` picks a row. Here nothing is: what the text leaves
// open becomes a premise, for the launch to check.
#include "from_openmp/from_openmp.h"

#include "analysis/affine.h"
#include "analysis/bounds.h"
#include "analysis/dependence.h"
#include "analysis/points_to.h"
#include "kernels/sharing.h"

// Each offset is a sum of strides times subscripts.
typedef struct {
    Polynomial stride;
    Hull subscripts;
} Dimension;

// All that is surely finer than the loop's own stride counts as one subscript. Coarser dimensions follow
// these.
enum { FINEST, OWN };

static int degree_of(Polynomial polynomial) {
    return polynomial.count > 0 ? polynomial.terms[0].degree : 0;
}

static Polynomial stride_of(const Access *access, const Context *loop) {
    return loop->counter ? coefficient_of(access->address.offset, loop->counter) : polynomial_constant(0);
}

static bool has_stride_variable(GPtrArray *accesses, const Context *loop) {
    FOR_EACH(Access, access, accesses)
        for (const Context *inner = access->context; inner != loop->outer; inner = inner->outer)
            if (degree_of(stride_of(access, inner)) > 0)
                return true;
    return false;
}

static bool is_finer(Polynomial stride, Polynomial own) {
    return stride.count == 0 || degree_of(stride) < degree_of(own) ||
           (degree_of(stride) == 0 && llabs(stride.terms[0].coefficient) < llabs(own.terms[0].coefficient));
}

static guint dimension_of(GArray *dimensions, Polynomial stride) {
    if (is_finer(stride, g_array_index(dimensions, Dimension, OWN).stride))
        return FINEST;
    for (guint n = OWN + 1; n < dimensions->len; n++)
        if (polynomials_equal(g_array_index(dimensions, Dimension, n).stride, stride))
            return n;
    g_array_append_vals(dimensions, &(Dimension){.stride = stride}, 1);
    return dimensions->len - 1;
}

static bool is_fixed_during(const Facts *facts, const Context *loop, Node *expression) {
    FOR_EACH_NODE(node, expression)
        if (node->kind == NODE_VARIABLE && (is_declared_by(facts, node->variable, loop->node) ||
                                            (is_scalar(node->type) && !is_stable(facts, node))))
            return false;
    return true;
}

// The offset without the terms of the counters, from the loop inward.
static Polynomial start_of(Facts *facts, const Context *loop, const Access *access) {
    Polynomial start = access->address.offset;
    for (const Context *inner = access->context; inner != loop->outer; inner = inner->outer)
        if (inner->counter)
            start =
                polynomial_subtract(start, polynomial_multiply(stride_of(access, inner),
                                                               polynomial_of(facts, inner->counter->node)));
    return start;
}

// `shift` is the distance of its start from that of the first access.
static Polynomial subscript_in(Facts *facts, GArray *dimensions, guint dimension, const Context *loop,
                               const Access *access, Polynomial shift) {
    Polynomial subscript = polynomial_constant(0);
    if (dimension == OWN)
        return polynomial_of(facts, loop->counter->node);
    for (guint n = OWN + 1; n < dimensions->len; n++) {
        Polynomial stride = g_array_index(dimensions, Dimension, n).stride;
        Polynomial steps =
            degree_of(stride) > 0 ? polynomial_divide(shift, stride, &shift) : polynomial_constant(0);
        subscript = n == dimension ? steps : subscript;
    }
    subscript = dimension == FINEST ? shift : subscript;
    for (const Context *inner = access->context; inner != loop; inner = inner->outer) {
        Polynomial stride = stride_of(access, inner);
        if (stride.count > 0 && dimension_of(dimensions, stride) == dimension)
            subscript = polynomial_add(
                subscript, polynomial_multiply(polynomial_of(facts, inner->counter->node),
                                               dimension == FINEST ? stride : polynomial_constant(1)));
    }
    return subscript;
}

static bool find_strides(GArray *dimensions, const Context *loop, GPtrArray *accesses) {
    Polynomial own = stride_of(accesses->pdata[0], loop);
    g_array_append_vals(dimensions, (Dimension[]){{.stride = polynomial_constant(1)}, {.stride = own}}, 2);
    FOR_EACH(Access, access, accesses) {
        if (own.count == 0 || !is_uniform_polynomial(own) || !polynomials_equal(stride_of(access, loop), own))
            return false;
        for (const Context *inner = access->context; inner != loop; inner = inner->outer) {
            if (!is_uniform_polynomial(stride_of(access, inner)) ||
                polynomials_equal(stride_of(access, inner), own))
                return false;
            dimension_of(dimensions, stride_of(access, inner));
        }
    }
    return true;
}

static bool find_subscripts(Facts *facts, GArray *dimensions, const Context *loop, GPtrArray *accesses) {
    Polynomial origin = start_of(facts, loop, accesses->pdata[0]);
    g_autoptr(GPtrArray) atoms = atoms_in(origin);
    FOR_EACH(Atom, atom, atoms)
        if (!is_stable(facts, atom->node) || !is_fixed_during(facts, loop, atom->node))
            return false;
    for (guint n = 0; n < dimensions->len; n++) {
        g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
        FOR_EACH(Access, access, accesses) {
            Polynomial shift = polynomial_subtract(start_of(facts, loop, access), origin);
            if (!is_uniform_polynomial(shift))
                return false;
            Access *part = g_memdup2(access, sizeof *access);
            part->address.offset = subscript_in(facts, dimensions, n, loop, access, shift);
            g_ptr_array_add(parts, part);
        }
        Hull hull = g_array_index(dimensions, Dimension, n).subscripts = sure_hull(parts, NULL);
        if (!hull.is_known)
            return false;
    }
    return true;
}

// Whether each stride exceeds all that the dimensions before it span, whatever the sizes.
static bool are_plainly_nested(GArray *dimensions) {
    Polynomial span = polynomial_constant(0);
    for (guint n = 0; n < dimensions->len; n++) {
        const Dimension *dimension = &g_array_index(dimensions, Dimension, n);
        const Hull *hull = &dimension->subscripts;
        int64_t room = 0;
        if (!is_constant_polynomial(polynomial_subtract(dimension->stride, span), &room) || room <= 0)
            return false;
        if (hull->lows->len > 1 || hull->highs->len > 1)
            return n + 1 == dimensions->len;
        Polynomial width = polynomial_subtract(g_array_index(hull->highs, Polynomial, 0),
                                               g_array_index(hull->lows, Polynomial, 0));
        span = polynomial_add(span, polynomial_multiply(dimension->stride, width));
    }
    return true;
}

static Node *width_of(const Facts *facts, const Dimension *dimension) {
    const Hull *hull = &dimension->subscripts;
    Node *width = make_binary(OP_SUBTRACT, hull_end(facts, hull, OP_MAX), hull_end(facts, hull, OP_MIN));
    return make_extreme(OP_MAX, width, make_integer(&type_long, 0));
}

static Node *size_of_stride(const Facts *facts, const Dimension *dimension) {
    Node *stride = for_host(facts, polynomial_node(dimension->stride, &type_long));
    return make_extreme(OP_MAX, stride, make_binary(OP_SUBTRACT, make_int(0), node_copy(stride)));
}

// The same for one dimension, in whatever order the run puts the strides.
static Node *nesting_condition(const Facts *facts, GArray *dimensions, guint position) {
    const Dimension *dimension = &g_array_index(dimensions, Dimension, position);
    Node *span = width_of(facts, &g_array_index(dimensions, Dimension, FINEST));
    for (guint n = OWN; n < dimensions->len; n++) {
        const Dimension *other = &g_array_index(dimensions, Dimension, n);
        if (n == position)
            continue;
        Node *is_inside =
            make_binary(OP_LESS_EQUAL, size_of_stride(facts, other), size_of_stride(facts, dimension));
        Node *reach = make_binary(OP_MULTIPLY, size_of_stride(facts, other), width_of(facts, other));
        span = make_binary(OP_ADD, span, make_conditional(is_inside, reach, make_integer(&type_long, 0)));
    }
    return make_binary(OP_OR, make_binary(OP_EQUAL, width_of(facts, dimension), make_int(0)),
                       make_binary(OP_GREATER, size_of_stride(facts, dimension), span));
}

static bool keep_to_their_rows(Facts *facts, const Context *loop, GPtrArray *accesses,
                               GPtrArray *conditions) {
    g_autoptr(GArray) dimensions = g_array_new(false, false, sizeof(Dimension));
    if (!find_strides(dimensions, loop, accesses) || !find_subscripts(facts, dimensions, loop, accesses))
        return false;
    if (are_plainly_nested(dimensions))
        return true;
    for (guint n = OWN; conditions && n < dimensions->len; n++)
        g_ptr_array_add(conditions, nesting_condition(facts, dimensions, n));
    return conditions != NULL;
}

bool are_divided(Facts *facts, const Context *loop, GPtrArray *accesses, GPtrArray *conditions) {
    FOR_EACH(Access, write, accesses)
        for (guint n = 0; write->is_write && n < accesses->len; n++)
            if (!stay_apart(facts, loop, write, accesses->pdata[n]))
                return false;
    return !has_stride_variable(accesses, loop) || keep_to_their_rows(facts, loop, accesses, conditions);
}

// Behind a table of pointers, only the elements of one row are known to differ.
static bool are_apart_in_row(Facts *facts, const Context *loop, const Access *a, const Access *b) {
    const Node *first = a->address.element, *second = b->address.element;
    if (!first || !second || first->kind != NODE_INDEX || second->kind != NODE_INDEX)
        return false;
    Node *row = expanded(facts, first->children[0]);
    Polynomial subscript = polynomial_of(facts, first->children[1]);
    Polynomial shift = polynomial_subtract(subscript, polynomial_of(facts, loop->counter->node));
    return nodes_equal(row, expanded(facts, second->children[0])) && is_fixed_during(facts, loop, row) &&
           is_uniform_polynomial(shift) &&
           polynomials_equal(subscript, polynomial_of(facts, second->children[1]));
}

static bool may_overlap(const Access *write, const Access *other) {
    const Address *a = &write->address, *b = &other->address;
    if (a->root && b->root && (a->root == b->root || !a->is_pointee || !b->is_pointee))
        return false;
    return !(is_arithmetic(write->lvalue->type) && other->lvalue->type->kind == TYPE_POINTER) &&
           may_share_memory(objects_of_lvalue(write->lvalue), objects_of_lvalue(other->lvalue));
}

static const char *find_alias(const Survey *survey, const Context *loop, Premises *premises) {
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    FOR_EACH(Access, access, survey->accesses)
        if (lies_in(access->context, loop) && !reduction_of(survey->facts, access, loop))
            g_ptr_array_add(accesses, access);
    FOR_EACH(Access, write, accesses)
        for (guint n = 0; write->is_write && n < accesses->len; n++) {
            const Access *other = accesses->pdata[n];
            if (!may_overlap(write, other))
                continue;
            if (write->address.root && other->address.root && is_host_memory(&write->address) &&
                is_host_memory(&other->address))
                premises->needs_separate_arrays = true;
            else if (!are_apart_in_row(survey->facts, loop, write, other))
                return access_name(write);
        }
    return NULL;
}

const char *find_link(const Region *region, Context *loop, Premises *premises) {
    g_autoptr(GPtrArray) usages = written_roots(&region->survey, loop);
    FOR_EACH(Usage, usage, usages)
        if (is_scratch(region, usage)
                ? !are_reads_covered(usage)
                : !are_divided(usage->facts, loop, usage->accesses, premises->conditions))
            return access_name(usage->accesses->pdata[0]);
    return find_alias(&region->survey, loop, premises);
}
