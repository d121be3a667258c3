// One nest on its way to becoming kernels. Its loop is copied, with all that it calls, and the passes in
// this folder rewrite the copy; pipeline.c lists them in order.
#pragma once

#include "analysis/access.h"
#include "analysis/nest.h"
#include "ir/build.h"
#include "ir/copy.h"

// A value that comes from outside the nest.
typedef struct {
    Variable *variable;  // stands for it in the copy
    Variable *origin;    // the user's variable, if it is one, or is a part of one
    const char *text;    // C for it where the nest stands; NULL if it has no name there
    Function *function;  // if it is the address of this function
    Node *table;         // if it never changes: its initializer, which the generated file repeats
    Type *held;          // if it has become memory: its type, and `variable` points to it
    Node *part;          // if the prologue takes it as the address of this member
    bool is_set_by_host; // the epilogue stores to it
} Outer;

// A place that a message at run time may name.
typedef struct {
    Location location;
    const char *text;
} Site;

typedef struct {
    Nest *nest;
    const Options *options;
    GPtrArray *outers;        // of Outer
    GHashTable *outer_copies; // from the user's variable or function to its Outer
    GPtrArray *clones;        // of Function: the device clones that it calls, callees first
    GPtrArray *sites;         // of Site
    GHashTable *site_numbers;

    GPtrArray *hoisted, *hoisted_to; // each Node that the prologue computes, and its Variable
    Node *prologue; // runs on the host before the kernels. To the body its variables are outer
    Node *body;     // a block that holds the parallel loop
    Node *setup;    // runs on the host once the arrays are bound
    Node *epilogue; // runs on the host after the kernels

    Survey survey;        // of the body as the checks see it, before `privatize`
    GPtrArray *scratches; // of Scratch; see sharing.h
    GPtrArray *own_roots; // of Variable: scratch, since each of OpenMP's threads had its own
    GPtrArray *premises;  // of Node: the conditions on sizes that its added loops rely on
    GPtrArray *totals;    // of Variable: the device's totals of the scalar reductions
    GPtrArray *kernels;   // of Kernel; see kernel.h
    GHashTable *used;     // the variables that their forms mention
    bool is_block_code;   // see blocks/blocks.h
    bool may_follow_stop; // one launch may end the program before another
    // See merge/merge.h.
    GPtrArray *recorded; // of Variable: the inputs that it leaves with the runtime if it is deferred
    bool is_deferrable;
    bool is_merged;          // it has only a fast form, and its function returns whether that could run
    struct Binding *binding; // see views.h
    // These stand for what each kernel has of its own, and the log for what all share.
    Variable *log, *iteration, *arena;
    Variable *site_table; // a static array of the generated file
} Region;

// outline.c
Region *new_region(Nest *nest, const Options *options);
bool is_on_device(const Region *region);
// A copier that gives the region's stand-in for each variable that a tree does not declare.
Copier outer_copier(Region *region);
// NULL if the variable is not one of the outers.
Outer *find_outer(const Region *region, const Variable *variable);
Variable *add_outer(Region *region, const char *name, Type *type, const char *text);
// Declares a pointer to a member in the prologue.
Variable *add_part(Region *region, Node *member, Variable *origin);
Variable *add_table(Region *region, const char *name, Node *initializer);
Variable *function_address(Region *region, Function *function);
// The index of the site.
Node *add_site(Region *region, Location location, const char *text);
Node *site_address(Region *region, Location location, const char *text);
// A statement that ends the program with a located error.
Node *make_failure(Region *region, Location location, const char *message);
Type *runtime_type(const char *name);
Variable *runtime_constant(const char *name);
// The outermost NODE_PARALLEL; NULL if it has become sequential.
Node *outermost_loop(const Region *region);
LoopHeader parallel_header(const Node *parallel);
// Turns a NODE_PARALLEL into its loop, in place; and those inside it, if they rely on its clauses or were
// added with it.
void make_sequential(Node *parallel);
// The call that is all of a statement, or all of its initializer; else NULL.
Node *call_in(const Node *statement);

// directives.c
// A copy of the nest's loop, or of a callee's body, with its pragmas as NODE_PARALLEL and NODE_CLAUSE.
Node *loop_with_directives(const Nest *nest);
Node *body_with_directives(const Function *function);

// The passes that bring a region into the form that is analysed, in order.
void flatten(Region *region);
void expose_memory(Region *region);
void propagate(Region *region);
void lower_memory_calls(Region *region);
void lower_output_calls(Region *region);
void check_device_limits(Region *region);
void check_host_attributes(GPtrArray *regions, const Program *program);
// The steps of that. The caller owns the list, of each Directive with attribute(host).
GPtrArray *host_attributes_in(const Program *program);
void check_host_attribute(const Survey *survey, const Directive *directive);
// This one must wait until scratch has become local.
void check_pointer_stores(Region *region);

// library_memory.c: a statement that takes `bytes` from the thread's arena, or ends the program.
Node *make_allocation(Region *region, Variable *pointer, Node *bytes);
Node *make_deallocation(Region *region, Node *pointer);

// synonyms.c: an outer or hoisted variable that holds what the host would load when the region starts; or
// NULL.
Variable *synonym_of(const Region *region, const Node *load);
// Uses those in the body. For the CPU, where hoisting has left the user's names apart.
void join_synonyms(Region *region);

// The steps that several passes take. Each returns whether it changed the tree.
bool narrow_scopes(Node *tree);
bool scalarize_records(Node *tree);
bool hoist_uniform_loads(Region *region);
// Removes the detours that substitution leaves, such as `*&x`.
Node *simplify_pointers(Node *node, void *context);
// The node, or what it comes to if it is or holds a test whose outcome is plain.
Node *decided(Node *node);
// Drops what nothing uses, and the blocks that serve no purpose.
void tidy(Node *tree);
