// What becomes of the user's own pragmas, on every target. Needs the call graph.
#pragma once

#include "analysis/nest.h"

// Turns each `#pragma hybrid` into a comment, which no compiler warns about.
void retire_hybrid_pragmas(Program *program);
// The same for the likes of `GCC ivdep` before a loop that becomes a block.
void retire_loop_pragmas(Unit *unit, const Node *loop);

// Removes the `omp` pragmas on and inside regions, and makes each `omp parallel` that can reach a nest a
// team of one. Other `omp` pragmas stay. `nests` lists each Nest of the program.
void retire_openmp_pragmas(Program *program, GPtrArray *nests, const Options *options);
