// The values that a row's copy of the scratch holds depend on the column, but its subscripts do not.
// RUN: %compare %s
#include <stdio.h>

enum { NX = 9, NY = 7, NZ = 5 };

static double a[NY][NX][NZ], scratch[NZ];

int main(void) {
    for (int n = 0; n < NY * NX * NZ; n++)
        a[n / (NX * NZ)][n / NZ % NX][n % NZ] = n;
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX - (j & 1); i++)
            for (int k = 0; k < NZ; k++)
                scratch[k] = 2 * a[j][i][k];
    for (int k = 0; k < NZ; k++)
        printf("%g\n", scratch[k]);
    return 0;
}
