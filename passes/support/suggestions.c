#include "support/suggestions.h"

#include <stdbool.h>
#include <string.h>

#include "support/arena.h"

enum { LONGEST_WORD = 64 };

static bool is_same_letter(char a, char b) {
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

// Letters to add, drop or change, whatever their case. Swapping two neighbours counts once.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    guint8 distances[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                distances[i][j] = i + j;
                continue;
            }
            int least = MIN(distances[i - 1][j], distances[i][j - 1]) + 1;
            least = MIN(least, distances[i - 1][j - 1] + !is_same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && is_same_letter(a[i - 1], b[j - 2]) && is_same_letter(a[i - 2], b[j - 1]))
                least = MIN(least, distances[i - 2][j - 2] + 1);
            distances[i][j] = least;
        }
    return distances[a_length][b_length];
}

const char *nearest_word(const char *word, const char *const *known) {
    size_t length = strlen(word);
    size_t least = MIN((length + 2) / 3 + 1, length);
    const char *nearest = NULL;
    for (; *known && length <= LONGEST_WORD; known++) {
        size_t other = strlen(*known);
        size_t distance = other <= LONGEST_WORD ? edit_distance(word, length, *known, other) : least;
        if (distance < least) {
            least = distance;
            nearest = *known;
        }
    }
    return nearest;
}

const char *did_you_mean(const char *guess, const char *otherwise) {
    return guess ? arena_format("; did you mean '%s'?", guess) : otherwise;
}
