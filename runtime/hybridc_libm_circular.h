// Trigonometric functions and their inverses; see hybridc_libm.h. The series are Taylor's.
#ifndef HYBRIDC_LIBM_CIRCULAR_H
#define HYBRIDC_LIBM_CIRCULAR_H

#include "hybridc_libm_exponential.h"

#define HYBRIDC_HALF_PI hybridc_pair(1.5707963267948966, 6.123233995736766e-17)
#define HYBRIDC_PI hybridc_pair_scaled(HYBRIDC_HALF_PI, 2)

// The angle `quarters` pi / 2 + rest, up to whole turns, where |rest| is at most about pi / 4.
typedef struct {
    HybridcPair rest;
    int quarters;
} HybridcAngle;

// Moves the whole part of `rest`, which counts quarters of a turn for now, to `quarters`.
HYBRIDC_PORTABLE HybridcAngle hybridc_add_quarters(HybridcAngle angle, double amount) {
    HybridcPair sum = hybridc_pair_plus(angle.rest, fma(-4.0, rint(hybridc_times(amount, 0.25)), amount));
    double whole = hybridc_nearest_integer(sum.high);
    HybridcAngle result = {hybridc_exact_sum(sum.high - whole, sum.low), angle.quarters + (int)whole};
    return result;
}

// Multiplies by only those digits of 2 / pi that do not add whole turns (Payne and Hanek 1983).
HYBRIDC_APART HybridcAngle hybridc_large_angle(double x) {
    enum { DIGIT_BITS = 24, DIGITS_USED = 10 };
    const int digits[] = {
        0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163, 0xabdebb,
        0xc561b7, 0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5,
        0x2ebb44, 0x84e99c, 0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8,
        0x97ffde, 0x05980f, 0xef2f11, 0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d,
        0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7, 0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330, 0x46fc7b};
    int power;
    double mantissa = hybridc_significand(x, &power);
    int first = power > 54 ? (power - 54) / DIGIT_BITS : 0;
    HybridcAngle angle = {{0, 0}, 0};
    for (int n = first; n < first + DIGITS_USED; n++) {
        HybridcPair term = hybridc_exact_product(
            hybridc_times_power_of_two(mantissa, power - DIGIT_BITS * (n + 1)), digits[n]);
        angle = hybridc_add_quarters(hybridc_add_quarters(angle, term.high), term.low);
    }
    angle.rest = hybridc_pair_product(angle.rest, HYBRIDC_HALF_PI);
    return angle;
}

// For a finite x. Pi / 2 is taken off in three parts (Cody and Waite 1980), the first of them exactly.
HYBRIDC_PORTABLE HybridcAngle hybridc_angle(double x) {
    if (fabs(x) > 0x1p30)
        return hybridc_large_angle(x);
    double quarters = hybridc_nearest_integer(hybridc_times(x, 0.6366197723675814));
    HybridcPair second = hybridc_exact_product(-quarters, HYBRIDC_HALF_PI.low);
    HybridcPair rest = hybridc_exact_sum(fma(-quarters, HYBRIDC_HALF_PI.high, x), second.high);
    double low = fma(quarters, 1.4973849048591698e-33, rest.low + second.low);
    HybridcAngle angle = {hybridc_ordered_sum(rest.high, low), (int)quarters};
    return angle;
}

HYBRIDC_PORTABLE HybridcPair hybridc_small_sine(HybridcPair x) {
    const double series[] = {1 / 355687428096000.0, -1 / 1307674368000.0, 1 / 6227020800.0, -1 / 39916800.0,
                             1 / 362880.0,          -1 / 5040.0,          1 / 120.0};
    HybridcPair square = hybridc_pair_product(x, x);
    double rest = fma(square.high, HYBRIDC_POLYNOMIAL(square.high, series), -9.25185853854297e-18);
    HybridcPair factor = hybridc_ordered_sum(-1 / 6.0, rest);
    return hybridc_pair_product(x, hybridc_pair_plus(hybridc_pair_product(square, factor), 1));
}

HYBRIDC_PORTABLE HybridcPair hybridc_small_cosine(HybridcPair x) {
    const double series[] = {
        -1 / 6402373705728000.0, 1 / 20922789888000.0, -1 / 87178291200.0, 1 / 479001600.0,
        -1 / 3628800.0,          1 / 40320.0,          -1 / 720.0,         1 / 24.0};
    HybridcPair square = hybridc_pair_product(x, x);
    HybridcPair factor =
        hybridc_ordered_sum(-0.5, hybridc_times(square.high, HYBRIDC_POLYNOMIAL(square.high, series)));
    return hybridc_pair_plus(hybridc_pair_product(square, factor), 1);
}

// The sine of the angle that lies `quarters` further on.
HYBRIDC_PORTABLE HybridcPair hybridc_sine(HybridcAngle angle, int quarters) {
    unsigned quadrant = (unsigned)(angle.quarters + quarters);
    HybridcPair sine = quadrant & 1 ? hybridc_small_cosine(angle.rest) : hybridc_small_sine(angle.rest);
    return quadrant & 2 ? hybridc_negated(sine) : sine;
}

HYBRIDC_FUNCTION double hybridc_libm_sin(double x) {
    if (fabs(x) < HYBRIDC_TINY)
        return x;
    return hybridc_is_number(x) ? hybridc_sine(hybridc_angle(x), 0).high : (double)NAN;
}

HYBRIDC_FUNCTION double hybridc_libm_cos(double x) {
    return hybridc_is_number(x) ? hybridc_sine(hybridc_angle(x), 1).high : (double)NAN;
}

HYBRIDC_FUNCTION double hybridc_libm_tan(double x) {
    if (fabs(x) < HYBRIDC_TINY)
        return x;
    if (!hybridc_is_number(x))
        return (double)NAN;
    HybridcAngle angle = hybridc_angle(x);
    HybridcPair sine = hybridc_small_sine(angle.rest), cosine = hybridc_small_cosine(angle.rest);
    return angle.quarters & 1 ? -hybridc_pair_quotient(cosine, sine).high
                              : hybridc_pair_quotient(sine, cosine).high;
}

HYBRIDC_PORTABLE HybridcPair hybridc_arctangent_of_fourths(double fourths) {
    return fourths == 0   ? hybridc_widened(0)
           : fourths == 1 ? hybridc_pair(0.24497866312686414, 1.0698755618734451e-17)
           : fourths == 2 ? hybridc_pair(0.4636476090008061, 2.2698777452961687e-17)
           : fourths == 3 ? hybridc_pair(0.6435011087932844, 1.5834785051444286e-17)
                          : hybridc_pair_scaled(HYBRIDC_HALF_PI, 0.5);
}

// The direction of (x, y), for y >= 0 and moderate sizes. The point is mirrored into the first octant, and
// turned back by the nearest of five known angles.
HYBRIDC_APART double hybridc_direction(HybridcPair y, HybridcPair x) {
    const double series[] = {-1 / 19.0, 1 / 17.0, -1 / 15.0, 1 / 13.0, -1 / 11.0,
                             1 / 9.0,   -1 / 7.0, 1 / 5.0,   -1 / 3.0};
    bool is_left = x.high<0, is_steep = y.high> fabs(x.high);
    x = is_left ? hybridc_negated(x) : x;
    HybridcPair rise = is_steep ? x : y, run = is_steep ? y : x;
    double fourths = hybridc_nearest_integer(hybridc_times(rise.high, 4) / run.high);
    double slope = hybridc_times(fourths, 0.25);
    HybridcPair r = hybridc_pair_quotient(hybridc_pair_difference(rise, hybridc_pair_times(run, slope)),
                                          hybridc_pair_sum(run, hybridc_pair_times(rise, slope)));
    double square = hybridc_times(r.high, r.high);
    double tail = hybridc_times(hybridc_times(r.high, square), HYBRIDC_POLYNOMIAL(square, series));
    HybridcPair angle = hybridc_pair_sum(hybridc_arctangent_of_fourths(fourths), hybridc_pair_plus(r, tail));
    angle = is_steep ? hybridc_pair_difference(HYBRIDC_HALF_PI, angle) : angle;
    return is_left ? hybridc_pair_difference(HYBRIDC_PI, angle).high : angle.high;
}

// With the special cases of C11 F.10.1.4.
HYBRIDC_FUNCTION double hybridc_libm_atan2(double y, double x) {
    if (HYBRIDC_IS_NAN(x) || HYBRIDC_IS_NAN(y))
        return (double)NAN;
    double rise = fabs(y), run = fabs(x), side = copysign(1.0, x);
    if (rise == run) {
        rise = y == 0 ? 0 : 1;
        run = 1;
    }
    double slope = rise / run;
    if (slope < 0x1p-60)
        return copysign(side < 0 ? HYBRIDC_PI.high : slope, y);
    if (slope > 0x1p60)
        return copysign(HYBRIDC_HALF_PI.high, y);
    double scale = run > 0x1p500 ? 0x1p-600 : run < 0x1p-500 ? 0x1p600 : 1;
    return copysign(hybridc_direction(hybridc_widened(hybridc_times(rise, scale)),
                                      hybridc_widened(hybridc_times(copysign(run, side), scale))),
                    y);
}

HYBRIDC_FUNCTION double hybridc_libm_atan(double x) {
    return hybridc_libm_atan2(x, 1);
}

HYBRIDC_PORTABLE HybridcPair hybridc_other_leg(double x) {
    return hybridc_pair_root(hybridc_pair_plus(hybridc_exact_product(-x, x), 1));
}

HYBRIDC_FUNCTION double hybridc_libm_asin(double x) {
    if (fabs(x) < HYBRIDC_TINY)
        return x;
    return fabs(x) <= 1 ? copysign(hybridc_direction(hybridc_widened(fabs(x)), hybridc_other_leg(x)), x)
                        : (double)NAN;
}

HYBRIDC_FUNCTION double hybridc_libm_acos(double x) {
    return fabs(x) <= 1 ? hybridc_direction(hybridc_other_leg(x), hybridc_widened(x)) : (double)NAN;
}

#endif
