// Keeps host code right while data lives on the device. Needs the call graph and Object.is_mirrored.
#pragma once

#include "ir/ir.h"
#include "options.h"

// Edits the host code outside the launched statements: registers mirrored memory where it is declared
// or allocated and releases it where it dies, acquires it before each access and library call, waits
// before a clock is read, and carries out `transferHere` and `present`.
void place_transfers(Program *program, const Options *options);
