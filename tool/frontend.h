// The wall between Clang and the rest: sources in, the IR out.
#pragma once

#include "ir/ir.h"

G_BEGIN_DECLS

typedef struct {
    const char *path;
    const char *const *flags; // the user's compiler and linker flags, ending in NULL
    bool has_openmp;          // `_OPENMP` is defined, as it will be in the build
    bool reads_openmp;        // each `omp for` is a region
} SourceToParse;

// Parses and links the sources, which end in one without a path. Returns NULL after reporting errors,
// unless all lie in the clauses of regions, whose directives are then faulty.
// It recurses once for each term of a long sum, so it wants a large stack.
Program *parse_program(const SourceToParse *sources);

// An entry of compile_commands.json.
typedef struct {
    const char *folder, *file;
    char **words;
} CompileCommand;

// Returns a list of CompileCommand, or NULL after setting `problem`.
GPtrArray *read_compile_commands(const char *path, const char **problem);

G_END_DECLS
