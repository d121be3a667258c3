// What each of the user's files includes first under --reproducible. Like hybridc.h, it includes no system
// header.
#ifndef HYBRIDC_REPRODUCIBLE_H
#define HYBRIDC_REPRODUCIBLE_H

#include "hybridc_libm_names.h"
#include "hybridc_tally.h"

#if defined(__FAST_MATH__) || __FLT_EVAL_METHOD__ == 2
#error "--reproducible needs IEEE arithmetic; drop -ffast-math, -Ofast and -mfpmath=387"
#endif

// GCC 12's vectoriser fuses alternating sums and differences with their products, even with
// -ffp-contract=off.
#if defined(__x86_64__) && !defined(__clang__) &&                                                            \
    (defined(__FMA__) || defined(__FMA4__) || defined(__AVX512F__))
#pragma GCC target("no-fma,no-fma4,no-avx512f")
#endif

#define HYBRIDC_DECLARE_UNARY(name)                                                                          \
    __attribute__((__const__, __nothrow__)) double hybridc_host_##name(double);                              \
    __attribute__((__const__, __nothrow__)) float hybridc_host_##name##f(float);
#define HYBRIDC_DECLARE_BINARY(name)                                                                         \
    __attribute__((__const__, __nothrow__)) double hybridc_host_##name(double, double);                      \
    __attribute__((__const__, __nothrow__)) float hybridc_host_##name##f(float, float);
HYBRIDC_EACH_UNARY(HYBRIDC_DECLARE_UNARY)
HYBRIDC_EACH_BINARY(HYBRIDC_DECLARE_BINARY)

#define HYBRIDC_DEFINE_HOST_EXTREME(name, T, choice)                                                         \
    static __inline__ T hybridc_host_##name(T a, T b) {                                                      \
        return choice(a, b);                                                                                 \
    }
HYBRIDC_DEFINE_HOST_EXTREME(fmin, double, HYBRIDC_LESSER)
HYBRIDC_DEFINE_HOST_EXTREME(fmax, double, HYBRIDC_GREATER)
HYBRIDC_DEFINE_HOST_EXTREME(fminf, float, HYBRIDC_LESSER)
HYBRIDC_DEFINE_HOST_EXTREME(fmaxf, float, HYBRIDC_GREATER)

#endif
