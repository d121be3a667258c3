// A *tally* is one reduction of reals under --reproducible, from its region's start to its end. It has a
// ledger for each element; see hybridc_ledger.h. Like hybridc.h, this includes no system header.
#ifndef HYBRIDC_TALLY_H
#define HYBRIDC_TALLY_H

#include "hybridc.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { HYBRIDC_TALLY_ADD, HYBRIDC_TALLY_MULTIPLY, HYBRIDC_TALLY_MIN, HYBRIDC_TALLY_MAX };

// For `size` bytes of floats or doubles. The null page holds nothing.
void *hybridc_open_tally(HybridcSize address, long size, int element_size, int operation);
// Combines each element with its ledger, and frees the tally.
void hybridc_close_tally(void *opened);

// Device targets: the ledgers on the device, and what stands for hybridc_close_tally once the region has
// ended.
void *hybridc_lend_ledgers(void *opened);
void hybridc_return_ledgers(void *opened);

// The `openmp` target. These stand around each region, and the first says whether it lies in another. A
// device runs such a region as plain loops, so it takes no tally here either.
int hybridc_enter_region(void);
void hybridc_leave_region(void);

#define HYBRIDC_OPEN_TALLY(pointer, start, length, type, operation)                                          \
    hybridc_open_tally((HybridcSize)(pointer) ? (HybridcSize) & (pointer)[start] : 0,                        \
                       (long)(length) * (long)sizeof(pointer)[0], sizeof(type), operation)

// Between these, a thread's `copy` of the target holds the identity, but for the moment after a store.
// Without a copy, the target itself does.
void hybridc_join_tally(void *opened, void *copy);
void hybridc_leave_tally(void *opened);

// If the thread has just stored to such a copy, moves the value to its ledger.
void hybridc_settle(HybridcSize address);

// These wrap a store and its target. The store's own text stays, so it rounds as the author wrote it.
#define HYBRIDC_TALLIED(...)                                                                                 \
    __extension__({                                                                                          \
        HybridcSize hybridc_stored;                                                                          \
        __auto_type hybridc_outcome = (__VA_ARGS__);                                                         \
        hybridc_settle(hybridc_stored);                                                                      \
        hybridc_outcome;                                                                                     \
    })
#define HYBRIDC_STORED(...)                                                                                  \
    (*__extension__({                                                                                        \
        __auto_type hybridc_target = &(__VA_ARGS__);                                                         \
        hybridc_stored = (HybridcSize)hybridc_target;                                                        \
        hybridc_target;                                                                                      \
    }))

#ifdef __cplusplus
}
#endif

#endif
