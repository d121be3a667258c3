// Work arrays from the heap, cleared or copied in one piece, still lose their column dimension.
// RUN: %dump=blocks %s 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: %compare --targets=emulate %s
#include "../Inputs/blocks.h"

#include <string.h>

// CHECK-NOT: allocate
// CHECK:     parallel for ({{int|long}} jl
// CHECK-DAG:   double memory_2[12];
// CHECK-DAG:   double before[11];
// CHECK-NOT: {{allocate|for \(int jl}}
static void scheme(int count, int width, double t[LEVELS][width], double ground[width]) {
    double *sum = calloc(width, sizeof *sum), (*flux)[width] = malloc((LEVELS + 1) * sizeof *flux);
    double before[LEVELS][width];
    if (!sum || !flux)
        exit(1);
    memset(flux, 0, (LEVELS + 1) * sizeof *flux);
    memcpy(before, t, sizeof before);
    for (int jk = 1; jk < LEVELS; jk++)
        for (int jl = 0; jl < count; jl++) {
            flux[jk + 1][jl] = 0.5 * flux[jk][jl] + before[jk - 1][jl];
            sum[jl] += t[jk][jl] = flux[jk + 1][jl];
        }
    for (int jl = 0; jl < count; jl++)
        ground[jl] += sum[jl];
    free(flux);
    free(sum);
}

int main(void) {
    const int width = unknown(WIDTH);
    fill_blocks();
#pragma hybrid parallelRegion domName(b, jl)
    for (int b = 0; b < BLOCKS; b++)
        scheme(counts[b], width, (double(*)[width])t + b * LEVELS, (double *)ground + b * width);
    show_blocks();
    return 0;
}
