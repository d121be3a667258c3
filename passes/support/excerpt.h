// The part of a source line that a message quotes.
#pragma once

#include "ir/ir.h"

typedef struct {
    const char *line;
    int length;
    int begin, end; // the bytes shown; of a very long line, only those around the location
} Excerpt;

// Returns false if the file has no such line. The excerpt holds until the next call.
bool find_excerpt(Location location, Excerpt *excerpt);

// The caller frees these. The second is the blanks that lead up to a column; NULL if that is not shown.
char *excerpt_text(const Excerpt *excerpt);
char *indent_to(const Excerpt *excerpt, int column);
