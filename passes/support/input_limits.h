// The largest input that we take. docs/diagnostics.md states each, and test/command/limits.test passes each.
#pragma once

enum {
    MOST_FILE_MEGABYTES = 64,
    MOST_TUNING_MEGABYTES = 1,
    // Of one source file, with its headers.
    MOST_TOKENS = 3000000,
    MOST_PREPROCESSOR_STEPS = 15000000,
    MOST_INCLUSIONS = 50000,
    MOST_ERRORS = 1000,
    // Clang and the passes recurse over these.
    DEEPEST_BRACKETS = 1000,
    DEEPEST_STATEMENTS = 5000,
    MOST_EXPRESSION_TOKENS = 120000,
    MOST_PRAGMA_TOKENS = 5000,
    // Of one region. The largest physics routine that we know of has a twentieth of these nodes.
    DEEPEST_CALLS = 200,
    MOST_INLINED_NODES = 1000000,
};
