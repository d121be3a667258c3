// A team's threads keep partial results and scratch in memory of their own, which the loop's pragma does not
// mention. The statements between the loops take effect once.
// EACH-TARGET: emulate openmp openacc cuda
// RUN: %compare --options=--from-openmp %s
#include "Inputs/fields.h"

#ifdef _OPENMP
#include <omp.h>
#else
static int omp_get_thread_num(void) { return 0; }
static int omp_get_max_threads(void) { return 1; }
#endif

enum { NX = 300, NZ = 6, BINS = 7 };

static double orphaned_sum(const double *a) {
    double part = 0;
#pragma omp for nowait
    for (int i = 0; i < NX; i++)
        part += a[i];
    return part;
}

static void partial_results(const double *a) {
    double sum = 1, most = 0, by_clause = 2, listed;
    int histogram[BINS] = {0};
#pragma omp parallel default(none) shared(a, sum, most, histogram) reduction(+: by_clause) private(listed)
    {
        double own_most = 0, part = orphaned_sum(a);
        int own[BINS] = {0};
        listed = 0;
#pragma omp for schedule(guided)
        for (int i = 0; i < NX; i++) {
            if (own_most < a[i])
                own_most = a[i];
            own[(int)(a[i] * 2)] += 1;
            by_clause -= a[i];
            listed = listed + a[i] * a[i];
        }
#pragma omp atomic
        sum += part + listed;
#pragma omp barrier
#pragma omp critical
        {
            most = fmax(most, own_most);
            for (int n = 0; n < BINS; n++)
                histogram[n] += own[n];
        }
#pragma omp master
        printf("once\n");
    }
    printf("%.12e %.12e %.12e %d %d\n", sum, most, by_clause, histogram[2], histogram[5]);
}

static void by_thread_number(const double *a) {
    int threads = omp_get_max_threads();
    double *parts = calloc((size_t)threads, sizeof *parts), sum = 0;
#pragma omp parallel
    {
        int thread = omp_get_thread_num();
#pragma omp for
        for (int i = 0; i < NX; i++)
            parts[thread] += a[i];
    }
    for (int n = 0; n < threads; n++)
        sum += parts[n];
    printf("%.12e\n", sum);
}

static void scratch(int nz, double *t, const int *order) {
#pragma omp parallel
    {
        double *flux = malloc(sizeof *flux * (size_t)nz), sorted[NZ];
#pragma omp for
        for (int i = 0; i < NX; i++) {
            for (int k = 0; k < nz; k++)
                flux[k] = t[i * nz + k] * (k + 1);
            for (int k = 0; k < NZ; k++)
                sorted[order[i * NZ + k]] = flux[k];
            for (int k = 1; k < nz; k++)
                t[i * nz + k] += sorted[k] - flux[k - 1];
        }
        free(flux);
#pragma omp barrier
#pragma omp sections
        {
#pragma omp section
            t[0] += 1;
#pragma omp section
            t[1] += 2;
        }
    }
}

int main(int argc, char **argv) {
    (void)argv;
    double *t = new_field(NX * NZ, 0.3);
    static int order[NX * NZ];
    for (int n = 0; n < NX * NZ; n++)
        order[n] = (n + n / NZ) % NZ;
    partial_results(t);
    by_thread_number(t);
    scratch(NZ + argc - 1, t, order);
    show("t", NX * NZ, t);
    return 0;
}
