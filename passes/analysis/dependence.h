// Whether accesses to one root meet, within an iteration of a loop or across its iterations. isl decides.
// All accesses lie inside the loop.
#pragma once

#include "analysis/access.h"

// Whether two iterations may reach one element by this access.
bool may_repeat(const Facts *facts, const Context *loop, const Access *access);
// The same for two accesses.
bool may_conflict(const Facts *facts, const Context *loop, const Access *a, const Access *b);
// The opposite, which also knows members apart, and takes each subscript to stay within its dimension.
bool stay_apart(const Facts *facts, const Context *loop, const Access *a, const Access *b);
// The member of its array's element in which an access lies; NULL if it takes all, or a part of a union.
const Field *member_of(const Access *access);
// Whether two iterations surely meet, whatever the sizes, provided that each loop has a few iterations.
bool surely_conflict(const Facts *facts, const Context *loop, const Access *a, const Access *b);
// Whether all that the access reads was written earlier in the same iteration, by one of `accesses`.
bool is_covered(const Facts *facts, const Context *loop, const Access *read, GPtrArray *accesses);
// Whether it surely reads, before any of `accesses` has set it, what `write` stores in another iteration.
bool reads_carried_value(const Facts *facts, const Context *loop, const Access *read, const Access *write,
                         GPtrArray *accesses);
