// Long rows would take the top level, through its column's pointer, into the next column. That is no proof of a race.
// RUN: %compare %s
#include <stdio.h>

static double b[6][11][6];

static void warm_top(int levels, double *column) {
    column[levels - 1] = 0.5 * column[levels - 1] + 1;
}

int main(int argc, char **argv) {
    (void)argv;
    const int nx = argc + 10, ny = argc + 5, nz = argc + 5;
#pragma hybrid parallelRegion domName(i, j)
    for (int i = 1; i < nx - 1; i++)
        for (int j = 1; j < ny - 1; j++) {
            for (int k = 0; k < nz - 1; k++)
                b[j][i][k] += b[j][i][0] + k;
            warm_top(nz, &b[j][i][0]);
            warm_top(nz - 1, b[j][i] + 1);
        }
    printf("%g %g\n", b[2][3][4], b[2][3][5]);
    return 0;
}
