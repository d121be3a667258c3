// One variable gives all the sizes, so long rows would overrun the array. That is no proof of a race.
// RUN: %compare %s
#include <stdio.h>

static void halve(int k, double *column) {
    column[k] *= 0.5;
}

int main(int argc, char **argv) {
    (void)argv;
    const int nx = argc + 10, ny = argc + 4, nz = argc + 8;
    static double a[5][11][9];
    a[2][3][4] = 3;
#pragma hybrid parallelRegion domName(i, j, k)
    for (int k = 0; k < nz; k++)
        for (int j = 2; j < ny - 2; j++)
            for (int i = 2; i < nx - 2; i++) {
                halve(k, &a[j][i][0]);
                a[j][i][k] += k;
            }
    printf("%g\n", a[2][3][4]);
    return 0;
}
