// The loads and stores of a flattened tree, each with the loops and conditions around it.
#pragma once

#include "analysis/address.h"

// A loop, a branch, or a block with jumps inside.
typedef struct Context {
    struct Context *outer;
    int depth;
    Node *node;
    Node *parallel;      // the NODE_PARALLEL, if it is a named loop
    GArray *constraints; // of Polynomial: each is at least 0 inside, and its atoms are stable
    bool is_exact;       // what is inside runs whenever they hold
    bool has_jumps;      // what is inside may run in any order
    Atom *counter;       // of a counted loop
    Polynomial first;
    int64_t step; // 0 if it is not a constant
} Context;

typedef struct {
    Node *lvalue;
    Node *node; // the lvalue itself if it is loaded, or the store, or a call that is given its address
    Address address;
    bool is_read, is_write;
    bool is_certain;  // the lvalue has no other possible root
    Context *context; // NULL outside all
    guint order;      // operands come before their operation
} Access;

typedef struct {
    Facts *facts;
    GPtrArray *accesses;   // of Access, in order; none for scalars that never change, or for counters
    GPtrArray *contexts;   // of Context, outer before inner
    GHashTable *stretches; // from each statement to its Stretch
    uint64_t fingerprint;  // of the tree, if update_survey made it
} Survey;

// Where a statement lies in the order of the survey. Each end is exclusive.
typedef struct {
    guint first_access, end_of_accesses;
    guint number, end_of_statements;
    guint first_context;
} Stretch;

// The caller owns it, with its facts, accesses and contexts. Polynomials outlive it.
Survey survey_tree(Node *tree);
// Surveys the tree again if it has changed. The survey may be all zeros.
void update_survey(Survey *survey, Node *tree);
// The loop of a NODE_FOR, or branch 0 or 1 of a NODE_IF; NULL if the survey has none.
Context *context_of(const Survey *survey, const Node *statement, int branch);
void survey_clear(Survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

bool lies_in(const Context *context, const Context *outer);
Context *common_context(Context *a, Context *b);
bool have_same_root(const Access *a, const Access *b);
// What messages call the array.
const char *access_name(const Access *access);
