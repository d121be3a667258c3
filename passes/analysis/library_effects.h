// What functions without source do with the memory that they are given.
#pragma once

#include "ir/ir.h"

// What a call does with one argument. The values spell the table.
typedef enum {
    USE_NONE = '.',
    USE_READ = 'r',        // any of the allocation
    USE_WRITE = 'w',       // and may read it
    USE_READ_SIZED = 'R',  // as many bytes as LibraryEffects.size gives
    USE_WRITE_SIZED = 'W', //
    USE_DEEP = 'd',        // reads and writes all that it leads to, during the call
    USE_BY_TYPE = 't',     // argument_use resolves it to one of the others
    USE_KEEP = 'k',        // the same, and in later calls too
    USE_CALLBACK = 'c',    // calls it, with pointers that it was given
    USE_RELEASE = 'f',     // the allocation dies
    USE_SET_END = 'e',     // stores a pointer into the first argument there
    USE_SET_NEW = 'n',     // stores the address of its allocation there
} ArgumentUse;

enum {
    EFFECT_UNKNOWN = 1 << 0,   // may touch all that was ever kept, and call back
    EFFECT_ALLOCATES = 1 << 1, // LibraryEffects.size bytes, or else a string
    EFFECT_ON_STACK = 1 << 2,  // which die when the caller returns
    EFFECT_COPIES = 1 << 3,    // bytes, and so pointers, between its arguments and its allocation
    EFFECT_READS_CLOCK = 1 << 4,
    EFFECT_COMPLETES = 1 << 5,     // MPI requests
    EFFECT_STOPS = 1 << 6,         // does not return
    EFFECT_TAKES_LIST = 1 << 7,    // uses the pointers in a va_list
    EFFECT_MARKS = 1 << 8,         // as setjmp does
    EFFECT_UNWINDS = 1 << 9,       // as longjmp does
    EFFECT_RUNS_AT_EXIT = 1 << 10, // its callback does
    EFFECT_HAS_WRAPPER = 1 << 11,  // in the runtime, which sees to all its arguments
    EFFECT_POSTS = 1 << 12,        // an MPI request, whose buffers are in use until that completes
    EFFECT_FILLS = 1 << 13,        // each byte that it is given to write, after reading the others
    EFFECT_ONE_SIDED = 1 << 14,    // what it is given may be used at any later time, also while regions run
};

typedef struct {
    const char *uses; // an ArgumentUse for each argument; the last one repeats
    const char *size; // the positions, as digits, of the arguments whose product is a size in bytes
    unsigned flags;
} LibraryEffects;

// Of a function without source. NULL stands for one that untranslated code supplied.
const LibraryEffects *library_effects(const Function *function);
// `position` counts from 0. Never USE_BY_TYPE.
ArgumentUse argument_use(const Function *function, const Node *call, int position);
// The function's name without the prefix of a builtin.
const char *library_name(const Function *function);
