// The part that each thread of the `openmp` target takes in a tally.
#include "failure.h"
#include "reproducible_tally.h"

#include <stdlib.h>

// Few ledgers would be contended, so each thread has its own. Many would take too much memory.
enum { MOST_OWN_CELLS = 1 << 17 };

typedef struct Part {
    const Tally *tally;
    char *copy;
    char *saved; // the target's values, while it stands for the copy
    unsigned long long *cells;
    HybridcWindow window;
    struct Part *next;
} Part;

static __thread Part *parts; // latest first
static int open_regions;

int hybridc_enter_region(void) {
    return __atomic_fetch_add(&open_regions, 1, __ATOMIC_RELAXED) > 0;
}

void hybridc_leave_region(void) {
    __atomic_fetch_sub(&open_regions, 1, __ATOMIC_RELAXED);
}

static double identity_of(const Tally *tally) {
    static const double identities[] = {[HYBRIDC_TALLY_ADD] = 0,
                                        [HYBRIDC_TALLY_MULTIPLY] = 1,
                                        [HYBRIDC_TALLY_MIN] = INFINITY,
                                        [HYBRIDC_TALLY_MAX] = -INFINITY};
    return identities[tally->operation];
}

void hybridc_join_tally(void *opened, void *copy) {
    const Tally *tally = opened;
    if (tally->size == 0)
        return;
    Part *part = hybridc_new(sizeof *part);
    *part = (Part){tally, copy ? copy : tally->target, NULL, tally->cells, hybridc_window(), parts};
    if (!copy)
        part->saved = memcpy(hybridc_new(tally->size), tally->target, tally->size);
    else if (tally->cell_count <= MOST_OWN_CELLS)
        part->cells = hybridc_new(tally->cell_count * sizeof *part->cells);
    for (size_t offset = 0; offset < tally->size; offset += tally->element_size)
        store_element(tally, part->copy + offset, identity_of(tally));
    parts = part;
}

void hybridc_settle(HybridcSize address) {
    for (Part *part = parts; part; part = part->next) {
        const Tally *tally = part->tally;
        size_t offset = address - (uintptr_t)part->copy;
        if (offset >= tally->size)
            continue;
        size_t element =
            tally->element_size == sizeof(float) ? offset / sizeof(float) : offset / sizeof(double);
        hybridc_enter_in_ledger(tally, &part->window, part->cells, element,
                                load_element(tally, part->copy + offset));
        store_element(tally, part->copy + offset, identity_of(tally));
        return;
    }
}

static void merge_own_cells(const Part *part) {
    const Tally *tally = part->tally;
    for (size_t n = 0; n < tally->cell_count; n++)
        (is_extreme(tally) ? hybridc_atomic_max_u64 : hybridc_atomic_add_u64)(&tally->cells[n],
                                                                              part->cells[n]);
    free(part->cells);
}

void hybridc_leave_tally(void *opened) {
    const Tally *tally = opened;
    if (tally->size == 0)
        return;
    Part *part = parts;
    if (is_extreme(tally))
        hybridc_flush_extreme(&part->window);
    else
        hybridc_flush_sum(&part->window);
    if (part->cells != tally->cells)
        merge_own_cells(part);
    if (part->saved)
        memcpy(tally->target, part->saved, tally->size);
    parts = part->next;
    free(part->saved);
    free(part);
}
