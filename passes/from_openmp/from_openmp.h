// --from-openmp. The front end makes a NODE_REGION of each `omp for`. These passes add what its team, its
// `atomic` and `critical` statements and its inner loops mean for it.
#pragma once

#include "host/teams.h"
#include "kernels/region.h"

// directives.c: names the loops of each, and refuses what a region cannot keep. Comes before find_nests.
void adopt_openmp_loops(Program *program);
bool is_openmp_loop(const Node *node);
// Appends each `omp for` that needs a team from elsewhere.
void add_shared_loops(GPtrArray *regions, const Unit *unit, Node *tree);

// own_memory.c: these fill Directive.own_objects.
void add_memory_of_team(const Program *program, const Team *team, GPtrArray *regions);
void add_memory_of_loop(const Program *program, const Function *function, Node *region);
// For a function that untranslated code may call from a team.
void add_memory_of_orphans(const Program *program, const Function *function);
// Whether the thread's number picks this part of an array.
bool is_slot(const Node *node, GPtrArray *carriers);

// one_thread.c
bool is_answered_for_one_thread(const Function *function);
void check_slots(Program *program, const Team *team);
// Comes last, since it takes the thread's number out of the regions.
void settle_team_size(Program *program, GPtrArray *regions);

// clauses.c. `clauses` is a pattern for their names.
bool is_listed(const Token *pragma, const char *clauses, const char *name);
// Sets Directive.doubt by the pragma of the loop, or of its team.
void find_doubt(Node *region, const Token *pragma);
void check_lost_copies(const Team *team);

// These take a region after `library`, with a current survey, and leave other regions alone.
// updates.c: makes reductions of guarded updates and of threads' partial results.
void adopt_updates(Region *region);
// clauses.c
void check_conditional_loops(Region *region);
// inner_loops.c
void add_inner_loops(Region *region);

// What the independence of a loop's iterations rests on, beyond the text of the loop.
typedef struct {
    bool needs_separate_arrays;
    GPtrArray *conditions; // of Node: on strides
} Premises;

// independence.c
// Whether no two iterations reach one element, by these accesses to one root, unless both only read it.
// If `conditions` is not NULL, the answer may rely on those that this adds.
bool are_divided(Facts *facts, const Context *loop, GPtrArray *accesses, GPtrArray *conditions);
// Says what may link the iterations; NULL if nothing does. The loop must have its `parallel`.
const char *find_link(const Region *region, Context *loop, Premises *premises);
