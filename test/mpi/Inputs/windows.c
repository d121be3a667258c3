// Exchanges halos by one-sided calls, and prints a checksum after each style.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#pragma hybrid library(MPI_Put)

enum { ROWS = 40, NZ = 8, STEPS = 3 };

#define WORLD MPI_COMM_WORLD

typedef double Row[NZ];

static Row beside[ROWS];
static int rank, left, right;

// Leaves the halos alone, and the rows that are sent if `margin` is 2.
static void stir(Row *field, int margin) {
#pragma hybrid parallelRegion domName(j)
    for (int j = margin; j < ROWS - margin; j++)
        for (int k = 0; k < NZ; k++)
            field[j][k] = (long)(3 * field[j][k] + j + 7 * k + rank) % 1009;
}

static long checksum(Row *field) {
    long sum = 0;
#pragma hybrid parallelRegion domName(j) reduction(+ : sum)
    for (int j = 0; j < ROWS; j++)
        for (int k = 0; k < NZ; k++)
            sum += (long)field[j][k] * (j * NZ + k + rank + 1);
    return sum;
}

static void put_to_passive(Row *field, MPI_Win window) {
    if (rank != 0)
        return;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, right, 0, window);
    MPI_Put(field[ROWS - 2], NZ, MPI_DOUBLE, right, 0, NZ, MPI_DOUBLE, window);
    MPI_Win_unlock(right, window);
}

static void get_from_passive(Row *field, MPI_Win window) {
    if (rank != 0)
        return;
    MPI_Win_lock(MPI_LOCK_SHARED, left, 0, window);
    MPI_Get(field[0], NZ, MPI_DOUBLE, left, (ROWS - 2) * NZ, NZ, MPI_DOUBLE, window);
    MPI_Win_unlock(left, window);
}

static void put_beside_region(Row *field, MPI_Win window) {
    MPI_Win_fence(0, window);
    stir(field, 2);
    MPI_Put(field[1], NZ, MPI_DOUBLE, left, (ROWS - 1) * NZ, NZ, MPI_DOUBLE, window);
    stir(field, 2);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
}

static void get_into_other_array(Row *field, MPI_Win window) {
    stir(beside, 0);
    MPI_Win_fence(0, window);
    MPI_Get(beside[0], NZ, MPI_DOUBLE, right, NZ, NZ, MPI_DOUBLE, window);
    stir(beside, 1);
    stir(field, 2);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
}

static void run(const char *name, void (*exchange)(Row *, MPI_Win)) {
    Row *field = calloc(ROWS, sizeof *field);
    MPI_Win window;
    MPI_Win_create(field, ROWS * sizeof *field, sizeof(double), MPI_INFO_NULL, WORLD, &window);
    long sum = 0;
    for (int step = 0; step < STEPS; step++) {
        stir(field, 1);
#pragma hybrid domainDependant(field) attribute(transferHere)
        MPI_Barrier(WORLD);
        exchange(field, window);
        MPI_Barrier(WORLD);
        sum += checksum(field) + checksum(beside);
    }
    MPI_Win_free(&window);
    free(field);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG, MPI_SUM, WORLD);
    if (rank == 0)
        printf("%s %ld\n", name, sum);
}

int main(int argc, char **argv) {
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    left = (rank + ranks - 1) % ranks;
    right = (rank + 1) % ranks;
    run("put to a passive target", put_to_passive);
    run("get from a passive target", get_from_passive);
    run("put beside a region", put_beside_region);
    run("get into another array", get_into_other_array);
    MPI_Finalize();
    return 0;
}
