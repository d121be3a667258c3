// With flat subscripts, only the run shows whether rows overlap. A block in which they do runs as written.
// RUN: %dump=blocks %s 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: %compare --targets=emulate %s
#include "../Inputs/blocks.h"

static void blend(int length, const double *from, double *to) {
    for (int n = 0; n < length; n++)
        to[n] = 0.5 * to[n] + from[n];
}

static void scheme(int first, int last, int pitch, const double *t, double *q, double *calls) {
    double change[LEVELS * pitch + WIDTH];
    for (int jk = 0; jk < LEVELS; jk++)
        for (int jl = first; jl <= last; jl++)
            change[jk * pitch + jl] = t[jk * pitch + jl] + jk;
    *calls += 1;
    for (int jk = 1; jk < LEVELS; jk++)
        blend(last - first + 1, &change[(jk - 1) * pitch + first], &q[jk * pitch + first]);
}

// CHECK:     if ({{.*}}first >= 0{{.*}} && {{.*}} <= (long)pitch - 1L) {
// CHECK:       parallel for (int jl = 0; jl <= {{.*}}pitch
// CHECK-NOT:     for (int {{jl|n}}
// CHECK:     } else {
// CHECK-NOT:   parallel
// CHECK:       for (int jl = first;
static void run(int pitch) {
#pragma hybrid parallelRegion domName(b, jl)
    for (int b = 0; b < BLOCKS; b++)
        scheme(b % 2, counts[b] - 1, pitch, (double *)t + b * LEVELS * WIDTH, (double *)q + b * LEVELS * WIDTH, ground[b]);
}

int main(void) {
    fill_blocks();
    for (int pitch = WIDTH; pitch > 1; pitch -= 2)
        run(pitch);
    show_blocks();
    return 0;
}
