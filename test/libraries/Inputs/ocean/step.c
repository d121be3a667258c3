#include "../models.h"

#include <stdlib.h>

static double rate[LEVELS] = {1, 2, 3};

static void update(int columns, double t[columns][LEVELS]) {
#pragma hybrid parallelRegion
    for (int i = 0; i < columns; i++)
        for (int k = 1; k < LEVELS; k++)
            t[i][k] = 0.5 * (t[i][k] + t[i][k - 1]) + rate[k];
}

double *ocean_new(int columns) {
    double *t = calloc(columns * LEVELS, sizeof *t);
    update(columns, (double (*)[LEVELS])t);
    return t;
}

void ocean_step(int columns, double *t) {
    update(columns, (double (*)[LEVELS])t);
    t[0] += t[LEVELS + 1];
}

double ocean_sum(int columns, const double *t) {
    double sum = 0;
    for (int n = 0; n < columns * LEVELS; n++)
        sum += (n % 3 + 1) * t[n];
    return sum;
}
