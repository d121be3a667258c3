// What the parts of verify_regions share.
#pragma once

#include "kernels/region.h"

// A store that the serial code logs, or a place where it takes the address of a variable.
typedef struct {
    int number;
    bool is_store;
    bool is_local;      // what it names dies within any region that reaches it
    Variable *variable; // that holds it; NULL if a pointer leads there
    GPtrArray *objects;
} Hook;

typedef struct {
    Unit *unit;      // takes the edits
    GString *tables; // takes the declarations that those need
    Function *function;
    Node *tree;          // the function's body, or the loop of a nest
    GHashTable *skipped; // statements within it
    GPtrArray *scratch;  // the variables that are scratch to some region
    GPtrArray *hooks;    // takes each Hook
} Hooking;

// hooks.c
void add_hooks(const Hooking *hooking);

// stores.c
// Declares the HybridcStore for a store to an lvalue, and makes its subscripts leave their values. Returns
// the arguments of HYBRIDC_LOGGED that come before the lvalue. `counters` are those of the loops around it.
const char *describe_store(const Hooking *hooking, int number, Node *lvalue, bool is_update,
                           GPtrArray *counters);
// The same for what a library stores through a pointer, as elements of the type.
void describe_library_store(const Hooking *hooking, int number, Node *pointer, Type *element);

// obstacles.c
// Why a tree cannot run twice from the same state, the functions with source that it calls aside; or NULL.
const char *obstacle_in(const Function *function, Node *tree, bool *prints);
// Whether a call's argument is where a function such as frexp leaves a result.
bool is_math_result(const Node *call, int position);
// The name of the function without source that a node calls; else "".
const char *library_call_name(const Node *node);

// roles.c
// Adds the variables that are scratch to a region as a whole.
void list_scratch_variables(const Region *region, GPtrArray *callees, GPtrArray *variables);
// The initializer of HybridcCheck.roles.
const char *roles_text(const Region *region, GPtrArray *callees, GPtrArray *hooks);
