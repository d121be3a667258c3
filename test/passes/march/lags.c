// A sweep that reads a level ahead lags by as much, and a work array keeps the levels between its first and its
// last user, for each species. Statements at either end use the window too.
// RUN: %remarks --disable=recompute,thread %s | FileCheck %s
// RUN: %compare --targets=emulate --options=--disable=recompute,thread %s
// RUN: %ran-fast
#include "../Inputs/blocks.h"

// CHECK-DAG: 'cloud' keeps only 3 of its levels
// CHECK-DAG: 'flux' keeps only 4 of its levels
// CHECK-DAG: this loop and 5 more march through the levels together
static void scheme(int count, int levels, int top, double t[][WIDTH], double q[][WIDTH], double ground[WIDTH]) {
    double cloud[levels][WIDTH], flux[SPECIES][levels + 1][WIDTH];
    for (int jk = 0; jk < levels; jk++)
        for (int jl = 0; jl < count; jl++)
            cloud[jk][jl] = t[jk][jl] * q[jk][jl];
    for (int jk = top + 1; jk < levels - 1; jk++)
        for (int jl = 0; jl < count; jl++)
            t[jk][jl] += cloud[jk + 1][jl] - cloud[jk - 1][jl];
    for (int jm = 0; jm < SPECIES; jm++)
        for (int jl = 0; jl < count; jl++)
            flux[jm][0][jl] = jm;
    for (int jm = 0; jm < SPECIES; jm++)
        for (int jk = 0; jk < levels; jk++)
            for (int jl = 0; jl < count; jl++)
                flux[jm][jk + 1][jl] = 0.5 * flux[jm][jk][jl] + t[jk][jl];
    for (int jk = 0; jk < levels; jk++)
        for (int jl = 0; jl < count; jl++)
            q[jk][jl] = flux[jk % SPECIES][jk + 1][jl] - flux[0][jk][jl];
    for (int jl = 0; jl < count; jl++)
        ground[jl] += flux[1][levels][jl];
}

int main(void) {
    const int levels = unknown(LEVELS);
    fill_blocks();
    for (int top = 0; top < 4; top += 3) {
#pragma hybrid parallelRegion domName(b, jl)
        for (int b = 0; b < BLOCKS; b++)
            scheme(counts[b], levels, top, t[b], q[b], ground[b]);
    }
    show_blocks();
    return 0;
}
