// Each function of the math library, on vectors or lane by lane.
// RUN: %compare --targets=openmp %s -- -march=x86-64
// RUN: %compare --targets=openmp %s
// RUN: FileCheck %s < %t.compare/openmp/kernels/math.c
// CHECK: hybridc_lanes_acos(
// CHECK: [lane] = tgamma(
#include <math.h>
#include <stdio.h>

enum { N = 21, RESULTS = 8 };

static double x[N], odd[N], result[RESULTS][N];

int main(void) {
    for (int i = 0; i < N; i++) {
        x[i] = (i + 0.5) / N;
        odd[i] = i % 3 == 0 ? NAN : i % 3 == 1 ? -INFINITY : -2.5 * i;
    }
#pragma hybrid parallelRegion
    for (int i = 0; i < N; i++) {
        const double v = x[i];
        result[0][i] = acos(v) + acosh(1 + v) + asin(v) + asinh(v) + atan(v) + atanh(v) + atan2(v, -i);
        result[1][i] = cbrt(v) + cos(v) + cosh(v) + erf(v) + erfc(2 * v) + exp(v) + exp2(v) + expm1(v);
        result[2][i] = hypot(v, i) + log(v) + log10(v) + log1p(v) + log2(v) + pow(v, i) + pow(-v, 2);
        result[3][i] = sin(1e6 * v) + sinh(v) + tan(v) + tanh(v) + sqrt(v) + copysign(v, 3 - i) + fabs(v - 0.5);
        result[4][i] = tgamma(v) + floor(9 * v) + fmod(i, 2.5) + ldexp(v, i) + (double)lround(5 * v);
        result[5][i] = fmin(odd[i], v) < -1e9 ? 7 : fmin(v, odd[i]) + fmax(odd[i], v) + fmax(v, odd[i]);
        result[6][i] = isnan(odd[i]) ? 1 : isfinite(odd[i]) ? exp(odd[i]) : exp(odd[i]) + 2;
        result[7][i] = sqrtf((float)v) + fabsf((float)-v) + copysignf(fminf(fmaxf((float)odd[i], -9), 2), (float)(3 - i)) / 8 +
                        (fabsf(expf((float)v) - (float)exp(v)) < 1e-6f);
    }
    for (int n = 0; n < RESULTS; n++)
        for (int i = 0; i < N; i++)
            printf("%d %d %.11g\n", n, i, result[n][i]);
    return 0;
}
