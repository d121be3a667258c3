// Sound and gravity waves, in short steps (Klemp, Skamarock and Dudhia 2007). The unknowns are the changes of
// the flow from its state at the start of the stage, about which the pressure is linearised. A step is
// forward-backward in the horizontal and implicit in the vertical, so thin layers do not shorten it.
#include "dynamics.h"
#include "tridiagonal.h"

#define SOUND_SPEED 350.0
#define SOUND_COURANT 0.85

// Both damp sound. The implicit terms lean towards the new time, and the horizontal gradient sees the
// pressure of a little later, which acts as a diffusion of divergence.
#define NEW_WEIGHT 0.55
#define OLD_WEIGHT (1 - NEW_WEIGHT)
#define EXTRAPOLATION 0.1

// Every stage sets out from the start of the time step.
static void begin(Model *m) {
    const Grid *g = &m->grid;
    const Flow *now = &m->state.flow, *start = &m->work.start.flow;
    Flow *change = &m->work.change;
    Vector *mean = &m->work.mass_flux;
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j <= g->ny; j++)
        for (int i = 0; i <= g->nx; i++)
            for (int k = 0; k < g->nz; k++) {
                int c = AT(i, j, k);
                change->rho[c] = start->rho[c] - now->rho[c];
                change->rho_theta[c] = start->rho_theta[c] - now->rho_theta[c];
                change->momentum.x[c] = start->momentum.x[c] - now->momentum.x[c];
                change->momentum.y[c] = start->momentum.y[c] - now->momentum.y[c];
                change->momentum.z[c] = start->momentum.z[c] - now->momentum.z[c];
                m->work.p_change[c] = m->derived.stiffness[c] * change->rho_theta[c];
                mean->x[c] = now->momentum.x[c];
                mean->y[c] = now->momentum.y[c];
                mean->z[c] = now->momentum.z[c];
            }
}

// `share` is the part of the stage that one step makes up.
static void step_horizontal_wind(Model *m, Patch on, double dt, double share) {
    const Grid *g = &m->grid;
    const double *p = m->work.p_change, *dry = m->derived.dry_share;
    const Vector *tendency = &m->work.tendency.momentum;
    Vector *change = &m->work.change.momentum, *mean = &m->work.mass_flux;
#pragma hybrid parallelRegion domName(x, y)
    for (int y = 0; y < on.nj; y++)
        for (int x = 0; x < on.ni; x++) {
            const int i = on.i + x, j = on.j + y;
            if (j < g->ny)
                for (int k = 0; k < g->nz; k++) {
                    int c = AT(i, j, k), west = AT(i - 1, j, k);
                    change->x[c] +=
                        dt * (tendency->x[c] - 0.5 / g->dx * (dry[west] + dry[c]) * (p[c] - p[west]));
                    mean->x[c] += share * change->x[c];
                }
            if (i < g->nx)
                for (int k = 0; k < g->nz; k++) {
                    int c = AT(i, j, k), south = AT(i, j - 1, k);
                    change->y[c] +=
                        dt * (tendency->y[c] - 0.5 / g->dy * (dry[south] + dry[c]) * (p[c] - p[south]));
                    mean->y[c] += share * change->y[c];
                }
        }
}

// Steps rho and rho_theta of one column with all that is known: everything but the new vertical momentum.
static void predict(const Model *m, int i, int j, double dt, const double theta_face[], double rho[],
                    double rho_theta[]) {
    const Grid *g = &m->grid;
    const Flow *change = &m->work.change, *tendency = &m->work.tendency;
    const double *theta = m->derived.theta_m;
    const double over_dx = 1 / g->dx, over_dy = 1 / g->dy, over_dz = 1 / g->dz;
    for (int k = 0; k < g->nz; k++) {
        int c = AT(i, j, k);
        double west = change->momentum.x[c] * over_dx, east = change->momentum.x[AT(i + 1, j, k)] * over_dx;
        double south = change->momentum.y[c] * over_dy, north = change->momentum.y[AT(i, j + 1, k)] * over_dy;
        double bottom = OLD_WEIGHT * change->momentum.z[c] * over_dz;
        double top = OLD_WEIGHT * change->momentum.z[AT(i, j, k + 1)] * over_dz;
        double mass = (west - east) + (south - north) + (bottom - top);
        double heat =
            0.5 * (west * (theta[AT(i - 1, j, k)] + theta[c]) - east * (theta[AT(i + 1, j, k)] + theta[c])) +
            0.5 *
                (south * (theta[AT(i, j - 1, k)] + theta[c]) - north * (theta[AT(i, j + 1, k)] + theta[c])) +
            (bottom * theta_face[k] - top * theta_face[k + 1]);
        rho[k] = change->rho[c] + dt * (tendency->rho[c] + mass);
        rho_theta[k] = change->rho_theta[c] + dt * (tendency->rho_theta[c] + heat);
    }
}

static double off_centred(double before, double after) {
    return OLD_WEIGHT * before + NEW_WEIGHT * after;
}

// The new vertical momentum of one column. Its equation holds the new rho and rho_theta, which are the
// predicted ones plus the convergence of that same momentum: this couples each face to its two neighbours.
static void solve_vertical(const Model *m, int i, int j, double dt, const double theta_face[],
                           const double rho[], const double rho_theta[], double momentum[]) {
    const Grid *g = &m->grid;
    const Flow *change = &m->work.change;
    const double *stiffness = m->derived.stiffness, *dry = m->derived.dry_share;
    const int nz = g->nz;
    const double reach = NEW_WEIGHT * dt / g->dz, buoyant = 0.5 * GRAVITY * g->dz * reach * reach;
    double lower[nz], diagonal[nz], upper[nz];

    lower[0] = upper[0] = momentum[0] = momentum[nz] = 0;
    diagonal[0] = 1;
    for (int k = 1; k < nz; k++) {
        int c = AT(i, j, k), below = AT(i, j, k - 1);
        double dry_face = 0.5 * (dry[below] + dry[c]), elastic = dry_face * reach * reach;
        lower[k] = buoyant - elastic * stiffness[below] * theta_face[k - 1];
        diagonal[k] = 1 + elastic * (stiffness[below] + stiffness[c]) * theta_face[k];
        upper[k] = -buoyant - elastic * stiffness[c] * theta_face[k + 1];

        double p_rise = stiffness[c] * off_centred(change->rho_theta[c], rho_theta[k]) -
                        stiffness[below] * off_centred(change->rho_theta[below], rho_theta[k - 1]);
        double weight = 0.5 * GRAVITY *
                        (off_centred(change->rho[below], rho[k - 1]) + off_centred(change->rho[c], rho[k]));
        double force = m->work.tendency.momentum.z[c] - dry_face * p_rise * (1 / g->dz) - weight;
        momentum[k] = change->momentum.z[c] + dt * force;
    }
    solve_tridiagonal(nz, lower, diagonal, upper, momentum);
}

static void step_columns(Model *m, double dt, double share) {
    const Grid *g = &m->grid;
    const int nz = g->nz;
    const double reach = NEW_WEIGHT * dt / g->dz, *theta = m->derived.theta_m;
    Flow *change = &m->work.change;
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++) {
            double theta_face[nz + 1], rho[nz], rho_theta[nz], momentum[nz + 1];
            theta_face[0] = theta_face[nz] = 0; // nothing crosses the ground or the lid
            for (int k = 1; k < nz; k++)
                theta_face[k] = 0.5 * (theta[AT(i, j, k - 1)] + theta[AT(i, j, k)]);

            predict(m, i, j, dt, theta_face, rho, rho_theta);
            solve_vertical(m, i, j, dt, theta_face, rho, rho_theta, momentum);

            for (int k = 0; k < nz; k++) {
                int c = AT(i, j, k);
                double before = change->rho_theta[c];
                double after = rho_theta[k] +
                               reach * (momentum[k] * theta_face[k] - momentum[k + 1] * theta_face[k + 1]);
                change->rho[c] = rho[k] + reach * (momentum[k] - momentum[k + 1]);
                change->rho_theta[c] = after;
                m->work.p_change[c] = m->derived.stiffness[c] * (after + EXTRAPOLATION * (after - before));
                m->work.mass_flux.z[c] += share * off_centred(change->momentum.z[c], momentum[k]);
                change->momentum.z[c] = momentum[k];
            }
        }
}

static void finish(Model *m) {
    const Grid *g = &m->grid;
    const Flow *change = &m->work.change;
    Flow *now = &m->state.flow;
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            for (int k = 0; k < g->nz; k++) {
                int c = AT(i, j, k);
                now->rho[c] += change->rho[c];
                now->rho_theta[c] += change->rho_theta[c];
                now->momentum.x[c] += change->momentum.x[c];
                now->momentum.y[c] += change->momentum.y[c];
                now->momentum.z[c] += change->momentum.z[c];
            }
    offer_halo(g, 1, now->rho);
    offer_halo(g, 1, now->momentum.x);
    offer_halo(g, 1, now->momentum.y);
    offer_halo(g, 1, now->momentum.z);
}

void acoustic_steps(Model *m, double span) {
    const Grid *g = &m->grid;
    const int steps = (int)ceil(span * SOUND_SPEED * hypot(1 / g->dx, 1 / g->dy) / SOUND_COURANT);
    const Patches patches = patches_of(g);
    begin(m);
    fill_halo(g, X_FACE, 1, m->work.tendency.momentum.x);
    fill_halo(g, Y_FACE, 1, m->work.tendency.momentum.y);
    for (int step = 0; step < steps; step++) {
        offer_halo(g, 1, m->work.p_change);
        for (int n = 0; n < patches.count; n++) {
            if (n == patches.early)
                fill_halo(g, CENTRE, 1, m->work.p_change);
            step_horizontal_wind(m, patches.items[n], span / steps, 1.0 / steps);
        }
        step_columns(m, span / steps, 1.0 / steps);
    }
    finish(m);
}
