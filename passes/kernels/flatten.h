// Shared by the files of the flattening pass.
//
// After it no expression has an effect, but for the one store or call that is a whole statement, an
// initializer or the step of a loop. Callees are inlined, but for those that only compute a number from
// numbers, which become device clones. The body of each `if` and loop is a block.
#pragma once

#include "kernels/region.h"

// Where a `return` or a `continue` goes, once it has become a goto.
typedef struct {
    Label *label;
    Variable *result;
} Exit;

typedef struct {
    Region *region;
    Exit *function_exit; // NULL in a device clone, which keeps its returns
    Exit *loop_exit;     // NULL where `continue` stays
    GPtrArray *callers;  // of Function: those being inlined
    GPtrArray *loops;    // of Node: the NODE_PARALLEL around the current place
    guint inlined_nodes;
} Flattener;

// Each appends statements to `block`. Those that take an expression return one without effects, or NULL
// if it is void.
void flatten_statement(Flattener *flattener, Node *statement, Node *block);
Node *flatten_value(Flattener *flattener, Node *node, Node *block);
void flatten_effect(Flattener *flattener, Node *node, Node *block);
void flatten_declaration(Flattener *flattener, Variable *variable, Node *initializer, Node *block);
Node *flatten_call(Flattener *flattener, Node *call, Node *block);
void flatten_named_loop(Flattener *flattener, Node *parallel, Node *block);
void check_column_names(const Flattener *flattener, const Node *region);
void check_column_sizes(Flattener *flattener, const Directive *directive, Node *block);

// A loop with that header, spelled as a named loop's is, and an empty body.
Node *canonical_loop(const LoopHeader *header, Location location);
// The statement as a block of its own.
Node *flattened_block(Flattener *flattener, Node *statement);
// The same for a loop's body, with its `continue`s as jumps to its end.
Node *flattened_single_exit(Flattener *flattener, Node *body);
// Ends the block with the label, after turning as many jumps to it as it can into `if` and `else`.
void close_with_label(Node *block, Label *label);

// Gives each loop of a block that is not yet flattened a counter, if it has one elsewhere.
void lift_counters(Node *block);
// A flattened `switch` as a block of tests, or else itself.
Node *structured_switch(Node *node);
// What a call of a function without source comes to, if that is a plain expression; else NULL.
Node *builtin_expression(const Node *call);
// Whether a variadic function uses its `va_list` only in ways that can be inlined.
bool keeps_arguments_to_itself(const Function *function);
// Declares the arguments past the named ones in `block`, and makes a copy of the callee's body use those.
void pass_further_arguments(Node *body, const Node *call, guint named, Node *block);

// Leaves no variably modified type, but for the one dimension of a local array.
void flatten_types(Region *region);
// Replaces the outer extents and strides by what defines them, where that still holds.
void resolve_definitions(Region *region);
