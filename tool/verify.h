// `hybridc verify`: builds a translation that checks itself, and runs it.
#pragma once

#include "command_line.h"

// `files` lists each OutputFile, and `inputs` the paths that they were made from. Returns whether all agrees.
bool verify(const Request *request, GPtrArray *files, GPtrArray *inputs);

// Whether the text is a relative tolerance, alone or with an absolute one after a comma.
bool is_tolerance(const char *text);

// The text of runtime/verify_settings.h.
GString *verify_settings(const Request *request);
