// A region that is too large for one kernel is cut between its routines. What they hand on is kept for each
// column, and a routine that is called for each level stays in one kernel with its loop.
// RUN: %dump=split --remarks %s 2>&1 | FileCheck %s
// RUN: %compare --targets=emulate %s
#include "../Inputs/data.h"

#define TWICE(statement) statement statement
#define OFTEN(statement) TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(statement)))))))))

static double t[COLUMNS][NZ];

static void relax(double *value, double goal) {
    if (goal > 3)
        return;
    OFTEN(*value += 0.001 * (goal - *value) * (1 + goal) / (2 + goal * goal);)
}

static void sweep(double *column, double goal) {
    for (int k = 0; k < NZ; k++)
        relax(&column[k], goal);
}

int main(void) {
    fill(CELLS, t);
#pragma hybrid parallelRegion domName(i)
    for (int i = 0; i < COLUMNS; i++) {
        double ground = t[i][0];
        relax(&ground, t[i][1]);
        sweep(t[i], ground);
        t[i][0] += ground;
    }
    show("t", CELLS, t);
    return 0;
}

// CHECK-DAG: remark: this region is too large for one kernel
// CHECK-DAG: hybridc_scratch("ground"
