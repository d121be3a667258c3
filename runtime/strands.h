// Scattered pieces of a mirror, as a device takes them: a table of evenly spaced runs. A strip of halo is a
// few.
#pragma once

#include "device.h"

// In words. The runs go on until the next strand's `linear`.
typedef struct Strand {
    size_t linear;        // its first word on the linear side
    size_t first;         // that word in the host's order, from level 0 of row 0
    size_t words, stride; // of a run, and between the starts of two; a stride may wrap around
} Strand;

#ifdef __CUDACC__
#define ON_DEVICE __device__
#else
#define ON_DEVICE
#endif

// The word of the matrix that belongs at word `n` of the linear side.
#ifdef _OPENACC
#pragma acc routine seq
#endif
static inline ON_DEVICE size_t word_in_matrix(size_t n, const Strand *strands, size_t count, size_t row_words,
                                              size_t element_words, size_t pitch) {
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (strands[middle].linear <= n)
            low = middle;
        else
            high = middle;
    }
    const Strand *strand = &strands[low];
    size_t along = n - strand->linear;
    size_t index = strand->first + along / strand->words * strand->stride + along % strand->words;
    size_t row = index / row_words, word = index % row_words;
    return (word / element_words * pitch + row) * element_words + word % element_words;
}
