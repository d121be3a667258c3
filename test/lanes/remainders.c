// A light loop leaves its last few iterations to scalar code, and on narrow vectors all that would need masks.
// Every length gives the serial result, sums too.
// RUN: %compare --targets=openmp %s -- -march=x86-64
// RUN: %compare --targets=openmp %s
// RUN: FileCheck %s < %t.compare/openmp/kernels/remainders.c
// CHECK: hybridc_vector_trips({{.*}}, 2, {{[0-9]}})
// CHECK: hybridc_vector_trips({{.*}}, 4, {{[0-9]}})
// CHECK: hybridc_vector_trips(
// CHECK-NOT: hybridc_vector_trips(
// CHECK: hybridc_lanes_exp(
#include <math.h>
#include <stdio.h>

enum { N = 3, NZ = 20 };

static double t[N][NZ], u[N][NZ];
static float single[N][NZ];
static int counts[N][NZ];

static double step(int nz) {
#pragma hybrid parallelRegion
    for (int i = 0; i < N; i++)
        for (int k = 1; k < nz; k++)
            t[i][k] = 0.5 * t[i][k] + u[i][k - 1];
    printf("%.12g\n", t[1][nz]);
#pragma hybrid parallelRegion
    for (int i = 0; i < N; i++)
        for (int k = 0; k <= nz; k++)
            if (counts[i][k] != 3) {
                single[i][k] = fmaxf(2 * single[i][k], 1);
                counts[i][k] += 1;
            }
    printf("%g\n", single[2][nz]);
    double sum = 0;
#pragma hybrid parallelRegion reduction(+ : sum)
    for (int k = nz; k >= 0; k--)
        sum += fmax(t[2][k], 0) * (k + 1) + (double)single[0][k] * counts[0][k];
    printf("%.12g\n", sum);
    // Equal arguments must give equal bits, wherever they lie.
#pragma hybrid parallelRegion
    for (int i = 0; i < N; i++)
        for (int k = 0; k < nz; k++)
            u[i][k] = exp(-t[i][k]);
    return u[0][0];
}

int main(void) {
    for (int nz = 0; nz < NZ; nz++) {
        for (int i = 0; i < N; i++)
            for (int k = 0; k < NZ; k++) {
                t[i][k] = u[i][k] = (i + 3 * k) % 7 - 2;
                single[i][k] = (float)(k % 5 - i);
                counts[i][k] = (i + k) % 4;
            }
        printf("%.12g\n", step(nz));
    }
    return 0;
}
