// An inner loop joins the threads only if it is independent, or in the form whose launch checks the rest: the
// pragma promises nothing about it. Some calls here pass arrays or rows that overlap.
// RUN: %compare --options=--from-openmp %s
// RUN: hybridc translate --target=emulate --from-openmp --remarks -o %t %s 2>&1 | grep ' the region' >%t.txt
// RUN: FileCheck %s --implicit-check-not='is added' <%t.txt
#include "Inputs/fields.h"

#include <assert.h>

#pragma GCC diagnostic ignored "-Wmaybe-uninitialized" // GCC cannot see that the first level sets `carried`
#define EACH(n, count) for (int n = 0; n < (count); n++)

static void shift(int nx, int ny, double *to, const double *from) {
#pragma omp parallel for
    EACH(j, ny)
        // CHECK: :[[@LINE+1]]:{{.*}} 'i' is added {{.*}} each launch checks
        for (int i = 1; i < nx; i++)
            to[j * nx + i] = 0.5 * from[j * nx + i - 1] + 1;
}

static void add_windows(int nx, int ny, int hop, double *a) {
#pragma omp parallel for
    EACH(j, ny)
        // CHECK: :[[@LINE+1]]:{{.*}} 'i' is added {{.*}} each launch checks
        EACH(i, nx / 4)
            // CHECK: :[[@LINE+1]]:{{.*}} 'k' is added {{.*}} independent{{$}}
            EACH(k, 4)
                a[j * nx + i * hop + k] = 0.5 * a[j * nx + i * hop + k] + i;
}

static void relax(int nx, int nz, double row[nx][nz]) {
    // CHECK: :[[@LINE+1]]:{{.*}} 'i' is added
    EACH(i, nx) {
        assert(row[i][0] > 0);
        if (i % 5 == 0)
            continue;
        for (int k = 1; k < nz; k++)
            row[i][k] += 0.1 * row[i][k - 1] + 0.1 * row[i][nz - 1];
    }
}

static void in_callee(int nx, int ny, int nz, double t[ny][nx][nz]) {
#pragma omp parallel for
    EACH(j, ny)
        relax(nx, nz, t[j]);
}

static void levels_between(int nx, int ny, int nz, double *t) {
    int i, j, k;
#pragma omp parallel for private(i, k)
    for (j = 0; j < ny; j++)
        // CHECK: :[[@LINE+1]]:{{.*}} not added {{.*}} 't' may link
        for (k = 1; k < nz; k++)
            // CHECK: :[[@LINE+1]]:{{.*}} 'i' is added
            for (i = 0; i < nx; i++)
                t[(j * nz + k) * nx + i] += 0.3 * t[(j * nz + k - 1) * nx + i];
}

static void side_by_side(int nx, int ny, double *a, double *b) {
#pragma omp parallel for
    EACH(j, ny) {
        a[j * nx] = j;
        // CHECK: :[[@LINE+1]]:{{.*}} 'i' is added
        EACH(i, nx)
            b[j * nx + i] += a[j * nx + i];
        // CHECK: :[[@LINE+1]]:{{.*}} 'i' is added
        for (int i = nx - 1; i > 0; i--)
            a[j * nx + i] = b[j * nx + i - 1];
    }
}

// A clause makes these private to a row, and not to its points.
static void private_rows(int ny, double a[][16]) {
    double carried[16], column[3], running;
#pragma omp parallel for private(carried)
    EACH(j, ny)
        // CHECK: :[[@LINE+1]]:{{.*}} not added
        EACH(k, 5)
            // CHECK: :[[@LINE+1]]:{{.*}} not added {{.*}} 'carried' may link
            EACH(i, 16) {
                carried[i] = k ? carried[i] + a[j][i] : 1;
                a[j][i] = 0.3 * carried[i];
            }
#pragma omp parallel for private(column, running)
    EACH(j, ny)
        // CHECK: :[[@LINE+1]]:{{.*}} 'i' is added
        EACH(i, 16) {
            running = 0;
            EACH(k, 3)
                column[k] = running += a[j][i];
            a[j][i] = column[(i + j) % 3];
        }
}

static void tables(int nx, int ny, double **a, double **b, double **c) {
#pragma omp parallel for
    EACH(j, ny)
        // CHECK: :[[@LINE+1]]:{{.*}} 'i' is added
        EACH(i, nx)
            a[j][i] += c[j][nx - 1 - i];
#pragma omp parallel for
    EACH(j, ny)
        // CHECK: :[[@LINE+1]]:{{.*}} not added
        for (int i = 1; i < nx; i++)
            a[j][i] = 0.5 * b[j][i - 1] + 1;
}

static void printing(int ny, const double *a) {
#pragma omp parallel for
    EACH(j, ny)
        // CHECK: :[[@LINE+1]]:{{.*}} not added {{.*}} cannot count
        EACH(i, ny) {
            if (a[j * ny + i] > 1e9)
                break;
            if (i == 2 && j == 3)
                printf("%.12e\n", a[j * ny + i]);
        }
}

int main(int argc, char **argv) {
    (void)argv;
    int nx = argc + 15, ny = argc + 6, nz = argc + 4, n = nx * ny;
    double *a = new_field(n, 0.3), *b = new_field(n, 0.4), *c = new_field(n, 0.5), *t = new_field(n * nz, 0.6);
    double **rows = malloc(sizeof *rows * (size_t)ny), **others = malloc(sizeof *others * (size_t)ny);
    EACH(j, ny) {
        rows[j] = a + j * nx;
        others[j] = c + j * nx;
    }
    shift(nx, ny, a, b);
    shift(nx, ny, b, b);
    shift(nx, ny, a, b);
    show("shifted", n, a);
    add_windows(nx, ny, 4, a);
    add_windows(nx, ny, 1, b);
    in_callee(nx, ny, nz, (void *)t);
    levels_between(nx, ny, nz, t);
    side_by_side(nx, ny, a, b);
    side_by_side(nx, ny, b, b);
    private_rows(ny, (void *)b);
    tables(nx, ny, rows, rows, others);
    printing(ny, a);
    show("a", n, a);
    show("b", n, b);
    show("t", n * nz, t);
    return 0;
}
