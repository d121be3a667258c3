// The sides of the domain: periodic, or free-slip walls, which act as mirrors. A halo grows outwards a cell
// at a time, so the domain may be narrower than the halo.
#include "decomposition.h"

// With the rows that neighbours have given.
static void fill_west_and_east(const Grid *g, Stagger at, int width, double *f) {
    const int nx = g->nx, first = g->south == NEIGHBOUR ? -width : 0,
              end = g->ny + (g->north == NEIGHBOUR ? width : 0);
#pragma hybrid parallelRegion domName(j, k)
    for (int j = first; j < end; j++)
        for (int h = 1; h <= width; h++)
            for (int k = 0; k <= g->nz; k++) {
                if (g->west == PERIODIC) {
                    f[AT(-h, j, k)] = f[AT(nx - h, j, k)];
                    f[AT(nx - 1 + h, j, k)] = f[AT(h - 1, j, k)];
                }
                if (g->west == WALL && at.i)
                    f[AT(0, j, k)] = 0;
                if (g->east == WALL && at.i)
                    f[AT(nx, j, k)] = 0;
                if (g->east == WALL)
                    f[AT(nx - 1 + h, j, k)] = at.i ? -f[AT(nx + 1 - h, j, k)] : f[AT(nx - h, j, k)];
                if (g->west == WALL)
                    f[AT(-h, j, k)] = at.i ? -f[AT(h, j, k)] : f[AT(h - 1, j, k)];
            }
}

// With the corners.
static void fill_south_and_north(const Grid *g, Stagger at, int width, double *f) {
    const int ny = g->ny;
#pragma hybrid parallelRegion domName(i, k)
    for (int i = -width; i < g->nx + width; i++)
        for (int h = 1; h <= width; h++)
            for (int k = 0; k <= g->nz; k++) {
                if (g->south == PERIODIC) {
                    f[AT(i, -h, k)] = f[AT(i, ny - h, k)];
                    f[AT(i, ny - 1 + h, k)] = f[AT(i, h - 1, k)];
                }
                if (g->south == WALL && at.j)
                    f[AT(i, 0, k)] = 0;
                if (g->north == WALL && at.j)
                    f[AT(i, ny, k)] = 0;
                if (g->north == WALL)
                    f[AT(i, ny - 1 + h, k)] = at.j ? -f[AT(i, ny + 1 - h, k)] : f[AT(i, ny - h, k)];
                if (g->south == WALL)
                    f[AT(i, -h, k)] = at.j ? -f[AT(i, h, k)] : f[AT(i, h - 1, k)];
            }
}

void fill_halo(const Grid *g, Stagger at, int width, double *field) {
    exchange_halo(g, width, field);
    if (g->west != NEIGHBOUR || g->east != NEIGHBOUR)
        fill_west_and_east(g, at, width, field);
    if (g->south != NEIGHBOUR || g->north != NEIGHBOUR)
        fill_south_and_north(g, at, width, field);
}
