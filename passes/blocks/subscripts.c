// Proves that the columns of a passage share no element of an array.
#include "blocks/blocks.h"

#include "optimise/sweep.h"

static bool limits_all(GPtrArray *loops, Side side, Polynomial value) {
    FOR_EACH(ColumnLoop, loop, loops)
        if (!is_limit(loop, side, value))
            return false;
    return true;
}

bool find_common_limit(const Blocks *blocks, const Passage *passage, GPtrArray *loops, Side side,
                       Polynomial *limit) {
    bool is_found = false;
    FOR_EACH(ColumnLoop, loop, loops)
        for (guint n = 0; n < loop->limits[side]->len; n++) {
            Polynomial candidate = g_array_index(loop->limits[side], Polynomial, n);
            if (is_found && (is_uniform_polynomial(*limit) || !is_uniform_polynomial(candidate)))
                continue;
            if (is_known_before(blocks, passage, candidate) && limits_all(loops, side, candidate)) {
                *limit = candidate;
                is_found = true;
            }
        }
    return is_found;
}

static bool divides(Polynomial divisor, Polynomial dividend) {
    Polynomial remainder;
    polynomial_divide(dividend, divisor, &remainder);
    return remainder.count == 0;
}

// Each atom that changes in the passage must step by whole rows, and so must the distance between two
// accesses. This lists those steps.
static GArray *row_steps(const Blocks *blocks, const Passage *passage, const Datum *datum) {
    GArray *steps = g_array_new(false, false, sizeof(Polynomial));
    Polynomial origin = {0};
    FOR_EACH(Access, access, datum->accesses) {
        Polynomial rest =
            polynomial_subtract(access->address.offset, column_of(blocks, loop_around(blocks, access)));
        g_autoptr(GPtrArray) atoms = atoms_in(rest);
        FOR_EACH(Atom, atom, atoms) {
            Polynomial factor = polynomial_of_monomial((Monomial){1, 1, {atom}}),
                       step = coefficient_of(rest, atom);
            if (step.count == 0 || is_known_before(blocks, passage, factor))
                continue;
            g_array_append_val(steps, step);
            rest = polynomial_subtract(rest, polynomial_multiply(step, factor));
        }
        origin = access_index == 0 ? rest : origin;
        Polynomial distance = polynomial_subtract(rest, origin);
        if (distance.count > 0)
            g_array_append_val(steps, distance);
    }
    return steps;
}

static bool is_width(GArray *steps, Polynomial width) {
    for (guint n = 0; n < steps->len; n++)
        if (!divides(width, g_array_index(steps, Polynomial, n)))
            return false;
    return true;
}

static int64_t common_divisor(int64_t a, int64_t b) {
    return b == 0 ? llabs(a) : common_divisor(b, a % b);
}

// The step without its constant factor, times the constant factor that all steps have.
static Polynomial reduced_step(GArray *steps, guint number) {
    Polynomial step = g_array_index(steps, Polynomial, number), remainder;
    int64_t own = 0, common = 0;
    for (guint n = 0; n < steps->len; n++) {
        Polynomial other = g_array_index(steps, Polynomial, n);
        for (int term = 0; term < other.count; term++) {
            common = common_divisor(common, other.terms[term].coefficient);
            own = n == number ? common_divisor(own, other.terms[term].coefficient) : own;
        }
    }
    int64_t surplus = step.terms[0].coefficient < 0 ? -own / common : own / common;
    return polynomial_divide(step, polynomial_constant(surplus), &remainder);
}

// `a[row * width + column]`
static bool has_rows(const Blocks *blocks, const Passage *passage, Datum *datum) {
    g_autoptr(GArray) steps = row_steps(blocks, passage, datum);
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    FOR_EACH(Access, access, datum->accesses)
        add_unique(loops, loop_around(blocks, access));
    Polynomial low;
    datum->width = polynomial_constant(0);
    if (steps->len == 0 || !find_common_limit(blocks, passage, loops, LOW, &low))
        return steps->len == 0;
    // The rows themselves may go unused, as in `q[species][0][column]`, so a block's own length is tried too.
    g_autoptr(GArray) widths = g_array_new(false, false, sizeof(Polynomial));
    for (guint n = 0; n < steps->len; n++)
        g_array_append_vals(widths, (Polynomial[]){reduced_step(steps, n)}, 1);
    GArray *ceilings = ((ColumnLoop *)loops->pdata[0])->limits[HIGH];
    for (guint n = 0; n < ceilings->len; n++)
        g_array_append_vals(widths, (Polynomial[]){plus(g_array_index(ceilings, Polynomial, n), 1)}, 1);
    for (guint n = 0; n < widths->len; n++) {
        datum->width = g_array_index(widths, Polynomial, n);
        if (datum->width.count > 0 && is_known_before(blocks, passage, datum->width) &&
            is_width(steps, datum->width) &&
            limits_all(loops, HIGH, plus(polynomial_add(low, datum->width), -1)))
            return true;
    }
    return false;
}

// `a[column * stride + level]`
static bool has_whole_columns(const Blocks *blocks, const Passage *passage, const Datum *datum) {
    Polynomial origin = {0};
    FOR_EACH(Access, access, datum->accesses) {
        Polynomial level, place = polynomial_divide(access->address.offset, datum->stride, &level);
        place = polynomial_subtract(place, column_of(blocks, loop_around(blocks, access)));
        origin = access_index == 0 ? place : origin;
        if (!polynomials_equal(place, origin) || !is_known_before(blocks, passage, place) ||
            !is_surely_natural(level, access->context) ||
            !is_surely_natural(plus(polynomial_subtract(datum->stride, level), -1), access->context))
            return false;
    }
    return true;
}

bool find_columns(const Blocks *blocks, const Passage *passage, Datum *datum) {
    FOR_EACH(Access, access, datum->accesses) {
        const ColumnLoop *loop = loop_around(blocks, access);
        if (!loop || !is_plain(access))
            return false;
        Polynomial stride = coefficient_of(access->address.offset, loop->context->counter);
        if (stride.count == 0 || (access_index > 0 && !polynomials_equal(stride, datum->stride)))
            return false;
        datum->stride = stride;
    }
    if (polynomials_equal(datum->stride, polynomial_constant(1)))
        return has_rows(blocks, passage, datum);
    return is_known_before(blocks, passage, datum->stride) && has_whole_columns(blocks, passage, datum);
}

bool find_place_in_column(const Datum *datum, Polynomial offset, Polynomial column, Polynomial *place) {
    Polynomial rest = polynomial_subtract(offset, polynomial_multiply(column, datum->stride)), remainder;
    if (!polynomials_equal(datum->stride, polynomial_constant(1)))
        return polynomial_divide(rest, datum->stride, place).count == 0;
    *place =
        datum->width.count > 0 ? polynomial_divide(rest, datum->width, &remainder) : polynomial_constant(0);
    return datum->width.count == 0 || remainder.count == 0;
}

bool find_column_length(const Datum *datum, Polynomial whole, Polynomial *length) {
    if (polynomials_equal(datum->stride, polynomial_constant(1)) && datum->width.count > 0)
        return find_place_in_column(datum, whole, polynomial_constant(0), length);
    *length = datum->stride;
    return true;
}
