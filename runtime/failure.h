// How the runtime stops the program, and the few helpers that can make it stop.
#pragma once

#include "hybridc_region.h"

#define STOPS(format_index) __attribute__((noreturn, format(printf, format_index, (format_index) + 1)))

// The region that is running, if any. It locates the errors of hybridc_stop.
extern const HybridcSite *hybridc_running_site;

// For `--verify`, or NULL. It is called before such an error is printed, and again after.
extern void (*hybridc_on_stop)(bool is_reported);

// In a program with MPI, or NULL. It is called last, and ends the other ranks.
extern void (*hybridc_end_job)(void);

// Prints the start of a report's title on stderr, with the rank. The caller flushes at the report's end.
void hybridc_start_report(const char *title);

// Print an error and end the program with status 1. Exit handlers do not run: they could need the device.
STOPS(1) void hybridc_stop(const char *format, ...);
STOPS(2) void hybridc_stop_at(const HybridcSite *site, const char *format, ...);

// The same, with a note at a second place.
STOPS(4)
void hybridc_stop_with_note(const HybridcSite *site, const HybridcSite *other, const char *note,
                            const char *format, ...);

// calloc and realloc, which stop if there is no memory.
void *hybridc_new(size_t size);
void *hybridc_resize(void *memory, size_t size);

// A number of bytes from the environment, such as 512, 64K, 16M or 2G.
size_t hybridc_size_setting(const char *name, size_t usual);
