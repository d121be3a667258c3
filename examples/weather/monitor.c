// Sums and maxima over the domain, which tell whether a run is sound.
#include "diagnostics.h"

#include <limits.h>
#include <stdlib.h>

// Each term is cut to 60 bits below the largest, and added as two integers.
double map_sum(const Grid *g, const double *map) {
    double largest = 0;
#pragma hybrid parallelRegion domName(i, j) reduction(max : largest)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            largest = fmax(largest, isnan(map[MAP(i, j)]) ? INFINITY : fabs(map[MAP(i, j)]));
    take_greatest(&largest, 1);
    if (!isfinite(largest))
        return NAN;

    const double digit = 0x1p30, unit = ldexp(1, ilogb(fmax(largest, 1e-290)) - 29);
    long high = 0, low = 0;
#pragma hybrid parallelRegion domName(i, j) reduction(+ : high, low)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++) {
            double units = map[MAP(i, j)] / unit;
            high += (long)units;
            low += (long)((units - trunc(units)) * digit);
        }
    long sums[] = {high, low};
    take_sum(sums, 2);
    return ((double)sums[0] + (double)sums[1] / digit) * unit;
}

Budget measure_budget(const Model *m) {
    const Grid *g = &m->grid;
    const State *s = &m->state;
    // Summing deviations from the base state keeps the rounding far below the drift that is looked for.
    double *excess = new_map(g), *water = new_map(g);
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            for (int k = 0; k < g->nz; k++) {
                int c = AT(i, j, k);
                excess[MAP(i, j)] += s->flow.rho[c] - m->base.rho[k];
                water[MAP(i, j)] += s->rho_q[VAPOUR][c] + s->rho_q[CLOUD][c] + s->rho_q[RAIN][c];
            }

    double base = 0;
    for (int k = 0; k < g->nz; k++)
        base += m->base.rho[k] * g->all_nx * g->all_ny;
    const double area = g->dx * g->dy, volume = area * g->dz;
    Budget budget;
    budget.dry_mass = (base + map_sum(g, excess)) * volume;
    budget.water = map_sum(g, water) * volume;
    budget.rain = map_sum(g, m->ground.rain) * area;
    budget.evaporation = map_sum(g, m->ground.evaporation) * area;
    free(excess);
    free(water);
    return budget;
}

// From the wind on the west, south and bottom faces.
static Peaks cell_peaks(const Model *m, int i, int j, int k) {
    const Grid *g = &m->grid;
    const Flow *flow = &m->state.flow;
    int c = AT(i, j, k);
    double volume = 1 / flow->rho[c];
    double u = flow->momentum.x[c] * volume, v = flow->momentum.y[c] * volume,
           w = flow->momentum.z[c] * volume;
    double courant = m->dt * (fabs(u) / g->dx + fabs(v) / g->dy + fabs(w) / g->dz);
    bool has_meaning = flow->rho[c] > 0 && flow->rho_theta[c] > 0 && isfinite(courant);
    return has_meaning ? (Peaks){sqrt(u * u + v * v + w * w), courant} : (Peaks){INFINITY, INFINITY};
}

Peaks measure_peaks(const Model *m) {
    const Grid *g = &m->grid;
    double wind = 0, courant = 0;
#pragma hybrid parallelRegion domName(i, j) reduction(max : wind, courant)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            for (int k = 0; k < g->nz; k++) {
                Peaks here = cell_peaks(m, i, j, k);
                wind = fmax(wind, here.wind);
                courant = fmax(courant, here.courant);
            }
    double peaks[] = {wind, courant};
    take_greatest(peaks, 2);
    return (Peaks){peaks[0], peaks[1]};
}

Cell find_courant(const Model *m, double courant) {
    const Grid *g = &m->grid;
    long first = LONG_MAX;
#pragma hybrid parallelRegion domName(i, j) reduction(min : first)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            for (int k = 0; k < g->nz; k++) {
                long number = ((long)(g->first_j + j) * g->all_nx + g->first_i + i) * g->nz + k;
                if (cell_peaks(m, i, j, k).courant >= 0.999999 * courant)
                    first = number < first ? number : first;
            }
    take_least(&first, 1);
    return (Cell){(int)(first / g->nz % g->all_nx), (int)(first / g->nz / g->all_nx), (int)(first % g->nz)};
}
