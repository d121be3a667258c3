// Numbers of about 100 bits, as the sum of two doubles (Dekker 1971; Knuth's two-sum). Under --reproducible
// each operation must round as it is written, so every product is an `fma`, which nothing fuses further.
#ifndef HYBRIDC_PAIRS_H
#define HYBRIDC_PAIRS_H

// HYBRIDC_FUNCTION is for the functions that programs call, and HYBRIDC_APART for long paths, which would
// only swell each kernel.
#if defined(HYBRIDC_CUDA)
#define HYBRIDC_FUNCTION HYBRIDC_PORTABLE
#define HYBRIDC_APART [[maybe_unused]] static __host__ __device__ __noinline__
#elif !defined(HYBRIDC_FUNCTION)
#define HYBRIDC_FUNCTION HYBRIDC_INLINE
#define HYBRIDC_APART HYBRIDC_PORTABLE
#endif

#ifdef __CUDA_ARCH__
#define HYBRIDC_UNROLL _Pragma("unroll")
#elif defined(HYBRIDC_CUDA)
#define HYBRIDC_UNROLL
#else
#define HYBRIDC_UNROLL _Pragma("GCC unroll 24")
#endif

typedef struct {
    double high, low;
} HybridcPair;

HYBRIDC_PORTABLE double hybridc_times(double a, double b) {
    return fma(a, b, -0.0);
}

HYBRIDC_PORTABLE HybridcPair hybridc_pair(double high, double low) {
    HybridcPair pair = {high, low};
    return pair;
}

HYBRIDC_PORTABLE HybridcPair hybridc_widened(double x) {
    return hybridc_pair(x, 0);
}

HYBRIDC_PORTABLE HybridcPair hybridc_negated(HybridcPair a) {
    return hybridc_pair(-a.high, -a.low);
}

// By a power of two.
HYBRIDC_PORTABLE HybridcPair hybridc_pair_scaled(HybridcPair a, double factor) {
    return hybridc_pair(hybridc_times(a.high, factor), hybridc_times(a.low, factor));
}

// For |a| >= |b|.
HYBRIDC_PORTABLE HybridcPair hybridc_ordered_sum(double a, double b) {
    double sum = a + b;
    return hybridc_pair(sum, b - (sum - a));
}

HYBRIDC_PORTABLE HybridcPair hybridc_exact_sum(double a, double b) {
    double sum = a + b, part_of_b = sum - a;
    return hybridc_pair(sum, (a - (sum - part_of_b)) + (b - part_of_b));
}

HYBRIDC_PORTABLE HybridcPair hybridc_exact_product(double a, double b) {
    double product = hybridc_times(a, b);
    return hybridc_pair(product, fma(a, b, -product));
}

HYBRIDC_PORTABLE HybridcPair hybridc_pair_plus(HybridcPair a, double b) {
    HybridcPair sum = hybridc_exact_sum(a.high, b);
    return hybridc_ordered_sum(sum.high, sum.low + a.low);
}

HYBRIDC_PORTABLE HybridcPair hybridc_pair_sum(HybridcPair a, HybridcPair b) {
    return hybridc_pair_plus(hybridc_pair_plus(a, b.high), b.low);
}

HYBRIDC_PORTABLE HybridcPair hybridc_pair_difference(HybridcPair a, HybridcPair b) {
    return hybridc_pair_sum(a, hybridc_negated(b));
}

HYBRIDC_PORTABLE HybridcPair hybridc_pair_times(HybridcPair a, double b) {
    HybridcPair product = hybridc_exact_product(a.high, b);
    return hybridc_ordered_sum(product.high, fma(a.low, b, product.low));
}

HYBRIDC_PORTABLE HybridcPair hybridc_pair_product(HybridcPair a, HybridcPair b) {
    HybridcPair product = hybridc_exact_product(a.high, b.high);
    return hybridc_ordered_sum(product.high, fma(a.low, b.high, fma(a.high, b.low, product.low)));
}

HYBRIDC_PORTABLE HybridcPair hybridc_pair_quotient(HybridcPair a, HybridcPair b) {
    double reciprocal = 1 / b.high, first = hybridc_times(a.high, reciprocal);
    double rest = fma(-first, b.low, fma(-first, b.high, a.high) + a.low);
    return hybridc_ordered_sum(first, hybridc_times(rest, reciprocal));
}

HYBRIDC_PORTABLE HybridcPair hybridc_pair_root(HybridcPair a) {
    double root = sqrt(a.high);
    return hybridc_ordered_sum(root, root == 0 ? 0 : (fma(-root, root, a.high) + a.low) / (root + root));
}

// The highest power's coefficient comes first.
HYBRIDC_PORTABLE double hybridc_horner(double x, const double *coefficients, int count) {
    double sum = coefficients[0];
    HYBRIDC_UNROLL
    for (int n = 1; n < count; n++)
        sum = fma(sum, x, coefficients[n]);
    return sum;
}

#define HYBRIDC_POLYNOMIAL(x, coefficients)                                                                  \
    hybridc_horner(x, coefficients, (int)(sizeof(coefficients) / sizeof(coefficients)[0]))

// For |x| < 2^51. Ties go to the even one.
HYBRIDC_PORTABLE double hybridc_nearest_integer(double x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

HYBRIDC_PORTABLE bool hybridc_is_number(double x) {
    return fabs(x) < (double)INFINITY;
}

// Of a finite x other than 0: x is 2^exponent times the result, whose size is at least 1 and below 2.
HYBRIDC_PORTABLE double hybridc_significand(double x, int *exponent) {
    bool is_subnormal = fabs(x) < 0x1p-1022;
    double normal = is_subnormal ? hybridc_times(x, 0x1p54) : x;
    int power = (int)(hybridc_high_word(normal) >> 20 & 0x7ff) - 1023;
    *exponent = is_subnormal ? power - 54 : power;
    return hybridc_times_power_of_two(normal, -power);
}

// x 2^power, for an x within 2^±60. Only the last product may round.
HYBRIDC_PORTABLE double hybridc_scaled(double x, int power) {
    int bounded = power < -1800 ? -1800 : power > 1800 ? 1800 : power, half = bounded / 2;
    return hybridc_times(hybridc_times(x, hybridc_times_power_of_two(1, half)),
                         hybridc_times_power_of_two(1, bounded - half));
}

#endif
