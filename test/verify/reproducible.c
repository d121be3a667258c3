// With --reproducible the serial code must call the same libm as the target, or their last bits would differ.
// A difference gives status 1, which the plain build does not.
// EACH-TARGET: openmp cuda
// RUN: %compare --options='--verify --reproducible --tolerance=0' %s
#include <math.h>
#include <stdio.h>

enum { COUNT = 1000 };

static float wave[COUNT];
static double decay[COUNT];

int main(void) {
#pragma hybrid parallelRegion
    for (int i = 0; i < COUNT; i++) {
        wave[i] = sinf((float)i);
        decay[i] = exp(-0.01 * i);
    }
    printf("%.4e %.12e\n", wave[34], decay[77]);
}
