// What --reproducible adds to a translation. docs/reproducible.md says what it promises, and the runtime's
// hybridc_tally.h how reductions keep that promise.
#pragma once

#include "kernels/sharing.h"

// library.c
// Sends the host's calls of libm to the runtime, and refuses those that it has no function for.
void redirect_libm(const Program *program);
// The same for one tree, whose text the unit takes.
void redirect_mentions(Unit *unit, Node *tree);
// What host code is to call a function: the runtime's name, if that stands in for it.
const char *reproducible_name(const Function *function);

// host_sums.c: refuses the user's own OpenMP reductions of reals.
void check_host_reductions(const Program *program);

// tallies.c
// Whether a reduction of a real, or of an array of reals, goes through a tally.
bool is_tallied(const Options *options, Operator op, const Type *type);
// The runtime's constant for a reduction's operator.
const char *tally_operation(Operator op);
// Makes a loop sequential if it reduces reals for one iteration of the outermost, as it does on a CPU.
void order_inner_reductions(Region *region);

// The device's ledgers for a clause of the outermost loop.
typedef struct {
    Variable *total;         // joins Region.totals. It has the type of a pointer to the target
    Variable *start, *count; // the target's address and elements; NULL if it is one that all updates name
} Ledgers;

Ledgers *open_ledgers(Region *region, Facts *facts, const Node *clause, bool is_lone_scalar);
// What stands for a NODE_COMBINE of the target: one of `total[element]`.
Node *combine_in_ledgers(const Ledgers *ledgers, Node *combination);
// For `map`: a slot's window on the ledgers, which it flushes after its work, and an update through that.
Variable *declare_window(Node *before, Node *after, Operator op);
Node *update_through_window(Variable *window, Variable *total, const Node *combination);

// products.c: keeps the driver of an OpenACC device from fusing the multiplications of finished code.
void keep_products_apart(const Options *options, Node *tree);
