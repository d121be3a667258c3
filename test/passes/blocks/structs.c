// A block may be a struct of fields or of pointers to them, unless two of those may lead to one array. So may a
// column.
// RUN: %dump=blocks %s 2>%t.remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %compare --targets=emulate %s
#include "../Inputs/blocks.h"

typedef struct {
    int count;
    double gain, own[LEVELS][WIDTH];
    double *t, *q, *shifted;
} Block;

static Block blocks[BLOCKS];
static struct {
    double profile[LEVELS];
} columns[BLOCKS][WIDTH];

static void scheme(Block *block, const double *source) {
    double *q = block->q;
    for (int jk = 0; jk < LEVELS; jk++)
        for (int jl = 0; jl < block->count; jl++)
            block->own[jk][jl] = block->gain * source[jk * WIDTH + jl];
    for (int jk = 1; jk < LEVELS; jk++)
        for (int jl = 0; jl < block->count; jl++)
            q[jk * WIDTH + jl] += block->own[jk - 1][jl] + source[(jk - 1) * WIDTH + jl];
}

static void smooth(int b) {
    for (int jk = 1; jk < LEVELS; jk++)
        for (int jl = 0; jl < counts[b]; jl++)
            columns[b][jl].profile[jk] = 0.5 * columns[b][jl].profile[jk - 1] + q[b][jk][jl];
}

int main(void) {
    fill_blocks();
    for (int b = 0; b < BLOCKS; b++)
        blocks[b] = (Block){counts[b], 0.5 * b, {{0}}, t[b][0], q[b][0], (double *)q + b * LEVELS * WIDTH + b % 2};
// CHECK-LABEL: region main_1
// CHECK:       parallel for (int jl
// CHECK-NOT:   for (int jl
#pragma hybrid parallelRegion domName(b, jl)
    for (int b = 0; b < BLOCKS; b++)
        scheme(&blocks[b], blocks[b].t);
// CHECK-LABEL: region main_2
// REMARK: one thread runs all the columns of a block here: 'q' may overlap another array
#pragma hybrid parallelRegion domName(b, jl)
    for (int b = 0; b < BLOCKS; b++)
        scheme(&blocks[b], blocks[b].shifted);
// CHECK-LABEL: region main_3
// CHECK:       parallel for (int jl
// CHECK-NOT:   for (int jl
#pragma hybrid parallelRegion domName(b, jl)
    for (int b = 0; b < BLOCKS; b++)
        smooth(b);
    show_blocks();
    show("columns", POINTS, columns);
    return 0;
}
