// Bounds the registers of a kernel whose sweeps are long chains of arithmetic. Left alone, the compiler takes
// so many that too few threads fit to hide each other's waits. A far larger sweep would spill too much,
// but a whole scheme that marches gains from a looser bound.
#include "optimise/optimise.h"

enum { LEAST_COST = 250, MOST_COST = 1000, REGISTERS = 80, SCHEME_REGISTERS = 128 };

void bound_registers(Work *work) {
    int heaviest = 0;
    FOR_EACH(Context, loop, work->survey.contexts)
        if (loop->counter && !loop->parallel && loop->is_exact)
            heaviest = MAX(heaviest, cost_of(loop->node->children[FOR_BODY]));
    bool is_scheme = heaviest > MOST_COST;
    if (heaviest < LEAST_COST || (is_scheme && !work->region->is_block_code) || work->kernel->shares_memory ||
        work->region->options->target != TARGET_CUDA)
        return;
    work->kernel->registers = is_scheme ? SCHEME_REGISTERS : REGISTERS;
    remark(work, (Location){0}, "a thread gets at most %d registers", work->kernel->registers);
}
