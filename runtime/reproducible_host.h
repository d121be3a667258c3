// Makes the headers that kernels use under --reproducible fit for the runtime's own files.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define HYBRIDC_REPRODUCIBLE
#define HYBRIDC_IS_NAN(x) ((x) != (x))
#define HYBRIDC_INLINE static inline __attribute__((always_inline))

// On x86-64 `fma` is an instruction only in code that is compiled for it. Both clones give the same bits.
// Clang allows no `unused` beside them.
#ifdef __x86_64__
#pragma GCC diagnostic ignored "-Wunused-function"
#define HYBRIDC_FUNCTION static __attribute__((target_clones("fma", "default")))
#else
#define HYBRIDC_FUNCTION static __attribute__((unused))
#endif
#define HYBRIDC_APART HYBRIDC_FUNCTION

#include "hybridc_math.h"
