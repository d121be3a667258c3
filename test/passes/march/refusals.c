// A sweep that needs all of an earlier one ends the march, and the next march may run downward. A range that
// breaks the march's promise runs the general form.
// RUN: %remarks --disable=recompute,thread %s | FileCheck %s
// RUN: %compare --targets=emulate --options=--disable=recompute,thread %s
// RUN: FileCheck %s --check-prefix=PROFILE < %t.compare/emulate/profile.json
#include "../Inputs/blocks.h"

// PROFILE: "launches": 4,{{.*}}"general_launches": 1
static void scheme(int count, int levels, int top, double t[][WIDTH], double q[][WIDTH], double ground[WIDTH]) {
    double mirrored[LEVELS][WIDTH], rising[LEVELS + 1][WIDTH];
    for (int jk = 0; jk < levels; jk++)
        for (int jl = 0; jl < count; jl++)
            mirrored[jk][jl] = t[jk][jl];
    // CHECK: [[@LINE+1]]:{{.*}} this loop cannot march with that at line [[@LINE-3]], because of 'mirrored'
    for (int jk = 0; jk < levels; jk++)
        for (int jl = 0; jl < count; jl++)
            ground[jl] += q[jk][jl] += mirrored[levels - 1 - jk][jl];
    // CHECK: [[@LINE+1]]:{{.*}} this loop cannot march with that at line [[@LINE-3]], because of 'ground'
    for (int jk = 0; jk < levels; jk++)
        for (int jl = 0; jl < count; jl++)
            t[jk][jl] /= ground[jl];
    for (int jl = 0; jl < count; jl++)
        rising[levels][jl] = 1;
    // CHECK: 'rising' keeps only 2 of its levels
    // CHECK: [[@LINE+1]]:{{.*}} this loop and 1 more march through the levels together
    for (int jk = levels - 1; jk >= 0; jk--)
        for (int jl = 0; jl < count; jl++)
            rising[jk][jl] = 0.5 * rising[jk + 1][jl] + t[jk][jl];
    for (int jk = levels - 1; jk > top; jk--)
        for (int jl = 0; jl < count; jl++)
            if (jk >= 0)
                q[jk][jl] += rising[jk][jl];
    for (int jl = 0; jl < count; jl++)
        ground[jl] += rising[0][jl];
}

int main(void) {
    const int heights[] = {0, 1, 2, LEVELS};
    fill_blocks();
    for (int n = 0; n < 4; n++) {
        const int levels = heights[n], top = n - 2;
#pragma hybrid parallelRegion domName(b, jl)
        for (int b = 0; b < BLOCKS; b++)
            scheme(counts[b], levels, top, t[b], q[b], ground[b]);
    }
    show_blocks();
    return 0;
}
