// A program's use of MPI. On a device target, the calls that touch buffers go to the runtime's mpi_*.c.
#pragma once

#include "ir/ir.h"

// The folder of the mpi.h whose functions the program calls; NULL if it calls none. Needs the points-to
// analysis.
const char *mpi_folder(const Program *program);

// Whether running a tree may reach such a call, which can leave the host stale as a launch does.
bool may_exchange(Node *tree);

// Has the call go to the runtime. Returns false if it is not such a call.
bool redirect_mpi_call(Unit *unit, const Node *call);

// Reports a request that goes to untranslated code, where the runtime would not see it complete.
void check_requests(const Program *program);
