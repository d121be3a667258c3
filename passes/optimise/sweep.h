// A *sweep* is a loop that visits each level of a range once, upward or downward, and never leaves early.
#pragma once

#include "optimise/optimise.h"

// How many levels the optimiser may take off the ends of a sweep, and so promise that it has.
enum { FEW_LEVELS = 3 };

typedef struct {
    Context *context;
    Node *body;
    Variable *counter;
    Polynomial low, high; // inclusive; they do not change in the loop
    int direction;        // 1 or -1
} Sweep;

bool match_sweep(const Work *work, Context *loop, Sweep *sweep);
// The same for a statement, if it is a sequential loop.
bool find_sweep(const Work *work, const Node *statement, Sweep *sweep);
Polynomial span_of(const Sweep *sweep); // high - low
Polynomial first_level(const Sweep *sweep);
Polynomial last_level(const Sweep *sweep);
Polynomial plus(Polynomial polynomial, int64_t constant);

// The first Polynomial of the list that `value` exceeds by a constant, and that excess; else the list's
// length.
guint find_at_constant_distance(GArray *list, Polynomial value, int64_t *excess);

// A signed counter with the same name.
Variable *new_counter(const Sweep *sweep);
// for (counter = first; counter has not passed last; counter += step) body
Node *make_sweep(Variable *counter, Node *first, Node *last, int step, Node *body);
// The same over the sweep's range, in its direction.
Node *sweep_loop(const Sweep *sweep, Variable *counter, int stride, Node *body);
// A copy of the body, with variables of its own, for one level.
Node *instance_of(const Sweep *sweep, Node *level);
Node *level_node(const Sweep *sweep, Polynomial level);
// Appends the sweep, in that direction, with levels peeled off its ends. Returns the loop that is left.
Node *append_peeled(Node *block, Sweep sweep, int direction, int64_t below, int64_t above);
// `counter + distance`
Node *displaced(Variable *counter, int64_t distance);

// The element at an exact address, with the variables of its subscript expanded.
Node *element_node(const Address *address, Location location);
// The condition that the value is not negative.
Node *natural_test(Polynomial value);
// Whether one statement is the other, or inside it.
bool lies_within(const Work *work, const Node *part, const Node *statement);
// The accesses inside a statement. The caller owns the list.
GPtrArray *accesses_within(const Work *work, Node *statement);

// An access whose subscript is `base + stride * counter`, where only the counter changes in the loop.
typedef struct {
    Polynomial base, stride;
} Track;

bool match_track(const Work *work, const Sweep *sweep, const Access *access, Track *track);
// Whether the tracks are the same but for a whole number of levels, by which `b` is ahead of `a`.
bool find_distance(const Track *a, const Track *b, int64_t *distance);
// Whether the value is the same throughout a statement, and can be computed just before it.
bool is_fixed_in(const Work *work, Node *statement, Polynomial value);
// Whether the subscript differs from thread to thread, as that of a field does and that of a profile does
// not.
bool is_per_thread(const Access *access);
