// The kernels of a region, and the passes that make them. After `split` the region's body is host code
// around NODE_LAUNCH nodes. Each of those holds one chain of named loops, with only declarations and
// conditions between them, which every thread repeats.
#pragma once

#include "analysis/facts.h"
#include "kernels/region.h"

enum { MAX_AXES = 6 }; // as in hybridc_launch.h

typedef struct Kernel {
    const char *name;
    Node *launch;
    Survey survey; // of the launch, while the optimiser works on it
    // Its forms are kernels too. The general one assumes nothing, and a merged region has none. The fast one
    // runs in its place if the region's checks pass.
    struct Kernel *general, *fast;
    const struct Kernel *origin; // of a form
    struct Kernel *shared;       // of a fast one: another that runs in its place if shared memory has room
    struct Kernel *special;      // likewise, if variables have the values that --specialise gives
    Node *known;                 // of a special one: a block that assigns those
    bool is_fast;
    bool is_tiled;       // a thread takes a few points, and has no sweep
    int axes[MAX_AXES];  // for each named loop, outermost first; axis 0 runs along a warp
    GPtrArray *row_sums; // of Node, or NULL: the combinations whose target is the same all along axis 1
    int registers;       // the most for a thread; 0 leaves it to the compiler
    int block_width, block_height;
    // Where the row that a warp stores to starts, in elements, and a value that the host knows, which has
    // each low bit that the first may have. NULL unless rows may start within a sector of memory.
    Node *row_start, *row_bits;
    int sector; // in those elements

    // A *slot* is a running thread. If it has scratch or totals of its own, it takes many iterations in turn.
    Variable *slot, *slots, *grid;
    bool reuses_slots;
    Node *slot_bytes;
    Node *slot_scratch; // host declarations, which need `slots`

    bool shares_memory; // its work arrays are in the block's shared memory

    Node *setup;          // host declarations of `grid` and `slots`
    Node *work;           // what a slot runs
    GPtrArray *arguments; // of Variable: what the work takes from the host
    bool names_sites;     // the work mentions Region.site_table
} Kernel;

// cuts.c: leaves a NODE_REGION around each part of the body that is to have kernels of its own, and no other.
void mark_cuts(Region *region);

// split.c
void split(Region *region);
// The NODE_PARALLEL of a launch, outermost first. The caller owns the list.
GPtrArray *loops_of(Node *launch);

// storage.c
// Makes each local array's length a constant or uniform, or else moves the array to the arena.
void settle_lengths(Region *region);
void fix_length(Node *block, Variable *local, int64_t length);
// Puts what the pointer leads to in place of each mention of the local variable.
void point_at(Node *scope, Variable *local, Variable *pointer);
// Whether a local variable is an array that is too large for registers.
bool is_work_array(const Variable *local);
// Moves the arrays that a thread's stack cannot hold to scratch.
void place_local_arrays(Region *region, Kernel *kernel);

// Copies of a local variable in device memory, interleaved if its uses allow.
typedef struct {
    Node *copies;   // how many; the host knows it
    Node *position; // which is this iteration's
    Node *host;     // the block that allocates them
} Spread;

// Returns the declaration of the pointer that replaces the variable in `scope`.
Node *spread_variable(Region *region, const Facts *facts, Node *scope, Variable *local, Spread spread);

// inputs.c
// Adds the variables that a tree mentions to Region.used.
void note_uses(Region *region, const Node *tree);
// Drops the outers and the parts of the prologue that neither the host's code nor those trees use.
void prune_inputs(Region *region);
// The variables that a tree uses and does not declare, in order. The caller owns the list.
GPtrArray *inputs_of(Node *tree);
// Whether the call site passes it.
bool is_argument(const Outer *outer);

// forms.c
// Gives the kernel its fast and its general form. Their trees last until the forms are closed, and what a
// launch needs of them for good.
void open_forms(const Region *region, Kernel *kernel);
void close_forms(Region *region, Kernel *kernel);
// A fast form, copied from a kernel or from another.
Kernel *copy_form(const Kernel *kernel);
const char *form_name(const Kernel *kernel);
// In the order in which a launch tries them. The caller owns the list.
GPtrArray *forms_of(const Kernel *kernel);

// map.c: turns the loops of a form into the work of one slot.
void map_to_threads(Region *region, Kernel *kernel);
