// The parts of the dynamics.
#ifndef WEATHER_DYNAMICS_H
#define WEATHER_DYNAMICS_H

#include "model.h"

// A variable at any stagger has a box around each of its points. A flux has the index of the box whose west,
// south or bottom side it crosses.

// Sets the flux of `value` that `momentum` carries.
void advective_flux(const Grid *g, Stagger at, const Vector *momentum, const double *value, Vector *flux);

// Adds the flux that diffuses the deviation of `value` from the profile `base`.
void add_diffusive_flux(const Model *m, Stagger at, const double *value, const double *base, Vector *flux);

// What a box gains in a second.
static inline double convergence(const Grid *g, const Vector *flux, int i, int j, int k) {
    return (flux->x[AT(i, j, k)] - flux->x[AT(i + 1, j, k)]) * (1 / g->dx) +
           (flux->y[AT(i, j, k)] - flux->y[AT(i, j + 1, k)]) * (1 / g->dy) +
           (flux->z[AT(i, j, k)] - flux->z[AT(i, j, k + 1)]) * (1 / g->dz);
}

void add_sponge(Model *m);

// Takes the flow from the start of the time step to `span` seconds later, and sets work.mass_flux. It fills
// the halos of the tendencies, and only offers those of the flow.
void acoustic_steps(Model *m, double span);

// Does the same for the water. Only the last stage, whose result stays, needs to keep it positive.
void move_water(Model *m, double span, bool keep_positive);

#endif
