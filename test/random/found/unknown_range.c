// A loop whose end is searched for stays within the scratch that was set. That is no proof of a race.
// RUN: %compare %s
#include <stdio.h>

enum { N = 6, NZ = 3 };

int main(void) {
    double result[N], scratch[NZ + 4] = {0};
#pragma hybrid parallelRegion
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < NZ; k++)
            scratch[k] = i;
        int end = NZ;
        for (int k = 0; k < NZ; k++)
            if ((i + k) % 4 == 1) {
                end = k;
                break;
            }
        for (int k = 0; k < end; k++)
            scratch[k] = 0.5 * scratch[k] + 1;
        result[i] = scratch[1];
    }
    for (int i = 0; i < N; i++)
        printf("%g\n", result[i]);
    return 0;
}
