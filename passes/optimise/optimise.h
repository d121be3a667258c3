// The passes that rewrite the fast form of each kernel. There, arrays behind different pointers do not
// overlap, and a pass may add promises about sizes, which the launch checks.
#pragma once

#include "kernels/views.h"

// One kernel under one pass.
typedef struct {
    Region *region;
    Kernel *kernel;
    const char *pass;
    Survey survey; // the kernel's; after changing the launch call `resurvey`, which frees the old one
    Facts *facts;
    Variable *group_start; // the counter of a tile
} Work;

typedef struct {
    const char *name;
    void (*run)(Work *work);
} Optimisation;

// In order; the last has no name.
extern const Optimisation optimisations[];
void apply_optimisation(const Optimisation *pass, Region *region, Kernel *form);

bool is_enabled(const Options *options, const char *name);
// The user's value for the key, or else `choice`.
int setting(const Region *region, const Kernel *kernel, const char *key, int choice);
void resurvey(Work *work);
// With --remarks.
void remark(const Work *work, Location location, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Whether the value is not negative. If that follows from a loop's having a few iterations, it is promised.
bool promise_natural(Work *work, Polynomial value);

// The same for any uniform value, if the launch can know it.
bool promise_bound(Work *work, Polynomial value);

// Whether the uniform stride is not zero. Promises that, if the launch can know it.
bool promise_stride(const Work *work, Polynomial stride);

// Roughly how many floating-point instructions one pass through the tree takes.
int cost_of(Node *tree);
enum { HEAVY_COST = 64 };

void normalise(Work *work);
void recompute(Work *work);
void linearise(Work *work);
void march_sweeps(Work *work);
void fuse_loops(Work *work);
void thread_levels(Work *work);
void drop_twins(Work *work);
void peel_ends(Work *work);
void carry_values(Work *work);
void demote_arrays(Work *work);
void tile_threads(Work *work);
void bound_registers(Work *work);
void unroll_loops(Work *work);
void share_workspace(Work *work);
void prefetch_levels(Work *work);
void choose_math(Work *work);
void choose_math_in_clones(Region *region);
void specialise(Work *work);
// Once the kernel is mapped: puts the values of a specialised form in place.
void apply_known_values(Kernel *kernel);

// simplify.c: decides the comparisons that the loops around them settle, and drops the branches not taken.
void simplify(Work *work);
bool is_decided(Facts *facts, const Node *condition, const Context *context);
bool is_surely_natural(Polynomial value, const Context *context);
// gather.c: moves a block's certain loads to its start, each once.
void gather_loads(Work *work, Node *block);

// option_names.c: reports the names in --set, --tuning and --specialise that the program does not have.
void check_option_names(const Options *options, GPtrArray *regions);

// shuffle.c: for Kernel.row_sums. `parallel` is the loop of axis 1.
GPtrArray *find_row_sums(const Region *region, const Kernel *kernel, const Survey *survey,
                         const Node *parallel);
