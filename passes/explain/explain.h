// What `hybridc explain` shows. The passes leave small facts here as they go, since their trees do not last.
// Each function that takes a region or a nest does nothing unless Options.explanation is set.
#pragma once

#include "analysis/nest.h"
#include "kernels/kernel.h"

// Something that a pass did to a region, or would not do.
typedef struct {
    const char *kind; // such as "privatized", or the name of an optimisation
    Location location;
    const char *text;
    const char *kernel; // the name of the one that it is about; NULL if it is about the whole region
    const char *form;   // as form_name gives it, if it holds only for a special or a shared form; else NULL
} Finding;

typedef struct {
    const char *name;
    GPtrArray *axes; // of char: the counters of its parallel loops, from the one along a warp to the slowest
    int block_width, block_height; // 0 on the CPU
} KernelSummary;

typedef struct {
    const char *name;
    bool is_read, is_written;
    bool is_reordered;
    const char *column; // the stride that becomes 1 on the device; NULL if only the run knows it
    GPtrArray *objects;
} ArraySummary;

typedef struct {
    const Nest *nest;
    bool is_merged;
    GPtrArray *kernels, *arrays, *findings;
} RegionSummary;

// A loop of the host's that runs regions again and again. Both members are zero outside any.
typedef struct {
    const Function *function;
    Location location;
} Driver;

// The accesses of one host line that may move data in the same way.
typedef struct {
    Location location;
    const Function *function;
    const char *cause;  // such as "reads", or "calls 'fwrite' with"
    GPtrArray *arrays;  // of char, as the line spells them
    GPtrArray *regions; // of char: the names of those that may have used the arrays last
    bool downloads, uploads;
    bool is_sweep; // it is in a loop of host code or a library, and so may move whole arrays
    bool is_early; // no region can have run before it
    Driver driver;
} Transfer;

// A host loop that looks parallel.
typedef struct {
    Location location;
    const Function *function;
    const char *pragma;
    bool uses_device_arrays, is_nest;
    Driver driver;
} Suggestion;

typedef struct Explanation {
    const Program *program;
    const Options *options;
    GPtrArray *regions, *transfers, *suggestions;
    GPtrArray *idle;            // of Finding: each pragma that has no effect on this target
    GPtrArray *host_attributes; // of Directive: the arrays that no suggested region may use
    GHashTable *summaries;      // from each Nest to its RegionSummary
    GHashTable *drivers;        // from a Function to the Driver that calls it
    GHashTable *late;           // each Function that the host may call after a region has run
} Explanation;

// findings.c. Threads may call these for different regions at once.
Explanation *new_explanation(const Program *program, const Options *options);
void note_finding(const Options *options, const Nest *nest, const char *kind, Location location,
                  const char *format, ...) G_GNUC_PRINTF(5, 6);
void note_on_kernel(const Region *region, const Kernel *form, const char *kind, Location location,
                    const char *text);
// Once the layouts are chosen.
void summarise_region(Region *region);
// Of a fast form, once its axes are chosen and before it is mapped to threads.
void summarise_kernel(const Region *region, const Kernel *kernel);
// For the `openmp` target. `loops` are those that the threads divide.
void summarise_threads(const Options *options, const Nest *nest, GPtrArray *loops);
// After all passes: sorts the regions, and looks at the host code.
void finish_explanation(Explanation *explanation);

// pragmas.c: says what became of each parallelRegion that is no region of its own.
void account_for_pragmas(Explanation *explanation);

// drivers.c: fills Explanation.drivers and Explanation.late.
void find_drivers(Explanation *explanation);
// Calls `visit` on each node of the host's code, parents first, unless it has returned false for one around
// it.
typedef struct HostPlace {
    Node *node;
    const struct HostPlace *outer;
    Function *function;
    Driver driver;
    bool is_late; // a region may have run before
} HostPlace;
typedef bool HostVisitor(const HostPlace *place, void *context);
void walk_host_code(const Explanation *explanation, HostVisitor *visit, void *context);

// transfers.c and suggestions.c: each list has first what a driver repeats.
void find_transfers(Explanation *explanation);
void find_suggestions(Explanation *explanation);

// trial.c: which of the named loops of a pragma for this loop, outermost first, are independent. The caller
// owns the list of their counters' names, which is empty if a device could not run the region.
GPtrArray *independent_loops(const Explanation *explanation, Function *function, Node *loop,
                             Directive *directive);

// The caller owns each text.
GString *explanation_as_text(const Explanation *explanation, const char *target);
GString *explanation_as_json(const Explanation *explanation, const char *target);
GString *explanation_as_graph(const Explanation *explanation, const char *target);

// text.c: the strings with commas between them.
const char *comma_list(const GPtrArray *strings);
