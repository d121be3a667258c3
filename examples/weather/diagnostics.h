// What is computed from the model for people to read. None of it acts back on the model.
#ifndef WEATHER_DIAGNOSTICS_H
#define WEATHER_DIAGNOSTICS_H

#include "model.h"

enum { NPRESSURES = 5 };
extern const double PRESSURES[NPRESSURES];

// Marks a pressure level that lies outside the column.
#define MISSING (-9999.0)

typedef struct {
    double *u, *v, *w, *p, *t, *theta, *theta_excess; // fields, all at the centres of the cells
    double *cape, *cin, *heat_index;                  // maps
    double *level_height, *level_t;                   // stacks of NPRESSURES
} Products;

Products new_products(const Grid *g);
void free_products(Products *products);

// Brings m->derived up to date too.
void make_products(Model *m, Products *products);

typedef struct {
    double theta, qv;
} Parcel;

// The convective available potential energy and the inhibition, in J/kg. Neither is negative.
void lift_parcel(int nz, double dz, const double p[nz], const double t[nz], const double qv[nz], Parcel start,
                 double *cape, double *cin);

double at_pressure(int nz, const double p[nz], const double value[nz], double pressure);

// In kelvin, as t is. The relative humidity is in percent.
double heat_index(double t, double humidity);

// Over the whole domain. The order of the terms does not matter, so neither does the number of ranks.
double map_sum(const Grid *g, const double *map);

// In kg. `water` is that in the air; `rain` and `evaporation` have crossed the ground since the start.
typedef struct {
    double dry_mass, water, rain, evaporation;
} Budget;

Budget measure_budget(const Model *m);

// The largest of any cell. The Courant number is the sum over the three directions, and is infinite where
// the state has lost its meaning.
typedef struct {
    double wind, courant;
} Peaks;

Peaks measure_peaks(const Model *m);

typedef struct {
    int i, j, k;
} Cell;

// The first cell of the whole domain whose Courant number is about `courant`, or more.
Cell find_courant(const Model *m, double courant);

// Prints the `check` lines. `initial` is the budget at the start.
void print_checks(const Model *m, const Products *products, Budget initial);

#endif
