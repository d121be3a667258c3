// The rule by which make or Ninja learns what a translation has read.
#pragma once

#include "command_line.h"

// Does nothing without -MF. Returns false after reporting an error.
bool write_depfile(const Request *request, GPtrArray *inputs);
