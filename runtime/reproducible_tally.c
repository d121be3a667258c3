// Opens tallies, and rounds their ledgers to results.
#include "reproducible_tally.h"

#include "failure.h"

#include <stdlib.h>

// The first digit counts the least subnormal number. Carries may fill two more digits than terms do.
enum { NULL_PAGE = 4096, LEAST_EXPONENT = -1074, CARRIED_DIGITS = HYBRIDC_DIGITS + 2, ROUNDED_DIGITS = 4 };

static size_t ledger_length(const Tally *tally) {
    return is_extreme(tally) ? 1 : HYBRIDC_SUM_CELLS;
}

void *hybridc_open_tally(HybridcSize address, long size, int element_size, int operation) {
    Tally *tally = hybridc_new(sizeof *tally);
    *tally = (Tally){.target = (char *)address,
                     .size = address < NULL_PAGE || size < 0 ? 0 : (size_t)size,
                     .element_size = (size_t)element_size,
                     .operation = operation};
    tally->cell_count = tally->size / tally->element_size * ledger_length(tally);
    tally->cells = hybridc_new((tally->cell_count + 1) * sizeof *tally->cells);
    return tally;
}

void hybridc_enter_in_ledger(const Tally *tally, HybridcWindow *window, void *ledgers, size_t element,
                             double value) {
    if (tally->operation == HYBRIDC_TALLY_ADD)
        hybridc_tally_add(window, ledgers, (long)element, value);
    else if (tally->operation == HYBRIDC_TALLY_MULTIPLY)
        hybridc_tally_multiply(window, ledgers, (long)element, value);
    else
        hybridc_tally_max(window, ledgers, (long)element,
                          tally->operation == HYBRIDC_TALLY_MIN ? -value : value);
}

// The digits of `sign` times the ledger's number, each within its bits. Returns false if that is negative.
static bool carry(const unsigned long long *cells, int sign, unsigned *digits) {
    __extension__ __int128 rest = 0;
    for (int n = 0; n < CARRIED_DIGITS; n++) {
        rest += n < HYBRIDC_DIGITS ? sign * (long long)cells[n] : 0;
        digits[n] = (unsigned)rest & ((1u << HYBRIDC_DIGIT_BITS) - 1);
        rest >>= HYBRIDC_DIGIT_BITS;
    }
    return rest == 0;
}

// Correctly rounded: the lowest bit stands for all those that are left out.
static double rounded_digits(const unsigned long long *cells) {
    unsigned digits[CARRIED_DIGITS];
    bool is_negative = !carry(cells, 1, digits);
    if (is_negative)
        carry(cells, -1, digits);
    int end = CARRIED_DIGITS;
    while (end > ROUNDED_DIGITS && digits[end - 1] == 0)
        end--;
    int first = end - ROUNDED_DIGITS;
    __extension__ unsigned __int128 leading = 0;
    for (int n = end; n-- > 0;)
        leading = n >= first ? leading << HYBRIDC_DIGIT_BITS | digits[n] : leading | (digits[n] != 0);
    double size = ldexp((double)leading, first * HYBRIDC_DIGIT_BITS + LEAST_EXPONENT);
    return is_negative ? -size : size;
}

static double sum_in(const unsigned long long *cells) {
    if (cells[HYBRIDC_NANS] || (cells[HYBRIDC_PLUS_INFINITIES] && cells[HYBRIDC_MINUS_INFINITIES]))
        return NAN;
    if (cells[HYBRIDC_PLUS_INFINITIES] || cells[HYBRIDC_MINUS_INFINITIES])
        return cells[HYBRIDC_PLUS_INFINITIES] ? INFINITY : -INFINITY;
    return rounded_digits(cells);
}

static double product_in(unsigned long long *cells) {
    HybridcWindow window = hybridc_window();
    double high = sum_in(cells);
    hybridc_tally_add(&window, cells, 0, -high);
    hybridc_flush_sum(&window);
    return hybridc_times_exp(hybridc_widened(cells[HYBRIDC_NEGATIVE_FACTORS] % 2 ? -1 : 1),
                             hybridc_pair(high, sum_in(cells)));
}

static double value_of_key(uint64_t key) {
    uint64_t bits = key >> 63 ? key << 1 >> 1 : ~key;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double combined(const Tally *tally, unsigned long long *cells, double old) {
    HybridcWindow window = hybridc_window();
    hybridc_enter_in_ledger(tally, &window, cells, 0, old);
    if (is_extreme(tally)) {
        hybridc_flush_extreme(&window);
        return tally->operation == HYBRIDC_TALLY_MIN ? -value_of_key(*cells) : value_of_key(*cells);
    }
    hybridc_flush_sum(&window);
    return tally->operation == HYBRIDC_TALLY_ADD ? sum_in(cells) : product_in(cells);
}

static bool is_blank(const unsigned long long *cells, size_t count) {
    while (count > 0 && cells[count - 1] == 0)
        count--;
    return count == 0;
}

void hybridc_close_tally(void *opened) {
    Tally *tally = opened;
    for (size_t n = 0; n < tally->size / tally->element_size; n++) {
        unsigned long long *cells = tally->cells + n * ledger_length(tally);
        char *element = tally->target + n * tally->element_size;
        if (!is_blank(cells, ledger_length(tally)))
            store_element(tally, element, combined(tally, cells, load_element(tally, element)));
    }
    free(tally->cells);
    free(tally);
}
