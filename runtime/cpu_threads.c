// What each thread of the `openmp` target has of its own, and how work is dealt out.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for the default size of stacks
#endif
#include "failure.h"
#include "hybridc_openmp.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

// A cache line, so that no two threads write to one.
enum { COPY_ALIGNMENT = 64, CHUNKS_PER_THREAD = 32 };

__thread HybridcCopy *hybridc_copies;

static pthread_mutex_t totals = PTHREAD_MUTEX_INITIALIZER;

int omp_get_max_threads(void);

// Threads get the stack that `ulimit -s` gives the program, but only 2 MB if that is unlimited, as it is
// where local arrays are large. Pages that stay unused cost nothing, unless the address space is limited too.
__attribute__((constructor(101))) static void widen_stacks(void) {
    enum { WIDE_STACK = 256 << 20 };
    struct rlimit stack, space;
    pthread_attr_t attributes;
    if (getrlimit(RLIMIT_STACK, &stack) != 0 || stack.rlim_cur != RLIM_INFINITY ||
        getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur != RLIM_INFINITY ||
        pthread_getattr_default_np(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, WIDE_STACK);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

int hybridc_chunk(long iterations) {
    long chunk = iterations / CHUNKS_PER_THREAD / omp_get_max_threads();
    return chunk < 1 ? 1 : chunk > INT_MAX ? INT_MAX : (int)chunk;
}

void *hybridc_start_copy(HybridcCopy *copy, const char *name, HybridcSize address, long offset, long size,
                         HybridcContents contents) {
    *copy = (HybridcCopy){.shared = (char *)(address + offset), .next = hybridc_copies};
    hybridc_copies = copy;
    if (address < HYBRIDC_NULL_PAGE || size <= 0)
        return (void *)address;
    copy->size = (size_t)size;
    copy->own = aligned_alloc(COPY_ALIGNMENT, (copy->size / COPY_ALIGNMENT + 1) * COPY_ALIGNMENT);
    if (!copy->own)
        hybridc_stop("no memory for a thread's copy of '%s' (%ld bytes); lower OMP_NUM_THREADS", name, size);
    if (contents == HYBRIDC_ZEROED)
        memset(copy->own, 0, copy->size);
    else if (contents == HYBRIDC_COPIED)
        memcpy(copy->own, copy->shared, copy->size);
    return (void *)((HybridcSize)copy->own - offset);
}

void hybridc_end_copy(HybridcCopy *copy) {
    if (copy->is_last && copy->own)
        memcpy(copy->shared, copy->own, copy->size);
    free(copy->own);
    hybridc_copies = copy->next;
}

void hybridc_lock_totals(void) {
    pthread_mutex_lock(&totals);
}

void hybridc_unlock_totals(void) {
    pthread_mutex_unlock(&totals);
}
