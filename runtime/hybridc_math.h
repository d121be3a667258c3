// Inline mathematics for kernels. Each function has a short path for ordinary arguments, and leaves the rest
// to libm. test/runtime/math.c bounds their errors. The polynomials are Chebyshev fits.
#ifndef HYBRIDC_MATH_H
#define HYBRIDC_MATH_H

// The leading 32 bits of ln 2, whose product with an exponent is exact, and the rest.
#define HYBRIDC_LN2_HIGH 0.6931471803691238
#define HYBRIDC_LN2_LOW 1.9082149292705877e-10

// The parts that hybridc_libm.h builds on. No sum in them takes a plain product, so no compiler can fuse one.
#if defined(HYBRIDC_CUDA) && defined(HYBRIDC_REPRODUCIBLE)
#define HYBRIDC_PORTABLE static __host__ __device__ inline
#elif defined(HYBRIDC_OPENACC) && defined(HYBRIDC_REPRODUCIBLE)
// GCC 12 crashes on an offloaded function that returns a pair of doubles.
#define HYBRIDC_PORTABLE HYBRIDC_INLINE __attribute__((always_inline))
#else
#define HYBRIDC_PORTABLE HYBRIDC_INLINE
#endif

#define HYBRIDC_DEFINE_CHOICES(T, suffix)                                                                    \
    HYBRIDC_INLINE T hybridc_fmin##suffix(T a, T b) {                                                        \
        return b < a || HYBRIDC_IS_NAN(a) ? b : a;                                                           \
    }                                                                                                        \
    HYBRIDC_INLINE T hybridc_fmax##suffix(T a, T b) {                                                        \
        return b > a || HYBRIDC_IS_NAN(a) ? b : a;                                                           \
    }
HYBRIDC_DEFINE_CHOICES(double, )
HYBRIDC_DEFINE_CHOICES(float, f)

HYBRIDC_PORTABLE uint64_t hybridc_bits(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

HYBRIDC_INLINE bool hybridc_differ(double a, double b) {
    return hybridc_bits(a) != hybridc_bits(b);
}

// The sign, the exponent and the first 20 bits of the fraction.
HYBRIDC_PORTABLE uint32_t hybridc_high_word(double x) {
    return (uint32_t)(hybridc_bits(x) >> 32);
}

HYBRIDC_PORTABLE double hybridc_times_power_of_two(double x, int power) {
#ifdef __CUDA_ARCH__
    return __hiloint2double(__double2hiint(x) + power * (1 << 20), __double2loint(x));
#else
    uint64_t bits = hybridc_bits(x) + ((uint64_t)power << 52);
    memcpy(&x, &bits, sizeof x);
    return x;
#endif
}

HYBRIDC_PORTABLE bool hybridc_is_positive_normal(double x) {
    return hybridc_high_word(x) - 0x00100000u < 0x7fe00000u;
}

// Whether |x| < 704, so that e to the x is a normal number.
HYBRIDC_PORTABLE bool hybridc_is_moderate(double x) {
    return (hybridc_high_word(x) & 0x7fffffffu) < 0x40860000u;
}

#ifdef HYBRIDC_CUDA
// The hardware's first 20 bits.
HYBRIDC_INLINE double hybridc_rough_reciprocal(double x) {
    double rough;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(rough) : "d"(x));
    return rough;
}

HYBRIDC_INLINE double hybridc_normal_reciprocal(double x) {
    double rough = hybridc_rough_reciprocal(x), error = fma(-x, rough, 1.0);
    return fma(rough, fma(error, error, error), rough);
}

// The high word of a double, read as a float, compares its exponent in one instruction.
HYBRIDC_INLINE float hybridc_coarse(double x) {
    return __int_as_float(__double2hiint(x));
}

static __device__ __noinline__ double hybridc_unusual_quotient(double a, double b) {
    return a / b;
}

// Markstein's correction gives the correctly rounded quotient from the nearest reciprocal. The compiler's own
// division is slow for a zero numerator, and shares nothing between divisions by one value.
HYBRIDC_INLINE double hybridc_corrected_quotient(double a, double b, double reciprocal) {
    const float least_numerator = 0x1p-119f, least_quotient = 0x1p-126f; // as doubles, 2^-959 and 2^-1015
    double first = a * reciprocal, quotient = fma(fma(-b, first, a), reciprocal, first);
    // The product with zero turns a huge divisor into NaN.
    if (fabsf(hybridc_coarse(a)) >= least_numerator &&
        fabsf(fmaf(0, hybridc_coarse(b), hybridc_coarse(quotient))) > least_quotient)
        return quotient;
    return a == 0 && first == 0 ? first : hybridc_unusual_quotient(a, b);
}

HYBRIDC_INLINE double hybridc_divided(double a, double b) {
    double rough = __hiloint2double(__double2hiint(hybridc_rough_reciprocal(b)), 1),
           error = fma(-b, rough, 1.0);
    double close = fma(rough, fma(error, error, error), rough);
    return hybridc_corrected_quotient(a, b, fma(close, fma(-b, close, 1.0), close));
}

#define hybridc_divided_by_constant(a, b) hybridc_corrected_quotient(a, b, 1 / (b))

// Without a branch. Subnormal arguments and results count as zero.
HYBRIDC_INLINE double hybridc_reciprocal(double x) {
    double refined = hybridc_normal_reciprocal(x);
    return (~hybridc_high_word(refined) & 0x7ff00000u) ? refined : hybridc_rough_reciprocal(x);
}

HYBRIDC_INLINE double hybridc_relaxed_sqrt(double x) {
    double rough;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(rough) : "d"(x));
    double root = x * rough, error = fma(-root, rough, 1.0);
    root = fma(root * error, fma(error, 0.375, 0.5), root);
    return hybridc_is_positive_normal(x) ? root : hybridc_high_word(x) > 0x80000000u ? rough : x;
}
#else
HYBRIDC_INLINE double hybridc_reciprocal(double x) {
    return 1 / x;
}

#define hybridc_normal_reciprocal hybridc_reciprocal
#define hybridc_relaxed_sqrt sqrt
#endif

// e to the `x + correction`, for a moderate x.
HYBRIDC_PORTABLE double hybridc_moderate_exp(double x, double correction) {
    const double rounder = 6755399441055744.0; // 1.5 * 2^52 leaves the nearest integer in the low bits
    double rounded = fma(x, 1.4426950408889634, rounder), power = rounded - rounder;
    double r = fma(power, -HYBRIDC_LN2_HIGH, x) + fma(power, -HYBRIDC_LN2_LOW, correction);
    double sum = 2.5100472505694996e-08;
    sum = fma(sum, r, 2.7620201591031547e-07);
    sum = fma(sum, r, 2.7557268276905696e-06);
    sum = fma(sum, r, 2.4801521057868204e-05);
    sum = fma(sum, r, 0.00019841269863171557);
    sum = fma(sum, r, 0.0013888888917367081);
    sum = fma(sum, r, 0.008333333333330039);
    sum = fma(sum, r, 0.041666666666623824);
    sum = fma(sum, r, 0.16666666666666669);
    sum = fma(sum, r, 0.5000000000000001);
    return hybridc_times_power_of_two(fma(fma(sum, r, 1.0), r, 1.0), (int)(uint32_t)hybridc_bits(rounded));
}

HYBRIDC_INLINE double hybridc_exp(double x) {
    return hybridc_is_moderate(x) ? hybridc_moderate_exp(x, 0) : exp(x);
}

// A positive normal x is 2^power (1 + s) / (1 - s) with |s| < 0.172, so ln x = power ln 2 + 2 s + tail.
typedef struct {
    double power, s, tail;
    double s_error;
} HybridcLogarithm;

HYBRIDC_PORTABLE HybridcLogarithm hybridc_logarithm(double x) {
    const uint32_t root_of_half = 0x3fe6a09e;
    int power = (int)(hybridc_high_word(x) - root_of_half) >> 20;
    double mantissa = hybridc_times_power_of_two(x, -power), excess = mantissa - 1;
#ifdef HYBRIDC_REPRODUCIBLE
    double reciprocal = 1 / (mantissa + 1);
#else
    double reciprocal = hybridc_normal_reciprocal(mantissa + 1);
#endif
    double s = excess * reciprocal, square = s * s;
    double sum = 0.1308723619665962;
    sum = fma(sum, square, 0.13268714792348096);
    sum = fma(sum, square, 0.15386241881938595);
    sum = fma(sum, square, 0.18181795600060793);
    sum = fma(sum, square, 0.22222222392089008);
    sum = fma(sum, square, 0.28571428570801954);
    sum = fma(sum, square, 0.4000000000000088);
    sum = fma(sum, square, 0.6666666666666666);
    HybridcLogarithm parts = {(double)power, s, sum * square * s,
                              fma(-s, excess, fma(-2.0, s, excess)) * reciprocal};
    return parts;
}

HYBRIDC_PORTABLE double hybridc_normal_ln(double x) {
    HybridcLogarithm parts = hybridc_logarithm(x);
    double rest = fma(2.0, parts.s_error, fma(parts.power, HYBRIDC_LN2_LOW, parts.tail));
    return fma(parts.power, HYBRIDC_LN2_HIGH, fma(2.0, parts.s, rest));
}

HYBRIDC_INLINE double hybridc_ln(double x) {
    double result = hybridc_normal_ln(x);
    return hybridc_is_positive_normal(x) ? result : log(x);
}

HYBRIDC_INLINE double hybridc_unusual_pow(double x, double y) {
    return hybridc_bits(x) == 0 && y > 0 ? 0 : pow(x, y);
}

// For |y| up to 16. The logarithm is held in two doubles, since y magnifies its error. Returns whether the
// arguments were ordinary.
HYBRIDC_PORTABLE bool hybridc_try_pow(double x, double y, double *result) {
    HybridcLogarithm parts = hybridc_logarithm(x);
    double high = fma(2.0, parts.s, parts.power * HYBRIDC_LN2_HIGH);
    double low = fma(2.0, parts.s, fma(parts.power, HYBRIDC_LN2_HIGH, -high)) +
                 fma(2.0, parts.s_error, fma(parts.power, HYBRIDC_LN2_LOW, parts.tail));
    double sum = high + low, product = y * sum;
    *result = hybridc_moderate_exp(product, fma(y, low - (sum - high), fma(y, sum, -product)));
    return hybridc_is_positive_normal(x) && hybridc_is_moderate(product);
}

HYBRIDC_INLINE double hybridc_pow(double x, double y) {
    double result;
    return hybridc_try_pow(x, y, &result) ? result : hybridc_unusual_pow(x, y);
}

// Its relative error is about that of y ln x.
HYBRIDC_INLINE double hybridc_relaxed_pow(double x, double y) {
    HybridcLogarithm parts = hybridc_logarithm(x);
    double product = y * fma(parts.power, HYBRIDC_LN2_HIGH + HYBRIDC_LN2_LOW, fma(2.0, parts.s, parts.tail));
    double result = hybridc_moderate_exp(product, -0.0);
    return hybridc_is_positive_normal(x) && hybridc_is_moderate(product) ? result : hybridc_unusual_pow(x, y);
}

HYBRIDC_INLINE double hybridc_pow_times_exp(double x, double y, double z) {
    HybridcLogarithm parts = hybridc_logarithm(x);
    double sum =
        fma(y, fma(parts.power, HYBRIDC_LN2_HIGH + HYBRIDC_LN2_LOW, fma(2.0, parts.s, parts.tail)), z);
    double result = hybridc_moderate_exp(sum, -0.0);
    return hybridc_is_positive_normal(x) && hybridc_is_moderate(sum) ? result : pow(x, y) * exp(z);
}

// For a small constant n, which leaves only the products.
HYBRIDC_INLINE double hybridc_whole_power(double x, int n) {
    double square = x * x, fourth = square * square;
    int size = n < 0 ? -n : n;
    double product = (size & 1 ? x : 1) * (size & 2 ? square : 1) * (size & 4 ? fourth : 1) *
                     (size & 8 ? fourth * fourth : 1);
    return n < 0 ? hybridc_reciprocal(product) : product;
}

#endif
