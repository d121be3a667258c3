// --from-openmp. The front end makes a NODE_REGION of each `omp for`. These passes add what its team, its
// `atomic` and `critical` statements and its inner loops mean for it.
#pragma once

#include "kernels/region.h"

// directives.c: names the loops of each, and refuses what a region cannot keep. Comes before find_nests.
void adopt_openmp_loops(Program *program);
// own_memory.c: fills Directive.own_objects.
void find_own_memory(Program *program);

// These take a region after `library`, with a current survey, and leave other regions alone.
// updates.c: makes reductions of guarded updates and of threads' partial results.
void adopt_updates(Region *region);
// inner_loops.c
void check_conditional_loops(Region *region);
void add_inner_loops(Region *region);

// What the independence of a loop's iterations rests on, beyond the text of the loop.
typedef struct {
    bool needs_separate_arrays;
    GPtrArray *conditions; // of Node: on strides
} Premises;

// independence.c
// Whether no two iterations reach one element, by these accesses to one root, unless both only read it.
// If `conditions` is not NULL, the answer may rely on those that this adds.
bool are_divided(Facts *facts, const Context *loop, GPtrArray *accesses, GPtrArray *conditions);
// Says what may link the iterations; NULL if nothing does. The loop must have its `parallel`.
const char *find_link(const Region *region, Context *loop, Premises *premises);
