// A check that the launch can make leaves the fast form, and still stops the program when it fails.
// RUN: %dump=split %s | FileCheck %s --check-prefix=BEFORE
// RUN: %dump=normalise %s | FileCheck %s
// RUN: %compare --targets=emulate %s
// RUN: %ran-fast
// RUN: not %t.compare/emulate/program 12 2>&1 | FileCheck %s --check-prefix=FAILS
#include "../Inputs/data.h"

#include <stdlib.h>

static double a[NY][NX];

int main(int argc, char **argv) {
    const int stated = argc > 1 ? atoi(argv[1]) : NX;
#pragma hybrid parallelRegion domName(i, j) domSize(stated, NY)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++)
            a[j][i] = i + 2 * j;
    show("a", COLUMNS, a);
    return 0;
}

// BEFORE:    hybridc_fail
// CHECK:     fast form of
// CHECK-NOT: hybridc_fail
// FAILS: more iterations than its domSize
