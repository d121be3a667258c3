// The `openmp` target writes the host's own memory, and says nothing of where.
#include "verify.h"

Snapshots hybridc_snapshots;

void hybridc_before_target(void) {
}

void hybridc_after_target(void) {
}

const char *hybridc_array_at(uintptr_t address, Range *range) {
    *range = (Range){address, address};
    return NULL;
}
