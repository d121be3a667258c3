// What the parts of `--verify` share. verify.c steers the passes, verify_journal.c logs and undoes the serial
// code's stores, verify_compare.c compares, verify_trial.c draws conclusions, and verify_report.c tells them.
// verify_device.c or verify_cpu.c stands between those and the target.
#pragma once

#include "hybridc_verify.h"
#include "ranges.h"

// All that is known of one region.
typedef struct HybridcTally {
    const HybridcCheck *check;
    LIST(unsigned char) roles; // by the number of the store
    long launches, checked, differing;
    long excused; // launches that agree only as closely as the serial code does with itself
    double largest_error;
    bool has_race;
    const char *obstacle; // to the latest launch that was not checked
} Tally;

// The first store of a launch to some bytes.
typedef struct {
    uintptr_t address;
    size_t size, offset; // of its bytes in the journal's lists
    const HybridcStore *store;
    unsigned char role, member;
} Entry;

// What is known of the elements of one array in a launch.
typedef struct {
    double magnitude;  // the largest
    long count, moved; // all of them, and those that other rounding changes
    double logarithms; // the sum for those changes
} Scale;

typedef struct {
    LIST(Entry) entries;
    LIST(char) before, after; // the serial code
    LIST(char) target;
    LIST(char) farthest; // of the serial code's values under other rounding modes
    LIST(Scale) scales;  // for each HybridcPart.scale
} Journal;

typedef struct {
    uintptr_t address;
    const HybridcSite *site, *other;
    const char *message, *note;
} Race;

// One element on which the two sides disagree.
typedef struct {
    Entry entry; // of its store. For a stray, the nearest one, or else without a store
    uintptr_t address;
    HybridcPart part;
    char target[sizeof(long double)], serial[sizeof(long double)];
    double error;
    bool is_stray; // the serial code does not store to it
} Difference;

// What a launch has come to.
typedef struct {
    double largest_error;
    long differences, excused;
    Difference first;
} Finding;

enum { MOST_DETAILS = 32 };

// What the serial code knew at its last store to an element.
typedef struct {
    const HybridcStore *store;
    uintptr_t address;
    HybridcCheck check; // as it was then
    long subscripts[MOST_DETAILS], strides[MOST_DETAILS], variables[MOST_DETAILS];
} Description;

// verify_journal.c
extern Journal hybridc_journal;
extern Description hybridc_description;
void hybridc_clear_journal(void);
// With a `watched` address it logs nothing, and describes the stores to that.
void hybridc_start_logging(const Tally *tally, int member, uintptr_t watched);
// Returns why the stores cannot be undone, or NULL.
const char *hybridc_stop_logging(void);
// These act on the entries from `first` on. The first two copy what memory holds, and the last puts the
// serial values back.
void hybridc_keep_serial(size_t first);
void hybridc_keep_target(size_t first);
void hybridc_undo(size_t first);
void hybridc_redo(size_t first);
// A set of bytes. Marking returns whether all were marked already.
void hybridc_clear_marks(void);
bool hybridc_mark_bytes(Range range);

// verify_compare.c
void hybridc_read_tolerance(void);
long double hybridc_value_of(const HybridcPart *part, const void *bytes);
void hybridc_widen_scale(const HybridcPart *part, const void *bytes);
double hybridc_tolerance(const HybridcPart *part);
// Whether the user has chosen none.
bool hybridc_has_default_tolerance(void);
// Notes how far memory now is from the serial values, for the entries in [first, end).
void hybridc_measure_rounding(size_t first, size_t end, bool is_first_time);
// For the entries from `first` on. The findings are by member if there is a stretch, and otherwise only the
// first is used.
void hybridc_compare(size_t first, const HybridcStretch *stretch, bool knows_rounding, Finding *findings);
// Once those entries are undone: finds what else the target has changed, and undoes that.
void hybridc_find_strays(size_t first, Finding *finding);
// The element at an address, for the entries from `first` on.
Difference hybridc_element_at(size_t first, uintptr_t address);

// verify_report.c
// `merged` is NULL for a region by itself, and `race` for a plain difference.
void hybridc_report_difference(const Tally *tally, const HybridcCheck *merged, const Finding *finding,
                               const Race *race);
// Returns whether all is well.
bool hybridc_report_tallies(Tally *const *tallies, size_t count);

// verify_trial.c
// One launch of a region, or of the regions of a stretch.
typedef struct {
    const HybridcStretch *stretch; // may be NULL
    Tally *members[HYBRIDC_MOST_MEMBERS];
    int count;
    size_t first_entry;
    bool prints, is_checked;
} Trial;

Tally *hybridc_tally_of(HybridcCheck *check);
// Prints them all. Returns whether all is well.
bool hybridc_close_tallies(void);
void hybridc_note_race(const Race *found);
// These follow the pass on the target, and each replay of the serial code. They return whether a further one
// is needed, and otherwise leave the serial values in memory.
bool hybridc_judge(const Trial *trial);
bool hybridc_judge_replay(const Trial *trial);
// These stand around each region of a replay.
void hybridc_start_replay(const Tally *tally);
void hybridc_stop_replay(void);

// verify_device.c or verify_cpu.c. These stand around a pass on the target. Afterwards the host is current.
void hybridc_before_target(void);
void hybridc_after_target(void);

// Memory that the target may have written, as it was before.
typedef struct {
    Range range;
    char *bytes;
} Snapshot;

typedef LIST(Snapshot) Snapshots;
extern Snapshots hybridc_snapshots;

// The name of the allocation around an address, and its range; NULL if it is not known.
const char *hybridc_array_at(uintptr_t address, Range *range);
