// Block code works on many columns at once, in short loops over them. Here a run of such statements, a
// *passage*, is turned inside out: one parallel loop over the columns holds it all. Each thread does its own
// iteration of every *column loop*, and repeats the statements between them on copies of its own.
#pragma once

#include "kernels/region.h"

// passages.c
void spread_columns(Region *region);

typedef enum { LOW, HIGH } Side;

typedef struct {
    Node *statement; // the loop, or its NODE_PARALLEL
    Context *context;
    LoopHeader header;
    int64_t shift;      // the column is the counter plus this
    Polynomial ends[2]; // its first and last column
    GArray *limits[2];  // of Polynomial: each bounds its columns on that side
} ColumnLoop;

typedef struct {
    Region *region;
    Survey survey;
    Facts *facts;
    GPtrArray *loops;    // of ColumnLoop, in order
    GHashTable *loop_of; // from the Context of each to that
} Blocks;

typedef enum {
    ROLE_UNCHANGED,
    ROLE_COLUMNS, // each element belongs to one column
    ROLE_PRIVATE, // each thread has a copy
    ROLE_ONCE,    // only statements between the column loops use it, and one thread runs those
    ROLE_TOTAL    // of a reduction
} Role;

// A variable or an array, as one passage uses it.
typedef struct {
    Address address;
    GPtrArray *accesses;
    Role role;
    // For ROLE_COLUMNS: the distance between columns and, if that is 1, between rows; 0 if there is one row.
    Polynomial stride, width;
    bool moves_inside; // it is declared outside the passage, and each thread gets one of its own
    Variable *column;  // what is left of a local array without its column dimension
} Datum;

typedef struct {
    Node *block;
    int start, end; // of its statements; the end is exclusive
    Stretch stretch;
    GPtrArray *loops, *data;
    GPtrArray *single_statements; // those that one thread runs
    Polynomial ends[2];           // of the threads' columns
    const char *obstacle;         // NULL if it is proved safe
    Location location;            // of that
    bool lacks_range;             // which is that obstacle
} Passage;

// loops.c
// The loops that a name of the region stands for, with those that run along the same arrays. Empty if the
// region is not block code.
GPtrArray *find_column_loops(const Blocks *blocks, const char *name);
// The counter that most of the loops which could be over columns have; NULL if there are too few.
const char *likely_column_name(const Blocks *blocks);
ColumnLoop *loop_around(const Blocks *blocks, const Access *access);
Polynomial column_of(const Blocks *blocks, const ColumnLoop *loop);
// Whether it has one value wherever its variables are in scope.
bool is_steady(const Blocks *blocks, Polynomial value);
bool is_limit(const ColumnLoop *loop, Side side, Polynomial value);

// proof.c: finds the role of all that the statements use, or else an obstacle.
Passage *examine_passage(const Blocks *blocks, Node *block, int start, int end);
bool is_inside(const Blocks *blocks, const Passage *passage, const Node *statement);
// Whether the value can be computed before the passage, and stays the same.
bool is_known_before(const Blocks *blocks, const Passage *passage, Polynomial value);

// subscripts.c
// Whether no two columns share an element. Sets the stride and the width.
bool find_columns(const Blocks *blocks, const Passage *passage, Datum *datum);
// A limit of all the loops, which the host knows if any such exists.
bool find_common_limit(const Blocks *blocks, const Passage *passage, GPtrArray *loops, Side side,
                       Polynomial *limit);
// An offset, and the length of an array, without the column dimension. Each returns false if it has none.
bool find_place_in_column(const Datum *datum, Polynomial offset, Polynomial column, Polynomial *place);
bool find_column_length(const Datum *datum, Polynomial whole, Polynomial *length);

// locals.c
// Whether a column loop may leave a value in the variable that anything but its own iteration reads.
bool leaks_from_columns(const Blocks *blocks, const Datum *datum);
// Decides which variables move inside. Returns false if one must, and cannot. `loop` is the innermost around
// it.
bool close_passage(const Blocks *blocks, Passage *passage, const Node *loop);
bool is_mentioned_from(const Node *block, int position, const Variable *variable);

// threads.c: rewrites passages that are safe.
void make_threads(const Blocks *blocks, GPtrArray *passages);
