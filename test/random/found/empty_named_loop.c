// With two rows, the row after next is the next level's. The loop over rows is then empty, so that is no race.
// RUN: %compare %s
// MIN-KERNELS: 0
#include <stdio.h>

enum { nx = 7, ny = 2, nz = 7 };

int main(void) {
    static double a[nz * ny * nx] = {1, 2, 3};
#pragma hybrid parallelRegion domName(j, i)
    for (int k = 1; k < nz - 1; k++)
        for (int j = 2; j < ny - 2; j++)
            for (int i = 2; i < nx - 2; i++)
                a[(k * ny + j) * nx + i] -= a[((k - 1) * ny + j + 2) * nx + i + 1];
    printf("%g\n", a[2]);
    return 0;
}
