// What a generated file of the `openmp` target includes.
#ifndef HYBRIDC_CPU_KERNEL_H
#define HYBRIDC_CPU_KERNEL_H

#include "hybridc_cpu_launch.h"
#include "hybridc_deferral.h"
#include "hybridc_openmp.h"

#define HYBRIDC_INLINE static inline
#include "hybridc_builtins.h"
#include "hybridc_tiles.h"

// Compilers take comparisons of vectors for those of numbers, and lock step repeats the user's tests.
#pragma GCC diagnostic ignored "-Wtautological-compare"
#ifdef __clang__
// Flags such as -fmath-errno keep a loop with `omp simd` scalar.
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

// Lanes that are off compute with whatever they hold. Intel's tuning would halve the widest vectors.
#if HYBRIDC_LANES == 8 && !defined(__clang__)
#define HYBRIDC_THREAD                                                                                       \
    static __attribute__((noinline, no_sanitize("undefined"), target("prefer-vector-width=512")))
#elif HYBRIDC_LANES == 8
#define HYBRIDC_THREAD static __attribute__((noinline, no_sanitize("undefined"), min_vector_width(512)))
#else
#define HYBRIDC_THREAD static __attribute__((noinline, no_sanitize("undefined")))
#endif

// The passes that all targets share call these.
#define hybridc_peek hybridc_cpu_peek
#define hybridc_result(host, size) (host)

#define hybridc_lane_scratch(number, name, bytes)                                                            \
    ((void *)((HybridcSize)hybridc_thread_scratch(number, name, (bytes) * HYBRIDC_LANES) / HYBRIDC_LANES))

#endif
