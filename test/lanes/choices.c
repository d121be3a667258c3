// The cost model takes the loop that gains most, and says why a region has no kernel.
// RUN: %compare --targets=openmp %s
// RUN: %hybridc translate --target=openmp --remarks -o %t.out %s 2>&1 | grep -F '[lanes]' | sort -t: -k2n | FileCheck %s
// RUN: clang-19 -fopenmp -O1 -Wall -Wextra -Werror -I%t.out/runtime -c %t.out/kernels/choices.c -o %t.o
// RUN: %hybridc explain --target=openmp %s | FileCheck %s --check-prefix=EXPLAIN
// RUN: %hybridc translate --target=openmp --disable=lanes -o %t.off %s && test ! -e %t.off/kernels/choices.c
// RUN: %hybridc translate --target=openmp --reproducible -o %t.same %s && test ! -e %t.same/kernels/choices.c
// EXPLAIN-DAG: in lock step
// EXPLAIN-DAG: runs as written, since it calls 'printf'
#include <math.h>
#include <stdio.h>

enum { N = 40, NZ = 24, ROW = 16 };

static double t[N][NZ], u[N][NZ], blocks[3][NZ][ROW], bins[4];
static float single[N][NZ];

static void vector_loops(int nz, int count) {
#pragma hybrid parallelRegion
    for (int i = 0; i < N; i++)
        // CHECK: choices.c:[[@LINE+1]]:{{.*}} lock step
        for (int k = 1; k < nz; k++)
            u[i][k] = fmax(t[i][k], t[i][k - 1]);
    printf("%g\n", u[3][4]);
#pragma hybrid parallelRegion
    // CHECK: choices.c:[[@LINE+1]]:{{.*}} lock step
    for (int i = 0; i < N; i++)
        for (int k = 1; k < nz; k++)
            t[i][k] = (t[i][k] + u[i][k]) / (2 + t[i][k - 1]);
    printf("%.12g\n", t[7][9]);
#pragma hybrid parallelRegion
    for (int i = 0; i < N; i++)
        // CHECK: choices.c:[[@LINE+1]]:{{.*}} `omp simd`
        for (int k = 0; k < nz; k++)
            single[i][k] = 2 * sqrtf(single[i][k]) + 1;
    printf("%g\n", single[1][2]);
#pragma hybrid parallelRegion
    for (int b = 0; b < 3; b++)
        for (int k = 1; k < nz; k++)
            // CHECK: choices.c:[[@LINE+1]]:{{.*}} lock step
            for (int l = 0; l < count; l++)
                blocks[b][k][l] = exp(-blocks[b][k - 1][l]) + l;
    printf("%.12g\n", blocks[2][NZ - 1][5]);
}

static void scalar_loops(void) {
#pragma hybrid parallelRegion
    // CHECK: choices.c:[[@LINE+1]]:{{.*}} no loop of this region would gain
    for (int i = 0; i < N; i++)
        u[i][0] = t[i][NZ - 1];
    printf("%.12g\n", u[5][0]);
#pragma hybrid parallelRegion reduction(+ : bins)
    // CHECK: choices.c:[[@LINE+1]]:{{.*}} as written, since it reduces into an array
    for (int i = 0; i < N; i++)
        bins[i % 4] += t[i][1];
#pragma hybrid parallelRegion
    // CHECK: choices.c:[[@LINE+1]]:{{.*}} as written, since it calls 'printf'
    for (int i = 0; i < N; i++)
        if (i == 3)
            printf("%.12g\n", bins[1]);
}

int main(int argc, char **argv) {
    (void)argv;
    for (int i = 0; i < N; i++)
        for (int k = 0; k < NZ; k++)
            t[i][k] = (i + 2 * k) % 5;
    vector_loops(NZ * argc, ROW - argc);
    scalar_loops();
    return 0;
}
