#ifndef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for fegetexcept
#endif
#include "failure.h"
#include "hybridc_cpu_launch.h"
#include "hybridc_openmp.h"
#include "lists.h"

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

// A strip of rows should stay in the second-level cache, which has at least twice this on current processors.
enum { CACHE_LINE = 64, STRIP_BYTES = 256 << 10, NARROWEST_STRIP = 16, PAGE = 4096 };

int omp_in_parallel(void);
int omp_get_num_threads(void);
int omp_get_thread_num(void);

static _Thread_local uintptr_t readable_page; // in the launch at hand

bool hybridc_may_run_kernels(void) {
    readable_page = 0;
    return !omp_in_parallel() && !hybridc_copies && fegetexcept() <= 0;
}

// Linux copies the new set of signals before it finds that the request is void.
static bool is_readable(uintptr_t address) {
    enum { NO_REQUEST = -1, SET_BYTES = 8 };
    uintptr_t page = address / PAGE * PAGE;
    if (page == readable_page)
        return true;
    int saved = errno;
    bool faults = syscall(SYS_rt_sigprocmask, NO_REQUEST, page, NULL, SET_BYTES) != 0 && errno == EFAULT;
    errno = saved;
    readable_page = faults ? readable_page : page;
    return !faults;
}

__attribute__((no_sanitize("address", "undefined"))) void hybridc_cpu_peek(void *value, const void *address,
                                                                           size_t size, bool is_conditional) {
    uintptr_t first = (uintptr_t)address;
    bool exists = first >= HYBRIDC_NULL_PAGE && first + size > first &&
                  (!is_conditional || (is_readable(first) && is_readable(first + size - 1)));
    for (size_t n = 0; n < size; n++)
        ((unsigned char *)value)[n] = exists ? ((const volatile unsigned char *)address)[n] : 0;
}

bool hybridc_are_apart(const HybridcSpan *spans, int count) {
    for (const HybridcSpan *a = spans; a < spans + count; a++)
        for (const HybridcSpan *b = spans; a->is_written && a->start < a->end && b < spans + count; b++)
            if (a != b && b->start < b->end && a->start < b->end && b->start < a->end)
                return false;
    return true;
}

static long least(long a, long b) {
    return a < b ? a : b;
}

static long granules_in(const HybridcWork *work, long points) {
    return (points + work->granule - 1) / work->granule;
}

static bool take_piece(HybridcWork *work, HybridcPatch *patch) {
    long total = work->rows * granules_in(work, work->width), threads = omp_get_num_threads();
    if (work->is_uneven) {
        long chunk = hybridc_chunk(total);
        patch->position = __atomic_fetch_add(&work->taken, chunk, __ATOMIC_RELAXED);
        patch->end_position = least(patch->position + chunk, total);
    } else if (!patch->has_started) {
        long thread = omp_get_thread_num();
        patch->position = total / threads * thread + least(thread, total % threads);
        patch->end_position = patch->position + total / threads + (thread < total % threads);
    }
    patch->has_started = true;
    return patch->position < patch->end_position;
}

// A piece is the end of a row, whole rows, and the start of one.
static void take_rows(const HybridcWork *work, HybridcPatch *patch) {
    long row = granules_in(work, work->width), start = patch->position % row;
    long left = patch->end_position - patch->position, whole_rows = start == 0 ? left / row : 0;
    long taken = whole_rows > 0 ? whole_rows * row : least(left, row - start);
    patch->first_row = patch->position / row;
    patch->end_row = patch->first_row + (whole_rows > 0 ? whole_rows : 1);
    patch->end = start * work->granule;
    patch->end_of_strips = least((start + taken) * work->granule, work->width);
    patch->position += taken;
}

static long strip_width(const HybridcWork *work) {
    if (work->point_bytes * (double)work->width <= 2 * STRIP_BYTES)
        return work->width;
    long points = (long)(STRIP_BYTES / work->point_bytes);
    return granules_in(work, points > NARROWEST_STRIP ? points : NARROWEST_STRIP) * work->granule;
}

bool hybridc_next_patch(HybridcWork *work, HybridcPatch *patch) {
    if (patch->end == patch->end_of_strips) {
        if (patch->position == patch->end_position && !take_piece(work, patch))
            return false;
        take_rows(work, patch);
    }
    patch->first = patch->end;
    patch->end = least(patch->first + strip_width(work), patch->end_of_strips);
    return true;
}

typedef struct {
    void *memory;
    long bytes;
} Scratch;

static _Thread_local LIST(Scratch) scratches;
static pthread_key_t ending;

static void free_scratches(void *unused) {
    (void)unused;
    FOR_EACH(Scratch, scratch, scratches)
        free(scratch->memory);
    free(scratches.items);
    memset(&scratches, 0, sizeof scratches);
}

__attribute__((constructor(101))) static void watch_threads(void) {
    pthread_key_create(&ending, free_scratches);
}

// A library may be unloaded before the threads end.
__attribute__((destructor(101))) static void stop_watching_threads(void) {
    pthread_key_delete(ending);
}

void *hybridc_thread_scratch(int number, const char *name, long bytes) {
    while (scratches.count <= (size_t)number)
        APPEND(scratches, (Scratch){NULL, 0});
    Scratch *scratch = &scratches.items[number];
    if (scratch->bytes < bytes) {
        pthread_setspecific(ending, &scratches);
        free(scratch->memory);
        *scratch = (Scratch){aligned_alloc(CACHE_LINE, ((size_t)bytes / CACHE_LINE + 1) * CACHE_LINE), bytes};
        if (!scratch->memory)
            hybridc_stop("no memory for a thread's copy of '%s' (%ld bytes); lower OMP_NUM_THREADS", name,
                         bytes);
    }
    return scratch->memory;
}
