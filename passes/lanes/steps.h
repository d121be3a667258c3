// What the files of this folder share.
#pragma once

#include "lanes/lanes.h"

// straighten.c: rewrites a loop's body so that its only control flow is `if`, `while (true)` and forward
// `goto`, each store is a plain assignment and a statement, and any part of an expression may be computed
// whatever the other parts come to.
void straighten(Node *body);

// divergence.c
typedef struct Divergence Divergence;
// `varying` lists the variables from outside the body that vary. `own` holds each lvalue in a lane's own
// memory.
Divergence *find_divergence(Node *body, GPtrArray *varying, GHashTable *own);
void divergence_free(Divergence *divergence);
bool is_varying(const Divergence *divergence, const Node *expression);
bool has_varying_address(const Divergence *divergence, const Node *lvalue);
// Whether lanes that have an iteration may be off at the statement.
bool is_masked(const Divergence *divergence, const Node *statement);
// Whether such lanes may go on to read what the variable held before the statement.
bool keeps_other_lanes(const Divergence *divergence, const Node *statement, const Variable *variable);
// Whether lanes that are off at a `goto` come on again before its label, so that it cannot be a real jump.
bool is_divergent_jump(const Divergence *divergence, const Node *jump);
// Whether a divergent jump before the end of the statement leads beyond it, so that all lanes may be off.
bool may_leave_no_lane(const Divergence *divergence, const Node *block, const Node *statement);

// An integer or an address as `base + lane * stride + rest`. The first two are longs, and the last is a
// vector of them, or NULL.
typedef struct {
    Node *base, *stride, *rest;
} Linear;

// One body on its way to vectors.
typedef struct {
    Divergence *divergence;
    GHashTable *own;
    GHashTable *calls_by_lane;
    GHashTable *vectors; // from each varying Variable to the one that holds its lanes
    GHashTable *linears; // from some of those that never change to their Linear
    GHashTable *waiting; // from a Label to the mask of the lanes that have jumped to it
    Variable *live;      // the bits of the lanes that have an iteration
    Variable *on;        // the mask of those that run the statement at hand
    const Node *statement;
    Node *block; // takes the code for it
} Stepper;

// vectors.c
Type *vector_type(const Type *scalar);
Type *mask_type(void);
Node *lanes_constant(const char *name, Type *type);
// A call of `hybridc_FAMILY_TYPE`, without arguments. One with a result has no effects.
Node *helper_call(const char *family, const Type *scalar, Type *result);
Node *with_arguments(Node *call, int count, ...);
Node *pure_call(const char *name, Type *result);
Node *splat(const Type *scalar, Node *value);
Node *converted(const Type *scalar, Node *vector);
Node *vector_operation(Operator op, Node *left, Node *right);
Node *vector_unary(Operator op, Node *operand);
Node *vector_comparison(Operator op, Node *left, Node *right);
Node *selected(const Type *scalar, Node *mask, Node *if_on, Node *if_off);
Node *lane_of(Variable *vector, Type *scalar, Variable *lane);
Node *bits_of(Node *mask);
// The lanes of the statement at hand.
Node *current_bits(const Stepper *stepper);

// values.c
Node *vector_of(Stepper *stepper, Node *expression);
Node *mask_of(Stepper *stepper, Node *condition);

// calls.c
Node *vector_call(Stepper *stepper, Node *call);

// memory.c
Linear linear_of(Stepper *stepper, Node *expression);
// As one vector of longs.
Node *joined(Linear value);
Node *vector_load(Stepper *stepper, Node *lvalue);
Node *vector_store(Stepper *stepper, Node *lvalue, Node *vector);
// For a call that moves a tile: its arguments are that, the first element of the column, and the levels.
Node *vector_transfer(Stepper *stepper, Node *call);

// control.c: the vector form of a straightened block.
Node *vector_block(Stepper *stepper, Node *block);
