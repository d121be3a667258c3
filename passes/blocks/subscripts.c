// Proves that the columns of a passage share no element of an array. Each offset must be
// `(row * width + column - first) * stride + level`, with the level below the stride and the column in the
// row.
#include "blocks/blocks.h"

#include "optimise/sweep.h"

// In a narrower row, such as that of `a[level + column]`, the columns are not likely to fit.
enum { NARROWEST_CHECKED_ROW = 2 };

static bool divides(Polynomial divisor, Polynomial dividend) {
    Polynomial remainder;
    polynomial_divide(dividend, divisor, &remainder);
    return remainder.count == 0;
}

// Returns whether the level is known to be below the stride. `rest` is the rows, less their first column.
static bool split_offset(Facts *facts, const Datum *datum, const Address *address, Polynomial column,
                         Polynomial *rest, Polynomial *level) {
    Polynomial offset = polynomial_subtract(address->offset, polynomial_multiply(column, datum->stride));
    *rest = offset;
    *level = polynomial_constant(0);
    if (polynomials_equal(datum->stride, polynomial_constant(1)))
        return true;
    Dimension dimension;
    if (find_dimension(facts, address, datum->stride, &dimension)) {
        *rest = polynomial_divide(polynomial_subtract(offset, dimension.within), datum->stride, level);
        if (level->count == 0) {
            *level = dimension.within;
            return true;
        }
    }
    *rest = polynomial_divide(offset, datum->stride, level);
    return false;
}

static bool find_rest(const Blocks *blocks, const Datum *datum, const Access *access, Polynomial *rest) {
    Polynomial level;
    return split_offset(blocks->facts, datum, &access->address,
                        column_of(blocks, loop_around(blocks, access)), rest, &level) ||
           (is_surely_natural(level, access->context) &&
            is_surely_natural(plus(polynomial_subtract(datum->stride, level), -1), access->context));
}

// Each atom that changes in the passage must step by whole rows, and so must the distance between two
// accesses. This lists those steps, and finds what is left of the first access.
static bool list_steps(const Blocks *blocks, const Passage *passage, const Datum *datum, GArray *steps,
                       Polynomial *origin) {
    FOR_EACH(Access, access, datum->accesses) {
        Polynomial rest;
        if (!find_rest(blocks, datum, access, &rest))
            return false;
        g_autoptr(GPtrArray) atoms = atoms_in(rest);
        FOR_EACH(Atom, atom, atoms) {
            Polynomial factor = polynomial_of_monomial((Monomial){1, 1, {atom}}),
                       step = coefficient_of(rest, atom);
            if (step.count == 0 || is_known_before(blocks, passage, factor))
                continue;
            g_array_append_val(steps, step);
            rest = polynomial_subtract(rest, polynomial_multiply(step, factor));
        }
        *origin = access_index == 0 ? rest : *origin;
        Polynomial distance = polynomial_subtract(rest, *origin);
        if (distance.count > 0)
            g_array_append_val(steps, distance);
    }
    return true;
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
    int64_t surplus = (step.terms[0].coefficient < 0 ? -own : own) / MAX(common, 1);
    return polynomial_divide(step, polynomial_constant(surplus), &remainder);
}

// Those that the types show, and then those that the steps do. The rows themselves may go unused, as in
// `q[species][0][column]`, so a block's own length is tried too.
static GArray *possible_widths(const Blocks *blocks, const Passage *passage, const Datum *datum,
                               GArray *steps) {
    GArray *widths = g_array_new(false, false, sizeof(Polynomial));
    const Access *first = datum->accesses->pdata[0];
    Row declared;
    if (find_declared_row(blocks, first, &declared))
        g_array_append_val(widths, declared.width);
    GArray *ceilings = loop_around(blocks, first)->limits[HIGH];
    for (guint n = 0; n < steps->len + ceilings->len; n++) {
        Polynomial width = n < steps->len ? reduced_step(steps, n)
                                          : plus(g_array_index(ceilings, Polynomial, n - steps->len), 1);
        int64_t excess = 0;
        if (find_at_constant_distance(widths, width, &excess) == widths->len || excess != 0)
            g_array_append_val(widths, width);
    }
    for (guint n = widths->len; n-- > 0;) {
        Polynomial width = g_array_index(widths, Polynomial, n);
        if (width.count == 0 || !is_known_before(blocks, passage, width) || !is_width(steps, width))
            g_array_remove_index(widths, n);
    }
    return widths;
}

// The column at which the rows would start if the array did with one.
static Polynomial aligned_column(Polynomial origin, Polynomial width) {
    Polynomial remainder;
    int64_t constant = 0, excess = 0;
    polynomial_divide(origin, width, &remainder);
    if (is_constant_polynomial(width, &constant) && is_constant_polynomial(remainder, &excess) &&
        llabs(excess) > constant / 2)
        remainder = plus(remainder, excess > 0 ? -constant : constant);
    return polynomial_subtract(polynomial_constant(0), remainder);
}

// The loops of the accesses that their own types do not keep in the datum's row.
static GPtrArray *unbounded_loops(const Blocks *blocks, const Datum *datum) {
    GPtrArray *loops = g_ptr_array_new();
    FOR_EACH(Access, access, datum->accesses) {
        ColumnLoop *loop = loop_around(blocks, access);
        Row row;
        if (is_limit(loop, LOW, datum->row.first) && is_limit(loop, HIGH, end_of_row(&datum->row, HIGH)))
            continue;
        if (!find_declared_row(blocks, access, &row) || !polynomials_equal(row.first, datum->row.first) ||
            !polynomials_equal(row.width, datum->row.width))
            add_unique(loops, loop);
    }
    return loops;
}

static bool stays_in_row(const Blocks *blocks, const Passage *passage, const Datum *datum) {
    g_autoptr(GPtrArray) loops = unbounded_loops(blocks, datum);
    return is_known_before(blocks, passage, datum->row.first) &&
           bounds_all(passage, loops, LOW, datum->row.first) &&
           bounds_all(passage, loops, HIGH, end_of_row(&datum->row, HIGH));
}

static bool find_least_column(const Blocks *blocks, const Passage *passage, const Datum *datum,
                              Polynomial *least) {
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    FOR_EACH(Access, access, datum->accesses)
        add_unique(loops, loop_around(blocks, access));
    return find_common_limit(blocks, passage, loops, LOW, polynomial_constant(0), least);
}

static bool prove_row(const Blocks *blocks, const Passage *passage, Datum *datum, Polynomial origin) {
    Row declared;
    datum->row.first = aligned_column(origin, datum->row.width);
    if (stays_in_row(blocks, passage, datum))
        return true;
    if (find_declared_row(blocks, datum->accesses->pdata[0], &declared)) {
        datum->row.first = declared.first;
        if (stays_in_row(blocks, passage, datum))
            return true;
    }
    return find_least_column(blocks, passage, datum, &datum->row.first) &&
           stays_in_row(blocks, passage, datum);
}

// With flat subscripts, and a count from a table, only the run shows that the columns fit.
static bool check_row(const Blocks *blocks, Passage *passage, Datum *datum, Polynomial origin) {
    int64_t width = 0;
    if (is_constant_polynomial(datum->row.width, &width) && width < NARROWEST_CHECKED_ROW)
        return false;
    datum->row.first = aligned_column(origin, datum->row.width);
    // A field's rows may start anywhere.
    if (datum->address.is_pointee && datum->row.first.count > 0)
        find_least_column(blocks, passage, datum, &datum->row.first);
    g_autoptr(GPtrArray) loops = unbounded_loops(blocks, datum);
    guint earlier_checks = passage->checks->len;
    bool is_checked = true;
    FOR_EACH(ColumnLoop, loop, loops)
        for (Side side = LOW; side <= HIGH; side++)
            is_checked &= require_limit(blocks, passage, loop, side, end_of_row(&datum->row, side));
    if (!is_checked)
        g_array_set_size(passage->checks, earlier_checks);
    return is_checked;
}

static bool find_stride(const Blocks *blocks, const Passage *passage, Datum *datum) {
    FOR_EACH(Access, access, datum->accesses) {
        const ColumnLoop *loop = loop_around(blocks, access);
        if (!loop || !is_plain(access))
            return false;
        Polynomial stride = coefficient_of(access->address.offset, loop->context->counter);
        if (stride.count == 0 || (access_index > 0 && !polynomials_equal(stride, datum->stride)))
            return false;
        datum->stride = stride;
    }
    return is_known_before(blocks, passage, datum->stride);
}

bool find_columns(const Blocks *blocks, Passage *passage, Datum *datum) {
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Polynomial));
    Polynomial origin = polynomial_constant(0);
    datum->row = (Row){origin, origin};
    if (!find_stride(blocks, passage, datum) || !list_steps(blocks, passage, datum, steps, &origin))
        return false;
    if (steps->len == 0)
        return true;
    g_autoptr(GArray) widths = possible_widths(blocks, passage, datum, steps);
    for (guint n = 0; n < widths->len; n++) {
        datum->row.width = g_array_index(widths, Polynomial, n);
        if (prove_row(blocks, passage, datum, origin))
            return true;
    }
    if (widths->len == 0)
        return false;
    datum->row.width = g_array_index(widths, Polynomial, 0);
    return check_row(blocks, passage, datum, origin);
}

bool find_place_in_column(Facts *facts, const Datum *datum, const Address *address, Polynomial column,
                          Polynomial *place) {
    Polynomial rest, remainder;
    split_offset(facts, datum, address, column, &rest, place);
    if (datum->row.width.count == 0)
        return true;
    Polynomial row = polynomial_divide(polynomial_add(rest, datum->row.first), datum->row.width, &remainder);
    *place = polynomial_add(*place, polynomial_multiply(row, datum->stride));
    return remainder.count == 0;
}

bool find_column_length(const Datum *datum, Polynomial whole, Polynomial *length) {
    *length = datum->stride;
    if (datum->row.width.count == 0)
        return true;
    Polynomial remainder;
    *length = polynomial_divide(whole, datum->row.width, &remainder);
    return remainder.count == 0 && divides(datum->stride, *length);
}
