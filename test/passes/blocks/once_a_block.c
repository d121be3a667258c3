// Each thread repeats the statements between the loops, but a store or a count there happens once, in an empty
// block too.
// RUN: %dump=blocks %s 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: %compare --targets=emulate %s
#include "../Inputs/blocks.h"

static double work_done[BLOCKS];

// CHECK:      parallel for (int jl = 0;
// CHECK:        double falling;
// CHECK:        for (int jk
// CHECK:          weight *= 0.5;
// CHECK:          if ({{.*}}jl <= 0{{L?}}) {
// CHECK-NEXT:       work_done
// CHECK-NOT:  for (int jl
static void scheme(int count, double t[LEVELS][WIDTH], double *done, int *warm_points, int *calls) {
    double falling[WIDTH], weight = 1;
    int jl;
    for (jl = 0; jl < count; jl++)
        falling[jl] = 0;
    ++*calls;
    for (int jk = 0; jk < LEVELS; jk++) {
        weight *= 0.5;
        *done += weight;
        for (jl = count - 1; jl >= 0; jl--)
            falling[jl] += weight * t[jk][jl];
        for (jl = 1; jl < count; jl += 2) {
            if (t[jk][jl] < 2)
                continue;
            t[jk][jl] -= falling[jl];
            ++*warm_points;
        }
    }
}

int main(void) {
    int warm_points = 0, calls = 0;
    fill_blocks();
#pragma hybrid parallelRegion domName(b, jl) reduction(+: warm_points, calls)
    for (int b = 0; b < BLOCKS; b++)
        scheme(counts[b], t[b], &work_done[b], &warm_points, &calls);
    show_blocks();
    show("work_done", BLOCKS, work_done);
    printf("%d %d\n", warm_points, calls);
    return 0;
}
