// Uses MPI on parts of arrays between kernels, and while kernels write other parts. Prints a checksum after each
// group of calls.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 40, NZ = 8, MOST_RANKS = 4 };

// The requests share an allocation with the field.
static struct {
    double u[ROWS][NZ];
    MPI_Request requests[4];
} s;
static double v[ROWS][NZ];
static unsigned char bytes[ROWS][NZ];
static int rank, ranks, left, right;

#define WORLD MPI_COMM_WORLD
#define QUIETLY MPI_STATUS_IGNORE

static void stir(int first, int last) {
#pragma hybrid parallelRegion domName(j)
    for (int j = first; j < last; j++)
        for (int k = 0; k < NZ; k++) {
            s.u[j][k] = (long)(3 * s.u[j][k] + j + 7 * k + rank) % 1009;
            v[j][k] = (long)(5 * v[j][k] + 2 * j + k + rank) % 1013;
            bytes[j][k] = 3 * bytes[j][k] + j + k + rank;
        }
}

// Leaves all data on the device alone.
static void report(const char *name) {
    long sum = 0;
#pragma hybrid parallelRegion domName(j) reduction(+ : sum)
    for (int j = 0; j < ROWS; j++)
        for (int k = 0; k < NZ; k++)
            sum += (long)(s.u[j][k] + 3 * v[j][k] + 5 * bytes[j][k]) * (j * NZ + k + rank + 1);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG, MPI_SUM, WORLD);
    if (rank == 0)
        printf("%s %ld\n", name, sum);
    stir(0, ROWS);
}

// The kernel's reach spans the buffers, which lie in rows 10 to 29.
static void stir_around(void) {
#pragma hybrid parallelRegion domName(j)
    for (int j = 0; j < ROWS; j++)
        for (int k = 0; k < NZ; k++)
            if (j < 10 || j >= 30)
                s.u[j][k] = v[j][k] = s.u[j][k] + 1;
}

static void short_and_cancelled(void) {
    MPI_Datatype backwards;
    MPI_Status status;
    int count, is_cancelled;
    MPI_Type_vector(5, 2, -NZ, MPI_DOUBLE, &backwards);
    MPI_Type_commit(&backwards);
    MPI_Irecv(&s.u[20][1], 1, backwards, MPI_ANY_SOURCE, 1, WORLD, &s.requests[0]);
    MPI_Irecv(v[12], NZ, MPI_DOUBLE, left, 2, WORLD, &s.requests[1]);
    MPI_Send(&v[25][3], 5, MPI_DOUBLE, right, 1, WORLD);
    stir_around();
    MPI_Wait(&s.requests[0], &status);
    MPI_Get_elements(&status, backwards, &count);
    v[0][0] = count + status.MPI_SOURCE;
    MPI_Cancel(&s.requests[1]);
    MPI_Wait(&s.requests[1], &status);
    MPI_Test_cancelled(&status, &is_cancelled);
    v[0][1] = is_cancelled;
    MPI_Recv(v[5], NZ, MPI_DOUBLE, MPI_PROC_NULL, 0, WORLD, QUIETLY);
    MPI_Type_free(&backwards);
    report("short");
}

static void swap_with(MPI_Datatype type, int count, void *from, void *to) {
    MPI_Type_commit(&type);
    MPI_Sendrecv(from, count, type, right, 0, to, count, type, left, 0, WORLD, QUIETLY);
    MPI_Type_free(&type);
    stir(0, ROWS);
}

static void datatypes(void) {
    const int lengths[] = {2, 1, 3}, indices[] = {17, 0, 40}, sizes[] = {NZ, ROWS}, some[] = {3, 4}, starts[] = {2, 5};
    const MPI_Aint offsets[] = {200, 8, 96};
    MPI_Datatype type, column;
    MPI_Type_indexed(3, lengths, indices, MPI_DOUBLE, &type);
    swap_with(type, 2, s.u[1], v[3]);
    MPI_Type_create_hindexed(3, lengths, offsets, MPI_DOUBLE, &type);
    swap_with(type, 1, v[1], s.u[3]);
    MPI_Type_create_indexed_block(3, 3, indices, MPI_UNSIGNED_CHAR, &type);
    swap_with(type, 2, &bytes[1][1], bytes[20]);
    MPI_Type_create_hindexed_block(3, 2, offsets, MPI_FLOAT, &type);
    swap_with(type, 1, v[1], v[20]);
    MPI_Type_create_subarray(2, sizes, some, starts, MPI_ORDER_FORTRAN, MPI_DOUBLE, &type);
    swap_with(type, 1, v, s.u);
    MPI_Type_create_darray(ranks, 0, 1, (int[]){30}, (int[]){MPI_DISTRIBUTE_CYCLIC}, (int[]){2}, &ranks, MPI_ORDER_C,
                           MPI_DOUBLE, &type);
    swap_with(type, 1, v, s.u);

    // A square goes out by columns, and comes in by rows.
    MPI_Type_create_hvector(NZ, 1, sizeof v[0], MPI_DOUBLE, &type);
    MPI_Type_create_resized(type, 0, sizeof(double), &column);
    MPI_Type_commit(&column);
    MPI_Sendrecv(v[2], NZ, column, right, 0, s.u[11], NZ * NZ, MPI_DOUBLE, left, 0, WORLD, QUIETLY);
    stir(0, ROWS);

    // Parts of three arrays, by their addresses.
    MPI_Aint addresses[3];
    MPI_Get_address(&v[4][1], &addresses[0]);
    MPI_Get_address(&bytes[7][3], &addresses[1]);
    MPI_Get_address(&s.u[9][0], &addresses[2]);
    MPI_Type_create_struct(3, lengths, addresses, (MPI_Datatype[]){MPI_DOUBLE, MPI_BYTE, column}, &type);
    MPI_Type_commit(&type);
    MPI_Sendrecv_replace(MPI_BOTTOM, 1, type, right, 0, left, 0, WORLD, QUIETLY);
    report("datatypes");
}

static void requests(void) {
    MPI_Message message;
    int done, indices[2];
    MPI_Isend(v[11], NZ, MPI_DOUBLE, right, 3, WORLD, &s.requests[0]);
    MPI_Request_free(&s.requests[0]);
    MPI_Mprobe(left, 3, WORLD, &message, QUIETLY);
    MPI_Imrecv(s.u[12], NZ, MPI_DOUBLE, &message, &s.requests[0]);
    for (done = 0; !done;)
        MPI_Request_get_status(s.requests[0], &done, QUIETLY);
    MPI_Barrier(WORLD);
    stir(0, ROWS);
    MPI_Wait(&s.requests[0], QUIETLY);

    // The host and the device take turns to fill and to read a standing message.
    MPI_Ssend_init(v[14], 2 * NZ, MPI_DOUBLE, right, 4, WORLD, &s.requests[0]);
    MPI_Recv_init(s.u[18], 2 * NZ, MPI_DOUBLE, left, 4, WORLD, &s.requests[1]);
    for (int turn = 0; turn < 4; turn++) {
        if (turn % 2)
            v[15][turn] = turn;
        MPI_Start(&s.requests[1]);
        MPI_Start(&s.requests[0]);
        stir_around();
        for (done = 0; done != MPI_UNDEFINED;)
            MPI_Waitsome(2, s.requests, &done, indices, MPI_STATUSES_IGNORE);
        if (turn == 2)
            v[1][1] = s.u[19][2];
        stir(0, ROWS);
    }
    MPI_Request_free(&s.requests[0]);
    MPI_Request_free(&s.requests[1]);
    report("requests");
}

// The loop launches nothing, yet each message leaves the host stale.
static void received_in_a_loop(void) {
    double sum = 0;
    for (int turn = 0; turn < 3; turn++) {
        MPI_Sendrecv(bytes[turn], NZ, MPI_BYTE, right, 0, bytes[30], NZ, MPI_BYTE, left, 0, WORLD, QUIETLY);
        for (int k = 0; k < NZ; k++)
            sum += bytes[30][k];
    }
    v[0][0] = sum;
    report("loop");
}

static double below(int j) {
    return v[j + 1][2];
}

// Each reads an element that it overwrites later.
static void stores_on_the_host(void) {
    for (int j = 0; j < 9; j++)
        v[j][1] = v[j + 1][1];
    stir(0, ROWS);
    for (int j = 0, n = 1; j < 9; j++)
        v[j][3] = v[n++][3];
    stir(0, ROWS);
    for (int j = 0; j < 9; j++)
        v[j][2] = below(j);
    stir(0, ROWS);
    for (int j = 0; j < 9; j++) {
        if (j == rank + 4)
            break;
        v[j][4] = j;
    }
    for (int j = 0; j < 9; j++)
        if (j % 2)
            v[j][5] = j;
    for (int j = 0; j < 9; j++)
        if (j % 2)
            v[j][6] = j;
        else
            v[j][6] += 2;
    v[20][0] = v[20][0] + 1;
    memmove(v[22], v[23], 2 * sizeof v[0]);
    report("stores");
}

static void collectives(void) {
    const int counts[MOST_RANKS] = {3, 0, 5, 2}, offsets[MOST_RANKS] = {20, 0, 1, 9}, twos[MOST_RANKS] = {2, 2, 2, 2};
    MPI_Bcast(v[1], 5, MPI_DOUBLE, 1, WORLD);
    MPI_Gather(v[2], 3, MPI_DOUBLE, rank ? NULL : s.u[2], 3, rank ? MPI_DATATYPE_NULL : MPI_DOUBLE, 0, WORLD);
    MPI_Scatterv(v[4], counts, offsets, MPI_DOUBLE, rank ? s.u[5] : MPI_IN_PLACE, counts[rank], MPI_DOUBLE, 0, WORLD);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, v[8], counts, offsets, MPI_DOUBLE, WORLD);
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, v[12], 2, MPI_DOUBLE, WORLD);
    MPI_Alltoallv(v[14], twos, offsets, MPI_DOUBLE, s.u[14], twos, (int[]){6, 0, 3, 9}, MPI_DOUBLE, WORLD);
    MPI_Reduce(rank == 1 ? MPI_IN_PLACE : v[18], v[18], NZ, MPI_DOUBLE, MPI_MAX, 1, WORLD);
    MPI_Reduce_scatter(v[20], s.u[20], counts, MPI_DOUBLE, MPI_SUM, WORLD);
    MPI_Reduce_scatter_block(v[22], s.u[22], 2, MPI_DOUBLE, MPI_SUM, WORLD);
    MPI_Scan(v[24], s.u[24], NZ, MPI_DOUBLE, MPI_SUM, WORLD);
    report("collectives");

    MPI_Iallgather(v[10], 4, MPI_DOUBLE, s.u[10], 4, MPI_DOUBLE, WORLD, &s.requests[0]);
    MPI_Iallreduce(MPI_IN_PLACE, v[15], NZ, MPI_DOUBLE, MPI_SUM, WORLD, &s.requests[1]);
    MPI_Iscatter(v[20], 3, MPI_DOUBLE, s.u[20], 3, MPI_DOUBLE, 0, WORLD, &s.requests[2]);
    MPI_Iallreduce(v[25], s.u[25], NZ, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF, &s.requests[3]);
    stir_around();
    v[0][0] = s.u[0][0];
    MPI_Waitall(4, s.requests, MPI_STATUSES_IGNORE);
    report("immediate");

    // The ends of the line lack a neighbour.
    MPI_Comm line;
    MPI_Cart_create(WORLD, 1, &ranks, (int[]){0}, 0, &line);
    MPI_Neighbor_alltoall(v[3], NZ, MPI_DOUBLE, s.u[6], NZ, MPI_DOUBLE, line);
    MPI_Neighbor_allgather(v[9], 3, MPI_DOUBLE, s.u[9], 3, MPI_DOUBLE, line);
    report("neighbours");
}

static void files(void) {
    MPI_File file;
    const MPI_Offset row = sizeof v[0], end = 2 * ranks * row;
    MPI_File_open(WORLD, "rows", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, rank * row, v[3], NZ, MPI_DOUBLE, QUIETLY);
    MPI_File_iwrite_at(file, (ranks + rank) * row, v[11], NZ, MPI_DOUBLE, &s.requests[0]);
    stir_around();
    MPI_Wait(&s.requests[0], QUIETLY);
    MPI_File_sync(file);
    MPI_Barrier(WORLD);
    MPI_File_sync(file);
    MPI_File_read_at(file, end - row, s.u[14], 3 * NZ, MPI_DOUBLE, QUIETLY);
    MPI_File_iread_at(file, left * row, v[20], NZ, MPI_DOUBLE, &s.requests[0]);
    MPI_File_read_at_all_begin(file, (ranks + left) * row, v[24], NZ, MPI_DOUBLE);
    stir_around();
    MPI_File_read_at_all_end(file, v[24], QUIETLY);
    MPI_Wait(&s.requests[0], QUIETLY);
    MPI_File_close(&file);
    report("files");
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    left = (rank + ranks - 1) % ranks;
    right = (rank + 1) % ranks;
    stir(0, ROWS);
    received_in_a_loop();
    short_and_cancelled();
    datatypes();
    requests();
    stores_on_the_host();
    collectives();
    files();
    return MPI_Finalize();
}
