// Several translations share a process and this runtime, and their callers may keep arrays on the device.
#pragma once

#include "registry.h"

typedef LIST(Allocation *) Allocations;

// The translation whose region is running; 0 for the one with `main`.
extern long hybridc_running_library;

// Whether the library's host code has no checks for the allocation.
bool hybridc_is_guest(const Allocation *allocation, long library);
long hybridc_library_of(long object);

// The kept allocations, if the object stands for the memory of a library's callers; otherwise none.
const Allocations *hybridc_kept_as(long object);

// Gives the host the allocation, to read and write unannounced.
void hybridc_give_to_host(Allocation *allocation);
