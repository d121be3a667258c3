// One march through the levels does the work of many sweeps, each some levels ahead of the others or behind
// them. A work array is then alive only in a window of a few levels, which moves along in registers.
#pragma once

#include "optimise/order.h"

// A sweep of the march.
typedef struct {
    Sweep sweep;
    int position; // in the block
    GPtrArray *accesses;
    int64_t lag; // in steps
} Leg;

// An array that sweeps store to. An element lies at `base + stride * (row * height + level)`.
typedef struct {
    Address address;
    Polynomial base, stride;
    Polynomial height;   // 0 if it has one row
    GPtrArray *accesses; // those in legs
    bool is_regular;     // each of them is at a fixed distance from its sweep's level
    bool is_examined;    // that no level leaves its row
} Ladder;

typedef struct {
    Work *work;
    Node *block;
    GPtrArray *legs;    // those that have joined, in order
    GHashTable *leg_of; // from each Access of any sweep in the block to its Leg
    GPtrArray *ladders;
    Polynomial ends[2]; // the level of a leg without lag, in the first and the last step
    int direction;
} March;

// march.c: whether it is over a few species, say, and not over the levels.
bool is_short_sweep(const Sweep *sweep);

// branches.c: takes the sweeps out of one `if` of the block. Returns false if there is none that would gain.
bool open_branch(Work *work, Node *block);

// ladders.c
GPtrArray *find_ladders(const March *march, GPtrArray *legs);
// Splits an access into its row, and its distance from `level`.
bool locate(const Ladder *ladder, const Access *access, Polynomial level, Polynomial *row, int64_t *distance);
int64_t distance_of(const March *march, const Ladder *ladder, const Access *access);
// Whether accesses at different levels reach different elements. May add promises.
bool has_distinct_levels(const March *march, Ladder *ladder);

// windows.c
typedef struct {
    Node *top, *bottom; // of each step
} WindowCode;

// Replaces the array, if it is a local one that needs no more than a window.
void slide_window(const March *march, Ladder *ladder, const WindowCode *code);
