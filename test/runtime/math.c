// The inline functions must stay within their stated errors, and give libm's answers for unusual arguments.
// RUN: %cc -O2 -I%runtime %s %runtime/{failure,ranks}.c -lm -o %t && %t | FileCheck %s
// CHECK:      exp within 1.0 ulp
// CHECK-NEXT: ln within 1.0 ulp
// CHECK-NEXT: pow within 2.0 ulp
// CHECK-NEXT: 0 unusual arguments differ
#define HYBRIDC_EMULATE
#include "hybridc_launch.h"

#include <float.h>
#include <stdio.h>

static double uniform(double low, double high) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * ldexp((double)(state >> 11), -53);
}

static double error_of(double value, long double exact) {
    return (double)(fabsl(value - exact) / ldexp(1, ilogb((double)exact) - (DBL_MANT_DIG - 1)));
}

static void report(const char *name, double worst, double bound) {
    printf("%s %s %.1f ulp: %.2f\n", name, worst <= bound ? "within" : "beyond", bound, worst);
}

static bool differs(double value, double expected) {
    if (isnan(expected) || isinf(expected) || expected == 0)
        return isnan(expected) ? !isnan(value) : value != expected || signbit(value) != signbit(expected);
    return !(fabs(value - expected) <= 4 * DBL_EPSILON * fabs(expected));
}

static int count_unusual(void) {
    const double values[] = {0.0,     -0.0,    1,     -1,   -2.5,     0.3,       5e-324, 1e-310,
                             DBL_MIN, DBL_MAX, 709.7, -745, INFINITY, -INFINITY, NAN};
    int count = 0;
    for (size_t n = 0; n < sizeof values / sizeof *values; n++) {
        double x = values[n];
        count += differs(hybridc_exp(x), exp(x)) + differs(hybridc_ln(x), log(x));
        count += differs(hybridc_pow(x, 0.875), pow(x, 0.875)) + differs(hybridc_pow(x, -3.3), pow(x, -3.3));
        count += differs(hybridc_fmin(x, 2), fmin(x, 2)) + differs(hybridc_fmax(2, x), fmax(2, x));
    }
    return count;
}

int main(void) {
    double exp_error = 0, ln_error = 0, pow_error = 0;
    for (int n = 0; n < 1000000; n++) {
        double scale = n % 2 ? 1 : 700, power = uniform(-scale, scale), x = exp(power), y = uniform(-16, 16);
        exp_error = fmax(exp_error, error_of(hybridc_exp(power), expl(power)));
        ln_error = fmax(ln_error, error_of(hybridc_ln(x), logl(x)));
        x = exp(power / (n % 2 ? 1 : 17));
        pow_error = fmax(pow_error, error_of(hybridc_pow(x, y), powl(x, y)));
    }
    report("exp", exp_error, 1);
    report("ln", ln_error, 1);
    report("pow", pow_error, 2);
    printf("%d unusual arguments differ\n", count_unusual());
    return 0;
}
