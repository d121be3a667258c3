// What access.c shares with the code for MPI.
#pragma once

#include "ranges.h"

static inline size_t magnitude(long stride) {
    return stride < 0 ? -(size_t)stride : (size_t)stride;
}

// A row is an element of `size` bytes and `steps` more, `stride` bytes apart.
static inline Range row_range(uintptr_t first, long stride, size_t steps, size_t size) {
    size_t length = steps * magnitude(stride);
    return range_at((void *)(stride < 0 ? first - length : first), length + size);
}

// How many of its steps stay in the array that holds its first element.
size_t hybridc_steps_within(Range array, uintptr_t first, long stride, size_t steps);

// Whether it certainly needs no claim. Needs no lock.
bool hybridc_is_quiet_row(uintptr_t first, long stride, size_t steps, size_t size, bool will_write);

// Spares this thread's next accesses around an address that was just claimed.
void hybridc_note_claimed(uintptr_t address, bool will_write);
