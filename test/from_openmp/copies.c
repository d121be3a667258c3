// Scratch that only a clause makes private, wherever that clause stands, and updates that meet only in a collapsed
// loop or are spelled through a function. No subscript shows that `work` is set before it is read.
// RUN: %compare --options=--from-openmp %s
#include "Inputs/fields.h"

#pragma omp requires unified_shared_memory

enum { NY = 6, NX = 9, NZ = 5 };
#define OWN private(work)
#define GUARD atomic
#define SHUFFLE(j, i)                                                                                        \
    do {                                                                                                     \
        for (int k = 0; k < NZ; k++)                                                                         \
            work[order[j][i][k]] = t[j][i][k];                                                               \
        for (int k = 0; k < NZ; k++)                                                                         \
            t[j][i][k] = work[k] + k;                                                                        \
    } while (0)

static double t[NY][NX][NZ], work[5000], rows[NY];
static int order[NY][NX][NZ];

static void scratch(void) {
#pragma omp target teams distribute
    for (int j = 0; j < NY; j++)
#pragma omp parallel for private(work)
        for (int i = 0; i < NX; i++)
            SHUFFLE(j, i);
#pragma omp parallel for default(firstprivate) shared(t, order)
    for (int j = 0; j < NY; j++)
        SHUFFLE(j, 1);
#pragma omp parallel OWN
#pragma omp for collapse(2)
    for (int j = 0; j < NY; j++)
        for (int i = 0; i < NX; i++)
            SHUFFLE(j, i);
}

static double larger(double a, double b) {
    return a > b ? a : b;
}

static void updates(int threshold) {
    const int ny = NY + 1 - threshold;
#pragma omp parallel if (ny >= threshold)
    {
        double most = 0, least = 99;
#pragma omp for collapse(2)
        for (int j = 0; j < ny; j++)
            for (int i = 0; i < NX; i++) {
#pragma omp GUARD
                rows[j] += t[j][i][0];
                most = larger(t[j][i][1], most);
                if (i > j && t[j][i][2] < least)
                    least = t[j][i][2];
            }
#pragma omp master
        printf("%.12e %.12e\n", most, least);
    }
}

// One thread allocates for all, so this is no thread's own.
static void allocated_once(void) {
    double *shared;
#pragma omp parallel
    {
#pragma omp single
        shared = new_field(NY, 0.4);
#pragma omp for
        for (int j = 0; j < NY; j++)
            shared[j * 5 % NY] = 2 * shared[j * 5 % NY] + j;
    }
    show("shared", NY, shared);
}

int main(int argc, char **argv) {
    (void)argv;
    for (int n = 0; n < NY * NX * NZ; n++) {
        ((double *)t)[n] = sin(n);
        ((int *)order)[n] = (n + n / NZ) % NZ;
    }
    scratch();
    updates(argc);
    allocated_once();
    show("t", NY * NX * NZ, (double *)t);
    show("rows", NY, rows);
    return 0;
}
