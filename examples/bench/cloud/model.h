// cloud: constants and input, shared by all versions. Level 0 is at the top, as in the IFS.
#ifndef CLOUD_MODEL_H
#define CLOUD_MODEL_H

#include "../common/atmosphere.h"

#define DEFAULT_SIZE 50, 35, 40, 5

enum { CLOUD, RAIN, SNOW, SPECIES };
enum { BLOCK_LENGTH = 128 };

#define DT 300.0
#define LF 3.34e5    // latent heat of fusion
#define TRACE 1e-12  // less condensate than this evaporates
#define COOLING 2e-4 // by radiation and ascent, K/s
#define CRITICAL_CLOUD 3e-4
#define CONVERSION 1e-3  // of cloud to precipitation, 1/s
#define COLLECTION 2.2   // Kessler (1969), with the exponent 0.875
#define EVAPORATION 2e-4 // 1/s
#define MELTING 4e-4     // 1/(K s)
#define RAIN_SPEED 5.0   // at a density of 1, m/s
#define SNOW_SPEED 1.0

// The fields, with the columns in blocks: [block][level][column], and [block][species][level][column].
typedef struct {
    int columns, nz, blocks;
    double *p, *t, *vapour, *condensate;
    double *fallen; // [block][column]
} Fields;

static inline double *new_field(const Fields *f, int levels) {
    double *field = (double *)calloc((size_t)f->blocks * levels * BLOCK_LENGTH, sizeof(double));
    if (!field)
        bench_fail("out of memory");
    return field;
}

static inline size_t place_of(int column, int level, int levels) {
    return ((size_t)(column / BLOCK_LENGTH) * levels + level) * BLOCK_LENGTH + column % BLOCK_LENGTH;
}

static inline Fields new_fields(Size size) {
    const int nz = size.nz;
    Fields f = {size.nx * size.ny, nz, (size.nx * size.ny + BLOCK_LENGTH - 1) / BLOCK_LENGTH, 0, 0, 0, 0, 0};
    f.p = new_field(&f, nz);
    f.t = new_field(&f, nz);
    f.vapour = new_field(&f, nz);
    f.condensate = new_field(&f, SPECIES * nz);
    f.fallen = new_field(&f, 1);
    double *sounding = (double *)malloc(3 * sizeof(double) * nz);
    if (!sounding)
        bench_fail("out of memory");
    for (int column = 0; column < f.columns; column++) {
        init_sounding(column % size.nx, column / size.nx, nz, 1.3, sounding, sounding + nz,
                      sounding + 2 * nz);
        for (int k = 0; k < nz; k++) {
            f.p[place_of(column, k, nz)] = sounding[nz - 1 - k];
            f.t[place_of(column, k, nz)] = sounding[2 * nz - 1 - k];
            f.vapour[place_of(column, k, nz)] = sounding[3 * nz - 1 - k];
        }
    }
    free(sounding);
    return f;
}

static inline void check_field(const char *name, Size size, int levels, const double *field) {
    double *columns = (double *)malloc(sizeof(double) * size.nx * size.ny * levels);
    if (!columns)
        bench_fail("out of memory");
    for (int column = 0; column < size.nx * size.ny; column++)
        for (int k = 0; k < levels; k++)
            columns[(size_t)column * levels + k] = field[place_of(column, k, levels)];
    bench_check(name, size.nx, size.ny, levels, columns);
    free(columns);
}

static inline void check_and_free(Size size, Fields f) {
    check_field("t", size, size.nz, f.t);
    check_field("vapour", size, size.nz, f.vapour);
    check_field("condensate", size, SPECIES * size.nz, f.condensate);
    check_field("fallen", size, 1, f.fallen);
    free(f.p);
    free(f.t);
    free(f.vapour);
    free(f.condensate);
    free(f.fallen);
}

#endif
