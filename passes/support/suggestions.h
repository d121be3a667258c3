// Help with words that the user misspelt.
#pragma once

#include <glib.h>

G_BEGIN_DECLS

// The first of the nearest known words, or NULL if none is near. The list ends in NULL.
const char *nearest_word(const char *word, const char *const *known);

// "; did you mean 'guess'?", to end a message with; `otherwise` if there is no guess.
const char *did_you_mean(const char *guess, const char *otherwise);

G_END_DECLS
