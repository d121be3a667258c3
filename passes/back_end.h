// The passes from the optimiser on. They take one kernel at a time, and keep only its text.
#pragma once

#include "kernels/region.h"

// Comes first for all regions: a merged one shares the clones of its members, which may be in other units.
void prepare_clones(Region *region);
// `regions` lists each Region of one unit, with its layouts chosen, and `runs` each Run of the program.
const char *kernel_file_text(GPtrArray *regions, GPtrArray *runs);
