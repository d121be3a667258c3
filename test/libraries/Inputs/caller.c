// Is C and C++. Each array has another size, by which the profile is read.
#include <hybridc_keep.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#include "models.h"
#ifdef __cplusplus
}
#endif

enum { STEPS = 40 };

static void show(const char *name, int columns, const double *t) {
    double sum = 0;
    for (int n = 0; n < columns * LEVELS; n++)
        sum += (n % 7 + 1) * t[n];
    printf("%s %.9e\n", name, sum);
}

static void step_both(const char *name, int columns, double *t) {
    double *rows[3] = {t + 5 * LEVELS, t, t + LEVELS};
    for (int step = 0; step < 3; step++) {
        t[step] += 1;
        ocean_step(columns, t);
        show(name, columns, t);
        t[step + 20] -= 1;
        ice_step(columns, t);
        show(name, columns, t);
        ice_scale_rows(3, rows);
        show(name, columns, t);
    }
}

static void keep(const char *name, int columns, double *t) {
    hybridc_keep(t, columns * LEVELS * sizeof *t);
    for (int step = 0; step < STEPS; step++) {
        ocean_step(columns, t);
        ice_step(columns, t);
        if (step == STEPS / 2) {
            hybridc_will_read(&t[100], sizeof *t);
            hybridc_will_write(&t[200], sizeof *t);
            t[200] = 1e9 * t[100];
        }
    }
    printf("%s %.9e\n", name, ocean_sum(columns, t));
    ice_step(columns, t);
    hybridc_stop_keeping(t);
    step_both(name, columns, t);
}

static void keep_library_data(int columns) {
    Ice *ice = ice_new(columns);
    const double *thickness = ice_thickness(ice);
    hybridc_keep_library_data(1);
    for (int step = 0; step < STEPS; step++)
        ice_advance(ice);
    hybridc_keep_library_data(0);
    show("ice", columns, thickness);
    ice_advance(ice);
    show("ice", columns, thickness);
}

int main(void) {
    static double first[100 * LEVELS], second[2000 * LEVELS];
    step_both("the caller's", 100, first);
    step_both("the other library's", 200, ocean_new(200));
    keep("the caller's, kept", 2000, second);
    keep("the other library's, kept", 3000, ocean_new(3000));
    keep_library_data(4000);
    return 0;
}
