// Where a nest stood, the host calls the region's generated function.
#pragma once

#include "kernels/region.h"

// Needs Object.is_mirrored of the whole program.
void call_region(const Program *program, Region *region);

const char *region_function_name(const Region *region);
// A function gives the address of an outer which has no name where the nest stands.
bool needs_address_function(const Outer *outer);
const char *address_function_name(const Outer *outer);
// Defines those functions, in the units that know the names.
void export_addresses(Region *region);
// For the `openmp` target, before its pragmas are placed: the loop runs only if the region's function
// declines.
void try_region_first(const Region *region);
// The #include that edited host code needs.
const char *host_header(const Options *options);
