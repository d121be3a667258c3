// A kernel declines where its assumptions fail, and the loop then runs as written. Merged regions fall apart.
// RUN: %compare --targets=openmp %s -- -D_GNU_SOURCE
// RUN: env HYBRIDC_PROFILE=1 %t.compare/openmp/program 2>&1 | FileCheck %s
// CHECK-DAG: {{^}}shift_1 3
// CHECK-DAG: shift_1 ran its general form 1 time: its arrays may overlap
// CHECK-DAG: sweep_1 ran its general form 2 times: a loop is too short or too long
// CHECK-DAG: {{^}}smooth_2_merged 1
// CHECK-DAG: smooth_2_merged2 ran its general form 1 time
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 19, NZ = 20 };

typedef struct {
    double *floor;
} Limits;

static double field[N][NZ], other[N][NZ], flux[N][NZ];

static void report(void) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int k = 0; k < NZ; k++)
            sum += (field[i][k] + 3 * other[i][k]) * (i + k);
    printf("%.12g\n", sum);
}

// With one array for both, the levels depend on each other. `limits` need not exist unless it is used.
static void shift(double (*from)[NZ], double (*to)[NZ], const Limits *limits, int has_limits) {
#pragma hybrid parallelRegion
    for (int i = 0; i < N; i++)
        for (int k = 1; k < NZ; k++) {
            double value = from[i][k - 1] > 0 ? 1 / from[i][k - 1] : 2;
            to[i][k] = has_limits ? fmax(value, limits->floor[k]) : value;
        }
}

static void smooth(double (*from)[NZ], double (*to)[NZ]) {
#pragma hybrid parallelRegion
    for (int i = 0; i < N; i++)
        for (int k = 0; k < NZ; k++)
            flux[i][k] = 0.5 * from[i][k];
#pragma hybrid parallelRegion
    for (int i = 1; i < N; i++)
        for (int k = 0; k < NZ; k++)
            to[i][k] = flux[i][k] + flux[i - 1][k];
}

static void sweep(int ny, int nx, int nz) {
    double (*x)[nx][nz] = calloc(ny, sizeof *x);
#pragma hybrid parallelRegion domName(j, i)
    for (int j = 0; j < ny; j++)
        for (int i = 0; i < nx; i++)
            for (int k = 1; k < nz; k++)
                x[j][i][k] = (x[j][i][k] + i + 1) / (2 + x[j][i][k - 1]);
    printf("%.12g\n", x[ny - 1][nx - 1][nz - 1]);
    free(x);
}

int main(int argc, char **argv) {
    (void)argv;
    for (int i = 0; i < N; i++)
        for (int k = 0; k < NZ; k++)
            field[i][k] = (i * k) % 4;
    const Limits *nowhere = (const Limits *)((size_t)argc << 40);
    shift(field, other, nowhere, argc > 1);
    report();
    shift(field, field, nowhere, argc > 1);
    report();
    smooth(field, other);
    report();
    smooth(other, argc > 1 ? field : other);
    report();
    sweep(3, N, NZ);
    sweep(3, argc, NZ);
    sweep(1, 3, 40000);
    // Lanes that are off would divide by zero.
    field[0][0] = other[0][0] = 0;
    feenableexcept(FE_DIVBYZERO | FE_INVALID);
    shift(field, other, nowhere, argc > 1);
    report();
    smooth(other, field);
    report();
    return 0;
}
