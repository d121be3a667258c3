// OpenMP divides the blocks, as the scheme's authors would. GCC's OpenACC has no room for a block's work
// arrays, so there the scheme is the hand port for one column.
#ifdef _OPENACC
#include "column.h"

static void microphysics(int columns, int nz, const double *p, double *t, double *vapour, double *condensate,
                         double *fallen) {
#pragma acc parallel loop gang worker vector num_workers(4) vector_length(32)                                \
    present(p[0 : 1], t[0 : 1], vapour[0 : 1], condensate[0 : 1], fallen[0 : 1])
    for (int column = 0; column < columns; column++) {
        const size_t top = place_of(column, 0, nz);
        fallen[column] +=
            cloud_column(nz, p + top, t + top, vapour + top, condensate + place_of(column, 0, SPECIES * nz));
    }
}

static double run(Fields f, int steps) {
    double *p = f.p, *t = f.t, *vapour = f.vapour, *condensate = f.condensate, *fallen = f.fallen, start = 0,
           elapsed = 0;
    const size_t cells = (size_t)f.blocks * BLOCK_LENGTH * f.nz;
#pragma acc data copyin(p[0 : cells])                                                                        \
    copy(t[0 : cells], vapour[0 : cells], condensate[0 : SPECIES * cells], fallen[0 : f.columns])
    {
        for (int step = 0; step < WARMUP_STEPS + steps; step++) {
            start = step == WARMUP_STEPS ? bench_clock(0) : start;
            microphysics(f.columns, f.nz, p, t, vapour, condensate, fallen);
        }
        elapsed = bench_clock(0) - start;
    }
    return elapsed;
}
#else
#include "scheme.h"

static double run(Fields f, int steps) {
    double start = 0;
    for (int step = 0; step < WARMUP_STEPS + steps; step++) {
        start = step == WARMUP_STEPS ? bench_clock(0) : start;
#pragma omp parallel for
        for (int b = 0; b < f.blocks; b++)
            scheme_on_block(&f, b);
    }
    return bench_clock(0) - start;
}
#endif

int main(int argc, char **argv) {
    const Size size = bench_size(argc, argv, DEFAULT_SIZE);
    const Fields fields = new_fields(size);
    double elapsed = run(fields, size.steps);
    check_and_free(size, fields);
    bench_report(elapsed, size.steps);
    return 0;
}
