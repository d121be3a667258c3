// The atmosphere and the ground at the start of a case.
#include "model.h"

// Integrates the hydrostatic equation upwards, with the differences that the dynamics use. The density and
// the vapour of a level depend on its pressure, so each level is found by iteration.
void set_base_state(const Case *setup, const Grid *g, BaseState *base) {
    double p_face = P0; // at the bottom of the cell
    for (int k = 0; k < g->nz; k++) {
        Level level = setup->sounding((k + 0.5) * g->dz);
        double p = p_face, qv = 0, rho = 0, half_weight = 0;
        for (int iteration = 0; iteration < 40; iteration++) {
            p = p_face - half_weight;
            qv = level_vapour(level, p);
            rho = p / (RD * moist_theta(level.theta, qv) * exner_function(p));
            half_weight = 0.5 * GRAVITY * rho * (1 + qv) * g->dz;
        }
        p_face = p - half_weight;

        base->rho[k] = rho;
        base->theta_m[k] = moist_theta(level.theta, qv);
        base->p[k] = p;
        base->u[k] = level.u;
        base->v[k] = level.v;
        base->q[VAPOUR][k] = qv;
    }
}

// The bubble leaves the pressure as it is, and changes the density.
static void set_air(Model *m) {
    const Grid *g = &m->grid;
    const BaseState *base = &m->base;
    Flow *flow = &m->state.flow;
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            for (int k = 0; k < g->nz; k++) {
                double x = (g->first_i + i + 0.5) * g->dx, y = (g->first_j + j + 0.5) * g->dy,
                       z = (k + 0.5) * g->dz;
                double excess = bubble_theta(m->setup, x, y, z, exner_function(base->p[k]));
                double qv = base->q[VAPOUR][k];
                double rho = base->rho[k] / (1 + moist_theta(excess, qv) / base->theta_m[k]);
                flow->rho[AT(i, j, k)] = rho;
                flow->rho_theta[AT(i, j, k)] = base->rho[k] * base->theta_m[k];
                m->state.rho_q[VAPOUR][AT(i, j, k)] = rho * qv;
            }
    fill_halo(g, CENTRE, 1, flow->rho);
}

static void set_wind(Model *m) {
    const Grid *g = &m->grid;
    Flow *flow = &m->state.flow;
    const double *rho = flow->rho;
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            for (int k = 0; k < g->nz; k++) {
                flow->momentum.x[AT(i, j, k)] =
                    0.5 * (rho[AT(i - 1, j, k)] + rho[AT(i, j, k)]) * m->base.u[k];
                flow->momentum.y[AT(i, j, k)] =
                    0.5 * (rho[AT(i, j - 1, k)] + rho[AT(i, j, k)]) * m->base.v[k];
            }
    fill_flow_halos(g, flow);
}

// An invented landscape: grassland, with forest in bands and a district of lakes.
static void set_ground(Model *m) {
    const Grid *g = &m->grid;
    const double temperature = m->setup->sounding(0).theta;
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++) {
            double x = 2 * PI * (g->first_i + i + 0.5) / g->all_nx,
                   y = 2 * PI * (g->first_j + j + 0.5) / g->all_ny;
            double *fraction = &m->ground.fraction[STACK(i, j, NTILES)];
            fraction[LAKE] = 0.3 * fmax(sin(x) * sin(y), 0);
            fraction[FOREST] = 0.25 + 0.2 * cos(2 * x + y);
            fraction[GRASS] = 1 - fraction[LAKE] - fraction[FOREST];
            for (int n = 0; n < NTILES; n++)
                m->ground.temperature[STACK(i, j, NTILES) + n] = temperature;
        }
}

void set_initial_state(Model *m) {
    set_air(m);
    set_wind(m);
    set_ground(m);
}
