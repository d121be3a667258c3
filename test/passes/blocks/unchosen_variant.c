// A variant that a constant turns off is dropped, with its sum and its scratch. No unused variable may stay behind.
// RUN: %dump=blocks %s 2>&1 | FileCheck %s --implicit-check-not=remark: --implicit-check-not=total
// RUN: %compare --targets=emulate %s
// RUN: %compare --targets=emulate --options=--reproducible %s
#include "../Inputs/blocks.h"

static double work[WIDTH];

// CHECK: parallel for (int jl
static void scheme(int count, double t[LEVELS][WIDTH], double *total) {
    int variant;
    variant = 2;
    for (int jl = 0; jl < count; jl++)
        t[0][jl] += 1;
    if (variant == 1)
        for (int jl = 0; jl < count; jl++) {
            work[0] = t[1][jl] + jl;
            *total += work[0];
        }
}

int main(void) {
    double total = 5;
    fill_blocks();
#pragma hybrid parallelRegion domName(b, jl) reduction(+: total)
    for (int b = 0; b < BLOCKS; b++)
        scheme(counts[b], t[b], &total);
    show_blocks();
    printf("%g %g\n", total, work[0]);
    return 0;
}
