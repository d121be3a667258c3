// The loop nests that run in parallel, found in the user's trees, and how each shares its data.
#pragma once

#include "analysis/facts.h"
#include "options.h"

// `for (counter = first; counter RELATION limit; counter += step)`, or `-= step` if it descends.
typedef struct {
    Variable *counter;
    Node *first, *limit;
    Node *step;        // NULL for `++` and `--`
    Operator relation; // with the counter on its left; limit has the type in which they are compared
    bool is_subtracting;
    bool declares_counter;
} LoopHeader;

// Returns false if the loop is not of that form. Does not check what the body changes.
bool match_loop_header(Node *loop, LoopHeader *header);

// The same for a loop whose condition may be anything: `limit` is NULL unless a part of it bounds the
// counter.
bool match_counted_loop(Node *loop, LoopHeader *header);

// What each iteration adds to the counter, and how many iterations there are, as longs.
Node *signed_step(const LoopHeader *header);
Node *trip_count(const LoopHeader *header);
// The value of the counter after that many iterations.
Node *counter_after(const LoopHeader *header, Node *iterations);
// The number of iterations before the current one.
Node *trip_index(const LoopHeader *header);
bool is_descending(const LoopHeader *header);
// Whether the host can count the iterations.
bool has_uniform_trips(const Facts *facts, const LoopHeader *header);

// The loops of a NODE_REGION that its domName names, outermost first.
GPtrArray *named_loops(Node *region);
// Whether a NODE_REGION takes some of its names from a region above it.
bool is_column_code(Node *region);
bool binds_name(Node *region, const char *name);

typedef enum { SHARING_PRIVATE, SHARING_REDUCTION } SharingKind;

// Memory from outside a nest of which each iteration, or each thread, needs its own.
typedef struct {
    SharingKind kind;
    const ClauseItem *item;  // NULL if the analysis found it
    Variable *variable;      // the user's, if it is one whole variable; NULL if only `item` names it
    bool needs_first_value;  // an iteration may read what it held before the nest
    bool needs_last_value;   // it may be read after the nest
    bool is_written_alike;   // each iteration of the outermost loop writes the same elements
    bool is_named_in_callee; // a called function reaches it by its own name, or not through `item`'s text
    bool is_overstepped;     // the nest also uses elements beside the section
} Sharing;

// An outermost named loop of a parallelRegion that this target runs in parallel.
typedef struct {
    const char *name; // unique, and an identifier: the template, or else `function_1`
    Directive *directive;
    Function *function;
    Node *region; // the NODE_REGION
    Node *loop;
    LoopHeader header;
    GPtrArray *sharings;       // of Sharing; without the loop's own counter
    bool has_inner_scratch;    // the iterations of an inner named loop share memory that only they write
    bool needs_last_counter;   // the counter is declared outside, and may be read after the nest
    const char *serial_reason; // if not NULL, only one thread gives the serial result; already reported
} Nest;

// Reports why the loop could not be named in a region: its form, or a jump.
void check_named_loop(Function *function, Node *loop);
// Checks the form of every region, and lists each Nest.
GPtrArray *find_nests(Program *program, Target target);
// Whether the name of a variable with static storage means it where the nest stands.
bool is_visible_at(const Nest *nest, const Variable *variable);
