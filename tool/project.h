// All that goes into the output folder.
#pragma once

#include "command_line.h"
#include "source_trees.h"

// One of the user's translation units, as the Makefile sees it.
typedef struct {
    const PlacedUnit *placed;
    const char *name;       // of its object and its kernel file: unique, and plain enough for any tool
    const Flags *own_flags; // NULL without -p
    bool has_kernels;
} Module;

typedef struct {
    const Request *request;
    const Program *program;
    GPtrArray *modules;         // of Module
    GPtrArray *runtime_sources; // names within runtime/
    GPtrArray *link;            // the words of the link, with carried files at their copies
    GPtrArray *link_files;      // those copies
    const char *mpi_folder;     // that of mpi.h, if the runtime's files for MPI are needed; else NULL
} Project;

// `kernels` lists KernelFile. Returns a list of OutputFile, or NULL after reporting errors.
// Adds the path of each file that was read, system headers aside, to `inputs`.
GPtrArray *project_files(const Request *request, const Program *program, GPtrArray *kernels,
                         GPtrArray *inputs);
