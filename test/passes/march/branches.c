// A sweep under an option, or under a test of its column, joins the march. The test is made once, though the
// sweep changes what it read, and nothing in a branch that is not taken may fail.
// RUN: %remarks --disable=recompute,thread %s | FileCheck %s
// RUN: %compare --targets=emulate --options=--disable=recompute,thread %s
// RUN: %ran-fast
#include "../Inputs/blocks.h"

// CHECK-DAG: 'moist' keeps only 2 of its levels
// CHECK-DAG: this loop and 4 more march through the levels together
static void scheme(int count, int levels, int steps, double t[][WIDTH], double q[][WIDTH], double ground[WIDTH]) {
    double moist[levels][WIDTH];
    for (int jk = 0; jk < levels; jk++)
        for (int jl = 0; jl < count; jl++)
            moist[jk][jl] = t[jk][jl] * q[jk][jl];
    if (steps > 0) {
        const int share = 12 / steps;
        for (int jk = 1; jk < levels; jk++)
            for (int jl = 0; jl < count; jl++)
                q[jk][jl] += share * moist[jk - 1][jl];
    } else {
        for (int jk = 0; jk < levels; jk++)
            for (int jl = 0; jl < count; jl++)
                q[jk][jl] -= moist[jk][jl];
    }
    for (int jl = 0; jl < count; jl++)
        if (ground[jl] < 2.5)
            for (int jk = 0; jk < levels; jk++)
                ground[jl] += t[jk][jl] = 0.5 * q[jk][jl];
    for (int jk = 0; jk < levels; jk++)
        for (int jl = 0; jl < count; jl++)
            t[jk][jl] += moist[jk][jl];
}

int main(void) {
    const int levels = unknown(LEVELS);
    fill_blocks();
    for (int steps = 0; steps < 4; steps += 3) {
#pragma hybrid parallelRegion domName(b, jl)
        for (int b = 0; b < BLOCKS; b++)
            scheme(counts[b], levels, steps, t[b], q[b], ground[b]);
    }
    show_blocks();
    return 0;
}
