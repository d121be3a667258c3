// What the command line asks of the passes.
#pragma once

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

typedef enum { TARGET_OPENMP, TARGET_OPENACC, TARGET_CUDA, TARGET_EMULATE } Target;

// From `--block name=64x4`.
typedef struct {
    const char *region;
    int x, y;
} BlockShape;

// From `--set name:unroll=4`.
typedef struct {
    const char *name; // of a region or a kernel; NULL for all
    const char *key;
    int value;
    bool is_tuned; // it comes from a tuning file, which may be older than the source
} Setting;

// From `--specialise nz=64`.
typedef struct {
    const char *name;
    int value;
} KnownValue;

typedef struct {
    Target target;
    bool is_relaxed, is_reproducible, wants_remarks;
    GPtrArray *disabled;     // of char: optimisations, or "all"
    GPtrArray *settings;     // of Setting; a later one wins
    GPtrArray *known_values; // of KnownValue
    bool keep_regions, reads_openmp;
    bool verifies;                   // each region also runs as serial code, and the results are compared
    bool check_ir;                   // run the IR checker after each pass
    const char *dump_after;          // the name of a pass, or NULL
    GPtrArray *blocks;               // of BlockShape
    struct Explanation *explanation; // for `hybridc explain`; else NULL
} Options;

G_END_DECLS
