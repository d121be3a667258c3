// Runs the iterations of an independent loop in lock step, one in each lane of a vector. The result is plain
// code on the types and functions of runtime/hybridc_lanes.h.
//
// A value is *uniform* if all lanes that are on have the same; it stays a scalar. Any other is *varying*.
#pragma once

#include "analysis/nest.h"
#include "ir/build.h"

// The iterations from `first` to before `end`, counted from 0. Both are longs.
typedef struct {
    Node *first, *end;
} Trips;

// lock_step.c: the statement that runs those iterations of a counted loop, which is left as it is. The
// declarations of its local arrays go to `thread`, a block that runs once in each thread. Each NODE_COMBINE
// must update a variable from outside the loop.
Node *in_lock_step(Node *loop, Trips trips, Node *thread);

// obstacles.c: what keeps a loop out of lock step, for a remark; NULL if nothing does.
const char *lock_step_obstacle(Node *loop);
// The number of nodes once all calls are inlined, as they are in lock step. It stops counting past `limit`.
int inlined_size(Node *tree, int limit);

// calls.c: the calls in the tree that would be made for each lane. The caller owns the set.
GHashTable *calls_by_lane(Node *tree);
// Whether the node calls a function that libmvec has. Its last bits differ from those of the scalar one.
bool is_library_call(const Node *node);

// scratch.c: moves a local variable of `scope` to memory that a call of `allocator` in `thread` gives.
// Returns the pointer to it. Its length must be known there.
Variable *move_to_thread(Node *scope, Node *declaration, Node *thread, const char *allocator);
