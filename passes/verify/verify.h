// The edits of `--verify`. They touch only host code, so the kernels are those of an ordinary translation.
// runtime/verify/hybridc_verify.h has the macros.
#pragma once

#include "merge/merge.h"

// Gives each region a serial copy that logs its stores. Must come before other edits of the host code, and
// after find_last_values. `regions` lists each Region of the program.
void verify_regions(const Program *program, GPtrArray *regions);

// In place of call_run.
void verify_run(const Run *run);
