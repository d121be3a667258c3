// A value that passes between columns keeps its serial meaning, and a remark names it.
// RUN: hybridc translate --target=emulate -o %t.out %s 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: %compare --targets=emulate %s
#include "../Inputs/blocks.h"

static void scheme(int count, double t[LEVELS][WIDTH], double q[LEVELS][WIDTH], double ground[WIDTH]) {
    double work[LEVELS][WIDTH], warmest = 0, latest = 0;
    for (int jk = 0; jk < LEVELS; jk++)
        for (int jl = 0; jl < count; jl++)
            // CHECK: [[@LINE+1]]:{{.*}} remark: the loops over columns need another kernel by here: 'work' may pass a value
            work[jk][jl] = t[jk][jl] * q[jk][jl];
    for (int jk = 0; jk < LEVELS; jk++)
        for (int jl = 1; jl < count; jl++)
            q[jk][jl] -= work[jk][jl - 1];
    // CHECK: remark: the loops over columns need another kernel by here: 'warmest'
    // CHECK: [[@LINE+2]]:{{.*}} remark: one thread runs all the columns of a block here: 'warmest' {{.*}} private(warmest)
    for (int jl = 0; jl < count; jl++)
        warmest = t[0][jl] > warmest ? t[0][jl] : warmest;
    for (int jl = 0; jl < count; jl++) {
        if (t[1][jl] > 2)
            // CHECK: [[@LINE+1]]:{{.*}} remark: one thread runs all the columns of a block here: 'latest'
            latest = t[2][jl];
        ground[jl] += latest + warmest;
    }
}

int main(void) {
    fill_blocks();
#pragma hybrid parallelRegion domName(b, jl)
    for (int b = 0; b < BLOCKS; b++)
        scheme(counts[b], t[b], q[b], ground[b]);
    show_blocks();
    return 0;
}
