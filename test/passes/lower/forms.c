// An array whose columns are contiguous is reordered. The general form looks each address up, and so is right
// when the arguments overlap; the fast form indexes directly.
// RUN: %dump=lower %s | FileCheck %s
// RUN: %compare --targets=emulate %s
// REORDERED: 2
#include "../Inputs/data.h"

static double a[CELLS], b[CELLS];

static void add_below(int columns, int nz, double *out, const double *in) {
#pragma hybrid parallelRegion
    for (int i = 0; i < columns; i++)
        for (int k = 1; k < nz; k++)
            out[i * nz + k] += in[i * nz + k - 1];
}

int main(void) {
    fill(CELLS, a);
    add_below(COLUMNS, NZ, b, a);
    add_below(COLUMNS, NZ, b, b);
    show("b", CELLS, b);
    return 0;
}

// CHECK-LABEL: fast form of add_below_1
// CHECK-NOT:   hybridc_at(
// CHECK:       pitch
// CHECK-NOT:   hybridc_at(
// CHECK-LABEL: general form of add_below_1
// CHECK:       hybridc_at({{.*}}&out[i * nz + k]){{.*}}hybridc_at({{.*}}&in[i * nz + k - 1])
