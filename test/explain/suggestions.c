// A suggested pragma must be right as it stands, and a loop whose iterations may depend on each other must get none.
// RUN: rm -rf %t && mkdir %t && cp %s %t/pasted.c
// RUN: hybridc explain %t/pasted.c | FileCheck %s --implicit-check-not=#pragma
// RUN: hybridc explain --format=json %t/pasted.c | %python %S/Inputs/paste
// RUN: hybridc explain %t/pasted.c | FileCheck %s --check-prefix=PASTED
// RUN: %compare --targets=emulate %t/pasted.c
// PASTED: == Loops that look parallel
// PASTED-NEXT: None.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NX = 13, NY = 9, NZ = 6, N = NX * NY * NZ };
typedef struct {
    double heat, flux;
} Cell;

static double t[NY][NX][NZ], next[NY][NX][NZ], work[NZ], line[2 * N], profile[N];
static Cell cells[NY][NX];
static int list[N], on_host[N];
#pragma hybrid domainDependant(on_host) attribute(host)

static void solve(double *column) {
    work[0] = column[0];
    for (int k = 1; k < NZ; k++)
        work[k] = column[k] + 0.5 * work[k - 1];
    for (int k = 0; k < NZ; k++)
        column[k] = work[NZ - 1 - k];
}

static void parallel(double **rows) {
    int i, j;
    double wave;
    // CHECK: pasted.c:[[@LINE+2]]: in parallel
    // CHECK-NEXT: #pragma hybrid parallelRegion domName(i, j){{$}}
    for (j = 0; j < NY; j++)
        for (i = 0; i < NX; i++) {
            wave = sin(i + 3 * j);
            if (wave > 0.9)
                continue;
            for (int k = 0; k < NZ; k++)
                t[j][i][k] = wave + k;
        }
    // Column code, with scratch that all columns share.
    // CHECK: pasted.c:[[@LINE+2]]: in parallel
    // CHECK-NEXT: #pragma hybrid parallelRegion domName(i, j){{$}}
    for (j = 0; j < NY; j++)
        for (i = 0; i < NX; i++)
            solve(t[j][i]);
    // The levels depend on each other, and the columns do not.
    // CHECK: pasted.c:[[@LINE+3]]: in parallel
    // CHECK-NEXT: #pragma hybrid parallelRegion domName(i, j){{$}}
    for (int k = 1; k < NZ; k++)
        for (j = 0; j < NY; j++)
            for (i = 1; i < NX; i++)
                next[j][i][k] = next[j][i][k - 1] + t[j][i - 1][k];
    // CHECK: pasted.c:[[@LINE+2]]: in parallel
    // CHECK-NEXT: #pragma hybrid parallelRegion domName(i, j){{$}}
    for (j = 1; j < NY; j++)
        for (i = 0; i < NX; i++)
            cells[j][i].flux = cells[j - 1][i].heat + next[j][i][2];
    // CHECK: pasted.c:[[@LINE+2]]: in parallel
    // CHECK-NEXT: #pragma hybrid parallelRegion domName(i, j){{$}}
    for (j = 0; j < NY; j++)
        for (i = 0; i < NX; i++) {
            double *row = rows[j];
            row[i] = rows[j][i] + t[j][i][0];
        }
}

static void reduce(double **rows) {
    double sum = 0, most = 0, least = 1e9;
    long count = 0;
    // CHECK: pasted.c:[[@LINE+3]]: in reduce
    // CHECK-NEXT: #pragma hybrid parallelRegion domName(i, j) reduction(+: sum, count)
    // CHECK-SAME: reduction(min: least) reduction(max: most){{$}}
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++) {
            sum += (i + 1) * rows[j][i];
            most = fmax(most, next[j][i][3]);
            if (t[j][i][1] < least)
                least = t[j][i][1];
            count += t[j][i][0] > 3;
        }
    printf("%.12e %.12e %.12e %ld\n", sum, most, least, count);
}

// Loops that name one variable are listed last.
static void by_rows(double **rows) {
    // CHECK: pasted.c:[[@LINE+2]]: in by_rows
    // CHECK-NEXT: #pragma hybrid parallelRegion domName(j){{$}}
    for (int j = 0; j < NY - 1; j++)
        for (int i = 1; i < NX; i++)
            rows[j + 1][i] = 0.5 * rows[j + 1][i - 1] + cells[j][i].flux;
}

static int depth(int n) {
    return n > 0 ? 1 + depth(n / 2) : 0;
}

static void dependent(double **rows, int width) {
    double sum = 0, smooth = 0;
    int used = 0, step = 1;
    for (int n = 1; n < N; n++)
        line[n] = 0.5 * line[n - 1] + 1;
    for (int n = 0; n < N; n++)
        line[n] += line[n + 1];
    for (int n = 0; n < N; n++)
        profile[n] = sum += line[n];
    for (int n = 0; n < N; n++)
        smooth = 0.5 * smooth + line[n];
    for (int n = 0; n < N; n++)
        if (line[n] > 3.5)
            list[used++] = n / 2;
    for (int n = 0; n < N; n++)
        line[list[n]] += profile[n];
    for (int n = 0; n < N; n++)
        line[n + list[n]] = n;
    for (int n = 0; n < N; n++)
        line[n / 2] = profile[n];
    for (int n = 0; n < N / 2; n++)
        for (int m = 0; m < width; m++)
            line[2 * n + m] += 0.5 * line[2 * n];
    for (int n = 0; n < N; n += step++)
        profile[n] = 0;
    for (int n = 0; n < N; n++) {
        if (profile[n] > 100)
            break;
        profile[n] = 1;
    }
    for (int n = 0; n < N; n++)
        profile[n] += rand() % 3 + depth(n);
    for (int n = 0; n < N; n++)
        profile[n] += depth(n);
    for (int n = 1; n < N; n++) {
        const double *source = n % 2 ? &profile[n - 1] : &line[n];
        profile[n] = *source + 1;
    }
    for (int j = 1; j < width; j++) {
        double *row = rows[j];
        row[0] = rows[j - 1][0] + 1;
    }
    for (int i = 1; i < width; i++) {
        const double *west = &rows[width][i];
        rows[width][i] = west[-1] + 1;
    }
    for (int n = 0; n < N; n++)
        on_host[n] = n;
    for (int j = 0; j < width * width; j++)
        rows[j] = rows[j] + 1;
    printf("%.12e %.12e %.12e %.12e\n", smooth, line[77], profile[N - 1] + on_host[5], rows[2][0]);
}

int main(void) {
    double *rows[NY];
    for (int j = 0; j < NY; j++)
        rows[j] = calloc(NX, sizeof(double));
    parallel(rows);
    by_rows(rows);
    reduce(rows);
    dependent(rows, 3);
    double *spare[N];
    for (int n = 0; n < N; n++)
        spare[n] = calloc(1, sizeof(double));
    for (int n = 0; n < N; n++) {
        profile[n] = spare[n][0];
        free(spare[n]);
    }
    return 0;
}
