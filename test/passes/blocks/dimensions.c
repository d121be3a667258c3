// Only the types show that the columns fit in a row, and the column dimension may stand in any place.
// RUN: %dump=blocks %s 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: %compare --targets=emulate %s
// RUN: %ran-fast
#include "../Inputs/blocks.h"

static void scheme(int first, int last, int width, int levels, double t[levels][width], double q[levels][width]) {
    double fastest[levels][width], slowest[width][levels], middle[SPECIES][width][levels];
    for (int jk = 0; jk < levels; jk++)
        for (int jl = first; jl <= last; jl++) {
            fastest[jk][jl - 1] = 2 * t[jk][jl - 1];
            slowest[jl - 1][jk] = t[jk][jl - 1] - q[1][jl - 1];
            for (int jm = 0; jm < SPECIES; jm++)
                middle[jm][jl - 1][jk] = jm + q[jk][jl - 1];
        }
    for (int jk = 0; jk < levels; jk++)
        for (int jc = first; jc <= last; jc++) {
            const int source = (int)(3 * t[jk][jc - 1]) % levels;
            q[jk][jc - 1] = fastest[source][jc - 1] + slowest[jc - 1][source] * middle[jk % SPECIES][jc - 1][source];
        }
}

// CHECK-LABEL: region in_rows_1
// CHECK:       parallel for (int jl = 0; jl <= {{.*}}width
// CHECK-DAG:     double fastest[fastest_length];
// CHECK-DAG:     long slowest_length = (long)levels;
// CHECK-DAG:     long middle_length = 3L * (long)levels;
// CHECK-NOT:   for (int j{{l|c}}
static void in_rows(int width, int levels) {
#pragma hybrid parallelRegion domName(b, jl)
    for (int b = 0; b < BLOCKS; b++)
        scheme(1 + b % 2, counts[b], width, levels, t[b], q[b]);
}

static double wide[LEVELS][BLOCKS * WIDTH];

// A tile of a wide field gets threads for its own columns, not for the field's.
// CHECK-LABEL: region in_tiles_1
// CHECK:       parallel for (int i_in_block = 0; i_in_block <= 6;
// CHECK:         double work[11];
// CHECK-NOT:   for (int i
static void add_tile(int start, int end) {
    double work[LEVELS][WIDTH];
    for (int k = 0; k < LEVELS; k++)
        for (int i = start; i < end; i++)
            work[k][i - start] = wide[k][i];
    for (int k = 0; k < LEVELS; k++)
        for (int i = start; i < end; i++)
            wide[k][i] += work[LEVELS - 1 - k][i - start];
}

static void in_tiles(int columns) {
#pragma hybrid parallelRegion domName(start, i)
    for (int start = 0; start < columns; start += WIDTH)
        add_tile(start, start + WIDTH < columns ? start + WIDTH : columns);
}

int main(void) {
    fill_blocks();
    fill(POINTS, wide);
    in_rows(unknown(WIDTH), unknown(LEVELS));
    in_tiles(unknown(BLOCKS * WIDTH - 3));
    show_blocks();
    show("wide", POINTS, wide);
    return 0;
}
