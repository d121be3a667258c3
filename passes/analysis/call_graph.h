// Who may call whom, through pointers too, and what follows from it. Needs the points-to analysis.
#pragma once

#include "ir/ir.h"

// The functions that a NODE_CALL may reach directly. The caller owns the list.
GPtrArray *call_targets(const Node *call);
// Whether it may also go through a pointer that untranslated code supplied.
bool may_call_foreign(const Node *call);
// The functions, with source or not, that running a tree may reach at any depth. The caller owns the list.
GPtrArray *reachable_functions(Node *tree);
// Whether the program names one of these functions, and has no source for it. The list ends with NULL.
bool uses_library_function(const Program *program, const char *const *names);

// `launched` lists the statements, in the user's trees, that the translation takes off the host.
void analyse_call_graph(Program *program, GPtrArray *launched);
bool is_launched(const Node *statement);
// Those of the reachable functions that no such statement lies on the way to. The caller owns the list.
GPtrArray *reachable_on_host(Node *tree);
// Whether host code outside those statements, or untranslated code, may call the function.
bool runs_on_host(const Function *function);
// Whether running a tree on the host may reach one of those statements, or a `transferHere`.
bool may_launch(Node *tree);
