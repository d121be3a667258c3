// Iterations meet under `atomic` and `critical`, in targets of every shape. No update may be lost, though no
// clause names them or gives their length.
// EACH-TARGET: emulate openmp openacc cuda
// RUN: %compare --options=--from-openmp %s
#include "Inputs/fields.h"

enum { N = 3000, BINS = 7, NODES = 50 };

typedef struct {
    double x, force;
    int contacts;
} Particle;

static double total;
static Particle particles[NODES];

static void add(double *target, double term) {
    *target += term;
}

static void tally(double term) {
#pragma omp atomic
    total += term;
}

static void scalars(const double *a) {
    double most = 0, least = 9, sums[2] = {1, 2}, product = 1, in_callee = 0;
    int count = 3, last_large = -1, has_large = 0;
    unsigned bits = 0;
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        tally(a[i]);
#pragma omp atomic update
        count--;
#pragma omp atomic
        product = product * (1 + 1e-4 * a[i]);
#pragma omp atomic seq_cst
        bits |= 1u << i % 19;
        if (a[i] > most) {
#pragma omp critical(extreme)
            if (a[i] > most)
                most = a[i];
        }
#pragma omp critical
        {
            least = fmin(least, a[i]);
            sums[0] += a[i];
            sums[1] = a[i] > sums[1] ? a[i] : sums[1];
            add(&in_callee, 2 * a[i]);
        }
        if (i == N / 2) {
#pragma omp critical
            last_large = i;
#pragma omp atomic write
            has_large = 1;
        }
    }
    printf("%.12e %.12e %.12e %.12e %.12e\n", total, most, least, product, in_callee);
    printf("%.12e %.12e %d %u %d %d\n", sums[0], sums[1], count, bits, last_large, has_large);
}

static void scatters(const double *a, double *heap, double **rows, int hop) {
    int histogram[BINS] = {0};
#pragma omp parallel for
    for (int i = 0; i < N; i++) {
        int node = i * i % NODES;
#pragma omp atomic
        histogram[(int)(a[i] * 2)]++;
#pragma omp atomic
        particles[node].force -= a[i] * particles[(node + 1) % NODES].x;
#pragma omp atomic
        particles[node].contacts += 2;
        for (int k = 0; k < 2; k++) {
#pragma omp atomic
            rows[node][k] += k + a[i];
        }
    }
    // The windows of neighbours overlap, though the subscript looks like that of a row.
#pragma omp parallel for
    for (int i = 0; i < 20; i++)
        for (int k = 0; k < 8; k++) {
#pragma omp atomic
            heap[i * hop + k] += a[i + k];
        }
    for (int n = 0; n < BINS; n++)
        printf("%d\n", histogram[n]);
    for (int n = 0; n < NODES; n++)
        printf("%.12e %d %.12e\n", particles[n].force, particles[n].contacts, rows[n][0] + 2 * rows[n][1]);
    show("heap", NODES, heap);
}

int main(int argc, char **argv) {
    (void)argv;
    double *a = new_field(N, 0.3), **rows = malloc(NODES * sizeof *rows);
    for (int n = 0; n < NODES; n++) {
        rows[n] = calloc(2, sizeof **rows);
        particles[n].x = 1 + 0.1 * n;
    }
    scalars(a);
    scatters(a, new_field(NODES, 0.7), rows, argc + 1);
    return 0;
}
