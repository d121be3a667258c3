// What the parts of place_transfers share. coherence.c walks the host code and lists its checks,
// coherence_hoisting.c moves them ahead of loops, coherence_watching.c lets a loop drop the rest as it runs,
// coherence_lifetimes.c registers variables and literals, and coherence_library.c sees to calls of functions
// without source. The macros are in hybridc_access.h.
#pragma once

#include "analysis/points_to.h"
#include "host/accesses.h"

// A node of host code, with those around it.
typedef struct Place {
    Function *function;
    Unit *unit;
    Node *node;
    const struct Place *outer; // NULL for the function's body
    int depth;
    bool is_beside_launch; // C may evaluate an operand that launches in the middle of this one
} Place;

// A load or store of memory that may be mirrored.
typedef struct {
    const Place *place; // of the lvalue
    bool is_written;
    bool is_overwritten; // by a plain store, in a program where that saves a download
    int watch;           // its number, from 1, in a loop that notes where it looks
} Check;

// coherence_checks.c
// Whether the runtime is told of the object's allocations.
bool is_registered(const Object *object);
// The registered ones that a pointer to these objects may reach. The caller owns the list.
GPtrArray *registered_among(const GPtrArray *objects);
bool any_registered(const GPtrArray *objects);
// Whether any may be stale on the host.
bool needs_check(const GPtrArray *objects);
// Appends a call, as a string, that acquires each such object.
void acquire_objects(GPtrArray *calls, const GPtrArray *objects, bool will_write);
// The same for all that evaluating an expression of a pragma loads.
void acquire_loads(GPtrArray *calls, Node *value);
// The strings, each followed by the text.
const char *each_followed_by(const GPtrArray *strings, const char *text);
// Whether a copy of the expression's text, with its checks, gives the same again and does nothing else.
bool is_repeatable(Node *expression);
// That copy, on one line. The second loads only what locates the lvalue. The loads in `current`, which may be
// NULL, need no check.
const char *checked_value_text(const Unit *unit, Node *expression, GPtrArray *current);
const char *checked_lvalue_text(const Unit *unit, Node *lvalue, GPtrArray *current);
// Whether the program uses MPI, so that its checks tell the runtime enough to move only strips of halo.
void choose_strips(const Program *program);
bool moves_strips(void);
void include_access_header(Unit *unit);

// coherence_hoisting.c
// Takes the checks of one function, and removes those that it has put ahead of a loop.
// Appends the Place of each such loop to `previewed`.
void hoist_checks(GPtrArray *checks, GPtrArray *previewed);
// Whether a loop launches nothing, is entered only at its top, and defines no names.
bool can_stand_ahead(const Place *loop);
// Whether a pragma treats the loop as one with that around it, so that nothing may stand between them.
bool is_collapsed(const Place *loop);

// coherence_watching.c
// Takes the checks that remain, and sets Check.watch.
void watch_checks(const GPtrArray *checks, const GPtrArray *previewed);

// coherence_lifetimes.c
void register_globals(Program *program);
// The number of the HYBRIDC_SCOPE that ends when what is declared at the place dies.
int enclosing_scope(const Place *place);
// These take the place of a function's body, a NODE_DECLARE, a NODE_DEPENDANT and a literal of either kind.
void register_parameters(const Place *body);
void register_variable(const Place *place);
void carry_out_attributes(const Place *place);
void register_literal(const Place *place);
// Puts a declaration at the start of a function's body.
void declare_first(const Place *body, const char *declaration);

// coherence_library.c
void guard_library_call(Program *program, const Place *place);

// coherence_heap.c
// Has a call of malloc or its kin go to the runtime's namesake. Returns false if that would not do.
bool redirect_heap_call(const Place *place);
// The same for such a function that is named other than in a call.
void redirect_heap_mention(Program *program, Unit *unit, const Node *mention);
bool has_runtime_namesake(const Function *function);
// The mirrored object that the call allocates; NULL if there is none.
Object *mirrored_heap_of(const Node *call);
