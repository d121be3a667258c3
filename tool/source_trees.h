// The user's files in the output folder.
#pragma once

#include "flags.h"
#include "ir/ir.h"

// Where a unit went.
typedef struct {
    const Unit *unit;
    const char *tree;     // "source", "source-2" and so on
    GPtrArray *paths;     // within the tree: the main file, and then each header
    GPtrArray *originals; // of those, from the current folder
} PlacedUnit;

// Adds the edited files to `output`. `includes` has a list of IncludeFlag for each unit, and `copy` is set in
// each flag that leads into the trees.
// Returns a PlacedUnit for each unit, or NULL after reporting errors.
GPtrArray *place_sources(const Program *program, GPtrArray *includes, GPtrArray *output);
