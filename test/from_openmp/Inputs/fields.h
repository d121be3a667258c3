// Uneven data, and sums that depend on where each value lies.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static inline double *new_field(int n, double phase) {
    double *field = malloc(sizeof *field * (size_t)n);
    for (int m = 0; m < n; m++)
        field[m] = 2 + sin(phase * m);
    return field;
}

static inline void show(const char *name, int n, const double *field) {
    double sum = 0;
    for (int m = 0; m < n; m++)
        sum += (m + 1) * field[m];
    printf("%s %.12e\n", name, sum);
}
