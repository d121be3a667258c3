// Text files that the build compiles into the command.
#pragma once

typedef struct {
    const char *name, *text;
} EmbeddedFile;

// The lists are sorted by name, and end in an entry without one.
extern const EmbeddedFile runtime_files[];  // runtime/
extern const EmbeddedFile verify_files[];   // runtime/verify/
extern const EmbeddedFile makefile_parts[]; // tool/make/
extern const EmbeddedFile script_files[];   // tool/scripts/
