// The weather model's main.c, which at its end also prints a digest of all bits of each field and where they lie.
#include "model.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

static void print_digest(const Grid *g, const char *name, const double *field) {
    long digest = 0;
    for (int j = 0; j < g->ny; j++)
        for (int i = 0; i < g->nx; i++)
            for (int k = 0; k < g->nk; k++) {
                uint64_t bits, place = ((uint64_t)(g->first_j + j) * g->all_nx + g->first_i + i) * g->nk + k;
                memcpy(&bits, &field[AT(i, j, k)], sizeof bits);
                bits = (bits + place) * 0x9e3779b97f4a7c15u;
                digest += (long)((bits ^ bits >> 29) * 0xd1342543de82ef95u >> 32);
            }
    take_sum(&digest, 1);
    if (is_first_rank())
        printf("field %s %ld\n", name, digest);
}

static void print_fields_and_free(Model *m) {
    const Flow *flow = &m->state.flow;
    print_digest(&m->grid, "rho", flow->rho);
    print_digest(&m->grid, "rho_theta", flow->rho_theta);
    print_digest(&m->grid, "x", flow->momentum.x);
    print_digest(&m->grid, "y", flow->momentum.y);
    print_digest(&m->grid, "z", flow->momentum.z);
    for (int n = 0; n < NWATER; n++)
        print_digest(&m->grid, "water", m->state.rho_q[n]);
    free_model(m);
}

#define free_model print_fields_and_free
#include "main.c"
