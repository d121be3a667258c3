// What seems to bound a block's columns may not: the short array of an option that is off, a bound that cannot be
// computed then, one that the loop moves, or the first row where a pointer stands for all of them.
// RUN: %dump=blocks %s 2>/dev/null | FileCheck %s
// RUN: %compare --targets=emulate %s
#include "../Inputs/blocks.h"

static void with_options(int count, int extras, const int *extra_counts, double *ground) {
    double spare[extras ? WIDTH : 1], tracers[2][2];
    for (int jl = 0; jl < count; jl++)
        ground[jl] += jl;
    if (extras) {
        for (int jl = 0; jl < count; jl++)
            spare[jl] = jl;
        for (int jl = 0; jl < count; jl++)
            ground[jl] += spare[jl];
    }
    for (int n = 0; n < extras; n++)
        for (int jl = 0; jl < count; jl++)
            ground[jl] += tracers[1][jl] = n;
    if (extras)
        for (int jl = 0; jl < count / extras; jl++)
            ground[jl] *= 2;
    if (extra_counts)
        for (int jl = 0; jl < extra_counts[count]; jl++)
            ground[jl] *= 3;
}

static void add_tracers(int extras, const int *extra_counts, int b) {
    for (int n = 0; n < extras; n++)
        for (int jl = 0; jl < extra_counts[b]; jl++)
            ((double *)ground)[b * WIDTH + jl] += n;
}

static void until_warm(int count, double t[LEVELS][WIDTH]) {
    for (int jl = 0; jl < count; jl++) {
        if (t[0][jl] > 2)
            count = 0;
        t[1][jl] += 1;
    }
}

static void scale(int length, double *all) {
    for (int jl = 0; jl < length; jl++)
        all[jl] *= 0.5;
}

int main(void) {
    fill_blocks();
    const int extras = unknown(0), *extra_counts = extras ? counts : NULL, length = unknown(LEVELS * WIDTH);
// CHECK-LABEL: region main_1
// CHECK:       parallel for (int jl = 0; jl <= {{.*}}count
#pragma hybrid parallelRegion domName(b, jl)
    for (int b = 0; b < BLOCKS; b++)
        with_options(counts[b], extras, extra_counts, (double *)ground + b * WIDTH);
// CHECK-LABEL: region main_2
// CHECK-NOT:   parallel for (int jl
#pragma hybrid parallelRegion domName(b, jl)
    for (int b = 0; b < BLOCKS; b++)
        until_warm(counts[b], t[b]);
// CHECK-LABEL: region main_3
// CHECK:       parallel for (int jl = 0; jl <= {{.*}}length
#pragma hybrid parallelRegion domName(b, jl)
    for (int b = 0; b < BLOCKS; b++)
        scale(length, q[b][0]);
// CHECK-LABEL: region main_4
// CHECK:       parallel for (int jl = 0; jl <= {{.*}} ? extra_counts[b] : 0
#pragma hybrid parallelRegion domName(b, jl)
    for (int b = 0; b < BLOCKS; b++)
        add_tracers(extras, extra_counts, b);
    show_blocks();
    return 0;
}
