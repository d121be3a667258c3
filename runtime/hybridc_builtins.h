// The macros and small functions that printed code calls on every target. It needs HYBRIDC_INLINE.
#ifndef HYBRIDC_BUILTINS_H
#define HYBRIDC_BUILTINS_H

#include <math.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#ifdef HYBRIDC_CUDA
// The user's C may have unreachable code, a pointless comparison, or a value that only seems unset.
#pragma nv_diag_suppress 68, 111, 128, 186, 514, 549, 550
#define HYBRIDC_ANYWHERE static __host__ __device__ inline
#define HYBRIDC_EXTERN extern "C"
#define HYBRIDC_ASSERT(condition) static_assert(condition, "the device lays a struct out differently")
#define HYBRIDC_ZERO(T) hybridc_zero<T>()
#define HYBRIDC_FALL_THROUGH [[fallthrough]]
#define HYBRIDC_PREFETCH(element) asm volatile("prefetch.global.L2 [%0];" : : "l"(&(element)))
template <class T> HYBRIDC_ANYWHERE T hybridc_zero() {
    return T();
}
#else
#ifndef __clang__
// A flag that guards a value may lie in memory, where the compiler cannot follow it.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
// Where inlining has put an argument for its parameter, a test that serves other callers may look pointless.
#pragma GCC diagnostic ignored "-Waddress"
#pragma GCC diagnostic ignored "-Wtype-limits"
// Constant sizes may rule out a loop whose subscripts would be too large.
#pragma GCC diagnostic ignored "-Warray-bounds"
#define HYBRIDC_ANYWHERE HYBRIDC_INLINE
#define HYBRIDC_EXTERN
#define HYBRIDC_ASSERT(condition) _Static_assert(condition, "the device lays a struct out differently")
#define HYBRIDC_ZERO(T) ((T){0})
#define HYBRIDC_FALL_THROUGH __attribute__((fallthrough))
#define HYBRIDC_PREFETCH(element) __builtin_prefetch(&(element))
#endif
// NOLINTEND(bugprone-macro-parentheses)

#define hybridc_min(a, b) ((a) < (b) ? (a) : (b))
#define hybridc_max(a, b) ((a) > (b) ? (a) : (b))

// The iterations of a loop that covers `distance`.
HYBRIDC_ANYWHERE long hybridc_count(long distance, long step) {
    return distance > 0 && step > 0 ? (distance - 1) / step + 1 : 0;
}

// The parts of <math.h> that are macros, or that return through a pointer.

HYBRIDC_ANYWHERE int hybridc_is_nan(double x) {
    return x != x; // NOLINT(misc-redundant-expression)
}

HYBRIDC_ANYWHERE int hybridc_is_finite(double x) {
    return fabs(x) < (double)INFINITY;
}

HYBRIDC_ANYWHERE int hybridc_infinite_sign(double x) {
    return (x == (double)INFINITY) - (x == -(double)INFINITY);
}

HYBRIDC_ANYWHERE int hybridc_sign_bit(double x) {
    return copysign(1.0, x) < 0;
}

HYBRIDC_ANYWHERE double hybridc_mantissa(double x) {
    int exponent = 0;
    return frexp(x, &exponent);
}

HYBRIDC_ANYWHERE double hybridc_exponent(double x) {
    int exponent = 0;
    return hybridc_is_finite(frexp(x, &exponent)) ? exponent : 0;
}

HYBRIDC_ANYWHERE double hybridc_fraction(double x) {
    double whole = 0;
    return modf(x, &whole);
}

// The three low bits of the quotient that `remainder` rounds to, with its sign: all that C promises of
// remquo.
HYBRIDC_ANYWHERE int hybridc_quotient(double x, double y) {
    double part = fmod(x, 8 * y), quotient = rint((part - remainder(part, y)) / y);
    return hybridc_is_finite(quotient) ? (int)quotient : 0;
}

#endif
