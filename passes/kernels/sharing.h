// How the iterations of named loops share what they write. Each root that a loop writes is one of three:
// the target of a reduction; *scratch*, of which each iteration needs its own; or divided among them.
#pragma once

#include "analysis/access.h"
#include "kernels/region.h"

// The accesses to one root within a named loop.
typedef struct {
    Facts *facts;
    Context *loop;
    Address address;     // that of the first
    GPtrArray *accesses; // of Access
    Node *clause;        // the `private` that names it, on this loop or one around it
} Usage;

// What a clause names.
typedef struct {
    Address address;   // of its first element
    Polynomial length; // in elements
    bool has_length;
} Section;

// The elements [low, low + count) of a root.
typedef struct {
    Node *low, *count; // NULL if they are not known
} Extent;

// Host memory that is scratch to the outermost loop.
typedef struct {
    Usage *usage;
    bool is_covered;       // no iteration reads what it has not written
    bool needs_last_value; // set by find_last_values
} Scratch;

// usage.c
// Each Usage of a root that the loop writes and does not declare, reductions aside.
GPtrArray *written_roots(const Survey *survey, Context *loop);
// The same root within another loop.
Usage *usage_in(const Survey *survey, Context *loop, const Address *address);
bool is_scratch(const Region *region, const Usage *usage);
bool are_reads_covered(const Usage *usage);
// Whether each iteration writes the same elements, while the loops around it stand still.
bool is_written_alike(const Usage *usage);
// Whether another root of the survey may be the same memory.
bool may_have_alias(const Region *region, const Survey *survey, const Usage *usage);
Section section_of(Facts *facts, const Node *clause);
bool may_lie_in(const Access *access, const Node *clause, const Section *section);
// The reduction clause, on a loop around the access, that it belongs to; or NULL.
Node *reduction_of(Facts *facts, const Access *access, const Context *innermost);

// extents.c
// What the subscripts reach while the counters of `fixed`, and of the loops around it, keep their values.
Extent subscript_extent(const Usage *usage, const Context *fixed);
// What the usage's clause names.
Extent section_extent(const Usage *usage);
// Whether there is reason to think that the access goes beyond the section that its clause names.
bool may_lie_beside_section(const Usage *usage, const Access *access);

// spelling.c: the item that would name a uniform lvalue, or a section of a pointer; NULL if none can.
ClauseItem *item_at_nest(const Region *region, const Node *target, Extent section);
// What a message suggests for a clause: the element, if that is given and fixed, or else the whole root.
const char *clause_text(const Region *region, const Usage *usage, const Node *element);

// races.c: reports the dependences that are proved, and fills Region.scratches.
void check_races(Region *region);
// outliving.c: `regions` lists each Region of the program.
void find_last_values(const Program *program, GPtrArray *regions);
// The sets of objects that host code or a library may read. The caller owns the list.
GHashTable *sets_read_on_host(const Program *program);
bool any_shares_memory(GHashTable *sets, const GPtrArray *objects);
bool may_outlive(const Nest *nest, const Variable *variable);

// cpu_sharing.c: fills Nest.sharings.
void describe_sharing(Region *region);
void add_sharing(Region *region, Sharing sharing);
// Warns that the outermost loop runs on one thread.
void report_serial(Region *region, const Usage *usage, const char *reason);

// reduction_checks.c
void check_reductions(Region *region);
// Moves a clause to the other name by which the loop updates its target.
void follow_reduction_aliases(Region *region);
// reduce.c
void lower_reductions(Region *region);
Node *identity_of(Operator op, Type *type);
// The plain statement that does what a NODE_COMBINE does.
Node *plain_update(Operator op, Node *lvalue, Node *value);

// privatize.c
void privatize(Region *region);
