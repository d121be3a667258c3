// The user's compiler and linker flags, sorted by the commands that need them.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// A flag that names a folder of headers, as -I does, or a file to read first, as -include does.
typedef struct {
    const char *option, *path;
    bool is_folder;
    const char *copy; // where the path leads inside a source tree; NULL if it is not copied
} IncludeFlag;

// What -MF, -MT, -MQ and -MP ask for.
typedef struct {
    const char *file;
    GPtrArray *targets; // each with its flag before it
    bool has_empty_rules;
} Dependencies;

// Each list keeps the user's order. All but `includes` hold strings, in which no path is relative, except
// that of an object or archive in `link`.
typedef struct {
    GPtrArray *compile;         // for the user's files
    GPtrArray *includes;        // of IncludeFlag; for them too
    GPtrArray *arithmetic;      // those of `compile` that kernels need as well
    GPtrArray *instrumentation; // those of `compile` that kernels and the runtime need as well
    GPtrArray *link;
    GPtrArray *link_files; // the very strings of `link` that name objects and archives to carry along
    GPtrArray *read_files; // from which flags came
    Dependencies dependencies;
    bool has_openmp;
} Flags;

// `words` ends in NULL. Exits if they are a wrong call.
Flags read_flags(char **words);

// The same for the command that compiles one file, of which the operands and the output are dropped.
Flags read_recorded_flags(char **words);

// Adds to `all` what kernels, the runtime and the link need of each file's own Flags.
void share_flags(Flags *all, GPtrArray *own_flags);

// Replaces each `@FILE` by the words in it, and adds the file to `read_files`.
GPtrArray *expand_response_files(char **words, GPtrArray *read_files);

// Without links. The name itself if there is no such file.
const char *real_path(const char *name);

// For --reproducible: forbids fused multiply-adds. Exits if a flag lets the compiler change results.
void require_exact_arithmetic(Flags *flags);

bool is_object_or_library(const char *path);

// The flags within CC itself, and those that an MPI wrapper would add for the preprocessor.
GPtrArray *wrapper_flags(const char *compiler);

// The flags for the front end, ending in NULL. `own` may be NULL.
const char *const *parser_flags(const Flags *own, const Flags *flags, GPtrArray *of_wrapper);
