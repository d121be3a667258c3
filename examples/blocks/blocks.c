// Rain forms and falls, in a scheme that works on a block of columns at a time. docs/porting.md walks through
// it.
#include <math.h>
#include <stdio.h>

enum { COLUMNS = 1000, NPROMA = 32, BLOCKS = (COLUMNS + NPROMA - 1) / NPROMA, LEVELS = 30, STEPS = 20 };

static double t[BLOCKS][LEVELS][NPROMA], vapour[BLOCKS][LEVELS][NPROMA], rain[BLOCKS][NPROMA];

static void rain_scheme(int count, double temperature[LEVELS][NPROMA], double humidity[LEVELS][NPROMA],
                        double ground[NPROMA]) {
    double excess[LEVELS][NPROMA], falling[LEVELS + 1][NPROMA];

    for (int jk = 0; jk < LEVELS; jk++)
        for (int jl = 0; jl < count; jl++)
            excess[jk][jl] = humidity[jk][jl] - 0.004 * exp(0.07 * (temperature[jk][jl] - 273));

    for (int jl = 0; jl < count; jl++)
        falling[0][jl] = 0;
    for (int jk = 0; jk < LEVELS; jk++)
        for (int jl = 0; jl < count; jl++) {
            // Moist air rains, and dry air takes up some of what falls through it.
            const double formed = fmax(0.2 * excess[jk][jl], -0.1 * falling[jk][jl]);
            humidity[jk][jl] -= formed;
            temperature[jk][jl] += 2500 * formed;
            falling[jk + 1][jl] = falling[jk][jl] + formed;
        }

    for (int jl = 0; jl < count; jl++)
        ground[jl] += falling[LEVELS][jl];
}

int main(void) {
    for (int column = 0; column < COLUMNS; column++)
        for (int jk = 0; jk < LEVELS; jk++) {
            t[column / NPROMA][jk][column % NPROMA] = 240 + 1.8 * jk + 3 * sin(0.02 * column);
            vapour[column / NPROMA][jk][column % NPROMA] = 0.0005 * jk;
        }

    for (int step = 0; step < STEPS; step++) {
#pragma hybrid parallelRegion domName(b, jl)
        for (int b = 0; b < BLOCKS; b++) {
            const int left = COLUMNS - b * NPROMA;
            rain_scheme(left < NPROMA ? left : NPROMA, t[b], vapour[b], rain[b]);
        }
    }

    for (int column = 0; column < COLUMNS; column += 111)
        printf("column %3d: %.6f of rain\n", column, rain[column / NPROMA][column % NPROMA]);
    return 0;
}
