// What a region asks of the host's memory: a *view* of the array behind each pointer that it uses, in the
// layout that suits its threads. hybridc_region.h describes the layouts.
#pragma once

#include "analysis/access.h"
#include "kernels/kernel.h"

typedef struct {
    Region *region;
    Variable *root;
    GPtrArray *objects;
    Type *element;
    GPtrArray *accesses; // of Access
    bool is_read, is_written;
    bool is_exact;  // all its accesses are
    int64_t widest; // the bytes of the widest access that is not
    // If `first` is not NULL, the accesses lie in these elements, unless `assumption` fails.
    Node *first, *last, *assumption;

    Node *column; // a long; NULL if any layout will do
    // Of Node, innermost loop first: strides that only the run can relate. The column is the least of them.
    GPtrArray *opaque_strides;
    int pitch_group;
    Variable *data, *pitch; // in the fast form; views of one group share the pitch
} View;

// Memory that is reached through pointers which the kernels load.
typedef struct {
    Object *object; // NULL for the tables that the generated file holds
    bool is_read, is_written;
    int64_t widest;
    View *view; // has no root, and serves only to choose a column
} Reach;

typedef struct Binding {
    Survey survey;
    GPtrArray *views, *reaches;
    Node *work;                       // about how many elements the region touches
    GPtrArray *promises;              // of Node: the conditions that the fast form needs
    GPtrArray *row_counts, *row_keys; // each Variable that counts rows, and its Node; see indices.c
    Variable *maps;
} Binding;

// views.c: also sets Object.is_mirrored.
void find_views(Region *region);
View *view_of(const Binding *binding, const Variable *root);
// That of the first Reach which a rootless access may touch; or NULL.
View *reached_view(const Binding *binding, const Access *access);
void add_promise(Binding *binding, Node *condition);
// Whether the access has one root, and its element is known.
bool is_plain(const Access *access);

// layout.c: sets View.column. `regions` lists each Region of the program.
void choose_layouts(GPtrArray *regions);

// How far apart the accesses of neighbouring iterations lie on the host; zero if that varies.
Polynomial stride_along(const Access *access, const Context *loop);

// axes.c
// The named loops of a launch, from the one that runs along a warp to the slowest. The caller owns the list.
GPtrArray *loops_by_axis(const Region *region, const Survey *survey);
void choose_axes(const Region *region, Kernel *kernel);

// indices.c: where an offset on the host lies in the view's data. Promises what that takes for granted.
Node *fast_index(Facts *facts, const View *view, Polynomial offset, const Context *context);

// traffic.c: puts a count of its bytes, for the profile, before each launch. Needs Binding.survey.
void count_traffic(Region *region);

// lower.c
void lower_accesses(Region *region, Kernel *kernel);
