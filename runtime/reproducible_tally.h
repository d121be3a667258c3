// What a tally holds, and hybridc_ledger.h for host threads.
#pragma once

#include "reproducible_host.h"

#include "hybridc_libm.h"

static inline void hybridc_atomic_add_u64(unsigned long long *cell, unsigned long long amount) {
    if (amount != 0)
        __atomic_fetch_add(cell, amount, __ATOMIC_RELAXED);
}

static inline void hybridc_atomic_max_u64(unsigned long long *cell, unsigned long long key) {
    unsigned long long seen = __atomic_load_n(cell, __ATOMIC_RELAXED);
    while (seen < key &&
           !__atomic_compare_exchange_n(cell, &seen, key, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

#include "hybridc_ledger.h"

typedef struct {
    char *target;
    size_t size, element_size; // in bytes
    int operation;
    unsigned long long *cells;
    size_t cell_count;
} Tally;

static inline bool is_extreme(const Tally *tally) {
    return tally->operation == HYBRIDC_TALLY_MIN || tally->operation == HYBRIDC_TALLY_MAX;
}

// An element of the target, or of a copy of it.
static inline double load_element(const Tally *tally, const char *place) {
    return tally->element_size == sizeof(float) ? *(const float *)place : *(const double *)place;
}

static inline void store_element(const Tally *tally, char *place, double value) {
    if (tally->element_size == sizeof(float))
        *(float *)place = (float)value;
    else
        *(double *)place = value;
}

void hybridc_enter_in_ledger(const Tally *tally, HybridcWindow *window, void *ledgers, size_t element,
                             double value);
