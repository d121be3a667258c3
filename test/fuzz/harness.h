// What the fuzz targets share.
#pragma once

#include <glib.h>
#include <stdint.h>

// libFuzzer calls this with each input.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); // NOLINT(readability-identifier-naming)

// The input as lines, which end at CR too, as Clang's do.
char **lines_of(const uint8_t *data, size_t size);

// Replaces a file in the current folder.
void write_input(const char *name, const void *data, size_t size);

// Reads a command line with these options. A wrong call returns; any other exit is a failure.
void read_options(char **options);
