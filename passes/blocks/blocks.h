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
    Polynomial shift;       // the column is the counter plus this
    Polynomial ends[2];     // its first and last column
    bool is_named;          // by the region
    GArray *limits[2];      // of Polynomial: each bounds its columns on that side
    guint limits_of_end[2]; // so many of the first also bound that end, which an empty loop never reaches
} ColumnLoop;

// A range of columns that are neighbours in an array.
typedef struct {
    Polynomial first, width;
} Row;

// That the end of a loop is within a limit, where only the run can tell.
typedef struct {
    Side side;
    Polynomial end, limit;
} Check;

typedef struct {
    Region *region;
    Survey survey;
    Facts *facts;
    GPtrArray *loops;    // of ColumnLoop, in order
    GHashTable *loop_of; // from the Context of each to that
    GHashTable *bases;   // from each root that bases.c has added to the pointer that it stands for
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
    // For ROLE_COLUMNS: the distance between columns, and the row that has them; of width 0 if it is the only
    // one.
    Polynomial stride;
    Row row;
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
    GArray *checks;               // of Check; a block that fails one runs as written, on one thread
    const char *obstacle;         // NULL if it is proved safe
    Location location;            // of that
    bool lacks_range;             // which is that obstacle
} Passage;

// exits.c: replaces the jumps to the end of the block, if that leaves it without any.
void replace_exits(const Node *tree, Node *block);

// whole_arrays.c
void localise_allocations(Region *region);
// Turns each loop over all of a local array into loops over its rows and columns. Returns whether there was
// one.
bool fold_into_rows(const Blocks *blocks);

// bases.c: changes the addresses in the survey.
void name_bases(const Blocks *blocks);
// NULL for a root of the tree's own.
Node *base_of_root(const Blocks *blocks, const Variable *root);

// loops.c
// The loops that a name of the region stands for, with those that run along the same arrays. Empty if the
// region is not block code.
GPtrArray *find_column_loops(const Blocks *blocks, const char *name);
// The counter that most of the loops which could be over columns have; NULL if there are too few.
const char *likely_column_name(const Blocks *blocks);
ColumnLoop *loop_around(const Blocks *blocks, const Access *access);
Polynomial column_of(const Blocks *blocks, const ColumnLoop *loop);
// Whether it has one value wherever its variables are in scope.
bool is_steady_node(const Facts *facts, const Node *node);
bool is_steady(const Blocks *blocks, Polynomial value);
GPtrArray *accesses_of_loop(const Blocks *blocks, const Context *loop);

// dimensions.c
typedef struct {
    Polynomial subscript, length; // the length is 0 if it is not known
    Polynomial within;            // the offset from the faster dimensions, which is below the stride
} Dimension;

bool find_dimension(Facts *facts, const Address *address, Polynomial stride, Dimension *dimension);
// Whether a loop up to `last` looks like one through all the rows of an array, as in `n < rows * 8`.
bool may_span_rows(Polynomial last, Polynomial length);
// The columns that an access in a column loop can have, going by the dimension that they run along.
bool find_declared_row(const Blocks *blocks, const Access *access, Row *row);

// ranges.c
void find_limits(const Blocks *blocks);
bool is_limit(const ColumnLoop *loop, Side side, Polynomial value);
bool is_limit_of_end(const ColumnLoop *loop, Side side, Polynomial value);
Polynomial end_of_row(const Row *row, Side side);
// Whether it is a limit of each loop, once the passage's checks have passed.
bool bounds_all(const Passage *passage, GPtrArray *loops, Side side, Polynomial value);
// Adds a check if need be. Returns false if none can be made.
bool require_limit(const Blocks *blocks, Passage *passage, const ColumnLoop *loop, Side side,
                   Polynomial limit);
// A limit of all the loops; if possible, one whose distance from `origin` the host knows.
bool find_common_limit(const Blocks *blocks, const Passage *passage, GPtrArray *loops, Side side,
                       Polynomial origin, Polynomial *limit);
// Sets the passage's ends.
bool find_thread_range(const Blocks *blocks, Passage *passage);

// early_values.c
// As `is_known_before`, for a bound that the passage is to compute even if no loop would have.
bool may_compute_before(const Blocks *blocks, const Passage *passage, Polynomial value);
Node *early_value(const Blocks *blocks, const Passage *passage, Polynomial value);

// proof.c: finds the role of all that the statements use, or else an obstacle.
Passage *examine_passage(const Blocks *blocks, Node *block, int start, int end);
bool is_inside(const Blocks *blocks, const Passage *passage, const Node *statement);
// Whether the value can be computed before the passage, and stays the same.
bool is_known_before(const Blocks *blocks, const Passage *passage, Polynomial value);

// subscripts.c
// Whether no two columns share an element. Sets the stride and the row, and may add checks.
bool find_columns(const Blocks *blocks, Passage *passage, Datum *datum);
// An offset, and the length of an array, without the column dimension. Each returns false if it has none.
bool find_place_in_column(Facts *facts, const Datum *datum, const Address *address, Polynomial column,
                          Polynomial *place);
bool find_column_length(const Datum *datum, Polynomial whole, Polynomial *length);

// locals.c
// Whether a column loop may leave a value in the variable that anything but its own iteration reads.
bool leaks_from_columns(const Blocks *blocks, const Datum *datum);
// Decides which variables move inside. Returns false if one must, and cannot. `loop` is the innermost around
// it.
bool close_passage(const Blocks *blocks, Passage *passage, const Node *loop);
bool is_mentioned_from(const Node *block, int position, const Variable *variable);

// threads.c
// Appends the declaration of an array with the name of `model`. Its length may be known only at run time.
Variable *declare_array(Node *block, const Variable *model, Type *element, Polynomial length);
// Rewrites passages that are safe.
void make_threads(const Blocks *blocks, GPtrArray *passages);
