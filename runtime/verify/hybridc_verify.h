// What `--verify` puts in the user's host code. A region runs in passes: first as serial code that logs its
// stores, and then, with those undone, on the target. Like hybridc.h, this comes before the user's first
// line.
#ifndef HYBRIDC_VERIFY_H
#define HYBRIDC_VERIFY_H

#include "hybridc.h"

typedef enum { HYBRIDC_SIGNED, HYBRIDC_UNSIGNED, HYBRIDC_FLOATING, HYBRIDC_BYTES } HybridcKind;

// `count` scalars in a row, within what a store writes.
typedef struct {
    const char *member; // as ".x"; empty for a plain element
    HybridcSize offset, count, size;
    HybridcKind kind;
    int scale; // parts that are spelled alike share this number, and their errors are relative to one
               // magnitude
} HybridcPart;

// A store in the user's source.
typedef struct {
    int number;
    const char *file;
    int line, column;
    const char *text;      // as it is written
    const char *pattern;   // the same, with a line feed for each subscript
    const char *variables; // the counters around it and the integers that it names, each followed by a space
    int rank, is_update;
    HybridcSize stride; // of its parts, in a call such as memcpy that writes many elements
    int part_count;
    const HybridcPart *parts;
} HybridcStore;

// What a store, or a variable whose address is taken, is to a region.
typedef enum {
    HYBRIDC_RESULT,
    HYBRIDC_LOCAL,        // it dies with the region
    HYBRIDC_SCRATCH,      // nothing reads it afterwards, so the target need not leave the serial value
    HYBRIDC_MAYBE_SCRATCH // it is a result where the target changes it
} HybridcRole;

enum { HYBRIDC_MOST_COUNTERS = 8, HYBRIDC_MOST_MEMBERS = 32 };

// One for each region, and each merged region. The rest is zeroed.
typedef struct {
    const char *name, *file;
    int line, column;
    const char *obstacle;      // why it cannot run twice; null if it can
    int prints;                //
    const int *roles;          // pairs of a number and a role other than HYBRIDC_RESULT, and then -1
    const char *counter_names; // of its named loops, each followed by a space
    long counters[HYBRIDC_MOST_COUNTERS];
    struct HybridcTally *tally;
} HybridcCheck;

// A stretch of regions that merge: for each, the merged region that stores its results, if one does.
typedef struct {
    HybridcCheck *first, *members[HYBRIDC_MOST_MEMBERS];
} HybridcStretch;

// These give the next pass, or 0.
enum { HYBRIDC_ON_TARGET = 1, HYBRIDC_SERIALLY = 2, HYBRIDC_ONLY_PASS = 4 };
int hybridc_first_pass(HybridcCheck *check);
int hybridc_next_pass(int pass);

// The serial code follows this, and then `else` and the target's.
#define HYBRIDC_PASSES(check)                                                                                \
    int hybridc_pass;                                                                                        \
    for (hybridc_pass = hybridc_first_pass(&(check)); hybridc_pass;                                          \
         hybridc_pass = hybridc_next_pass(hybridc_pass))                                                     \
        if (hybridc_pass & HYBRIDC_SERIALLY)

// A stretch runs once with each region checked by itself, and then again merged.
void hybridc_enter_stretch(const HybridcStretch *entered);
int hybridc_is_merging(const HybridcStretch *entered);
int hybridc_repeat_stretch(const HybridcStretch *entered);

extern __thread int hybridc_is_logging;

// Call this before the store. If it returns true, call the second with the subscripts, and then, as longs,
// the bytes that a step of each moves (0 if not known), and the values of the variables.
int hybridc_log_store(const HybridcStore *store, const volatile void *address, HybridcSize size);
void hybridc_describe_store(const long *subscripts, ...);

// Each returns its address.
void *hybridc_log_local(int number, const volatile void *address, HybridcSize size);
void *hybridc_log_allocation(void *address);
void *hybridc_log_release(void *address);

// NOLINTBEGIN(bugprone-macro-parentheses): a list of arguments, and a type

#define HYBRIDC_UNPACK(...) __VA_ARGS__

// The same lvalue. Its subscripts assign to hybridc_subscripts, and `details` is a list in parentheses.
#define HYBRIDC_LOGGED(number, rank, details, ...)                                                           \
    (*__extension__({                                                                                        \
        long hybridc_subscripts[rank + 1];                                                                   \
        __auto_type hybridc_stored = &(__VA_ARGS__);                                                         \
        if (hybridc_is_logging &&                                                                            \
            hybridc_log_store(&hybridc_store_##number, hybridc_stored, sizeof *hybridc_stored))              \
            hybridc_describe_store(hybridc_subscripts, HYBRIDC_UNPACK details);                              \
        hybridc_stored;                                                                                      \
    }))

#define HYBRIDC_LOGGED_LOCAL(number, ...)                                                                    \
    (*(__typeof__(__VA_ARGS__) *)hybridc_log_local(number, &(__VA_ARGS__), sizeof(__VA_ARGS__)))

// A call such as memcpy, and two of its arguments. Whichever of those is evaluated last logs the store.
#define HYBRIDC_LOGGED_CALL(...)                                                                             \
    __extension__({                                                                                          \
        void *hybridc_start;                                                                                 \
        HybridcSize hybridc_size;                                                                            \
        int hybridc_known = 0;                                                                               \
        __VA_ARGS__;                                                                                         \
    })
#define HYBRIDC_LOGGED_ARGUMENT(number, variable, ...)                                                       \
    __extension__({                                                                                          \
        variable = (__VA_ARGS__);                                                                            \
        if (++hybridc_known == 2 && hybridc_is_logging &&                                                    \
            hybridc_log_store(&hybridc_store_##number, hybridc_start, hybridc_size))                         \
            hybridc_describe_store(0);                                                                       \
        variable;                                                                                            \
    })

// NOLINTEND(bugprone-macro-parentheses)

#endif
