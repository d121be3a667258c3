// A NetCDF file that follows the CF conventions. It needs a build with -DHAVE_NETCDF and -lnetcdf. Any
// failure ends the program with a message. All ranks make these calls, and the first writes.
#ifndef WEATHER_OUTPUT_H
#define WEATHER_OUTPUT_H

#include "diagnostics.h"

typedef struct {
    const char *path;
    int file, frames;
} Output;

Output open_output(const char *path, const Model *m);

// The file is whole after each frame, whatever becomes of the run.
void write_frame(Output *output, const Model *m, const Products *products);

void close_output(Output *output);

#endif
