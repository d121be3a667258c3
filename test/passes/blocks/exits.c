// A return from a checking loop leaves the other loops their threads, and so does an assertion.
// RUN: %dump=blocks %s 2>/dev/null | FileCheck %s
// RUN: %compare --targets=emulate %s
// RUN: not --crash %t.compare/emulate/program fail 2>&1 | FileCheck %s --check-prefix=FAILURE
#include "../Inputs/blocks.h"

#include <assert.h>

// CHECK:      parallel for (int jl
// CHECK:        hybridc_fail_assertion
// CHECK:      has_left = 1;
// CHECK-NEXT: break;
// CHECK:      if (!has_left) {
// CHECK-NEXT:   parallel for (int jl
// FAILURE: t[jk][jl] < limit
// FAILURE-NOT: ground
static int scheme(int count, double limit, double t[LEVELS][WIDTH], double q[LEVELS][WIDTH]) {
    for (int jk = 0; jk < LEVELS; jk++)
        for (int jl = 0; jl < count; jl++) {
            assert(t[jk][jl] < limit);
            t[jk][jl] += 1;
        }
    for (int jk = 0; jk < 2; jk++)
        for (int jl = 0; jl < count; jl++) {
            if (q[jk][jl] > 3.2)
                return 1 + jl;
            q[jk][jl] += 1;
        }
    for (int jk = 0; jk < LEVELS; jk++)
        for (int jl = 0; jl < count; jl++)
            q[jk][jl] *= t[jk][jl];
    return 0;
}

int main(int argc, char **argv) {
    const double limit = argc > 1 && argv[1] ? 3 : 100;
    int status[BLOCKS];
    fill_blocks();
#pragma hybrid parallelRegion domName(b, jl)
    for (int b = 0; b < BLOCKS; b++)
        status[b] = scheme(counts[b], limit, t[b], q[b]);
    show_blocks();
    printf("%d %d %d %d\n", status[0], status[1], status[2], status[3]);
    return 0;
}
