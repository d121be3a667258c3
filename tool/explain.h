// `hybridc explain`.
#pragma once

#include "command_line.h"
#include "ir/ir.h"

// The values of --format, ending in NULL. The first is the default.
extern const char *const explanation_formats[];

// Runs the passes, and prints what they did to stdout. Returns false after errors.
bool explain(const Request *request, Program *program);
