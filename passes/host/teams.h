// The teams of threads that the user's own OpenMP starts, and the statements that its pragmas stand on.
#pragma once

#include "ir/ir.h"

// An `omp parallel` or `omp teams`, alone or combined.
typedef struct {
    Function *function;
    int token;
    Node *statement;
} Team;

// Appends those of the function.
void find_teams(Function *function, GPtrArray *teams);
// The widest statement that starts first after a token; NULL if there is none.
Node *statement_after(Node *body, int index);
// Whether the token is an `omp atomic` or an `omp critical`.
bool is_guard(const Token *token);
bool has_threadprivate_pragma(const Variable *variable);

// Whether it asks OpenMP how many threads there are.
bool asks_team_size(const Program *program);
// The tree, and the bodies of all that it may call. The caller owns the list.
GPtrArray *trees_run_by(Node *tree);

// The variables, members and functions that give a value which is computed from the thread's number, in a
// tree and all that it calls. The caller owns the list.
GPtrArray *find_carriers(Node *tree);
// Finds a use of one of them, or of omp_get_thread_num; else NULL.
const Node *thread_number_in(Node *tree, GPtrArray *carriers);
