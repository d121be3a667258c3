// Finds the rows and levels of the arrays that the sweeps of a block store to.
#include "analysis/bounds.h"
#include "optimise/march.h"

enum { FURTHEST_LEVEL = 4 };

static Polynomial level_of(const March *march, const Access *access) {
    const Leg *leg = g_hash_table_lookup(march->leg_of, access);
    return polynomial_of(march->work->facts, leg->sweep.context->counter->node);
}

bool locate(const Ladder *ladder, const Access *access, Polynomial level, Polynomial *row,
            int64_t *distance) {
    Polynomial rest, levels = polynomial_divide(polynomial_subtract(access->address.offset, ladder->base),
                                                ladder->stride, &rest);
    if (rest.count > 0)
        return false;
    rest = polynomial_subtract(levels, level);
    *row = ladder->height.count > 0 ? polynomial_divide(rest, ladder->height, &rest) : ladder->height;
    int64_t height = 0;
    if (!is_constant_polynomial(rest, distance))
        return false;
    // With a constant height, the level below one row is not the top of another.
    if (is_constant_polynomial(ladder->height, &height) && height > 0 && llabs(*distance) > height / 2) {
        *row = plus(*row, *distance > 0 ? 1 : -1);
        *distance -= *distance > 0 ? height : -height;
    }
    return llabs(*distance) <= FURTHEST_LEVEL;
}

int64_t distance_of(const March *march, const Ladder *ladder, const Access *access) {
    Polynomial row;
    int64_t distance = 0;
    locate(ladder, access, level_of(march, access), &row, &distance);
    return distance;
}

static bool fits_all(const March *march, Ladder *ladder, Polynomial height) {
    ladder->height = height;
    FOR_EACH(Access, access, ladder->accesses) {
        Polynomial row;
        int64_t distance = 0;
        const Leg *leg = g_hash_table_lookup(march->leg_of, access);
        if (!locate(ladder, access, level_of(march, access), &row, &distance) ||
            has_atom(row, leg->sweep.context->counter))
            return false;
    }
    return is_uniform_polynomial(height);
}

// A row is as long as a sweep, or a little longer, or else as a loop over the rows shows.
static bool find_height(const March *march, Ladder *ladder) {
    if (fits_all(march, ladder, polynomial_constant(0)))
        return true;
    const Context *seen = NULL;
    FOR_EACH(Access, access, ladder->accesses) {
        const Sweep *sweep = &((Leg *)g_hash_table_lookup(march->leg_of, access))->sweep;
        if (access->context == seen)
            continue;
        seen = access->context;
        for (const Context *loop = seen; loop != sweep->context; loop = loop->outer) {
            Polynomial rest, height = polynomial_divide(stride_along(access, loop), ladder->stride, &rest);
            if (height.count > 0 && fits_all(march, ladder, height))
                return true;
        }
        for (int extra = 1; extra <= FURTHEST_LEVEL; extra++)
            if (fits_all(march, ladder, plus(span_of(sweep), extra)))
                return true;
    }
    return false;
}

// The part of the first access that is the same all through the block.
static Polynomial base_of(const March *march, const Access *first) {
    Polynomial base = polynomial_constant(0), offset = first->address.offset;
    for (int n = 0; first->address.is_pointee && n < offset.count; n++)
        if (is_fixed_in(march->work, march->block, polynomial_of_monomial(offset.terms[n])))
            base = polynomial_add(base, polynomial_of_monomial(offset.terms[n]));
    return base;
}

static bool is_regular(const March *march, Ladder *ladder) {
    FOR_EACH(Access, access, ladder->accesses)
        if (!has_stable_address(march->work, access) || access->address.element != access->lvalue ||
            access->node->kind == NODE_COMBINE)
            return false;
    const Access *first = ladder->accesses->pdata[0];
    ladder->stride = coefficient_of(
        first->address.offset, ((Leg *)g_hash_table_lookup(march->leg_of, first))->sweep.context->counter);
    ladder->base = base_of(march, first);
    return ladder->stride.count > 0 && is_uniform_polynomial(ladder->stride) && find_height(march, ladder);
}

static Ladder *ladder_of(GPtrArray *ladders, const Access *access) {
    FOR_EACH(Ladder, ladder, ladders)
        if (ladder->address.root == access->address.root &&
            ladder->address.is_pointee == access->address.is_pointee)
            return ladder;
    return NULL;
}

GPtrArray *find_ladders(const March *march, GPtrArray *legs) {
    GPtrArray *ladders = g_ptr_array_new();
    FOR_EACH(Leg, leg, legs)
        FOR_EACH(Access, access, leg->accesses)
            if (access->is_write && !ladder_of(ladders, access) &&
                (access->address.is_pointee ||
                 !is_declared_by(march->work->facts, access->address.root, leg->sweep.context->node))) {
                Ladder *ladder = ARENA_NEW(Ladder);
                *ladder = (Ladder){.address = access->address, .accesses = g_ptr_array_new()};
                g_ptr_array_add(ladders, ladder);
            }
    FOR_EACH(Leg, leg, legs)
        FOR_EACH(Access, access, leg->accesses) {
            Ladder *ladder = ladder_of(ladders, access);
            if (ladder)
                g_ptr_array_add(ladder->accesses, access);
        }
    FOR_EACH(Ladder, ladder, ladders)
        ladder->is_regular = is_regular(march, ladder);
    return ladders;
}

// A bound that only the host knows, such as the top of the clouds, is promised.
static bool is_natural(Work *work, Polynomial value, const Context *context) {
    if (is_surely_natural(value, context))
        return true;
    g_autoptr(GPtrArray) assumed = g_ptr_array_new();
    g_autoptr(GArray) bounds = bounds_of(value, context, OP_MIN, assumed);
    Polynomial best = polynomial_constant(-1);
    for (guint n = 0; n < bounds->len; n++)
        if (polynomial_sample(g_array_index(bounds, Polynomial, n), NULL, NULL) >
            polynomial_sample(best, NULL, NULL))
            best = g_array_index(bounds, Polynomial, n);
    return assumed->len == 0 && promise_bound(work, best);
}

// The lowest level of the rows: that of a local array is 0, and that of another the least which shows.
static int64_t lowest_level(const March *march, const Ladder *ladder) {
    int64_t lowest = INT32_MAX;
    FOR_EACH(Access, access, ladder->accesses) {
        g_autoptr(GPtrArray) assumed = g_ptr_array_new();
        g_autoptr(GArray) bounds = bounds_of(level_of(march, access), access->context, OP_MIN, assumed);
        int64_t best = INT32_MIN, bound = 0;
        for (guint n = 0; n < bounds->len; n++)
            if (is_constant_polynomial(g_array_index(bounds, Polynomial, n), &bound))
                best = MAX(best, bound);
        if (best > INT32_MIN)
            lowest = MIN(lowest, best + distance_of(march, ladder, access));
    }
    return ladder->address.is_pointee && lowest < INT32_MAX ? lowest : 0;
}

static bool stays_in_rows(const March *march, const Ladder *ladder) {
    int64_t lowest = lowest_level(march, ladder);
    FOR_EACH(Access, access, ladder->accesses) {
        Polynomial level = plus(level_of(march, access), distance_of(march, ladder, access) - lowest);
        if (!is_natural(march->work, level, access->context) ||
            !is_natural(march->work, plus(polynomial_subtract(ladder->height, level), -1), access->context))
            return false;
    }
    return true;
}

bool has_distinct_levels(const March *march, Ladder *ladder) {
    if (ladder->is_regular && !ladder->is_examined)
        ladder->is_regular = promise_stride(march->work, ladder->stride) &&
                             (ladder->height.count == 0 || stays_in_rows(march, ladder));
    ladder->is_examined = true;
    return ladder->is_regular;
}
