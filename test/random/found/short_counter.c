// A narrow counter that starts below zero still has a known range, which keeps the rows apart.
// RUN: %compare %s
#include <stdio.h>

int main(void) {
    double a[6] = {0, 0, 0, 1, 2, 3};
#pragma hybrid parallelRegion
    for (short i = -1; i < 2; i++)
        a[i + 1] = a[i + 4];
    printf("%g %g\n", a[0], a[2]);
    return 0;
}
