// The passes, as the command sees them.
#pragma once

#include "ir/ir.h"
#include "options.h"

// The kernels of one unit's regions, as C or CUDA. They include only the runtime's headers.
typedef struct {
    Unit *unit;
    GPtrArray *regions; // of Region
    const char *text;
} KernelFile;

// The names that --dump-after takes, in order, ending in NULL.
const char *const *pass_names(void);

// Those that --disable takes, and the keys that --set takes, likewise.
const char *const *optimisation_names(void);
const char *const *setting_keys(void);

// Records edits in the units (see host/edit.h) and returns a list of KernelFile, or NULL after errors.
GPtrArray *run_passes(Program *program, const Options *options);
