// Guesses the operator of a reduction from one store. check_reductions has the last word.
#pragma once

#include "ir/ir.h"

// With which a store seems to accumulate; else OP_NONE. `test` is that of the nearest `if` around it, or
// NULL.
Operator accumulation_in(const Node *store, const Node *test);
// Whether the tree holds an expression that is spelled like the target.
bool reads(Node *tree, const Node *target);
