// Stands for the weather model's main.c, and prints a hash of the bits of each field at the end of the run.
#include "diagnostics.h"
#include "options.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define SHOW(values, count) show(#values, values, count)

static void show(const char *name, const double *values, int count) {
    uint64_t hash = 0;
    for (int n = 0; n < count; n++) {
        double value = values[n];
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ hash >> 29) * 1099511628211u + bits;
    }
    printf("field %s %016llx\n", name, (unsigned long long)hash);
}

static void show_fields(const Model *m, const Products *p) {
    const int field = m->grid.ni * m->grid.nj * m->grid.nk, map = m->grid.nx * m->grid.ny;
    const Flow *flow = &m->state.flow;
    const Derived *derived = &m->derived;
    SHOW(flow->rho, field), SHOW(flow->rho_theta, field);
    SHOW(flow->momentum.x, field), SHOW(flow->momentum.y, field), SHOW(flow->momentum.z, field);
    for (int n = 0; n < NWATER; n++)
        SHOW(m->state.rho_q[n], field), SHOW(derived->q[n], field);
    SHOW(derived->u, field), SHOW(derived->v, field), SHOW(derived->w, field), SHOW(derived->theta_m, field);
    SHOW(derived->p_excess, field), SHOW(derived->stiffness, field), SHOW(derived->dry_share, field);
    SHOW(m->ground.temperature, map * NTILES), SHOW(m->ground.rain, map), SHOW(m->ground.evaporation, map);
    SHOW(m->radiation.heating, field), SHOW(m->radiation.sunlight, map);
    SHOW(m->radiation.longwave, map), SHOW(m->radiation.outgoing, map);
    SHOW(p->u, field), SHOW(p->v, field), SHOW(p->w, field), SHOW(p->p, field), SHOW(p->t, field);
    SHOW(p->theta, field), SHOW(p->theta_excess, field), SHOW(p->cape, map), SHOW(p->cin, map);
    SHOW(p->heat_index, map), SHOW(p->level_height, map * NPRESSURES), SHOW(p->level_t, map * NPRESSURES);
}

int main(int argc, char **argv) {
    const Options options = read_options(argc, argv);
    Model *m = new_model(options.setup, options.grid, options.dt);
    Products products = new_products(&m->grid);
    const Budget initial = measure_budget(m);
    while (m->step < options.steps)
        advance(m);
    const Peaks peaks = measure_peaks(m);
    make_products(m, &products);
    print_checks(m, &products, initial);
    const Budget budget = measure_budget(m);
    printf("totals %a %a %a %a %a\n", peaks.wind, peaks.courant, budget.dry_mass, budget.water, budget.rain);
    show_fields(m, &products);
    return isfinite(peaks.courant) ? 0 : 1;
}
