// Each spelling of a loop directive makes a region, in each place where one may stand.
// RUN: %compare --options=--from-openmp %s
// RUN: hybridc explain --from-openmp %s | FileCheck %s
#include "Inputs/fields.h"

enum { NX = 21, NY = 9, DEPTH = 2 };
#define SCRATCH i, j, value
#define PARALLEL_FOR(clauses) _Pragma(#clauses)

static double a[NY][NX], table[NY][3];
int i, j;

// CHECK: privates_1{{.*}}: threads over ({{[ij], [ij]}})
static void privates(const double scale) {
    double value, weights[3] = {1, 2, 3}, last[2] = {0, 0}, largest = 0;
#pragma omp parallel for collapse(DEPTH), private(SCRATCH) firstprivate(scale, weights) lastprivate(last) \
    lastprivate(conditional: largest) num_threads(2) proc_bind(close) if (parallel: NX * NY > 100)
    for (j = 0; j < NY; j++)
        for (i = 0; i < NX; i++) {
            weights[0] = i;
            value = scale * (weights[0] + weights[1 + j % 2]);
            a[j][i] = value;
            last[0] = value, last[1] = j;
            if (i + j == 11)
                largest = value;
        }
    printf("%.12e %.12e %.12e\n", last[0], last[1], largest);
}

// CHECK: reductions_1: threads over
static void reductions(double *flux) {
    double debt = 0;
    int all = 1;
    PARALLEL_FOR(omp parallel for simd reduction(-: debt) reduction(+: table[1:2][:], flux[:3]) reduction(&&: all))
    for (int i = 0; i < NX; i++) {
        debt -= a[1][i];
        table[1 + i % 2][i % 3] += a[2][i];
        flux[i % 3] += a[3][i];
        all = all && a[4][i] > 0;
    }
    printf("%.12e %d\n", debt, all);
}

// CHECK: places_1: threads over
// CHECK: places_2: threads over
// CHECK: places_3: threads over
// CHECK: places_4: threads over
// CHECK: places_5: threads over
// CHECK-NOT: places_6
static void places(int is_threaded) {
    if (is_threaded)
#pragma omp parallel
#pragma omp for
        for (int n = NX - 1; n >= 0; n -= 2)
            a[0][n] += 1;
    else
        a[0][0] = 0;
#pragma omp target data map(tofrom: a)
    {
#pragma omp target teams distribute parallel for map(tofrom: a[1:1][:]) if (is_threaded)
        for (int n = 0; n < NX; n++)
            a[1][n] += 2;
    }
#pragma omp parallel for
#pragma hybrid parallelRegion domName(m, n)
    for (int m = 0; m < NY; m++)
#pragma omp parallel for
        for (int n = 0; n < NX; n++)
            a[m][n] *= 1.5;
#pragma omp parallel loop
    for (int m = 0; m < NY; m++) {
        double sum = 0;
#pragma omp simd reduction(+: sum)
        for (int n = 0; n < NX; n++)
            sum += a[m][n];
        a[m][0] = sum;
    }
    // The inner loop is another one, whatever its variable is called.
#pragma omp parallel for
    for (int m = 0; m < NY; m++) {
        double *row = a[m];
        for (int m = 1; m < NX; m++)
            row[m] += 0.5 * row[m - 1];
    }
}

int main(int argc, char **argv) {
    (void)argv;
    double *flux = new_field(3, 1);
    privates(0.5);
    reductions(flux);
    places(argc);
    show("a", NY * NX, (double *)a);
    show("table", NY * 3, (double *)table);
    show("flux", 3, flux);
    return 0;
}
