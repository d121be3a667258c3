// Merges neighbouring regions into one kernel, across calls and short host loops.
//
// A *run* is a stretch of host statements that only launch regions, so their order and their arguments are
// known. While it executes, each region leaves its inputs with the runtime and returns. At its end the merged
// regions are launched from those inputs. Where one cannot take its fast form, its members run as written.
#pragma once

#include "optimise/sweep.h"

// One execution of a region in a run.
typedef struct {
    Region *region;
    GPtrArray *inputs; // of Node: the run's variable, or the constant, for each of Region.recorded
    Kernel kernel;     // a copy in those terms
    bool is_absorbed;  // other members do its work
    guint reach;       // the last member that does some of it, or else its own number
    GPtrArray *promises;
} Member;

// The members from `first` to `last`, as one region.
typedef struct {
    guint first, last;
    Region *region;
} Cluster;

typedef struct {
    Function *function;
    GPtrArray *statements, *callees;
    GPtrArray *visits; // what the members are made from
    GPtrArray *members, *clusters;
    Kernel all;    // those of the members that are left, to be surveyed together
    Region *scope; // its outers are the variables of the run
} Run;

// runs.c: lists each Run. Adds to `exposed` each Region that may also execute outside them.
GPtrArray *find_runs(const Program *program, GPtrArray *regions, GPtrArray *exposed);

// members.c
// Whether the region is one plain kernel, which reports nothing to the host.
bool may_be_member(const Region *region);
// What each parameter, local variable and counter of the code at hand stands for, in the run's function.
typedef GHashTable Meanings;
Node *meaning_in(Meanings *meanings, const Node *expression);
// `keys` holds the meaning of each outer of the run's scope.
void add_member(Run *run, GPtrArray *keys, Region *region, Meanings *meanings);
// Surveys the kernels that are left together, so that their subscripts can be compared.
Work survey_run(Run *run);
Work member_work(const Run *run, Member *member);
// What a remark on the member takes, so that it is filed under the member's own region.
#define ABOUT(member) (&(Work){.region = (member)->region, .kernel = &(member)->kernel, .pass = "merge"})
bool writes_to(const Work *work, const Member *member, const Variable *root);

// producers.c
// The sets of objects whose contents something may read, other than what a member has just stored for it.
GHashTable *find_needed_objects(const Program *program, GPtrArray *runs, GPtrArray *exposed);
void absorb_producers(Run *run, GHashTable *needed);

// siblings.c
void join_siblings(Run *run);

// merge.c: adds the merged regions to `regions`, and returns each Run that defers its members.
GPtrArray *merge_regions(const Program *program, GPtrArray *regions);
const char *run_function_name(const Run *run);
// The statements, without the pragma of a region that comes first.
Span run_span(const Run *run);
void call_run(const Run *run);
