// Cloud, rain and snow in blocks of columns. One pragma takes the scheme's many short loops to the GPU.
#include "scheme.h"

static void microphysics(const Fields *f) {
#pragma hybrid parallelRegion domName(b, jl)
    for (int b = 0; b < f->blocks; b++)
        scheme_on_block(f, b);
}

// A few cells of the result, for bench_clock.
static double probe(const Fields *f) {
    double sum = 0;
#pragma hybrid parallelRegion reduction(+ : sum)
    for (int column = 0; column < 4; column++)
        sum += f->fallen[column];
    return sum;
}

int main(int argc, char **argv) {
    const Size size = bench_size(argc, argv, DEFAULT_SIZE);
    const Fields fields = new_fields(size);
    double start = 0;
    for (int step = 0; step < WARMUP_STEPS + size.steps; step++) {
        if (step == WARMUP_STEPS)
            start = bench_clock(probe(&fields));
        microphysics(&fields);
    }
    double elapsed = bench_clock(probe(&fields)) - start;
    check_and_free(size, fields);
    bench_report(elapsed, size.steps);
    return 0;
}
