// Memory that a program keeps for each thread, by its number or as threadprivate. Other teams fill it, and the host
// combines as many parts as OpenMP's library reports, so all must agree that there is one thread.
// RUN: env OMP_NUM_THREADS=3 %compare --options=--from-openmp %s
#include "Inputs/fields.h"

#include <string.h>

#ifdef _OPENMP
#include <omp.h>
#else
static int omp_get_thread_num(void) { return 0; }
static int omp_get_max_threads(void) { return 1; }
static void omp_set_num_threads(int count) { (void)count; }
#endif

enum { NX = 200, NZ = 6, PADDING = 8 };

static double *column, lost;
#pragma omp threadprivate(column, lost)

static int my_number(void) {
    return omp_get_thread_num();
}

static void parts_set_by_their_threads(const double *a) {
    int threads = omp_get_max_threads();
    double *parts = new_field(threads * NZ, 1), sum = 0;
#pragma omp parallel
    {
        struct { int number; } thread;
        thread.number = my_number();
        memset(&parts[thread.number * NZ], 0, sizeof *parts * NZ);
#pragma omp for
        for (int i = 0; i < NX; i++)
            parts[thread.number * NZ + (int)a[i]] += a[i];
    }
    for (int n = 0; n < threads * NZ; n++)
        sum += (n % NZ) * parts[n];
    printf("%.12e\n", sum);
}

static void asked_in_the_loop(double *t) {
    double **work = malloc(sizeof *work * (size_t)omp_get_max_threads());
    double *sums = calloc((size_t)omp_get_max_threads() * PADDING, sizeof *sums), sum = 0;
#pragma omp parallel num_threads(2)
    work[omp_get_thread_num()] = malloc(sizeof **work * NZ);
#pragma omp parallel for
    for (int i = 0; i < NX; i++) {
        int thread = omp_get_thread_num();
        double *own = work[thread];
        for (int k = 0; k < NZ; k++)
            own[k] = t[i * NZ + k];
        for (int k = 0; k < NZ; k++)
            t[i * NZ + k] += own[NZ - 1 - k];
        sums[thread * PADDING] += own[1];
    }
    for (int n = 0; n < omp_get_max_threads(); n++)
        sum += sums[n * PADDING];
    printf("%.12e\n", sum);
}

static void overturn(double *t) {
    memcpy(column, t, sizeof *t * NZ);
    for (int k = 0; k < NZ; k++)
        t[k] = 0.5 * column[NZ - 1 - k];
    lost += column[0];
}

static void kept_between_teams(double *t) {
    double sum = 0;
#pragma omp parallel
    column = malloc(sizeof *column * NZ), lost = 1;
#pragma omp parallel for
    for (int i = 0; i < NX; i++)
        overturn(&t[i * NZ]);
#pragma omp parallel reduction(+: sum)
    sum += lost;
    printf("%.12e\n", sum);
}

int main(void) {
    double *t = new_field(NX * NZ, 0.3);
    omp_set_num_threads(4);
    parts_set_by_their_threads(t);
    asked_in_the_loop(t);
    kept_between_teams(t);
    show("t", NX * NZ, t);
    return 0;
}
