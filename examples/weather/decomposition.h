// The division of the domain among MPI ranks, in a build with -DWEATHER_MPI. Otherwise one process has all of
// it, and these do next to nothing. All ranks must make the same calls.
#ifndef WEATHER_DECOMPOSITION_H
#define WEATHER_DECOMPOSITION_H

#include "grid.h"

#include <stdbool.h>
#include <stddef.h>

// A rank that exits between these two ends the others.
void start_ranks(void);
void end_ranks(void);

int count_ranks(void);

// That one prints, and writes the file.
bool is_first_rank(void);

// Cuts a grid down to this rank's part. Returns false if the parts would be narrower than NARROWEST_PART.
bool take_own_part(Grid *g);

// So that no neighbour's halo holds the wind through a wall.
enum { NARROWEST_PART = HALO + 1 };

// Sets what neighbours have of a halo. fill_halo calls it.
void exchange_halo(const Grid *g, int width, double *field);

// Packs a field's edges for a fill_halo to come. They then travel while a GPU runs the regions between the
// two. At most twelve may be open.
void offer_halo(const Grid *g, int width, const double *field);

// A rectangle of ni by nj columns, from (i, j) on.
typedef struct {
    int i, j, ni, nj;
} Patch;

// Together they cover the faces (0, 0) to (nx, ny). The `early` ones touch no cell of the halo, and so can be
// worked on while it travels.
typedef struct {
    int early, count;
    Patch items[5];
} Patches;

Patches patches_of(const Grid *g);

// Each replaces the values by those of the whole domain.
void take_greatest(double values[], int count);
void take_least(long values[], int count);
void take_sum(long values[], int count);

// Joins maps whose elements have `size` bytes. Only the first rank gets the whole, until the next call.
const void *gather_map(const Grid *g, const void *map, size_t size);

#endif
