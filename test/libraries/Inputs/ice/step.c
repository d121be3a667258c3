#include "../models.h"

#include <stdlib.h>

struct Ice {
    int columns;
    double *thickness;
};

static double rate[LEVELS] = {7, 6, 5};

static void update(int columns, double t[columns][LEVELS]) {
#pragma hybrid parallelRegion
    for (int i = 0; i < columns; i++)
        for (int k = 0; k < LEVELS; k++)
            t[i][k] = 0.5 * t[i][k] + rate[k] + i;
}

void ice_step(int columns, double *t) {
    update(columns, (double (*)[LEVELS])t);
    t[1] -= t[LEVELS];
}

void ice_scale_rows(int columns, double **rows) {
#pragma hybrid domainDependant(rows) domName(i, k) domSize(columns, LEVELS)
#pragma hybrid parallelRegion
    for (int i = 0; i < columns; i++)
        for (int k = 0; k < LEVELS; k++)
            rows[i][k] *= 2;
}

Ice *ice_new(int columns) {
    Ice *ice = malloc(sizeof *ice);
    *ice = (Ice){columns, calloc(columns * LEVELS, sizeof(double))};
    return ice;
}

void ice_advance(Ice *ice) {
#pragma hybrid parallelRegion
    for (int n = 0; n < ice->columns * LEVELS; n++)
        ice->thickness[n] += n % 5;
}

const double *ice_thickness(const Ice *ice) {
    return ice->thickness;
}
