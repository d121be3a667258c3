// A kernel's local arrays are not on its thread's stack. Where the program's stack has no limit, those of a loop
// that runs as written have room too.
// RUN: %compare --targets=openmp %s
// RUN: env OMP_NUM_THREADS=3 OMP_STACKSIZE=128K %t.compare/openmp/program | FileCheck %s
// RUN: %compare --targets=openmp --options=--disable=lanes %s
// RUN: sh -c 'ulimit -s unlimited && OMP_NUM_THREADS=3 exec "$0"' %t.compare/openmp/program | FileCheck %s
// CHECK: {{^}}11.774907
#include <stdio.h>

enum { COLUMNS = 9 };

int main(int argc, char **argv) {
    (void)argv;
    const int nz = 400000 * argc;
    double top[COLUMNS];
#pragma hybrid parallelRegion
    for (int i = 0; i < COLUMNS; i++) {
        double ratio[nz], sum = 0;
        ratio[0] = i;
        for (int k = 1; k < nz; k++)
            ratio[k] = 6 / (2 + ratio[k - 1]) + ratio[k - 1] / 2;
        for (int k = nz - 1; k >= 0; k--)
            sum = 0.5 * sum + ratio[k];
        top[i] = sum;
    }
    printf("%.6f\n", top[COLUMNS - 1]);
    return 0;
}
