// An Arakawa C grid of equal boxes over flat ground. Index (i, j, k) names a cell, and also its west, south
// and bottom faces, where u, v and w lie.
#ifndef WEATHER_GRID_H
#define WEATHER_GRID_H

// Cells beyond each side: as many as fifth-order advection reads.
enum { HALO = 3 };

// The last is a side whose halo comes through MPI.
typedef enum { PERIODIC, WALL, NEIGHBOUR } Boundary;

// The part of the domain that this process has.
typedef struct {
    int nx, ny, nz; // cells
    int ni, nj, nk; // extents of a field, with its halo and the top face
    double dx, dy, dz;
    Boundary west, east, south, north;
    int all_nx, all_ny;   // cells of the whole domain
    int first_i, first_j; // the place of cell (0, 0) there
} Grid;

// Where a variable lies: 1 for the direction in which it is on faces.
typedef struct {
    int i, j, k;
} Stagger;

static const Stagger CENTRE = {0, 0, 0}, X_FACE = {1, 0, 0}, Y_FACE = {0, 1, 0}, Z_FACE = {0, 0, 1};

// Subscripts for the grid `g`. A field is stored k-i-j, so that a column is contiguous, and its i and j start
// at -HALO. A map has one value for each column, and a stack has n; these have no halo.
#define AT(i, j, k) ((((j) + HALO) * g->ni + (i) + HALO) * g->nk + (k))
#define MAP(i, j) ((j) * g->nx + (i))
#define STACK(i, j, n) (MAP(i, j) * (n))

// Each is filled with zeros. They end the program if memory runs out.
double *new_field(const Grid *g);
double *new_map(const Grid *g);
double *new_stack(const Grid *g, int n);
double *new_profile(const Grid *g);

void copy_field(const Grid *g, const double *from, double *to);

// Sets the `width` nearest cells of the halo, and the wind through a wall.
void fill_halo(const Grid *g, Stagger at, int width, double *field);

#endif
