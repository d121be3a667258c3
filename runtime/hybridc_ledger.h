// Reductions of reals whose result does not depend on order, for --reproducible. Each element of a target has
// a *ledger* of integers, which atomics update exactly. A sum is a fixed-point number that spans all doubles
// (Kulisch's long accumulator), a product is such a sum of logarithms, and an extreme is one key that orders
// as its value does.
//
// It comes after hybridc_libm.h, and needs hybridc_atomic_add_u64 and hybridc_atomic_max_u64.
#ifndef HYBRIDC_LEDGER_H
#define HYBRIDC_LEDGER_H

#include "hybridc_tally.h"

// A double spans three digits. Each has 64 bits, so no carry is needed before 2^37 terms.
enum { HYBRIDC_DIGIT_BITS = 26, HYBRIDC_DIGITS = 82, HYBRIDC_WINDOW_DIGITS = 4 };

// After the digits come counts of the terms that those cannot hold.
enum {
    HYBRIDC_NANS = HYBRIDC_DIGITS,
    HYBRIDC_PLUS_INFINITIES,
    HYBRIDC_MINUS_INFINITIES,
    HYBRIDC_NEGATIVE_FACTORS,
    HYBRIDC_SUM_CELLS
};

// What a thread owes to a few neighbouring cells. Terms of a like size need no atomic until it is flushed.
typedef struct {
    unsigned long long *cells;
    unsigned long long owed[HYBRIDC_WINDOW_DIGITS];
} HybridcWindow;

HYBRIDC_INLINE HybridcWindow hybridc_window(void) {
    HybridcWindow window = {NULL, {0, 0, 0, 0}};
    return window;
}

HYBRIDC_INLINE void hybridc_flush_sum(HybridcWindow *window) {
    HYBRIDC_UNROLL
    for (int n = 0; n < HYBRIDC_WINDOW_DIGITS; n++) {
        if (window->cells)
            hybridc_atomic_add_u64(window->cells + n, window->owed[n]);
        window->owed[n] = 0;
    }
}

HYBRIDC_INLINE void hybridc_add_digits(HybridcWindow *window, unsigned long long *cells, double term) {
    const uint64_t digit_mask = (1 << HYBRIDC_DIGIT_BITS) - 1, leading_bit = (uint64_t)1 << 52;
    uint64_t bits = hybridc_bits(term), sign = bits >> 63 ? UINT64_MAX : 1;
    unsigned exponent = (unsigned)(bits >> 52) & 0x7ff, position = exponent - (exponent > 0);
    unsigned digit = position / HYBRIDC_DIGIT_BITS, shift = position % HYBRIDC_DIGIT_BITS;
    uint64_t mantissa = (bits & (leading_bit - 1)) | (exponent > 0 ? leading_bit : 0);
    uint64_t low = sign * (mantissa << shift & digit_mask);
    uint64_t middle = sign * (mantissa >> (HYBRIDC_DIGIT_BITS - shift) & digit_mask);
    uint64_t high = sign * (mantissa >> (2 * HYBRIDC_DIGIT_BITS - shift));
    unsigned long long *first = cells + digit;
    if ((uintptr_t)first - (uintptr_t)window->cells > sizeof *first) {
        hybridc_flush_sum(window);
        window->cells = digit > 0 && (uintptr_t)first > (uintptr_t)window->cells ? first - 1 : first;
    }
    // Constant subscripts keep the window in registers.
    bool is_lowest = first == window->cells;
    window->owed[0] += is_lowest ? low : 0;
    window->owed[1] += is_lowest ? middle : low;
    window->owed[2] += is_lowest ? high : middle;
    window->owed[3] += is_lowest ? 0 : high;
}

HYBRIDC_INLINE void hybridc_tally_add(HybridcWindow *window, void *ledgers, long element, double term) {
    unsigned long long *cells = (unsigned long long *)ledgers + element * HYBRIDC_SUM_CELLS;
    if (HYBRIDC_IS_NAN(term))
        hybridc_atomic_add_u64(cells + HYBRIDC_NANS, 1);
    else if (!hybridc_is_number(term))
        hybridc_atomic_add_u64(cells + (term > 0 ? HYBRIDC_PLUS_INFINITIES : HYBRIDC_MINUS_INFINITIES), 1);
    else if (term != 0)
        hybridc_add_digits(window, cells, term);
}

HYBRIDC_INLINE void hybridc_tally_multiply(HybridcWindow *window, void *ledgers, long element,
                                           double factor) {
    if (hybridc_bits(factor) >> 63)
        hybridc_atomic_add_u64(
            (unsigned long long *)ledgers + element * HYBRIDC_SUM_CELLS + HYBRIDC_NEGATIVE_FACTORS, 1);
    HybridcPair logarithm = factor != 0 && hybridc_is_number(factor)
                                ? hybridc_precise_log(hybridc_widened(fabs(factor)))
                                : hybridc_widened(factor == 0 ? -(double)INFINITY : fabs(factor));
    hybridc_tally_add(window, ledgers, element, logarithm.high);
    hybridc_tally_add(window, ledgers, element, logarithm.low);
}

HYBRIDC_INLINE void hybridc_flush_extreme(HybridcWindow *window) {
    if (window->cells)
        hybridc_atomic_max_u64(window->cells, window->owed[0]);
    window->owed[0] = 0;
}

// The key 0 is that of no number.
HYBRIDC_INLINE void hybridc_tally_max(HybridcWindow *window, void *ledgers, long element, double value) {
    unsigned long long *cell = (unsigned long long *)ledgers + element;
    uint64_t bits = hybridc_bits(value), key = bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
    if (cell != window->cells) {
        hybridc_flush_extreme(window);
        window->cells = cell;
    }
    if (!HYBRIDC_IS_NAN(value) && key > window->owed[0])
        window->owed[0] = key;
}

HYBRIDC_INLINE void hybridc_tally_min(HybridcWindow *window, void *ledgers, long element, double value) {
    hybridc_tally_max(window, ledgers, element, -value);
}

#endif
