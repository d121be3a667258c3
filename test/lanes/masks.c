// A lane that is off neither faults nor writes: each array ends at a page that cannot be touched, and what the
// program only reads lies in pages that cannot be written.
// RUN: %compare --targets=openmp --options='--set lanes=1' %s -- -march=x86-64
// RUN: %compare --targets=openmp --options='--set lanes=1' %s
// RUN: %compare --targets=openmp --options='--set lanes=2' %s
// RUN: %hybridc translate --target=openmp --set lanes=1 --remarks -o %t.out %s 2> %t.remarks
// RUN: FileCheck %s < %t.remarks --implicit-check-not='as written' --implicit-check-not='cannot run'
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE = 4096, COLUMNS = 37, LEVELS = 13, ROOM = 16 * PAGE };

static void *before_guard(size_t bytes) {
    char *memory = aligned_alloc(PAGE, ROOM + PAGE);
    mprotect(memory + ROOM, PAGE, PROT_NONE);
    return memory + ROOM - bytes;
}

static void print_sum(const char *name, const double *values, int count) {
    double sum = 0;
    for (int n = 0; n < count; n++)
        sum += values[n] * (n % 7 + 1);
    printf("%s %.12g\n", name, sum);
}

static void tails(int n, int nz) {
    double *a = before_guard(sizeof *a * n * nz), *b = before_guard(sizeof *b * n * nz);
    float *c = before_guard(sizeof *c * n);
    for (int m = 0; m < n * nz; m++)
        a[m] = m % 11;
#pragma hybrid parallelRegion
    // CHECK: masks.c:[[@LINE+2]]:{{.*}} transposed copies
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < nz; k++)
            b[i * nz + k] = 2 * a[i * nz + k] + (k + 1 < nz ? a[i * nz + k + 1] : 0);
        c[i] = (float)b[i * nz];
        if (i % 3 != 1)
            c[i] += c[i];
    }
    print_sum("tails", b, n * nz);
    printf("%g\n", c[n - 1]);
}

// The last columns have no memory, and others have no divisor.
static void branches(int n, const double *absent) {
    int present = n - 10;
    double *a = before_guard(sizeof *a * present), *result = calloc(n, sizeof *result);
    const double **rows = calloc(n, sizeof *rows);
    int *index = malloc(n * sizeof *index);
    for (int i = 0; i < n; i++) {
        index[i] = i % 3 ? (i * 5) % present : INT_MIN;
        rows[i] = i % 4 ? NULL : a + i % present;
    }
    for (int i = 0; i < present; i++)
        a[i] = i + 0.5;
#pragma hybrid parallelRegion
    // CHECK: masks.c:[[@LINE+1]]:{{.*}} lock step
    for (int i = 0; i < n; i++) {
        double sum = i < present ? a[i] : -1;
        if (index[i] >= 0 && a[index[i]] > 3)
            sum += a[index[i]] + 100 / (i % 3);
        if (rows[i])
            sum += *rows[i];
        else if (i % 3 != 0)
            sum += index[i] / (i % 3 - 3);
        result[i] = sum + (index[i] == 1000 ? absent[0] : 0);
    }
    print_sum("branches", result, n);
}

// Only the elements before the page that cannot be written are stored to.
static void stores(int n) {
    char *memory = aligned_alloc(PAGE, 2 * PAGE);
    int writable = n - 14;
    double *a = (double *)(memory + PAGE) - writable;
    for (int i = 0; i < n; i++)
        a[i] = i < writable ? i % 3 : 9;
    mprotect(memory + PAGE, PAGE, PROT_READ);
#pragma hybrid parallelRegion
    // CHECK: masks.c:[[@LINE+1]]:{{.*}} lock step
    for (int i = 0; i < n; i++)
        if (a[i] < 2)
            a[i] += 10;
    print_sum("stores", a, n);
}

int main(int argc, char **argv) {
    (void)argv;
    for (int n = 1; n < 10; n++)
        tails(n, LEVELS + n % 4 * argc);
    branches(COLUMNS * argc, NULL);
    stores(COLUMNS * argc);
    return 0;
}
