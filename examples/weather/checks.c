// The numbers by which a run is compared with the literature, and one build of the model with another.
#include "diagnostics.h"

#include <stdio.h>
#include <stdlib.h>

// Adding 0 drops the sign of a zero, which could depend on the order of the ranks.
static void check(const char *name, double value) {
    if (is_first_rank())
        printf("check %s %.15e\n", name, value + 0.0);
}

// The root mean square weights each place differently, so that it notices a pattern that has moved.
typedef struct {
    double least, most, rms;
} Summary;

static double map_mean(const Grid *g, const double *map) {
    return map_sum(g, map) / g->all_nx / g->all_ny;
}

static Summary summarise_field(const Grid *g, const double *field) {
    double least = INFINITY, most = -INFINITY, *squares = new_map(g);
#pragma hybrid parallelRegion domName(i, j) reduction(min : least) reduction(max : most)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            for (int k = 0; k < g->nz; k++) {
                double value = field[AT(i, j, k)];
                double x = (g->first_i + i + 0.5) / g->all_nx, y = (g->first_j + j + 0.5) / g->all_ny;
                least = fmin(least, value);
                most = fmax(most, value);
                squares[MAP(i, j)] += (x + 2 * y + 3 * (k + 0.5) / g->nz) / 3 * value * value;
            }
    double ends[] = {-least, most};
    take_greatest(ends, 2);
    const double rms = sqrt(map_mean(g, squares) / g->nz);
    free(squares);
    return (Summary){-ends[0], ends[1], rms};
}

// Of entry n in a stack of `count`.
static double stack_mean(const Grid *g, const double *stack, int count, int n) {
    double *map = new_map(g);
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            map[MAP(i, j)] = stack[STACK(i, j, count) + n];
    const double mean = map_mean(g, map);
    free(map);
    return mean;
}

// The farthest point of the lowest level that is 1 K colder than the base state, or 0.
static double front_position(const Grid *g, double *theta_excess) {
    const int end = g->first_i + g->nx < g->all_nx ? g->nx : g->nx - 1;
    double front = 0;
    fill_halo(g, CENTRE, 1, theta_excess);
#pragma hybrid parallelRegion domName(i, j) reduction(max : front)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < end; i++) {
            double here = theta_excess[AT(i, j, 0)], next = theta_excess[AT(i + 1, j, 0)];
            if (here <= -1 && next > -1)
                front = fmax(front, (g->first_i + i + 0.5 + (-1 - here) / (next - here)) * g->dx);
        }
    take_greatest(&front, 1);
    return front;
}

// Whether no column within `reach` metres has a stronger updraft. `w` is a map of the whole domain.
static bool is_core(const Grid *g, const double *w, int i, int j, double reach) {
    const int along_x = (int)ceil(reach / g->dx), along_y = (int)ceil(reach / g->dy), nx = g->all_nx;
    for (int y = j > along_y ? j - along_y : 0; y <= j + along_y && y < g->all_ny; y++)
        for (int x = i > along_x ? i - along_x : 0; x <= i + along_x && x < nx; x++)
            if (w[y * nx + x] > w[j * nx + i])
                return false;
    return true;
}

static int count_cores(const Grid *g, const double *w) {
    int count = 0;
#pragma hybrid parallelRegion domName(i, j) reduction(+ : count)
    for (int j = 0; j < g->all_ny; j++)
        for (int i = 0; i < g->all_nx; i++)
            if (w[j * g->all_nx + i] > 10 && is_core(g, w, i, j, 6000))
                count++;
    return count;
}

// Those of more than 10 m/s at a height of 5 km. A storm that has split has two. A core is wider than a halo,
// so the first rank counts them all.
static int count_updrafts(const Grid *g, const double *w) {
    const int k = (int)(5000 / g->dz);
    double *level = new_map(g);
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            level[MAP(i, j)] = w[AT(i, j, k)];
    const double *whole = gather_map(g, level, sizeof *level);
    const int count = whole ? count_cores(g, whole) : 0;
    free(level);
    return count;
}

// The figure that is quoted for a sounding: that of the air at the ground, below the lowest level.
static double sounding_cape(const Model *m) {
    const int nz = m->grid.nz;
    const BaseState *base = &m->base;
    double t[nz], cape, cin;
    for (int k = 0; k < nz; k++)
        t[k] = dry_theta(base->theta_m[k], base->q[VAPOUR][k]) * exner_function(base->p[k]);
    Level ground = m->setup->sounding(0);
    Parcel parcel = {ground.theta, level_vapour(ground, P0)};
    lift_parcel(nz, m->grid.dz, base->p, t, base->q[VAPOUR], parcel, &cape, &cin);
    return cape;
}

static void check_flow(const Model *m, const Products *products) {
    const Grid *g = &m->grid;
    Summary theta = summarise_field(g, products->theta_excess);
    Summary u = summarise_field(g, m->derived.u), w = summarise_field(g, m->derived.w);
    Peaks peaks = measure_peaks(m);
    if (m->setup->has_front)
        check("front_m", front_position(g, products->theta_excess));
    check("theta_min_k", theta.least);
    check("theta_max_k", theta.most);
    check("theta_rms_k", theta.rms);
    check("u_min_ms", u.least);
    check("u_max_ms", u.most);
    check("u_rms_ms", u.rms);
    check("v_rms_ms", summarise_field(g, m->derived.v).rms);
    check("w_min_ms", w.least);
    check("w_max_ms", w.most);
    check("w_rms_ms", w.rms);
    check("wind_max_ms", peaks.wind);
    check("cfl", peaks.courant);
}

static void check_weather(const Model *m, const Products *products) {
    const Grid *g = &m->grid;
    check("updrafts", count_updrafts(g, m->derived.w));
    check("vapour_rms", summarise_field(g, m->derived.q[VAPOUR]).rms);
    check("cloud_rms", summarise_field(g, m->derived.q[CLOUD]).rms);
    check("rain_rms", summarise_field(g, m->derived.q[RAIN]).rms);
    check("rain_mm", map_mean(g, m->ground.rain));
    check("evaporation_mm", map_mean(g, m->ground.evaporation));
    check("grass_k", stack_mean(g, m->ground.temperature, NTILES, GRASS));
    check("sunlight_wm2", map_mean(g, m->radiation.sunlight));
    check("longwave_wm2", map_mean(g, m->radiation.longwave));
    check("outgoing_wm2", map_mean(g, m->radiation.outgoing));
    check("sounding_cape_jkg", sounding_cape(m));
    check("cape_jkg", map_mean(g, products->cape));
    check("cin_jkg", map_mean(g, products->cin));
    check("heat_index_k", map_mean(g, products->heat_index));
    for (int n = 0; n < NPRESSURES; n++)
        if (PRESSURES[n] == 50000)
            check("height_500hpa_m", stack_mean(g, products->level_height, NPRESSURES, n));
}

void print_checks(const Model *m, const Products *products, Budget initial) {
    Budget now = measure_budget(m);
    check("time_s", m->step * m->dt);
    check_flow(m, products);
    check("mass_kg", now.dry_mass);
    check("mass_ratio", now.dry_mass / initial.dry_mass);
    if (m->setup->has_physics) {
        check("water_kg", now.water);
        check("water_ratio", (now.water + now.rain - now.evaporation) / initial.water);
        check_weather(m, products);
    }
}
