// Everything that the model knows at one time.
#ifndef WEATHER_MODEL_H
#define WEATHER_MODEL_H

#include "air.h"
#include "cases.h"
#include "decomposition.h"
#include "schemes.h"

enum { VAPOUR, CLOUD, RAIN, NWATER };

// The hydrostatic atmosphere from which the dynamics count deviations: a profile of each.
typedef struct {
    double *rho, *theta_m, *p, *u, *v, *q[NWATER];
    double *w; // zero
} BaseState;

// The components lie on the faces that they cross.
typedef struct {
    double *x, *y, *z;
} Vector;

// What the dynamics conserve, in a cubic metre. rho is the density of the dry air.
typedef struct {
    double *rho, *rho_theta; // of the moist potential temperature
    Vector momentum;
} Flow;

// Between steps, the first cell of the halo is current for rho and the momentum.
typedef struct {
    Flow flow;
    double *rho_q[NWATER];
} State;

// Follows from the state at the start of a Runge-Kutta stage.
typedef struct {
    double *u, *v, *w, *theta_m, *q[NWATER];
    double *p_excess;  // over the base state
    double *stiffness; // the derivative of pressure by rho_theta
    double *dry_share; // of the mass of the air
} Derived;

// What a stage works with.
typedef struct {
    State start;       // of the time step
    Flow tendency;     // at the start of the stage
    Flow change;       // since the start of the stage
    double *p_change;  // likewise, and extrapolated a little
    Vector mass_flux;  // the mean momentum of the acoustic steps
    Vector flux;       // of the variable that is being moved
    double *allowance; // the share of its outflow of water that a cell can supply
} Work;

typedef struct {
    double *fraction, *temperature; // stacks of NTILES
    double *rain, *evaporation;     // maps, kg/m2 since the start
} Ground;

// Kept from one call of the radiation to the next.
typedef struct {
    SpectralPoint spectrum[NSPECTRAL];
    double *heating;                        // K/s
    double *sunlight, *longwave, *outgoing; // maps, W/m2: down at the ground, and longwave up at the top
} Radiation;

typedef struct {
    const Case *setup;
    Grid grid;
    double dt;
    int step; // how many are done
    BaseState base;
    State state;
    Derived derived;
    Work work;
    Ground ground;
    Radiation radiation;
} Model;

// The case at its start.
Model *new_model(const Case *setup, Grid grid, double dt);
void free_model(Model *m);

void set_base_state(const Case *setup, const Grid *g, BaseState *base);
void set_initial_state(Model *m);

// One time step.
void advance(Model *m);
void dynamics(Model *m);
void physics(Model *m);

// Brings m->derived up to date.
void derive(Model *m);

void fill_flow_halos(const Grid *g, Flow *flow);

#endif
