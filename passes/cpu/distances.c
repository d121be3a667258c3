// Lock step needs less than independence. Iterations that meet an element may stay in order by lying in
// different blocks, as those of `flux[k + 1][i] = flux[k][i]` do if a row is no shorter than a vector.
#include "cpu/cpu.h"
#include "optimise/order.h"

enum { MOST_LANES = 8 };

static bool is_multiple_of(Polynomial value, Polynomial factor) {
    Polynomial rest;
    polynomial_divide(value, factor, &rest);
    return rest.count == 0;
}

static bool has_wide_coefficients(Polynomial value) {
    int64_t divisor = 0;
    for (int n = 0; n < value.count; n++)
        for (int64_t other = llabs(value.terms[n].coefficient); other != 0;) {
            int64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    return divisor == 0 || divisor >= MOST_LANES;
}

// Whether the distance is zero or at least a vector, given that each size that this adds to `rows` is.
static bool is_wide(Work *work, Polynomial distance, GPtrArray *rows) {
    if (has_wide_coefficients(distance))
        return true;
    g_autoptr(GPtrArray) atoms = atoms_in(distance);
    FOR_EACH(Atom, atom, atoms)
        if (atom->kind == ATOM_UNIFORM && is_multiple_of(distance, polynomial_of(work->facts, atom->node))) {
            add_unique(rows, atom->node);
            return true;
        }
    return false;
}

static bool is_row_access(const Work *work, const Sweep *sweep, const Access *access, Track *track) {
    return match_track(work, sweep, access, track) &&
           polynomials_equal(track->stride, polynomial_constant(1));
}

bool meets_only_across_blocks(Work *work, const Sweep *sweep, GPtrArray *rows) {
    if (is_barrier(sweep->body))
        return false;
    g_autoptr(GPtrArray) accesses = accesses_within(work, sweep->body);
    FOR_EACH(Access, store, accesses) {
        const Address *address = &store->address;
        if (!store->is_write || (address->root && !address->is_pointee &&
                                 is_declared_by(work->facts, address->root, sweep->context->node)))
            continue;
        FOR_EACH(Access, other, accesses) {
            Track a, b;
            if (may_interfere(work, store, other) &&
                !(have_same_root(store, other) && is_row_access(work, sweep, store, &a) &&
                  is_row_access(work, sweep, other, &b) &&
                  is_wide(work, polynomial_subtract(a.base, b.base), rows)))
                return false;
        }
    }
    return true;
}

void promise_wide_rows(Work *work, GPtrArray *rows) {
    FOR_EACH(Node, length, rows)
        add_promise(work->region->binding,
                    make_binary(OP_GREATER_EQUAL, for_host(work->facts, length), make_int(MOST_LANES)));
}
