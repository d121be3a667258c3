// Computes each function that --reproducible covers in a region and on the host, and counts the differences.
// With an argument, it prints a hash of the bits too.
#define _GNU_SOURCE
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { SAMPLES = 4000, MOST_RESULTS = 80 };

#define UNARY(name) *results++ = name(x), *results++ = name##f((float)x);
#define BINARY(name) *results++ = name(x, y), *results++ = name##f((float)x, (float)y);

static double (*const table[])(double) = {sin, exp};
static double inputs[SAMPLES + 1], outputs[SAMPLES][MOST_RESULTS];

static void evaluate(double x, double y, double *results) {
    UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(cbrt)
    UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh)
    UNARY(asinh) UNARY(acosh) UNARY(atanh) UNARY(erf) UNARY(erfc) UNARY(tgamma) UNARY(lgamma) UNARY(sqrt)
    BINARY(pow) BINARY(hypot) BINARY(atan2) BINARY(fmin) BINARY(fmax) BINARY(fmod)
    *results++ = table[x > y](x);
    *results++ = pow(x, 0.875) + pow(y, 3);

    // What compilers would fuse.
    float narrow = (float)x;
    narrow *= 1.1f;
    *results++ = narrow + (float)y;
    *results++ = x * y + x;
    *results++ = x * 0.1 - y / 3;
    *results++ = x / 0x1p1000 - y * 0x1p-1000;
    *results++ = x / y + 1;
}

static uint64_t bits_of(double value) {
    uint64_t bits = 0;
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    return bits;
}

int main(int count, char **words) {
    const double edges[] = {0, -0.0, 0, INFINITY, NAN, 1, -1, 0x1p-1074, 0x1p1023, -INFINITY};
    uint64_t state = 1;
    for (int n = 0; n <= SAMPLES; n++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        double fraction = (double)(int64_t)state * 0x1p-63;
        inputs[n] = n < 10 ? edges[n] : ldexp(fraction, n % 5 ? n % 7 : (int)(state >> 20 & 2047) - 1050);
    }
#pragma hybrid parallelRegion
    for (int n = 0; n < SAMPLES; n++)
        evaluate(inputs[n], inputs[n + 1], outputs[n]);

    uint64_t hash = 0;
    int differences = 0;
    for (int n = 0; n < SAMPLES; n++) {
        double on_host[MOST_RESULTS] = {0};
        evaluate(inputs[n], inputs[n + 1], on_host);
        for (int result = 0; result < MOST_RESULTS; result++) {
            hash = (hash ^ hash >> 29) * 1099511628211u + bits_of(outputs[n][result]);
            if (bits_of(outputs[n][result]) != bits_of(on_host[result]) && differences++ < 20)
                printf("result %d of %a and %a is %a, but %a on the host\n", result, inputs[n], inputs[n + 1],
                       outputs[n][result], on_host[result]);
        }
    }
    printf("%d differences\n", differences);
    if (count > 1 && words[1][0])
        printf("hash %016llx\n", (unsigned long long)hash);
    return 0;
}
