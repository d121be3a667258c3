// The serial code does not announce its stores, so each pass on a device starts from the host's data alone,
// and ends with all of its results there.
#include "verify.h"

#include "mirror.h"
#include "session.h"

#include <stdlib.h>

Snapshots hybridc_snapshots;

static RangeSet written;

// A library may be filling the memory that it was lent.
static void take_snapshot(Range range) {
    FOR_EACH_PIECE(unseen, hybridc_first_outside, &written, range)
        FOR_EACH_PIECE(piece, hybridc_first_outside, &hybridc_lent_for_writing, unseen)
            APPEND(hybridc_snapshots, (Snapshot){piece, memcpy(hybridc_new(size_of(piece)),
                                                               (void *)piece.start, size_of(piece))});
    hybridc_add_range(&written, range);
}

static void note_race(uintptr_t address, const HybridcSite *site, const HybridcSite *other,
                      const char *message, const char *note) {
    hybridc_note_race(&(Race){address, site, other, message, note});
}

void hybridc_before_target(void) {
    static const Verifier verifier = {take_snapshot, note_race};
    const Range everything = {0, UINTPTR_MAX};
    hybridc_lock();
    FOR_EACH(Snapshot, snapshot, hybridc_snapshots)
        free(snapshot->bytes);
    hybridc_snapshots.count = written.count = 0;
    FOR_EACH_ALLOCATION(allocation, everything)
        hybridc_write((void *)allocation->range.start, size_of(allocation->range));
    hybridc_verifier = &verifier;
    hybridc_keeps_host_current = true;
    hybridc_unlock();
}

void hybridc_after_target(void) {
    hybridc_verifier = NULL;
    hybridc_wait();
    FOR_EACH(Range, range, written)
        hybridc_read((void *)range->start, size_of(*range));
}

const char *hybridc_array_at(uintptr_t address, Range *range) {
    hybridc_lock();
    const Allocation *allocation = hybridc_allocation_at(address);
    *range = allocation ? allocation->range : (Range){address, address};
    hybridc_unlock();
    return allocation ? allocation->name : NULL;
}
