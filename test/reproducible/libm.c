// The libm of --reproducible must stay within the errors that docs/reproducible.md gives, follow C's special
// cases, and be exact where users count on it. The reference is glibc's long double. An argument sets the
// number of samples.
// RUN: %cc -O1 -I%runtime %s %runtime/reproducible_libm.c -lm -o %t && %t
#define _GNU_SOURCE
#include "hybridc_reproducible.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    double (*ours)(double);
    float (*ours_for_floats)(float);
    long double (*exact)(long double);
    double (*ours_of_two)(double, double);
    float (*ours_for_two_floats)(float, float);
    long double (*exact_of_two)(long double, long double);
} Function;

#define UNARY(name) {#name, hybridc_host_##name, hybridc_host_##name##f, name##l, NULL, NULL, NULL},
#define BINARY(name) {#name, NULL, NULL, NULL, hybridc_host_##name, hybridc_host_##name##f, name##l},
static const Function functions[] = {HYBRIDC_EACH_UNARY(UNARY) HYBRIDC_EACH_BINARY(BINARY)};

// 6381956970095103 * 2^797 is the double that lies nearest to a multiple of pi / 2.
static const double edges[] = {0, 0x1p-1074, DBL_MIN, 1e-300, 0x1p-60, 0x1p-28, 0.25, 0.5, 1 - 0x1p-53, 1, 1 + 0x1p-52,
    1.5, M_PI_2, 2, 3, M_PI, 8, 9, 27.5, 171.5, 172, 709.7, 710.4, 745, 746, 1023.5, 1074, 0x1p30, 0x1p52, 0x1p53 - 1,
    0x1p53, 1e22, 6381956970095103 * 0x1p797, 1e305, DBL_MAX, INFINITY, NAN};
enum { EDGES = 2 * sizeof edges / sizeof edges[0] };

static int failures;

static double edge(int n) {
    return n % 2 ? -edges[n / 2] : edges[n / 2];
}

static double sample(void) {
    static const double spans[] = {1, 4, 30, 750};
    double sign = lrand48() % 2 ? 1 : -1, fraction = drand48() + drand48() * 0x1p-48;
    switch (lrand48() % 6) {
    case 0:
        return sign * ldexp(1 + fraction, (int)(lrand48() % 2098) - 1074);
    case 1:
        return sign * ldexp(1 + fraction, (int)(lrand48() % 120) - 60);
    case 2:
        return (double)(lrand48() % 25 - 12) / 2 + sign * ldexp(fraction, -(int)(lrand48() % 64));
    default:
        return sign * fraction * spans[lrand48() % 4];
    }
}

// In units of the last place, of which `least` is the smallest. A wrong sign or class is infinitely wrong.
static double error_of(double value, long double exact, double rounded, int digits, double least) {
    if (isnan(value) || isnan(rounded))
        return isnan(value) && isnan(rounded) ? 0 : INFINITY;
    if (isinf(value) || isinf(rounded) || !signbit(value) != !signbit(rounded))
        return value == rounded && value != 0 ? 0 : INFINITY;
    long double unit = exact == 0 ? least : fmaxl(ldexpl(1, ilogbl(exact) - digits + 1), least);
    return (double)(fabsl(value - exact) / unit);
}

static long double exact_at(const Function *function, double x, double y) {
    return function->exact ? function->exact(x) : function->exact_of_two(x, y);
}

static void measure(const Function *function, double x, double y, double worst[2]) {
    // Between -20 and -2 lgamma has zeros, near which only its absolute error is small.
    bool may_cancel = function->exact == lgammal && x < -2;
    long double exact = exact_at(function, x, y), exact_for_floats = exact_at(function, (float)x, (float)y);
    double errors[] = {
        error_of(function->ours ? function->ours(x) : function->ours_of_two(x, y), exact, (double)exact,
                 DBL_MANT_DIG, may_cancel ? 0x1p-56 : DBL_TRUE_MIN),
        error_of(function->ours ? function->ours_for_floats((float)x)
                                : function->ours_for_two_floats((float)x, (float)y),
                 exact_for_floats, (float)exact_for_floats, FLT_MANT_DIG, FLT_TRUE_MIN)};
    bool is_harder = function->exact == erfl || function->exact == erfcl || function->exact_of_two == powl;
    const double limits[] = {is_harder ? 1.5 : 1, 0.501};
    for (int n = 0; n < 2; n++) {
        worst[n] = fmax(worst[n], errors[n]);
        if (errors[n] > limits[n] && failures++ < 40)
            printf("%s%s(%a, %a) is off by %g\n", function->name, n ? "f" : "", x, y, errors[n]);
    }
}

static void expect(const char *what, double value, double exact) {
    if (value != exact && failures++ < 40)
        printf("%s gives %.17g for %.17g\n", what, value, exact);
}

static void check_exact_results(void) {
    double power = 1, factorial = 1;
    for (int n = 0; n <= 22; n++) {
        expect("pow", hybridc_host_pow(10, n), power);
        expect("exp10", hybridc_host_exp10(n), power);
        expect("log10", hybridc_host_log10(power), n);
        expect("tgamma", hybridc_host_tgamma(n + 1), factorial);
        power *= 10;
        factorial *= n + 1;
    }
    for (int n = -1074; n <= 1023; n++) {
        expect("pow", hybridc_host_pow(2, n), ldexp(1, n));
        expect("exp2", hybridc_host_exp2(n), ldexp(1, n));
        expect("log2", hybridc_host_log2(ldexp(1, n)), n);
        expect("pow", hybridc_host_pow(n * n, 1.5), abs(n * n * n));
        expect("cbrt", hybridc_host_cbrt(n * n * n), n);
        expect("hypot", hybridc_host_hypot(3 * n, 4 * n), 5 * abs(n));
    }
    expect("fmin", 1 / hybridc_host_fmin(0.0, -0.0) + 1 / hybridc_host_fmin(-0.0, 0.0), -INFINITY);
    expect("fmax", 1 / hybridc_host_fmax(0.0, -0.0) + 1 / hybridc_host_fmax(-0.0, 0.0), INFINITY);
    expect("fmin and fmax", hybridc_host_fmin(NAN, 1) + hybridc_host_fmax(2, NAN), 3);
}

int main(int count, char **words) {
    long samples = count > 1 ? strtol(words[1], NULL, 10) : 20000;
    for (size_t index = 0; index < sizeof functions / sizeof functions[0]; index++) {
        const Function *function = &functions[index];
        double worst[2] = {0, 0};
        for (int n = 0; n < (function->ours ? EDGES : EDGES * EDGES); n++)
            measure(function, edge(n % EDGES), edge(n / EDGES), worst);
        for (long n = 0; n < samples; n++) {
            double x = sample();
            measure(function, x, sample(), worst);
        }
        printf("%-7s %.3f %.3f\n", function->name, worst[0], worst[1]);
    }
    check_exact_results();
    return failures > 0;
}
