// The host's loop over the levels is empty, so the subscripts beside the only level mean nothing.
// RUN: %compare --targets=emulate %s
#include <stdio.h>

enum { NX = 9, NY = 7 };

static double a[NY][NX][1];

static void smooth(int k, double *column) {
    column[k] = 0.5 * column[k];
}

static void sweep(int nz) {
#pragma hybrid parallelRegion domName(i, j)
    for (int k = 1; k < nz - 1; k++)
        for (int j = 0; j < NY; j++)
            for (int i = 0; i < NX; i++) {
                a[j][i][k] += a[j][i][k + 1];
                smooth(k, &a[j][i][0]);
            }
}

int main(int argc, char **argv) {
    (void)argv;
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++)
            a[j][i][0] = i + 2 * j;
    sweep(argc);
    printf("%.1f\n", a[3][4][0]);
    return 0;
}
