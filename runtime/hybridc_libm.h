// The libm of --reproducible, after hybridc_math.h: hybridc_libm_exp, hybridc_libm_expf and so on. It takes
// only operations that IEEE 754 defines to the bit, so it gives the same results on a host, in CUDA and in
// OpenACC. A function of floats rounds that of doubles. test/reproducible/libm.c bounds the errors.
#ifndef HYBRIDC_LIBM_H
#define HYBRIDC_LIBM_H

#include "hybridc_libm_names.h"
#include "hybridc_libm_special.h"

#define HYBRIDC_DEFINE_UNARY(name)                                                                           \
    HYBRIDC_PORTABLE float hybridc_libm_##name##f(float x) {                                                 \
        return (float)hybridc_libm_##name(x);                                                                \
    }
#define HYBRIDC_DEFINE_BINARY(name)                                                                          \
    HYBRIDC_PORTABLE float hybridc_libm_##name##f(float x, float y) {                                        \
        return (float)hybridc_libm_##name(x, y);                                                             \
    }
HYBRIDC_EACH_UNARY(HYBRIDC_DEFINE_UNARY)
HYBRIDC_EACH_BINARY(HYBRIDC_DEFINE_BINARY)

// PTX's instructions order the zeros as we do. Assembly keeps the compiler from folding them another way.
#ifdef __CUDA_ARCH__
#define HYBRIDC_CHOOSE(choice, instruction, place)                                                           \
    asm(instruction " %0, %1, %2;" : "=" place(a) : place(a), place(b))
#else
#define HYBRIDC_CHOOSE(choice, instruction, place) a = choice(a, b)
#endif
#define HYBRIDC_DEFINE_EXTREME(name, T, choice, instruction, place)                                          \
    HYBRIDC_PORTABLE T hybridc_libm_##name(T a, T b) {                                                       \
        HYBRIDC_CHOOSE(choice, instruction, place);                                                          \
        return a;                                                                                            \
    }
HYBRIDC_DEFINE_EXTREME(fmin, double, HYBRIDC_LESSER, "min.f64", "d")
HYBRIDC_DEFINE_EXTREME(fmax, double, HYBRIDC_GREATER, "max.f64", "d")
HYBRIDC_DEFINE_EXTREME(fminf, float, HYBRIDC_LESSER, "min.f32", "f")
HYBRIDC_DEFINE_EXTREME(fmaxf, float, HYBRIDC_GREATER, "max.f32", "f")

#ifdef HYBRIDC_OPENACC
// GCC writes PTX's `mul` and `add` without a rounding mode, which lets the driver fuse them whatever GCC was
// told. So kernels multiply by hybridc_times, and hide each divisor, lest GCC multiply by its reciprocal.
HYBRIDC_INLINE float hybridc_timesf(float a, float b) {
    return fmaf(a, b, -0.0f);
}

#define HYBRIDC_DEFINE_OVER(name, T)                                                                         \
    HYBRIDC_INLINE T name(T a, T b) {                                                                        \
        __asm__("" : "+r"(b));                                                                               \
        return a / b;                                                                                        \
    }
HYBRIDC_DEFINE_OVER(hybridc_over, double)
HYBRIDC_DEFINE_OVER(hybridc_overf, float)
#endif

#endif
