// Four blocks of uneven columns. The last is short, and the one before it is empty.
#include "data.h"

#include <stdlib.h>

enum { BLOCKS = 4, WIDTH = 7, LEVELS = 11, SPECIES = 3, POINTS = BLOCKS * LEVELS * WIDTH };

static int counts[BLOCKS] = {WIDTH, WIDTH - 1, 0, 3};
static double t[BLOCKS][LEVELS][WIDTH], q[BLOCKS][LEVELS][WIDTH], ground[BLOCKS][WIDTH];

// A value that no analysis knows.
static inline int unknown(int value) {
    volatile int copy = value;
    return copy;
}

static inline void fill_blocks(void) {
    counts[0] = unknown(counts[0]);
    fill(POINTS, t);
    fill(POINTS, q);
    fill(BLOCKS * WIDTH, ground);
}

static inline void show_blocks(void) {
    show("t", POINTS, t);
    show("q", POINTS, q);
    show("ground", BLOCKS * WIDTH, ground);
}
