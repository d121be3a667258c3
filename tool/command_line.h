// What the user asked for.
#pragma once

#include "flags.h"
#include "options.h"
#include "support/diagnostics.h"

typedef enum { ACTION_TRANSLATE, ACTION_BUILD, ACTION_TUNE, ACTION_VERIFY, ACTION_EXPLAIN } Action;

typedef struct {
    Action action;
    Options options;
    const char *output;   // the folder or the program
    const char *compiler; // shell text, as CC is
    char **sources;
    Flags flags;
    GPtrArray *own_flags; // with -p, the Flags of each source; otherwise NULL

    char **run;            // for `tune` and `verify`: the program's arguments
    const char *tolerance; // as it was typed; NULL for the default

    const char *format; // for `explain`

    // For `tune`.
    bool exports;
    char **translation; // the words that would translate the program, without -o
} Request;

// Exits after --help, --version or a wrong call.
Request read_command_line(char **words);

const char *target_name(Target target);

// The names, with commas between them.
const char *listed(const char *const *names);

// Exits if the word is none of the known ones, with a guess or else their list.
void require_known(const char *noun, const char *word, const char *const *known, const char *list_heading);

// Reports a mistake in the command line, and exits.
G_NORETURN void wrong_call(const char *format, ...) G_GNUC_PRINTF(1, 2);
