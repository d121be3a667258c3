// Each rank has a rectangle of columns, and exchanges halos with up to eight neighbours at once. Nothing here
// knows of GPUs: regions pack and unpack, and MPI is given plain buffers.
#include "decomposition.h"

Patches patches_of(const Grid *g) {
    const int nx = g->nx, ny = g->ny;
    if (g->west != NEIGHBOUR && g->east != NEIGHBOUR && g->south != NEIGHBOUR && g->north != NEIGHBOUR)
        return (Patches){0, 1, {{0, 0, nx + 1, ny + 1}}};
    return (Patches){1,
                     5,
                     {{1, 1, nx - 1, ny - 1},
                      {0, 0, nx + 1, 1},
                      {0, ny, nx + 1, 1},
                      {0, 1, 1, ny - 1},
                      {nx, 1, 1, ny - 1}}};
}

#ifdef WEATHER_MPI

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

// Direction 7 - n is opposite to n.
enum { DIRECTIONS = 8, MOST_OFFERS = 12 };
static const int EASTWARD[DIRECTIONS] = {-1, 0, 1, -1, 1, -1, 0, 1};
static const int NORTHWARD[DIRECTIONS] = {-1, -1, -1, 0, 0, 1, 1, 1};

// A halo has too few columns to keep all threads busy, so this many share the levels of each.
enum { SHARES = 16 };

// A column that goes to a neighbour, and the column of the halo that comes from it. A message has its columns
// level by level.
typedef struct {
    int edge_i, edge_j, halo_i, halo_j;
    int start, stride; // in a buffer
} Pair;

// All pairs for one width of halo.
typedef struct {
    Pair *pairs;
    int count, starts[DIRECTIONS + 1]; // the second, of the messages in a buffer
} Rim;

// Each has buffers of its own, so that its messages need not wait for the packing of later ones.
typedef struct {
    const double *field; // null if the offer is free
    double *out, *in;
} Offer;

static int rank, ranks, along_x, along_y, neighbours[DIRECTIONS];
static Rim rims[HALO + 1];
static Offer offers[MOST_OFFERS];
static char *whole_map;

static void *checked(void *memory) {
    if (!memory) {
        fprintf(stderr, "weather: error: out of memory on rank %d; choose a smaller --size\n", rank);
        exit(1);
    }
    return memory;
}

static void end_the_others(void) {
    int has_ended;
    MPI_Finalized(&has_ended);
    if (!has_ended)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

void start_ranks(void) {
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    atexit(end_the_others);
}

void end_ranks(void) {
    for (int width = 1; width <= HALO; width++)
        free(rims[width].pairs);
    for (int n = 0; n < MOST_OFFERS; n++) {
        free(offers[n].out);
        free(offers[n].in);
    }
    free(whole_map);
    MPI_Finalize();
}

int count_ranks(void) {
    return ranks;
}

bool is_first_rank(void) {
    return rank == 0;
}

static bool can_divide(int cells, int parts) {
    return parts == 1 || cells / parts >= NARROWEST_PART;
}

// The division with the shortest edges.
static bool choose_division(const Grid *g) {
    double shortest = 0;
    for (int x = 1; x <= ranks; x++) {
        const int y = ranks / x;
        const double edges = (double)g->nx / x + (double)g->ny / y;
        if (x * y == ranks && can_divide(g->nx, x) && can_divide(g->ny, y) &&
            (shortest == 0 || edges < shortest)) {
            shortest = edges;
            along_x = x;
            along_y = y;
        }
    }
    return shortest > 0;
}

static int first_cell(int cells, int parts, int part) {
    return (int)((long)cells * part / parts);
}

// A periodic side goes through MPI even to the same rank, unless the domain is narrower than the halo.
static Boundary side_of(Boundary of_domain, bool is_at_end, int cells) {
    return !is_at_end || (of_domain == PERIODIC && cells >= HALO) ? NEIGHBOUR : of_domain;
}

// Only its extent and place, which need nothing but the whole's.
static Grid part_of(Grid g, int owner) {
    const int x = owner % along_x, y = owner / along_x;
    g.first_i = first_cell(g.all_nx, along_x, x);
    g.first_j = first_cell(g.all_ny, along_y, y);
    g.nx = first_cell(g.all_nx, along_x, x + 1) - g.first_i;
    g.ny = first_cell(g.all_ny, along_y, y + 1) - g.first_j;
    g.ni = g.nx + 2 * HALO;
    g.nj = g.ny + 2 * HALO;
    return g;
}

static int neighbour_towards(const Grid *g, int east, int north) {
    if ((east && (east < 0 ? g->west : g->east) != NEIGHBOUR) ||
        (north && (north < 0 ? g->south : g->north) != NEIGHBOUR))
        return MPI_PROC_NULL;
    return (rank / along_x + north + along_y) % along_y * along_x +
           (rank % along_x + east + along_x) % along_x;
}

bool take_own_part(Grid *g) {
    if (!choose_division(g))
        return false;
    *g = part_of(*g, rank);
    g->west = side_of(g->west, g->first_i == 0, g->nx);
    g->east = side_of(g->east, g->first_i + g->nx == g->all_nx, g->nx);
    g->south = side_of(g->south, g->first_j == 0, g->ny);
    g->north = side_of(g->north, g->first_j + g->ny == g->all_ny, g->ny);
    for (int n = 0; n < DIRECTIONS; n++)
        neighbours[n] = neighbour_towards(g, EASTWARD[n], NORTHWARD[n]);
    return true;
}

static void add_pairs(const Grid *g, Rim *rim, int width, int direction) {
    const int east = EASTWARD[direction], north = NORTHWARD[direction];
    const int ni = east ? width : g->nx, nj = north ? width : g->ny;
    const int columns = neighbours[direction] == MPI_PROC_NULL ? 0 : ni * nj;
    for (int c = 0; c < columns; c++) {
        const int i = (east > 0 ? g->nx - width : 0) + c % ni, j = (north > 0 ? g->ny - width : 0) + c / ni;
        rim->pairs[rim->count++] =
            (Pair){i, j, i + east * width, j + north * width, rim->starts[direction] + c, columns};
    }
    rim->starts[direction + 1] = rim->starts[direction] + columns * g->nk;
}

static const Rim *rim_of(const Grid *g, int width) {
    Rim *rim = &rims[width];
    if (!rim->pairs) {
        rim->pairs = checked(malloc(2 * sizeof *rim->pairs * width * (g->nx + g->ny + 2 * width)));
        for (int n = 0; n < DIRECTIONS; n++)
            add_pairs(g, rim, width, n);
    }
    return rim;
}

static void pack(const Grid *g, const Pair *pairs, int count, const double *field, double *buffer) {
#pragma hybrid parallelRegion domName(n, share)
    for (int share = 0; share < SHARES; share++)
        for (int n = 0; n < count; n++)
            for (int k = share; k < g->nk; k += SHARES)
                buffer[pairs[n].start + k * pairs[n].stride] = field[AT(pairs[n].edge_i, pairs[n].edge_j, k)];
}

static void unpack(const Grid *g, const Pair *pairs, int count, const double *buffer, double *field) {
#pragma hybrid parallelRegion domName(n, share)
    for (int share = 0; share < SHARES; share++)
        for (int n = 0; n < count; n++)
            for (int k = share; k < g->nk; k += SHARES)
                field[AT(pairs[n].halo_i, pairs[n].halo_j, k)] = buffer[pairs[n].start + k * pairs[n].stride];
}

static Offer *find_offer(const double *field) {
    for (int n = 0; n < MOST_OFFERS; n++)
        if (offers[n].field == field)
            return &offers[n];
    return NULL;
}

void offer_halo(const Grid *g, int width, const double *field) {
    Offer *offer = find_offer(NULL);
    const Rim *rim = rim_of(g, width);
    if (rim->count == 0)
        return;
    if (!offer->out) {
        offer->out = checked(malloc(rim_of(g, HALO)->starts[DIRECTIONS] * sizeof *offer->out));
        offer->in = checked(malloc(rim_of(g, HALO)->starts[DIRECTIONS] * sizeof *offer->in));
    }
    offer->field = field;
    pack(g, rim->pairs, rim->count, field, offer->out);
}

void exchange_halo(const Grid *g, int width, double *field) {
    const Rim *rim = rim_of(g, width);
    if (rim->count == 0)
        return;
    if (!find_offer(field))
        offer_halo(g, width, field);
    Offer *offer = find_offer(field);
    const int *starts = rim->starts;
    MPI_Request requests[2 * DIRECTIONS];
    for (int n = 0; n < DIRECTIONS; n++)
        MPI_Irecv(&offer->in[starts[n]], starts[n + 1] - starts[n], MPI_DOUBLE, neighbours[n],
                  DIRECTIONS - 1 - n, MPI_COMM_WORLD, &requests[n]);
    for (int n = 0; n < DIRECTIONS; n++)
        MPI_Isend(&offer->out[starts[n]], starts[n + 1] - starts[n], MPI_DOUBLE, neighbours[n], n,
                  MPI_COMM_WORLD, &requests[DIRECTIONS + n]);
    MPI_Waitall(2 * DIRECTIONS, requests, MPI_STATUSES_IGNORE);
    unpack(g, rim->pairs, rim->count, offer->in, field);
    offer->field = NULL;
}

void take_greatest(double values[], int count) {
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}

void take_least(long values[], int count) {
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_LONG, MPI_MIN, MPI_COMM_WORLD);
}

void take_sum(long values[], int count) {
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
}

static void receive_part(const Grid *g, int owner, size_t size) {
    const Grid part = part_of(*g, owner);
    MPI_Datatype rows;
    MPI_Type_vector(part.ny, part.nx * (int)size, g->all_nx * (int)size, MPI_BYTE, &rows);
    MPI_Type_commit(&rows);
    MPI_Recv(whole_map + ((size_t)part.first_j * g->all_nx + part.first_i) * size, 1, rows, owner, DIRECTIONS,
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(&rows);
}

const void *gather_map(const Grid *g, const void *map, size_t size) {
    MPI_Request request;
    MPI_Issend(map, g->nx * g->ny * (int)size, MPI_BYTE, 0, DIRECTIONS, MPI_COMM_WORLD, &request);
    if (rank == 0) {
        free(whole_map);
        whole_map = checked(malloc((size_t)g->all_nx * g->all_ny * size));
        for (int owner = 0; owner < ranks; owner++)
            receive_part(g, owner, size);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return whole_map;
}

#else

void start_ranks(void) {
}

void end_ranks(void) {
}

int count_ranks(void) {
    return 1;
}

bool is_first_rank(void) {
    return true;
}

bool take_own_part(Grid *g) {
    (void)g;
    return true;
}

void offer_halo(const Grid *g, int width, const double *field) {
    (void)g, (void)width, (void)field;
}

void exchange_halo(const Grid *g, int width, double *field) {
    (void)g, (void)width, (void)field;
}

void take_greatest(double values[], int count) {
    (void)values, (void)count;
}

void take_least(long values[], int count) {
    (void)values, (void)count;
}

void take_sum(long values[], int count) {
    (void)values, (void)count;
}

const void *gather_map(const Grid *g, const void *map, size_t size) {
    (void)g, (void)size;
    return map;
}

#endif
