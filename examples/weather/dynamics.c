// The compressible, nonhydrostatic equations in flux form (Klemp, Skamarock and Dudhia 2007), integrated with
// the third-order Runge-Kutta scheme of Wicker and Skamarock (2002). Each stage evaluates all tendencies
// once, and acoustic.c corrects them for sound and gravity waves in shorter steps.
#include "dynamics.h"

void fill_flow_halos(const Grid *g, Flow *flow) {
    fill_halo(g, CENTRE, 1, flow->rho);
    fill_halo(g, X_FACE, 1, flow->momentum.x);
    fill_halo(g, Y_FACE, 1, flow->momentum.y);
    fill_halo(g, Z_FACE, 1, flow->momentum.z);
}

static void derive_wind(const Grid *g, const Flow *flow, Derived *d) {
    const double *rho = flow->rho;
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++) {
            for (int k = 0; k < g->nz; k++) {
                int c = AT(i, j, k);
                d->u[c] = 2 * flow->momentum.x[c] / (rho[AT(i - 1, j, k)] + rho[c]);
                d->v[c] = 2 * flow->momentum.y[c] / (rho[AT(i, j - 1, k)] + rho[c]);
            }
            for (int k = 1; k < g->nz; k++) {
                int c = AT(i, j, k);
                d->w[c] = 2 * flow->momentum.z[c] / (rho[AT(i, j, k - 1)] + rho[c]);
            }
        }
    offer_halo(g, HALO, d->u);
    offer_halo(g, HALO, d->v);
    offer_halo(g, HALO, d->w);
}

static void derive_air(const Grid *g, const BaseState *base, const State *s, Derived *d) {
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            for (int k = 0; k < g->nz; k++) {
                int c = AT(i, j, k);
                double volume = 1 / s->flow.rho[c], rho_theta = s->flow.rho_theta[c];
                double qv = s->rho_q[VAPOUR][c] * volume;
                double qc = s->rho_q[CLOUD][c] * volume;
                double qr = s->rho_q[RAIN][c] * volume;
                // The gas law, in a form that returns the base state's pressure exactly.
                double p = base->p[k] * pow(rho_theta / (base->rho[k] * base->theta_m[k]), GAMMA);
                d->theta_m[c] = rho_theta * volume;
                d->q[VAPOUR][c] = qv;
                d->q[CLOUD][c] = qc;
                d->q[RAIN][c] = qr;
                d->p_excess[c] = p - base->p[k];
                d->stiffness[c] = GAMMA * p / rho_theta;
                d->dry_share[c] = 1 / (1 + qv + qc + qr);
            }
    offer_halo(g, HALO, d->theta_m);
    offer_halo(g, 1, d->p_excess);
    offer_halo(g, 1, d->dry_share);
}

// Only offers the halos.
static void start_deriving(Model *m) {
    derive_wind(&m->grid, &m->state.flow, &m->derived);
    derive_air(&m->grid, &m->base, &m->state, &m->derived);
}

void derive(Model *m) {
    const Grid *g = &m->grid;
    const Derived *d = &m->derived;
    start_deriving(m);
    fill_halo(g, X_FACE, HALO, d->u);
    fill_halo(g, Y_FACE, HALO, d->v);
    fill_halo(g, Z_FACE, HALO, d->w);
    fill_halo(g, CENTRE, HALO, d->theta_m);
    fill_halo(g, CENTRE, 1, d->p_excess);
    fill_halo(g, CENTRE, 1, d->dry_share);
}

static void set_convergence(const Grid *g, Stagger at, const Vector *flux, double *tendency) {
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            for (int k = at.k; k < g->nz; k++)
                tendency[AT(i, j, k)] = convergence(g, flux, i, j, k);
}

// Sets the tendency of rho times `value` from advection and diffusion.
static void transport(Model *m, Stagger at, double *value, const double *base, double *tendency) {
    fill_halo(&m->grid, at, HALO, value);
    advective_flux(&m->grid, at, &m->state.flow.momentum, value, &m->work.flux);
    add_diffusive_flux(m, at, value, base, &m->work.flux);
    set_convergence(&m->grid, at, &m->work.flux, tendency);
}

// The weight of a cubic metre of air with its water, less that in the base state.
static double excess_weight(const Model *m, int i, int j, int k) {
    const Grid *g = &m->grid;
    double density = m->state.flow.rho[AT(i, j, k)] / m->derived.dry_share[AT(i, j, k)];
    return GRAVITY * (density - m->base.rho[k] * (1 + m->base.q[VAPOUR][k]));
}

// The forces act on the moist air, and the dry air takes its share.
static void add_pressure_and_gravity(Model *m) {
    const Grid *g = &m->grid;
    const double *p = m->derived.p_excess, *dry = m->derived.dry_share;
    Vector *force = &m->work.tendency.momentum;
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++) {
            for (int k = 0; k < g->nz; k++) {
                int c = AT(i, j, k), west = AT(i - 1, j, k), south = AT(i, j - 1, k);
                force->x[c] -= 0.5 / g->dx * (dry[west] + dry[c]) * (p[c] - p[west]);
                force->y[c] -= 0.5 / g->dy * (dry[south] + dry[c]) * (p[c] - p[south]);
            }
            for (int k = 1; k < g->nz; k++) {
                int c = AT(i, j, k), below = AT(i, j, k - 1);
                double weight = 0.5 * (excess_weight(m, i, j, k - 1) + excess_weight(m, i, j, k));
                force->z[c] -= 0.5 * (dry[below] + dry[c]) * ((p[c] - p[below]) / g->dz + weight);
            }
        }
}

// Each halo is filled just before its first use, so that it can travel while the one before is used.
static void set_tendencies(Model *m) {
    const Grid *g = &m->grid;
    const Derived *d = &m->derived;
    Flow *tendency = &m->work.tendency;
    set_convergence(g, CENTRE, &m->state.flow.momentum, tendency->rho);
    transport(m, X_FACE, d->u, m->base.u, tendency->momentum.x);
    transport(m, Y_FACE, d->v, m->base.v, tendency->momentum.y);
    transport(m, Z_FACE, d->w, m->base.w, tendency->momentum.z);
    transport(m, CENTRE, d->theta_m, m->base.theta_m, tendency->rho_theta);
    fill_halo(g, CENTRE, 1, d->p_excess);
    fill_halo(g, CENTRE, 1, d->dry_share);
    add_pressure_and_gravity(m);
    add_sponge(m);
    offer_halo(g, 1, tendency->momentum.x);
    offer_halo(g, 1, tendency->momentum.y);
}

static void keep_start(Model *m) {
    const Grid *g = &m->grid;
    const State *now = &m->state;
    State *start = &m->work.start;
    copy_field(g, now->flow.rho, start->flow.rho);
    copy_field(g, now->flow.rho_theta, start->flow.rho_theta);
    copy_field(g, now->flow.momentum.x, start->flow.momentum.x);
    copy_field(g, now->flow.momentum.y, start->flow.momentum.y);
    copy_field(g, now->flow.momentum.z, start->flow.momentum.z);
    if (m->setup->has_physics)
        for (int n = 0; n < NWATER; n++)
            copy_field(g, now->rho_q[n], start->rho_q[n]);
}

void dynamics(Model *m) {
    keep_start(m);
    // The stages span a third, a half and all of the step.
    for (int divisor = 3; divisor >= 1; divisor--) {
        start_deriving(m);
        for (int n = 0; m->setup->has_physics && n < NWATER; n++)
            offer_halo(&m->grid, HALO, m->derived.q[n]);
        set_tendencies(m);
        acoustic_steps(m, m->dt / divisor);
        if (m->setup->has_physics)
            move_water(m, m->dt / divisor, divisor == 1);
        fill_flow_halos(&m->grid, &m->state.flow);
    }
}
