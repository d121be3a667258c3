// Smooths a field on a grid of ranks that is periodic from west to east, and exchanges its halo in each style that
// is named. Prints a checksum, and the bytes of all messages.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef N
#define N 24
#endif
#ifndef NZ
#define NZ 6
#endif

enum { H = 2, NX = N, NY = N + 4, NI = NX + 2 * H, NJ = NY + 2 * H, STEPS = 6 };
enum { SOUTH, NORTH, WEST, EAST, SIDES };

#define AT(i, j, k) (((j) * NI + (i)) * NZ + (k))

typedef struct {
    int i, j, ni, nj;
} Strip;

static const Strip edge[SIDES] = {{H, H, NX, H}, {H, NY, NX, H}, {H, H, H, NY}, {NX, H, H, NY}};
static const Strip halo[SIDES] = {{H, 0, NX, H}, {H, NY + H, NX, H}, {0, H, H, NY}, {NX + H, H, H, NY}};

static MPI_Comm grid;
static int rank, neighbour[SIDES];
static MPI_Datatype edge_type[SIDES], halo_type[SIDES];
static double *out[SIDES], *in[SIDES];

static double *numbers(size_t count) {
    return calloc(count, sizeof(double));
}

static int length(int side) {
    return edge[side].ni * edge[side].nj * NZ;
}

static void smooth(const double *now, double *next, Strip s) {
#pragma hybrid parallelRegion domName(i, j)
    for (int j = s.j; j < s.j + s.nj; j++)
        for (int i = s.i; i < s.i + s.ni; i++)
            for (int k = 0; k < NZ; k++) {
                double sum = now[AT(i, j, k)];
                for (int d = 1; d <= H; d++)
                    sum += now[AT(i - d, j, k)] + 2 * now[AT(i + d, j, k)] + 3 * now[AT(i, j - d, k)] +
                           5 * now[AT(i, j + d, k)];
                next[AT(i, j, k)] = (long)sum % 1009;
            }
}

static void smooth_all(const double *now, double *next) {
    smooth(now, next, (Strip){H, H, NX, NY});
}

static void smooth_interior(const double *now, double *next) {
    smooth(now, next, (Strip){2 * H, 2 * H, NX - 2 * H, NY - 2 * H});
}

static void smooth_rim(const double *now, double *next) {
    for (int side = 0; side < SIDES; side++)
        smooth(now, next, edge[side]);
}

// Through buffers.

static void pack_in_region(const double *field, Strip s, double *buffer) {
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < s.nj; j++)
        for (int i = 0; i < s.ni; i++)
            for (int k = 0; k < NZ; k++)
                buffer[(j * s.ni + i) * NZ + k] = field[AT(s.i + i, s.j + j, k)];
}

static void unpack_in_region(double *field, Strip s, const double *buffer) {
#pragma hybrid parallelRegion domName(i, j)
    for (int j = 0; j < s.nj; j++)
        for (int i = 0; i < s.ni; i++)
            for (int k = 0; k < NZ; k++)
                field[AT(s.i + i, s.j + j, k)] = buffer[(j * s.ni + i) * NZ + k];
}

static void pack_on_host(const double *field, Strip s, double *buffer) {
    for (int n = 0, j = s.j; j < s.j + s.nj; j++)
        for (int i = s.i; i < s.i + s.ni; i++)
            for (int k = 0; k < NZ; k++, n++)
                buffer[n] = field[AT(i, j, k)];
}

static void unpack_on_host(double *field, Strip s, const double *buffer) {
    for (int j = s.j; j < s.j + s.nj; j++)
        for (int i = s.i; i < s.i + s.ni; i++)
            for (int k = 0; k < NZ; k++)
                field[AT(i, j, k)] = *buffer++;
}

static void pack_by_level(const double *field, Strip s, double *buffer) {
    for (int k = 0; k < NZ; k++)
        for (int j = s.nj - 1; j >= 0; j--)
            for (int i = 0; i < s.ni; i++)
                *buffer++ = field[AT(s.i + i, s.j + j, k)];
}

static void unpack_by_level(double *field, Strip s, const double *buffer) {
    for (int k = 0; k < NZ; k++)
        for (int j = s.nj - 1; j >= 0; j--)
            for (int i = 0; i < s.ni; i++, buffer++)
                if (*buffer > 0)
                    field[AT(s.i + i, s.j + j, k)] = *buffer;
                else
                    field[AT(s.i + i, s.j + j, k)] = 0;
}

static void pack_rows(const double *field, Strip s, double *buffer) {
    for (int j = 0; j < s.nj; j++)
        memcpy(&buffer[j * s.ni * NZ], &field[AT(s.i, s.j + j, 0)], s.ni * NZ * sizeof *field);
}

static void unpack_rows(double *field, Strip s, const double *buffer) {
    for (int j = 0; j < s.nj; j++)
        memcpy(&field[AT(s.i, s.j + j, 0)], &buffer[j * s.ni * NZ], s.ni * NZ * sizeof *field);
}

// No check can run ahead of these two.
static void pack_by_pointer(const double *field, Strip s, double *buffer) {
    for (int j = s.j; j < s.j + s.nj; j++)
        for (const double *cell = &field[AT(s.i, j, 0)]; cell != &field[AT(s.i + s.ni, j, 0)];)
            *buffer++ = *cell++;
}

static void copy_either_way(double *field, Strip s, double *buffer, int is_unpacking) {
    for (int j = s.j; j < s.j + s.nj; j++)
        for (int n = 0; n < s.ni * NZ; n++)
            if (is_unpacking)
                field[AT(s.i, j, n)] = *buffer++;
            else
                *buffer++ = field[AT(s.i, j, n)];
}

static void unpack_by_flag(double *field, Strip s, const double *buffer) {
    copy_either_way(field, s, (double *)buffer, 1);
}

typedef void Pack(const double *, Strip, double *);
typedef void Unpack(double *, Strip, const double *);

static void through_buffers(double *now, double *next, Pack *pack, Unpack *unpack) {
    MPI_Request requests[2 * SIDES];
    for (int side = 0; side < SIDES; side++) {
        MPI_Irecv(in[side], length(side), MPI_DOUBLE, neighbour[side], side ^ 1, grid, &requests[side]);
        if (neighbour[side] != MPI_PROC_NULL)
            pack(now, edge[side], out[side]);
        MPI_Isend(out[side], length(side), MPI_DOUBLE, neighbour[side], side, grid, &requests[SIDES + side]);
    }
    smooth_interior(now, next);
    MPI_Waitall(2 * SIDES, requests, MPI_STATUSES_IGNORE);
    for (int side = 0; side < SIDES; side++)
        if (neighbour[side] != MPI_PROC_NULL)
            unpack(now, halo[side], in[side]);
    smooth_rim(now, next);
}

static void regions(double *now, double *next) {
    through_buffers(now, next, pack_in_region, unpack_in_region);
}

static void host_loops(double *now, double *next) {
    through_buffers(now, next, pack_on_host, unpack_on_host);
}

static void levels(double *now, double *next) {
    through_buffers(now, next, pack_by_level, unpack_by_level);
}

static void copied_rows(double *now, double *next) {
    through_buffers(now, next, pack_rows, unpack_rows);
}

static void pointers(double *now, double *next) {
    through_buffers(now, next, pack_by_pointer, unpack_by_flag);
}

static void mpi_pack(double *now, double *next) {
    for (int side = 0; side < SIDES; side++) {
        int size = length(side) * sizeof *now, packed = 0, unpacked = 0;
        if (neighbour[side] != MPI_PROC_NULL)
            MPI_Pack(now, 1, edge_type[side], out[side], size, &packed, grid);
        MPI_Sendrecv_replace(out[side], size, MPI_PACKED, neighbour[side], 0, neighbour[side ^ 1], 0, grid,
                             MPI_STATUS_IGNORE);
        if (neighbour[side ^ 1] != MPI_PROC_NULL)
            MPI_Unpack(out[side], size, &unpacked, now, 1, halo_type[side ^ 1], grid);
    }
    smooth_all(now, next);
}

// Straight from the field.

static void contiguous(double *now, double *next) {
    for (int side = 0; side < SIDES; side++) {
        const Strip from = edge[side], to = halo[side ^ 1];
        for (int j = 0; j < from.nj; j++)
            MPI_Sendrecv(&now[AT(from.i, from.j + j, 0)], from.ni * NZ, MPI_DOUBLE, neighbour[side], 0,
                         &now[AT(to.i, to.j + j, 0)], to.ni * NZ, MPI_DOUBLE, neighbour[side ^ 1], 0, grid,
                         MPI_STATUS_IGNORE);
    }
    smooth_all(now, next);
}

// A datatype may be freed while a request uses it.
static void vector(double *now, double *next) {
    MPI_Request requests[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const Strip from = edge[side], to = halo[side ^ 1];
        MPI_Datatype type;
        MPI_Type_vector(from.nj, from.ni * NZ, NI * NZ, MPI_DOUBLE, &type);
        MPI_Type_commit(&type);
        MPI_Irecv(&now[AT(to.i, to.j, 0)], 1, type, neighbour[side ^ 1], side, grid, &requests[side]);
        MPI_Send(&now[AT(from.i, from.j, 0)], 1, type, neighbour[side], side, grid);
        MPI_Type_free(&type);
    }
    smooth_interior(now, next);
    for (int left = SIDES, index; left > 0; left--)
        MPI_Waitany(SIDES, requests, &index, MPI_STATUS_IGNORE);
    smooth_rim(now, next);
}

static void subarray(double *now, double *next) {
    MPI_Request requests[2 * SIDES];
    for (int side = 0; side < SIDES; side++) {
        MPI_Irecv(now, 1, halo_type[side], neighbour[side], side ^ 1, grid, &requests[side]);
        MPI_Issend(now, 1, edge_type[side], neighbour[side], side, grid, &requests[SIDES + side]);
    }
    smooth_interior(now, next);
    for (int is_done = 0; !is_done;)
        MPI_Testall(2 * SIDES, requests, &is_done, MPI_STATUSES_IGNORE);
    smooth_rim(now, next);
}

static double *levels_of_time[2];
static MPI_Request standing[2][2 * SIDES];

static void persistent(double *now, double *next) {
    MPI_Request *requests = standing[now == levels_of_time[1]];
    MPI_Startall(2 * SIDES, requests);
    smooth_interior(now, next);
    MPI_Waitall(2 * SIDES, requests, MPI_STATUSES_IGNORE);
    smooth_rim(now, next);
}

// MPI libraries differ where one rank is the neighbour on both sides, so these go one way at a time.
static void collective(double *now, double *next) {
    for (int side = 0; side < SIDES; side++) {
        const int source = neighbour[side ^ 1], target = neighbour[side], one = 1;
        const MPI_Aint start = 0;
        MPI_Comm line;
        MPI_Request request;
        MPI_Dist_graph_create_adjacent(grid, source != MPI_PROC_NULL, &source, &one, target != MPI_PROC_NULL,
                                       &target, &one, MPI_INFO_NULL, 0, &line);
        MPI_Ineighbor_alltoallw(now, &one, &start, &edge_type[side], now, &one, &start, &halo_type[side ^ 1],
                                line, &request);
        smooth_interior(now, next);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Comm_free(&line);
    }
    smooth_rim(now, next);
}

static const struct {
    const char *name;
    void (*step)(double *now, double *next);
} styles[] = {{"regions", regions},       {"host-loops", host_loops}, {"levels", levels},
              {"memcpy", copied_rows},    {"pointers", pointers},     {"pack", mpi_pack},
              {"contiguous", contiguous}, {"vector", vector},         {"subarray", subarray},
              {"persistent", persistent}, {"collective", collective}};

static MPI_Datatype type_of(Strip s) {
    const int sizes[] = {NJ, NI, NZ}, lengths[] = {s.nj, s.ni, NZ}, starts[] = {s.j, s.i, 0};
    MPI_Datatype type;
    MPI_Type_create_subarray(3, sizes, lengths, starts, MPI_ORDER_C, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

static void set_up(void) {
    for (int side = 0; side < SIDES; side++) {
        out[side] = numbers(length(side));
        in[side] = numbers(length(side));
    }
    for (int n = 0; n < 2; n++) {
        double *field = levels_of_time[n] = numbers(NJ * NI * NZ);
        for (int side = 0; side < SIDES; side++) {
            MPI_Recv_init(field, 1, halo_type[side], neighbour[side], side ^ 1, grid, &standing[n][side]);
            MPI_Send_init(field, 1, edge_type[side], neighbour[side], side, grid, &standing[n][SIDES + side]);
        }
#pragma hybrid parallelRegion domName(i, j)
        for (int j = 0; j < NJ; j++)
            for (int i = 0; i < NI; i++)
                for (int k = 0; k < NZ; k++)
                    field[AT(i, j, k)] = (i * 7 + j * 13 + k * 5 + rank * 31) % 101;
    }
}

static void tear_down(void) {
    for (int side = 0; side < SIDES; side++) {
        free(out[side]);
        free(in[side]);
    }
    for (int n = 0; n < 2; n++) {
        for (int request = 0; request < 2 * SIDES; request++)
            MPI_Request_free(&standing[n][request]);
        free(levels_of_time[n]);
    }
}

static void report(const char *style, const double *field) {
    long sum = 0, bytes = 0;
#pragma hybrid parallelRegion domName(i, j) reduction(+ : sum)
    for (int j = 0; j < NJ; j++)
        for (int i = 0; i < NI; i++)
            for (int k = 0; k < NZ; k++)
                sum += (long)field[AT(i, j, k)] * (AT(i, j, k) % 997 + rank);
    for (int side = 0; side < SIDES; side++)
        bytes += neighbour[side] == MPI_PROC_NULL ? 0 : STEPS * length(side) * sizeof *field;
    long totals[] = {sum, bytes};
    MPI_Allreduce(MPI_IN_PLACE, totals, 2, MPI_LONG, MPI_SUM, grid);
    if (rank == 0)
        printf("%s %ld %ld\n", style, totals[0], totals[1]);
}

int main(int argc, char **argv) {
    int ranks, sizes[2] = {0, 0};
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 2, sizes);
    MPI_Cart_create(MPI_COMM_WORLD, 2, sizes, (int[]){0, 1}, 0, &grid);
    MPI_Comm_rank(grid, &rank);
    MPI_Cart_shift(grid, 0, 1, &neighbour[SOUTH], &neighbour[NORTH]);
    MPI_Cart_shift(grid, 1, 1, &neighbour[WEST], &neighbour[EAST]);
    for (int side = 0; side < SIDES; side++) {
        edge_type[side] = type_of(edge[side]);
        halo_type[side] = type_of(halo[side]);
    }
    for (int argument = 1; argument < argc; argument++)
        for (size_t n = 0; n < sizeof styles / sizeof *styles; n++) {
            if (strcmp(argv[argument], styles[n].name) != 0)
                continue;
            set_up();
            for (int step = 0; step < STEPS; step++)
                styles[n].step(levels_of_time[step % 2], levels_of_time[1 - step % 2]);
            report(styles[n].name, levels_of_time[STEPS % 2]);
            tear_down();
        }
    return MPI_Finalize();
}
