// The `openmp` target: each nest stays where it is, and its outermost loop is shared among threads.
#pragma once

#include "analysis/nest.h"

// `nests` lists each Nest of the program.
void annotate_openmp(Program *program, GPtrArray *nests, const Options *options);
