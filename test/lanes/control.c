// Columns that branch, loop and return differently give the serial results in lock step.
// RUN: %compare --targets=openmp --options='--set lanes=1' %s -- -march=x86-64
// RUN: %compare --targets=openmp --options='--set lanes=1 --disable=fuse,carry,tile' %s
// RUN: %hybridc translate --target=openmp --set lanes=1 --remarks -o %t.out %s 2> %t.remarks
// RUN: FileCheck %s < %t.remarks --implicit-check-not='as written' --implicit-check-not='cannot run'
// RUN: FileCheck %s --check-prefix=CODE < %t.out/kernels/control.c
// RUN: make -s -C %t.out CC=clang-19 WARNINGS='-Wall -Wextra -Werror' OPTIMIZE='-O2 -march=native'
// RUN: %cc -Wno-unknown-pragmas %s -lm -o %t.serial && %t.serial > %t.expected && %t.out/program | diff - %t.expected
// CHECK-COUNT-4: lock step
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 45, NZ = 11 };

typedef struct {
    short count;
    double weight[2];
    bool is_wet;
} Cell;

static double a[N][NZ], out[N];
static Cell cells[N];

static void report(const char *name) {
    printf("%s", name);
    for (int i = 0; i < N; i++)
        printf(" %.9g", out[i]);
    printf("\n");
}

static int collatz(unsigned value) {
    for (int steps = 0; steps < 40; steps++) {
        if (value == 1)
            return steps;
        value = value % 2 ? 3 * value + 1 : value >> 1;
    }
    return -1;
}

// A counter stays a scalar though lanes leave its loop at different levels.
// CODE-LABEL: void exits_1_fast(
// CODE: int k;
// CODE: hybridc_i32 top;
static void exits(int nz) {
#pragma hybrid parallelRegion
    for (int i = N - 1; i >= 0; i -= 2) {
        double sum = collatz(i + 1);
        for (int k = 0; k < nz; k++) {
            if (a[i][k] < 2)
                continue;
            for (int m = 0; m <= k; m++) {
                if (a[i][m] > 11)
                    goto found;
                if (m * 3 > i)
                    break;
                sum += a[i][m];
            }
            if (sum > 90)
                break;
        }
        sum = -sum;
    found:;
        int top = i % 5;
        do
            sum += a[i][top++];
        while (top < nz && a[i][top] > 4);
        if (top == 3)
            continue;
        out[i] = sum + 1000 * top;
    }
    report("exits");
}

static void smooth(int nz, const double *from, double *to, double *largest) {
    for (int k = 0; k < nz; k++) {
        to[k] = from[k] + from[(k + 1) % nz];
        *largest = to[k] > *largest ? to[k] : *largest;
    }
}

static void own_arrays(int nz) {
#pragma hybrid parallelRegion
    for (int i = 0; i < N; i++) {
        double first[nz], second[nz], largest = 0, *now = first, *next = second;
        int counts[2][3] = {{0}};
        for (int k = 0; k < nz; k++) {
            first[k] = a[i][k];
            counts[k % 2][(int)a[i][k] % 3]++;
        }
        for (int pass = 0; pass < i % 4; pass++) {
            smooth(nz, now, next, &largest);
            double *old = now;
            now = next;
            next = old;
        }
        out[i] = now[i % nz] + largest + 100 * counts[i % 2][1];
    }
    report("own arrays");
}

static void types(void) {
#pragma hybrid parallelRegion
    for (unsigned long i = 0; i != N; i++) {
        Cell *cell = &cells[i];
        unsigned char wrapped = (unsigned char)(i * 37);
        unsigned hash = (unsigned)i * 2654435761u;
        signed char small = (signed char)(wrapped >> 1);
        hash ^= hash >> (i % 13 + 1);
        wrapped += 200;
        cell->count = (short)(small * 300);
        cell->is_wet = a[i][0] > 5;
        cell->weight[cell->is_wet] += (float)hash / 4;
        const double *end = a[i] + i % NZ, *walker = a[i];
        while (walker < end && *walker != 7)
            walker++;
        out[i] = cell->weight[1] + (double)(walker - a[i]) + cell->count + wrapped + abs(-small) + !cell->is_wet +
                 (double)(~hash & 7) + a[hash % N][1];
    }
    report("types");
}

static void totals(int nz) {
    double sum = 1, lowest = 5;
    long wet = 0, idle = 2;
    bool any = false;
#pragma hybrid parallelRegion reduction(+ : sum, wet, idle) reduction(min : lowest) reduction(|| : any)
    for (int i = 0; i < N; i++)
        for (int k = 0; k < nz && a[i][k] != 3; k++) {
            sum += a[i][k];
            wet++;
            if (a[i][k] + 1 < lowest)
                lowest = a[i][k] + 1;
            any = any || a[i][k] == 12;
        }
    printf("totals %g %ld %g %d\n", sum, wet + idle, lowest, any);
}

int main(int argc, char **argv) {
    (void)argv;
    for (int i = 0; i < N; i++)
        for (int k = 0; k < NZ; k++)
            a[i][k] = (i * 7 + k * k * 3 + i * k) % 13;
    exits(NZ * argc);
    own_arrays(NZ * argc);
    types();
    totals(NZ * argc);
    return 0;
}
