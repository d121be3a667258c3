// How the kernels of the `openmp` target start, and share their iterations among threads.
#ifndef HYBRIDC_CPU_LAUNCH_H
#define HYBRIDC_CPU_LAUNCH_H

#include "hybridc_region.h"

#include <stdbool.h>
#include <stddef.h>

// False inside another team, and where the program traps on floating-point exceptions, which lanes that are
// off may raise. The loop then runs as written.
bool hybridc_may_run_kernels(void);

// For the profile: why the region could not take its fast form.
void hybridc_cpu_refused(const HybridcSite *region, const char *reason);

// Loads a value that a region's loops might not have reached. It is zero if its memory cannot be read.
void hybridc_cpu_peek(void *value, const void *address, size_t size, bool is_conditional);

// The bytes from `start` to before `end`.
typedef struct {
    unsigned long start, end;
    bool is_written;
} HybridcSpan;

// From the first element to the last, where an access may take `widest` bytes.
static inline HybridcSpan hybridc_span(const void *array, long first, long last, long size, long widest,
                                       bool is_written) {
    unsigned long origin = (unsigned long)array, step = (unsigned long)size;
    unsigned long end = origin + (unsigned long)last * step + (unsigned long)(widest > size ? widest : size);
    return (HybridcSpan){origin + (unsigned long)first * step, end, is_written};
}

// Whether no span that is written overlaps another.
bool hybridc_are_apart(const HybridcSpan *spans, int count);

// The iterations of a kernel's two outer loops, in rows. A team shares one.
typedef struct {
    long rows, width;
    long granule;       // a thread takes multiples of this from a row
    double point_bytes; // what each point of a row adds to the data that later rows use again
    bool is_uneven;     // threads then take pieces as they finish others
    long taken;
} HybridcWork;

// `elements` is about how many the kernel touches in each array, and each brings `reused_bytes` into the
// cache.
static inline HybridcWork hybridc_work(long rows, long width, long granule, double elements,
                                       double reused_bytes, bool is_uneven) {
    double points = rows > 0 && width > 0 ? (double)rows * (double)width : 1;
    return (HybridcWork){rows, width, granule, elements / points * reused_bytes, is_uneven, 0};
}

// A rectangle of those. It starts as zeros.
typedef struct {
    long first_row, end_row, first, end;
    long position, end_position; // the rest of the thread's piece, in granules
    long end_of_strips;          // in the rows at hand
    bool has_started;
} HybridcPatch;

// Moves to the calling thread's next patch. Returns false if there is none.
bool hybridc_next_patch(HybridcWork *work, HybridcPatch *patch);

// The calling thread's memory of that number, aligned to a cache line. It lasts until the thread asks for
// more under the same number, or ends.
void *hybridc_thread_scratch(int number, const char *name, long bytes);

#endif
