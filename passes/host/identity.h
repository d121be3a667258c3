// Names and numbers in the output that an edit elsewhere does not change, so that it recompiles little, and
// that differ between the translations in one process, which share a runtime.
#pragma once

#include "analysis/points_to.h"

// Call it before any of the following.
void identify_program(const Program *program);

// 0 for a program with its own `main`.
long library_number(void);

// Makes the name of a generated function with external linkage.
const char *external_name(const char *kind, const char *name);

// By which the runtime knows the object's allocations.
long object_number(const Object *object);
