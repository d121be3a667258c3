// The error and gamma functions; see hybridc_libm.h. "DLMF" is NIST's Digital Library of Mathematical
// Functions.
#ifndef HYBRIDC_LIBM_SPECIAL_H
#define HYBRIDC_LIBM_SPECIAL_H

#include "hybridc_libm_circular.h"

// For |x| <= 1: x (2 / sqrt(pi) + x^2 P(x^2)), where P is a Chebyshev fit.
HYBRIDC_PORTABLE HybridcPair hybridc_small_erf(double x) {
    const double fit[] = {6.174097221305255e-11,   -1.1500357159785296e-09, 1.4692484859133263e-08,
                          -1.6355118610877705e-07, 1.6461446656928561e-06,  -1.4925622504489842e-05,
                          0.00012055332214716276,  -0.0008548327010033328,  0.005223977625303518,
                          -0.026866170645123838,   0.11283791670955111,     -0.37612638903183754};
    HybridcPair square = hybridc_exact_product(x, x);
    HybridcPair rest = hybridc_pair_times(square, HYBRIDC_POLYNOMIAL(square.high, fit));
    return hybridc_pair_times(hybridc_pair_sum(hybridc_pair(1.1283791670955126, 1.533545961316588e-17), rest),
                              x);
}

// For x >= 0.5. A Chebyshev fit of (1 + 2 x) e^(x^2) erfc x in (x - 3.75) / (x + 3.75), which is the form of
// Shepherd and Laframboise (1981).
HYBRIDC_APART double hybridc_large_erfc(double x) {
    const double fit[] = {-2.66161187090316e-09,  2.4711738482790376e-08,  2.1697084457555485e-08,
                          -2.407061868199188e-07, -5.6007759664516756e-08, 1.7382428011860549e-06,
                          -9.74083189006834e-07,  -1.1437894356746187e-05, 2.2384350565041112e-05,
                          5.164722311176646e-05,  -0.00029015408091456903, 0.00029371402565764115,
                          0.0017556258474428535,  -0.009746579600786306,   0.028362277420170032,
                          -0.058693398586710466,  0.09230432116026467,     -0.10880393014184976,
                          0.08227673849014953,    0.003585415485465752,    -0.14024059858554702};
    if (x > 27.5)
        return 0;
    double t = (x - 3.75) / (x + 3.75);
    HybridcPair sum = hybridc_pair_sum(hybridc_pair(1.2375126308378275, 1.0041326553283661e-16),
                                       hybridc_exact_product(t, HYBRIDC_POLYNOMIAL(t, fit)));
    return hybridc_times_exp(hybridc_pair_quotient(sum, hybridc_exact_sum(1, x + x)),
                             hybridc_exact_product(-x, x));
}

HYBRIDC_FUNCTION double hybridc_libm_erf(double x) {
    if (!(fabs(x) > 0x1p-900))
        return hybridc_times(x, 1.1283791670955126);
    return fabs(x) <= 1 ? hybridc_small_erf(x).high : copysign(1 - hybridc_large_erfc(fabs(x)), x);
}

HYBRIDC_FUNCTION double hybridc_libm_erfc(double x) {
    if (x >= 0.5 || x < -1)
        return x > 0 ? hybridc_large_erfc(x) : 2 - hybridc_large_erfc(-x);
    return hybridc_pair_plus(hybridc_small_erf(-x), 1).high;
}

// ln Gamma(x), for x from 2^-60 to 2^900. The recurrence raises x to where Stirling's series (DLMF 5.11.1)
// serves.
HYBRIDC_APART HybridcPair hybridc_positive_log_gamma(double x) {
    const double series[] = {43867 / 244188.0, -3617 / 122400.0, 1 / 156.0,  -691 / 360360.0,
                             1 / 1188.0,       -1 / 1680.0,      1 / 1260.0, -1 / 360.0};
    HybridcPair z = hybridc_widened(x), product = hybridc_widened(1);
    for (; z.high < 10; z = hybridc_pair_plus(z, 1))
        product = hybridc_pair_product(product, z);
    HybridcPair inverse = hybridc_pair_quotient(hybridc_widened(1), z);
    double square = hybridc_times(inverse.high, inverse.high);
    HybridcPair factor =
        hybridc_ordered_sum(1 / 12.0, fma(square, HYBRIDC_POLYNOMIAL(square, series), 4.625929269271485e-18));
    HybridcPair sum = hybridc_pair_product(hybridc_pair_plus(z, -0.5), hybridc_precise_log(z));
    sum = hybridc_pair_sum(hybridc_pair_difference(sum, z), hybridc_pair_product(inverse, factor));
    sum = hybridc_pair_sum(sum, hybridc_pair(0.9189385332046728, -3.8782941580672414e-17)); // ln sqrt(2 pi)
    return hybridc_pair_difference(sum, hybridc_precise_log(product));
}

// ln |Gamma(x)| and the sign of Gamma(x), away from its poles. By reflection (DLMF 5.5.3),
// Gamma(x) Gamma(-x) = -pi / (x sin(pi x)).
HYBRIDC_APART HybridcPair hybridc_log_gamma(double x, double *sign) {
    HybridcPair positive = hybridc_positive_log_gamma(fabs(x));
    *sign = 1;
    if (x > 0)
        return positive;
    HybridcAngle angle = {{0, 0}, 0};
    angle = hybridc_add_quarters(angle, x + x);
    angle.rest = hybridc_pair_product(angle.rest, HYBRIDC_HALF_PI);
    HybridcPair sine = hybridc_sine(angle, 0);
    *sign = copysign(1.0, sine.high);
    HybridcPair ratio = hybridc_pair_quotient(HYBRIDC_PI, hybridc_pair_times(sine, copysign(x, sine.high)));
    return hybridc_pair_difference(hybridc_precise_log(ratio), positive);
}

HYBRIDC_FUNCTION double hybridc_libm_tgamma(double x) {
    if (!(fabs(x) > 0x1p-60))
        return 1 / x;
    if (x > 172 || (x < 0 && hybridc_is_whole(x)))
        return x > 0 ? (double)INFINITY : (double)NAN;
    double sign;
    HybridcPair logarithm = hybridc_log_gamma(x, &sign);
    return hybridc_times_exp(hybridc_widened(sign), logarithm);
}

// ln Gamma(2 + z), for |z| <= 1/8, by the series of DLMF 5.7.3.
HYBRIDC_PORTABLE HybridcPair hybridc_log_gamma_near_two(double z) {
    const double series[] = {-2.039215753801366e-06,  4.374866789907488e-06,  -9.439488275268397e-06,
                             2.050721277567069e-05,   -4.492623673813314e-05, 9.945751278180853e-05,
                             -0.00022315475845357939, 0.0005096695247430425,  -0.001192753911703261,
                             0.0028905103307415234,   -0.007385551028673986,  0.020580808427784546,
                             -0.0673523010531981,     0.3224670334241132};
    double rest = hybridc_times(z, HYBRIDC_POLYNOMIAL(z, series));
    return hybridc_pair_times(
        hybridc_pair_plus(hybridc_pair(0.42278433509846713, 4.942915152430645e-18), rest), z);
}

HYBRIDC_FUNCTION double hybridc_libm_lgamma(double x) {
    double sign;
    if (!(fabs(x) > 0x1p-60))
        return -hybridc_libm_log(fabs(x));
    if (!hybridc_is_number(x) || (x < 0 && hybridc_is_whole(x)))
        return (double)INFINITY;
    if (x > 0x1p900)
        return hybridc_times(x, hybridc_pair_plus(hybridc_precise_log(hybridc_widened(x)), -1).high);
    if (fabs(x - 2) <= 0.125)
        return hybridc_log_gamma_near_two(x - 2).high;
    if (fabs(x - 1) <= 0.125)
        return hybridc_pair_difference(hybridc_log_gamma_near_two(x - 1),
                                       hybridc_precise_log(hybridc_widened(x)))
            .high;
    return hybridc_log_gamma(x, &sign).high;
}

#endif
