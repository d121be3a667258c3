// Exponentials, logarithms, powers and hyperbolic functions; see hybridc_libm.h. The series are Taylor's.
#ifndef HYBRIDC_LIBM_EXPONENTIAL_H
#define HYBRIDC_LIBM_EXPONENTIAL_H

#include "hybridc_pairs.h"

#define HYBRIDC_LN2 hybridc_pair(0.6931471805599453, 2.3190468138462996e-17)

// Below this, a function that starts as x + O(x^3) rounds to x.
#define HYBRIDC_TINY 0x1p-28

// The number 2^power (1 + excess).
typedef struct {
    HybridcPair excess;
    int power;
} HybridcExponential;

// e to the x, to about 60 bits, for |x| < 2^30.
HYBRIDC_APART HybridcExponential hybridc_precise_exp(HybridcPair x) {
    const double series[] = {
        1 / 1307674368000.0, 1 / 87178291200.0, 1 / 6227020800.0, 1 / 479001600.0, 1 / 39916800.0,
        1 / 3628800.0,       1 / 362880.0,      1 / 40320.0,      1 / 5040.0,      1 / 720.0,
        1 / 120.0,           1 / 24.0,          1 / 6.0};
    double power = hybridc_nearest_integer(hybridc_times(x.high, 1.4426950408889634));
    HybridcPair r = hybridc_pair_difference(x, hybridc_pair_times(HYBRIDC_LN2, power));
    HybridcPair factor = hybridc_ordered_sum(0.5, hybridc_times(r.high, HYBRIDC_POLYNOMIAL(r.high, series)));
    HybridcExponential result = {
        hybridc_pair_sum(r, hybridc_pair_product(hybridc_pair_product(r, r), factor)), (int)power};
    return result;
}

// `factor` e^x, rounded, for any x.
HYBRIDC_APART double hybridc_times_exp(HybridcPair factor, HybridcPair x) {
    if (!(fabs(x.high) < 2000))
        return hybridc_times(factor.high, x.high < 0 ? 0 : x.high + (double)INFINITY);
    HybridcExponential parts = hybridc_precise_exp(x);
    return hybridc_scaled(hybridc_pair_product(factor, hybridc_pair_plus(parts.excess, 1)).high, parts.power);
}

// e^x - 1, for |x| < 700.
HYBRIDC_PORTABLE HybridcPair hybridc_precise_expm1(double x) {
    HybridcExponential parts = hybridc_precise_exp(hybridc_widened(x));
    double scale = hybridc_times_power_of_two(1, parts.power);
    return hybridc_pair_sum(hybridc_exact_sum(scale, -1), hybridc_pair_scaled(parts.excess, scale));
}

// To about 65 bits, for a finite x > 0. With m = (1 + s) / (1 - s), ln m = 2 atanh s.
HYBRIDC_APART HybridcPair hybridc_precise_log(HybridcPair x) {
    const double series[] = {2 / 25.0, 2 / 23.0, 2 / 21.0, 2 / 19.0, 2 / 17.0, 2 / 15.0,
                             2 / 13.0, 2 / 11.0, 2 / 9.0,  2 / 7.0,  2 / 5.0};
    int power;
    double mantissa = hybridc_significand(x.high, &power);
    if (mantissa > 1.4142135623730951) {
        mantissa = hybridc_times(mantissa, 0.5);
        power++;
    }
    HybridcPair m = hybridc_pair(mantissa, hybridc_scaled(x.low, -power));
    HybridcPair s = hybridc_pair_quotient(hybridc_pair_plus(m, -1), hybridc_pair_plus(m, 1));
    HybridcPair square = hybridc_pair_product(s, s);
    HybridcPair factor =
        hybridc_pair_plus(hybridc_pair(0.6666666666666666, 3.700743415417188e-17),
                          hybridc_times(square.high, HYBRIDC_POLYNOMIAL(square.high, series)));
    HybridcPair part = hybridc_pair_product(s, hybridc_pair_plus(hybridc_pair_product(square, factor), 2));
    return hybridc_pair_sum(hybridc_pair_times(HYBRIDC_LN2, power), part);
}

HYBRIDC_FUNCTION double hybridc_libm_exp(double x) {
    return hybridc_is_moderate(x) ? hybridc_moderate_exp(x, 0)
                                  : hybridc_times_exp(hybridc_widened(1), hybridc_widened(x));
}

HYBRIDC_PORTABLE double hybridc_exp_of_multiple(HybridcPair logarithm, double x) {
    HybridcPair product = fabs(x) < 2000 ? hybridc_pair_times(logarithm, x) : hybridc_widened(x + x);
    return hybridc_times_exp(hybridc_widened(1), product);
}

HYBRIDC_FUNCTION double hybridc_libm_exp2(double x) {
    return hybridc_exp_of_multiple(HYBRIDC_LN2, x);
}

HYBRIDC_FUNCTION double hybridc_libm_exp10(double x) {
    return hybridc_exp_of_multiple(hybridc_pair(2.302585092994046, -2.1707562233822494e-16), x);
}

HYBRIDC_FUNCTION double hybridc_libm_expm1(double x) {
    return fabs(x) < 0x1p-54 ? x : fabs(x) < 700 ? hybridc_precise_expm1(x).high : hybridc_libm_exp(x) - 1;
}

// `factor` ln x, for any x and a positive factor.
HYBRIDC_APART double hybridc_times_log(HybridcPair factor, double x) {
    if (x > 0 && hybridc_is_number(x))
        return hybridc_pair_product(factor, hybridc_precise_log(hybridc_widened(x))).high;
    return x == 0 ? -(double)INFINITY : x < 0 ? (double)NAN : x;
}

HYBRIDC_FUNCTION double hybridc_libm_log(double x) {
    return hybridc_is_positive_normal(x) ? hybridc_normal_ln(x) : hybridc_times_log(hybridc_widened(1), x);
}

HYBRIDC_FUNCTION double hybridc_libm_log2(double x) {
    return hybridc_times_log(hybridc_pair(1.4426950408889634, 2.0355273740931033e-17), x);
}

HYBRIDC_FUNCTION double hybridc_libm_log10(double x) {
    return hybridc_times_log(hybridc_pair(0.4342944819032518, 1.098319650216765e-17), x);
}

HYBRIDC_FUNCTION double hybridc_libm_log1p(double x) {
    if (fabs(x) < 0x1p-54)
        return x;
    return x > -1 && hybridc_is_number(x) ? hybridc_precise_log(hybridc_exact_sum(1, x)).high
                                          : hybridc_libm_log(1 + x);
}

HYBRIDC_PORTABLE bool hybridc_is_whole(double x) {
    return floor(x) == x;
}

HYBRIDC_PORTABLE bool hybridc_is_odd(double x) {
    return fabs(x) >= 1 && hybridc_is_whole(x) && !hybridc_is_whole(hybridc_times(x, 0.5));
}

// For all arguments, with the special cases of C11 F.10.4.4. Exact wherever the result is a double.
HYBRIDC_APART double hybridc_precise_pow(double x, double y) {
    double size = fabs(x), sign = hybridc_is_odd(y) ? copysign(1.0, x) : 1;
    if (y == 0 || x == 1)
        return 1;
    if (HYBRIDC_IS_NAN(x) || HYBRIDC_IS_NAN(y) || (x < 0 && hybridc_is_number(x) && !hybridc_is_whole(y)))
        return (double)NAN;
    if (size == 1)
        return sign;
    if (size == 0 || !hybridc_is_number(x) || fabs(y) > 0x1p64)
        return copysign((size > 1) == (y > 0) ? (double)INFINITY : 0, sign);
    return hybridc_times_exp(hybridc_widened(sign),
                             hybridc_pair_times(hybridc_precise_log(hybridc_widened(size)), y));
}

// For n from 1 to 8, and an x whose powers are far from overflow and underflow.
HYBRIDC_PORTABLE double hybridc_whole_pow(double x, int n, bool is_inverted) {
    HybridcPair product = hybridc_widened(x);
    for (int factors = 1; factors < n; factors++)
        product = hybridc_pair_times(product, x);
    return is_inverted ? hybridc_pair_quotient(hybridc_widened(1), product).high : product.high;
}

// A constant exponent leaves one short path. Exponents that often give exact results, such as 3 and 1.5,
// avoid the one that may miss them.
HYBRIDC_FUNCTION double hybridc_libm_pow(double x, double y) {
    double result, quarters = hybridc_times(y, 4);
    if (y == 2)
        return hybridc_times(x, x);
    if (y == 0.5 && x > 0)
        return sqrt(x);
    if (hybridc_bits(x) == 0 && y > 0)
        return 0;
    if (fabs(y) <= 8 && y != 0 && hybridc_nearest_integer(y) == y && fabs(x) > 0x1p-100 && fabs(x) < 0x1p100)
        return hybridc_whole_pow(x, (int)fabs(y), y < 0);
    if (fabs(y) <= 8 && hybridc_nearest_integer(quarters) != quarters && hybridc_try_pow(x, y, &result))
        return result;
    return hybridc_precise_pow(x, y);
}

// One step of Newton's method mends an estimate, from the exact residual.
HYBRIDC_FUNCTION double hybridc_libm_cbrt(double x) {
    if (x == 0 || !hybridc_is_number(x))
        return x;
    int power;
    double mantissa = hybridc_significand(fabs(x), &power);
    mantissa = hybridc_times_power_of_two(mantissa, power % 3);
    double root = hybridc_moderate_exp(hybridc_times(hybridc_normal_ln(mantissa), 1 / 3.0), 0);
    HybridcPair square = hybridc_exact_product(root, root);
    double residual = fma(square.low, root, fma(square.high, root, -mantissa));
    return copysign(hybridc_times_power_of_two(root - residual / hybridc_times(3, square.high), power / 3),
                    x);
}

HYBRIDC_FUNCTION double hybridc_libm_hypot(double x, double y) {
    double large = fabs(x) < fabs(y) ? fabs(y) : fabs(x), small = fabs(x) < fabs(y) ? fabs(x) : fabs(y);
    if (large == (double)INFINITY || small == (double)INFINITY)
        return (double)INFINITY;
    if (!(small > hybridc_times(large, 0x1p-60)))
        return large + small;
    double scale = large > 0x1p400 ? 0x1p-600 : large < 0x1p-400 ? 0x1p700 : 1;
    large = hybridc_times(large, scale);
    small = hybridc_times(small, scale);
    HybridcPair sum =
        hybridc_pair_sum(hybridc_exact_product(large, large), hybridc_exact_product(small, small));
    return hybridc_times(hybridc_pair_root(sum).high, scale < 1 ? 0x1p600 : scale > 1 ? 0x1p-700 : 1);
}

// With u = e^x - 1, 2 sinh x = u + u / (u + 1).
HYBRIDC_FUNCTION double hybridc_libm_sinh(double x) {
    if (fabs(x) < HYBRIDC_TINY)
        return x;
    if (!(fabs(x) < 40))
        return hybridc_times_exp(hybridc_widened(copysign(0.5, x)), hybridc_widened(fabs(x)));
    HybridcPair u = hybridc_precise_expm1(fabs(x));
    return hybridc_times(hybridc_pair_sum(u, hybridc_pair_quotient(u, hybridc_pair_plus(u, 1))).high,
                         copysign(0.5, x));
}

HYBRIDC_FUNCTION double hybridc_libm_cosh(double x) {
    if (!(fabs(x) < 40))
        return hybridc_times_exp(hybridc_widened(0.5), hybridc_widened(fabs(x)));
    HybridcPair growth = hybridc_pair_plus(hybridc_precise_expm1(fabs(x)), 1);
    return hybridc_times(hybridc_pair_sum(growth, hybridc_pair_quotient(hybridc_widened(1), growth)).high,
                         0.5);
}

// With u = e^2x - 1, tanh x = u / (u + 2).
HYBRIDC_FUNCTION double hybridc_libm_tanh(double x) {
    if (!(fabs(x) >= HYBRIDC_TINY))
        return x;
    if (fabs(x) > 20)
        return copysign(1.0, x);
    HybridcPair u = hybridc_precise_expm1(fabs(x + x));
    return copysign(hybridc_pair_quotient(u, hybridc_pair_plus(u, 2)).high, x);
}

// ln(x + sqrt(x^2 + offset)), for a finite x > 0.
HYBRIDC_APART double hybridc_area(double x, double offset) {
    if (x > 0x1p32)
        return hybridc_pair_sum(hybridc_precise_log(hybridc_widened(x)), HYBRIDC_LN2).high;
    HybridcPair root = hybridc_pair_root(hybridc_pair_plus(hybridc_exact_product(x, x), offset));
    return hybridc_precise_log(hybridc_pair_plus(root, x)).high;
}

HYBRIDC_FUNCTION double hybridc_libm_asinh(double x) {
    return fabs(x) >= HYBRIDC_TINY && hybridc_is_number(x) ? copysign(hybridc_area(fabs(x), 1), x) : x;
}

HYBRIDC_FUNCTION double hybridc_libm_acosh(double x) {
    return x < 1 ? (double)NAN : hybridc_is_number(x) ? hybridc_area(x, -1) : x;
}

HYBRIDC_FUNCTION double hybridc_libm_atanh(double x) {
    if (fabs(x) < HYBRIDC_TINY)
        return x;
    if (!(fabs(x) < 1))
        return fabs(x) == 1 ? copysign((double)INFINITY, x) : (double)NAN;
    HybridcPair ratio = hybridc_pair_quotient(hybridc_exact_sum(1, fabs(x)), hybridc_exact_sum(1, -fabs(x)));
    return hybridc_times(hybridc_precise_log(ratio).high, copysign(0.5, x));
}

#endif
