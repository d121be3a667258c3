// Each source's own flags, from the compile_commands.json of an existing build.
#pragma once

#include "command_line.h"

// `place` is that file or its folder. Sets the request's `own_flags`, its `sources` if there are none, and
// its `compiler` if that is NULL. Exits after an error.
void apply_compile_commands(Request *request, const char *place);
