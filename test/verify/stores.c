// Each way of storing must be undone before the target runs, or `+=` would count twice. What dies with a region
// must be neither undone nor compared, and a region prints once.
// EACH-TARGET: emulate openmp
// RUN: %compare --options=--verify %s
// RUN: env OMP_NUM_THREADS=3 %t.compare/%target/program 2>&1 >/dev/null | FileCheck %s --implicit-check-not='not checked'
// CHECK:      columns_1 2 {{.*}} agrees
// CHECK-NEXT: records_1 2 {{.*}} agrees
// CHECK-NEXT: scratch_1 2 {{.*}} agrees
// CHECK-NEXT: row_1     2 {{.*}} agrees
// CHECK-NEXT: rows_1    2 {{.*}} agrees
// CHECK-NEXT: regions that agree with the serial code: 5 of 5
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NX = 7, NY = 5, NZ = 4 };

typedef struct {
    char kind;
    double wind[2];
    unsigned is_wet : 1, level : 5;
} Cell;

static double t[NY][NX][NZ], work[NZ];
static int exponents[NY][NX], i, k;
static Cell cells[NY][NX];

static void add(int count, double *to, double amount) {
    while (count-- > 0)
        *to++ += amount;
}

static void mix(double *column, int *exponent) {
    double copy[NZ], *heap = malloc(sizeof copy);
    memcpy(copy, column, sizeof copy);
    memset(heap, 0, sizeof copy);
    add(NZ, heap, copy[1]);
    add(NZ, copy, heap[2]);
    add(NZ, column, 1);
    memmove(column + 1, copy, 2 * sizeof *copy);
    column[0] += frexp(column[3], exponent);
    free(heap);
}

static void columns(void) {
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++) {
            t[j][i][1] += i + 0.5 * j;
            if (i == 3)
                goto mixed;
            mix(t[j][i], &exponents[j][i]);
        mixed:
#if NZ > 2
            if (i == 2 && j == 1)
                printf("%g\n", t[j][i][2]);
#endif
        }
}

static void reverse(double *to, const double *from) {
    for (int level = 0; level < NZ; level++)
        to[level] = from[NZ - 1 - level] + 1;
}

// On `openmp` the first thread uses the original `reversed`.
static void mix_levels(int j, int n) {
    static double reversed[NZ];
    reverse(reversed, t[j][n]);
    reverse(t[j][n], reversed);
}

static double records(void) {
    register double total = 1;
#pragma hybrid parallelRegion domName(i, j) reduction(+ : total)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++) {
            Cell *cell = &cells[j][i];
            *cell = (Cell){'a', {cell->wind[0] + t[j][i][0], 1}, 0, cell->level};
            cell->level++;
            mix_levels(j, i);
            total += cell->wind[0] * cell->level * exponents[j][i];
        }
    return total;
}

static void scratch(void) {
    double step;
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < NY; j++)
        for (i = 0; i < NX; i++) {
            step = 0.25 * i;
            for (k = 0; k < NZ; k++)
                work[k] = t[j][i][k] + step;
            for (k = 0; k < NZ; k++)
                t[j][i][k] += work[NZ - 1 - k];
        }
}

static void row(int j) {
    double amount = j;
#pragma hybrid parallelRegion domName(n)
    for (int n = 0; n < NX; n++)
        add(NZ, t[j][n], amount);
}

static void rows(void) {
#pragma hybrid parallelRegion domName(j)
    for (int j = 0; j < NY; j++)
        row(j);
}

int main(void) {
    for (int turn = 0; turn < 2; turn++) {
        columns();
        printf("%.12e\n", records());
        scratch();
        row(1);
        rows();
    }
    printf("%.12e\n", t[1][2][3] + t[4][6][0]);
}
