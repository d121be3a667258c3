// Which loops of a nest OpenMP divides among its threads, and how.
#pragma once

#include "host/openmp_plan.h"

// The loops that the threads divide, outermost first. The caller owns the list.
GPtrArray *collapsed_loops(const Plan *plan);
// Whether `omp for` takes the nest's loop as it is written, and leaves all that must be left.
bool keeps_header(const Plan *plan);
// Otherwise the loop counts its iterations instead. These append the statements before and after it.
void rewrite_header(const Plan *plan, GPtrArray *before, GPtrArray *after);

// The `collapse` and `schedule` clauses, each after a space.
const char *division_clauses(const Plan *plan);
