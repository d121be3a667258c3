// Kernels for the `openmp` target. A region whose loops gain from vectors, or that merges with its
// neighbours, gets a function in the generated file. The call site runs the loop as written if that function
// declines.
#pragma once

#include "merge/merge.h"

typedef struct {
    GPtrArray *regions; // those that may get kernels, merged ones too
    GPtrArray *runs;
} CpuKernels;

// regions.c: takes the analysed regions on to one kernel each, and merges them. Reports nothing.
// `launched` is as analyse_call_graph had it.
CpuKernels make_cpu_kernels(Program *program, GPtrArray *regions, GPtrArray *launched);

// obstacles.c: why the region cannot be one kernel; NULL if it can. The first looks at it as analysed, and
// the second once its scratch is private and its reductions are lowered.
const char *early_obstacle(Region *region);
const char *late_obstacle(Region *region);

// overlaps.c: the views whose bytes a launch must compare; NULL if the reach of one is not known. The caller
// owns the list.
GPtrArray *views_to_compare(const Region *region);

// choice.c
typedef struct {
    GPtrArray *in_lanes; // of Node: loops for lanes/lanes.h
    GPtrArray *simple;   // of Node: loops that the compiler vectorises as well
    bool is_forced;      // by `--set lanes`
} VectorLoops;

typedef enum {
    TRUST_PRAGMAS = 1, // the named loops inside the outer ones are still as the user wrote them
    TRUST_PROOFS = 2,  // arrays behind different pointers do not overlap
} Trust;

VectorLoops choose_vector_loops(Work *work, unsigned trust);
// Whether the loop counts up by one, in a form that OpenMP takes.
bool has_plain_header(const LoopHeader *header);
void vector_loops_clear(VectorLoops *loops);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VectorLoops, vector_loops_clear)

// distances.c: whether the sweep may run in lock step, though its iterations may not be independent. Adds to
// `rows` each Node that must then be promised to be no shorter than a vector.
bool meets_only_across_blocks(Work *work, const Sweep *sweep, GPtrArray *rows);
void promise_wide_rows(Work *work, GPtrArray *rows);

// remainders.c: how many of the `trips` iterations of a loop pay in lock step; NULL if all do.
Node *vector_trips(Node *loop, Node *trips);

// tiles.c: for the sweeps inside a loop that is to run in lock step.
void tile_columns(Work *work, Node *loop);

// patches.c: sets Kernel.work to what each thread runs, and Kernel.setup to what the team shares.
void divide_among_threads(Region *region, Kernel *form, const VectorLoops *loops);

// back_end.c: the text for the regions of one unit, or NULL if none gains. Takes those that do not out of the
// list.
const char *cpu_file_text(GPtrArray *regions, GPtrArray *runs);
