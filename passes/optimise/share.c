// Lets a kernel keep its work arrays in the block's shared memory, where that has room at launch. That leaves
// few threads on the device, so it pays only where the sweeps are light and would wait for memory.
#include "optimise/sweep.h"

enum { MOST_SHARED_ARRAYS = 2 };

void share_workspace(Work *work) {
    int arrays = 0, heaviest = 0;
    FOR_EACH_NODE(node, work->kernel->launch)
        arrays += node->kind == NODE_DECLARE && is_work_array(node->variable);
    FOR_EACH(Context, loop, work->survey.contexts)
        if (loop->node->kind == NODE_FOR && !loop->parallel)
            heaviest = MAX(heaviest, cost_of(loop->node->children[FOR_BODY]));
    if (arrays == 0 || work->region->options->target != TARGET_CUDA ||
        mentions(work->kernel->launch, work->region->arena))
        return;
    if (setting(work->region, work->kernel, "share", arrays <= MOST_SHARED_ARRAYS && heaviest < HEAVY_COST)) {
        remark(work, (Location){0}, "the work arrays go to shared memory where they fit");
        work->kernel->shared = copy_form(work->kernel);
        work->kernel->shared->shares_memory = true;
    } else {
        remark(work, (Location){0},
               "the work arrays stay out of shared memory, which would leave too few threads");
    }
}
