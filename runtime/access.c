// What the host calls before it touches memory that may be mirrored.
#include "access.h"

#include "address_space.h"
#include "filter.h"
#include "hybridc.h"
#include "libraries.h"
#include "mirror.h"
#include "session.h"

#include <errno.h>

// Gaps up to this long cost less to move than to skip.
enum { SHORT_GAP = 256 };

typedef struct {
    size_t key;
    Range range;
    bool is_written;
} Loan;

static LIST(Loan) loans;

void hybridc_from(const char *file, int line) {
    if (hybridc_is_profiling || hybridc_exchanger)
        hybridc_cause = (Cause){.file = file, .line = line};
}

static void claim_in(Allocation *allocation, Range range, Claim claim) {
    int saved = errno; // the user may be about to read it
    if (claim != FOR_READING)
        hybridc_mark_as_set(allocation);
    FOR_EACH(Mirror *, mirror, allocation->mirrors) {
        Range part = intersection((*mirror)->layout.range, range);
        if (!is_empty(part) && hybridc_exchanger)
            hybridc_exchanger->claim(*mirror, &(RangeSet){&part, 1, 1}, claim);
        else if (!is_empty(part))
            hybridc_claim_range(*mirror, part, claim != FOR_READING);
    }
    errno = saved;
}

static void claim_all(Range range, Claim claim) {
    FOR_EACH_ALLOCATION(allocation, range)
        claim_in(allocation, range, claim);
}

static Claim claim_for(int will_write) {
    return will_write ? FOR_WRITING : FOR_READING;
}

// Around an address that was just claimed, the bytes that need no claim either.
static Range quiet_around(uintptr_t address, bool will_write) {
    const Allocation *allocation = hybridc_allocation_at(address);
    if (!allocation)
        return hybridc_gap_around(address);
    const Mirror *mirror = hybridc_mirror_at(allocation, address);
    if (!mirror)
        return allocation->range;
    const RangeSet *set = will_write ? &mirror->patches : &mirror->stale;
    return intersection(mirror->layout.range, hybridc_range_around(set, address));
}

void hybridc_note_claimed(uintptr_t address, bool will_write) {
    hybridc_note_quiet(will_write ? WRITE_FILTER : READ_FILTER, quiet_around(address, will_write));
}

static void announce(Range range, Claim claim) {
    if (is_empty(range) || hybridc_is_quiet(claim == FOR_READING ? READ_FILTER : WRITE_FILTER, range))
        return;
    hybridc_lock();
    claim_all(range, claim);
    hybridc_note_claimed(range.start, claim != FOR_READING);
    hybridc_unlock();
}

void hybridc_read(const volatile void *address, HybridcSize size) {
    announce(range_at(address, size), FOR_READING);
}

void hybridc_write(const volatile void *address, HybridcSize size) {
    announce(range_at(address, size), FOR_WRITING);
}

void hybridc_overwrite(const volatile void *address, HybridcSize size) {
    announce(range_at(address, size), FOR_OVERWRITING);
}

// A pointer to the end of an array belongs to it, unless another starts there.
void hybridc_acquire(const volatile void *address, int will_write) {
    hybridc_lock();
    Allocation *allocation = hybridc_allocation_at((uintptr_t)address);
    if (!allocation)
        allocation = hybridc_allocation_at((uintptr_t)address - 1);
    if (allocation)
        claim_in(allocation, allocation->range, claim_for(will_write));
    hybridc_unlock();
}

void hybridc_expose(const volatile void *address) {
    hybridc_lock();
    Allocation *allocation = hybridc_allocation_at((uintptr_t)address);
    if (allocation && !allocation->exposed_snapshot) {
        claim_in(allocation, allocation->range, FOR_WRITING);
        allocation->exposed_snapshot = hybridc_new(size_of(allocation->range));
        hybridc_registry_version++;
    }
    hybridc_unlock();
}

void hybridc_acquire_object(long object, int will_write) {
    hybridc_lock();
    for (Allocation *allocation = hybridc_first_of_object(object); allocation; allocation = allocation->next)
        claim_in(allocation, allocation->range, claim_for(will_write));
    const Allocations *kept = hybridc_kept_as(object);
    FOR_EACH(Allocation *, allocation, *kept)
        claim_in(*allocation, (*allocation)->range, claim_for(will_write));
    hybridc_unlock();
}

int hybridc_copy_on_device(void *target, HybridcSize source, HybridcSize size) {
    Range to = range_at(target, size), from = range_at((void *)source, size);
    if (hybridc_is_quiet(READ_FILTER, from))
        return false;
    int saved = errno;
    hybridc_lock();
    Mirror *to_mirror = hybridc_mirror_holding(to), *from_mirror = hybridc_mirror_holding(from);
    bool is_done = to_mirror && from_mirror && hybridc_copy_element(to_mirror, to, from_mirror, from);
    hybridc_unlock();
    errno = saved;
    return is_done;
}

static bool is_settled(const Allocation *allocation, bool will_write) {
    FOR_EACH(Mirror *, mirror, allocation->mirrors)
        if (will_write ? (*mirror)->is_on_device : (*mirror)->stale.count > 0)
            return false;
    return !will_write || allocation->contents == CONTENTS_SET;
}

int hybridc_is_settled(const volatile void *address, int will_write) {
    hybridc_lock();
    const Allocation *allocation = hybridc_allocation_at((uintptr_t)address);
    bool result = !allocation || is_settled(allocation, will_write);
    hybridc_unlock();
    return result;
}

size_t hybridc_steps_within(Range array, uintptr_t first, long stride, size_t steps) {
    size_t room = stride < 0 ? first - array.start : array.end - 1 - first;
    return stride ? smaller(steps, room / magnitude(stride)) : 0;
}

bool hybridc_is_quiet_row(uintptr_t first, long stride, size_t steps, size_t size, bool will_write) {
    return steps <= INT32_MAX && magnitude(stride) <= INT32_MAX &&
           hybridc_is_quiet(will_write ? WRITE_FILTER : READ_FILTER, row_range(first, stride, steps, size));
}

static void claim_row(Allocation *allocation, uintptr_t first, long stride, size_t steps, size_t size,
                      bool will_write) {
    steps = hybridc_steps_within(allocation->range, first, stride, steps);
    if (magnitude(stride) <= size + SHORT_GAP)
        claim_in(allocation, row_range(first, stride, steps, size), claim_for(will_write));
    else
        for (size_t n = 0; n <= steps && !is_settled(allocation, will_write); n++)
            claim_in(allocation, range_at((void *)(first + n * (size_t)stride), size), claim_for(will_write));
}

void hybridc_acquire_row(const volatile void *first, long stride, HybridcSize steps, HybridcSize size,
                         int will_write) {
    if (hybridc_is_quiet_row((uintptr_t)first, stride, steps, size, will_write))
        return;
    hybridc_lock();
    Allocation *allocation = hybridc_allocation_at((uintptr_t)first);
    if (allocation)
        claim_row(allocation, (uintptr_t)first, stride, steps, size, will_write);
    hybridc_note_claimed((uintptr_t)first, will_write);
    hybridc_unlock();
}

static void note_loan(const Loan *loan) {
    hybridc_add_range(&hybridc_lent, loan->range);
    if (loan->is_written)
        hybridc_add_range(&hybridc_lent_for_writing, loan->range);
}

void hybridc_lend(HybridcSize key, const volatile void *address, HybridcSize size, int will_write) {
    Loan loan = {key, range_at(address, size), will_write != 0};
    hybridc_lock();
    APPEND(loans, loan);
    note_loan(&loan);
    FOR_EACH_ALLOCATION(allocation, loan.range)
        if (will_write)
            hybridc_mark_as_set(allocation);
    hybridc_unlock();
}

static void mark_as_overwritten(Range range) {
    FOR_EACH_ALLOCATION(allocation, range)
        FOR_EACH(Mirror *, mirror, allocation->mirrors)
            if (overlap((*mirror)->layout.range, range))
                hybridc_mark_as_patched(*mirror, intersection((*mirror)->layout.range, range));
}

void hybridc_reclaim(HybridcSize key) {
    hybridc_lock();
    size_t kept = 0;
    hybridc_lent.count = hybridc_lent_for_writing.count = 0;
    FOR_EACH(Loan, loan, loans) {
        if (loan->key != key) {
            note_loan(loan);
            loans.items[kept++] = *loan;
        } else if (loan->is_written) {
            mark_as_overwritten(loan->range);
        }
    }
    loans.count = kept;
    hybridc_unlock();
}

static bool is_readable(Range range) {
    if (hybridc_is_plainly_readable(range))
        return true;
    hybridc_lock();
    const Allocation *allocation = hybridc_allocation_at(range.start);
    bool is_registered = allocation && contains(allocation->range, range);
    hybridc_unlock();
    return is_registered || contains(hybridc_readable_around(range, range.start), range);
}

void hybridc_peek(void *value, const void *address, size_t size, bool is_conditional) {
    Range range = range_at(address, size);
    if (range.start < NULL_PAGE || size_of(range) < size || (is_conditional && !is_readable(range))) {
        memset(value, 0, size);
        return;
    }
    announce(range, FOR_READING);
    hybridc_copy_unchecked(value, range.start, size);
}
