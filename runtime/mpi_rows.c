// Collects the rows that checks announce ahead of a loop, so that a strip of halo moves in one copy.
#include "access.h"
#include "hybridc.h"
#include "mpi_strips.h"
#include "session.h"

#include <errno.h>

// They lie in one allocation, and have one claim.
static _Thread_local struct {
    Range array;
    Claim claim;
    Pieces pieces;
    size_t bytes;
} rows;

static void claim_collected(void) {
    if (rows.pieces.count == 0)
        return;
    int saved = errno;
    hybridc_sort_pieces(&rows.pieces);
    hybridc_lock();
    hybridc_for_each_mirror(&rows.pieces, rows.claim, hybridc_claim_strips);
    hybridc_note_claimed(rows.pieces.items[0].start, rows.claim != FOR_READING);
    hybridc_unlock();
    rows.pieces.count = rows.bytes = 0;
    errno = saved;
}

void hybridc_claim_rows(void) {
    claim_collected();
    rows.array = (Range){0, 0};
}

// Returns whether there is any need to collect in the allocation around the address.
static bool start_rows(uintptr_t address, Claim claim) {
    hybridc_claim_rows();
    hybridc_lock();
    const Allocation *allocation = hybridc_allocation_at(address);
    if (!hybridc_is_settled((void *)address, claim != FOR_READING))
        rows.array = allocation->range;
    else
        hybridc_note_claimed(address, claim != FOR_READING);
    hybridc_unlock();
    rows.claim = claim;
    return !is_empty(rows.array);
}

// Returns whether the rest of the row may still need a claim.
static bool collect(Range piece) {
    hybridc_append_piece(&rows.pieces, intersection(piece, rows.array));
    rows.bytes += size_of(piece);
    if (!hybridc_is_sweep((Spending){rows.pieces.count, rows.bytes}, rows.array))
        return true;
    return start_rows(piece.start, rows.claim);
}

void hybridc_collect_row(const volatile void *first, long stride, HybridcSize steps, HybridcSize size,
                         int claim) {
    const uintptr_t start = (uintptr_t)first;
    if (hybridc_is_quiet_row(start, stride, steps, size, claim != FOR_READING))
        return;
    if (!overlap(rows.array, range_at(first, 1)) && !start_rows(start, (Claim)claim))
        return;
    steps = hybridc_steps_within(rows.array, start, stride, steps);
    if (magnitude(stride) <= size) {
        collect(row_range(start, stride, steps, size));
        return;
    }
    for (size_t n = 0; n <= steps && collect(range_at((void *)(start + n * (size_t)stride), size));)
        n++;
}
