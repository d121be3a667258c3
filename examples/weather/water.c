// Transport of water. It rides on the mass flux that moved the dry air, so a uniform mixing ratio stays
// uniform. High-order fluxes can take more from a cell than it holds; those are scaled down, in the manner of
// Skamarock (2006), which keeps the water positive and conserves it.
#include "dynamics.h"

// What leaves a cell through two opposite faces.
static double outflow(double low_face, double high_face) {
    return (high_face > 0 ? high_face : 0) - (low_face < 0 ? low_face : 0);
}

static void set_allowance(const Grid *g, double span, const double *held, const Vector *flux,
                          double *allowance) {
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            for (int k = 0; k < g->nz; k++) {
                int c = AT(i, j, k);
                double loss = span / g->dx * outflow(flux->x[c], flux->x[AT(i + 1, j, k)]) +
                              span / g->dy * outflow(flux->y[c], flux->y[AT(i, j + 1, k)]) +
                              span / g->dz * outflow(flux->z[c], flux->z[AT(i, j, k + 1)]);
                allowance[c] = loss > held[c] ? held[c] / loss : 1;
            }
}

// Each flux is scaled for the cell that it leaves.
static void limit(const Grid *g, Patch on, const double *allowance, Vector *flux) {
#pragma hybrid parallelRegion domName(x, y)
    for (int y = 0; y < on.nj; y++)
        for (int x = 0; x < on.ni; x++)
            for (int k = 0; k < g->nz; k++) {
                int i = on.i + x, j = on.j + y, c = AT(i, j, k);
                if (j < g->ny)
                    flux->x[c] *= flux->x[c] > 0 ? allowance[AT(i - 1, j, k)] : allowance[c];
                if (i < g->nx)
                    flux->y[c] *= flux->y[c] > 0 ? allowance[AT(i, j - 1, k)] : allowance[c];
                if (i < g->nx && j < g->ny && k > 0)
                    flux->z[c] *= flux->z[c] > 0 ? allowance[AT(i, j, k - 1)] : allowance[c];
            }
}

static void limit_outflow(const Grid *g, double span, const double *held, Work *work) {
    const Patches patches = patches_of(g);
    set_allowance(g, span, held, &work->flux, work->allowance);
    offer_halo(g, 1, work->allowance);
    for (int n = 0; n < patches.count; n++) {
        if (n == patches.early)
            fill_halo(g, CENTRE, 1, work->allowance);
        limit(g, patches.items[n], work->allowance, &work->flux);
    }
}

static void update(const Grid *g, double span, bool keep_positive, const double *start, const Vector *flux,
                   double *rho_q) {
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            for (int k = 0; k < g->nz; k++) {
                double amount = start[AT(i, j, k)] + span * convergence(g, flux, i, j, k);
                // After the limiter, only rounding can leave less than nothing.
                rho_q[AT(i, j, k)] = keep_positive && amount < 0 ? 0 : amount;
            }
}

void move_water(Model *m, double span, bool keep_positive) {
    const Grid *g = &m->grid;
    Work *work = &m->work;
    for (int n = 0; n < NWATER; n++) {
        fill_halo(g, CENTRE, HALO, m->derived.q[n]);
        advective_flux(g, CENTRE, &work->mass_flux, m->derived.q[n], &work->flux);
        add_diffusive_flux(m, CENTRE, m->derived.q[n], m->base.q[n], &work->flux);
        if (keep_positive)
            limit_outflow(g, span, work->start.rho_q[n], work);
        update(g, span, keep_positive, work->start.rho_q[n], &work->flux, m->state.rho_q[n]);
    }
}
