// The second half of `hybridc build`.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Builds the OutputFiles in a temporary folder, and moves the result to `program`, which must be none of
// the paths in `inputs`. Returns false after reporting an error.
bool build_program(const char *program, GPtrArray *files, GPtrArray *inputs);

// Two of its steps, which report their errors. The caller owns the folder's name, which is NULL after one.
char *make_temporary_folder(void);
bool run_make(const char *folder, const char *goal);
