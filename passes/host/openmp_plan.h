// How the threads of one nest share its data. openmp_sharing.c decides, openmp_copies.c makes the copies
// that OpenMP's clauses cannot, and openmp.c writes the pragmas.
#pragma once

#include "analysis/nest.h"

typedef enum {
    MEANS_CLAUSE,        // a clause names the variable
    MEANS_LOCAL,         // a clause names a new variable, which stands for a member or an element
    MEANS_THREADPRIVATE, // a static variable that only such nests use
    MEANS_THREAD_LOCAL,  // one that the author has given to each thread
    MEANS_COPY,          // a copy on the heap
} Means;

// What a Sharing becomes.
typedef struct {
    Sharing sharing;
    Means means;
    Variable *variable; // if it is one whole variable
    Node *target;       // as in ClauseItem
    const char *text;   // the target as C
    const char *tag;    // an identifier for it, unique in the nest
    bool is_tallied;    // see openmp_tallies.c
} Share;

typedef struct {
    Nest *nest;
    Unit *unit;
    GPtrArray *callees; // of Function: those with source that it may reach
    GPtrArray *shares;  // of Share
    bool is_serial;
    const Options *options;
} Plan;

// openmp_sharing.c
// A Plan for each nest that host code can reach.
GPtrArray *plan_sharing(Program *program, GPtrArray *nests, const Options *options);
// NULL if the threads share the variable.
Share *share_of(const Plan *plan, const Variable *variable);
bool is_section(const Share *share);
// Whether a pointer from outside the nest may lead to the variable.
bool is_held_outside(const Plan *plan, const Variable *variable);

// openmp_copies.c
// Makes the nest and its callees use what each thread has of its own.
void redirect_accesses(const Plan *plan);
// What the nest's own text says for the thread's copy.
const char *own_text(const Share *share);
Type *shared_element(const Share *share);
// Whether the lvalue may be an element of the share.
bool may_reach(const Share *share, Node *lvalue);
// The pointer, start and length of what a thread copies.
const char *section_arguments(const Share *share);
void add_line(GPtrArray *lines, const char *line);
// These append statements, one a string: around the team, and in it around the loop.
void declare_locals(const Plan *plan, GPtrArray *lines);
void store_locals(const Plan *plan, GPtrArray *lines);
void start_copies(const Plan *plan, GPtrArray *lines);
void end_copies(const Plan *plan, GPtrArray *lines);

// openmp_tallies.c
// Must come before other edits of those stores.
void wrap_tallied_stores(GPtrArray *plans);
// Around the team, and in it within the copies.
void open_tallies(const Plan *plan, GPtrArray *lines);
void close_tallies(const Plan *plan, GPtrArray *lines);
void join_tallies(const Plan *plan, GPtrArray *lines);
void leave_tallies(const Plan *plan, GPtrArray *lines);
