// Decides what a launch has shown. A difference beyond the default tolerance may still be rounding, as in a
// field that is all cancellation, so the serial code is replayed rounding up and down, to see how far that
// moves it. The program's first true difference costs one more replay, which finds the element's subscripts.
#include "verify.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>

typedef enum { REPLAY_UPWARD, REPLAY_DOWNWARD, REPLAY_WATCHING } Replay;

// The first difference, until it has been described.
typedef struct {
    const Tally *tally;
    const HybridcCheck *merged;
    Finding finding;
} Suspect;

static LIST(Tally *) tallies;
static Suspect suspect;
static Race race; // the first of the pass, if it has a site
static Finding strays;

static Replay replay;
static size_t entry_count, byte_count; // of the journal, without what a replay adds
static int usual_rounding;

Tally *hybridc_tally_of(HybridcCheck *check) {
    if (check->tally)
        return check->tally;
    Tally *tally = check->tally = hybridc_new(sizeof *tally);
    tally->check = check;
    for (const int *pair = check->roles; pair && pair[0] >= 0; pair += 2) {
        while (tally->roles.count <= (size_t)pair[0])
            APPEND(tally->roles, HYBRIDC_RESULT);
        tally->roles.items[pair[0]] = (unsigned char)pair[1];
    }
    return APPEND(tallies, tally);
}

bool hybridc_close_tallies(void) {
    return hybridc_report_tallies(tallies.items, tallies.count);
}

void hybridc_note_race(const Race *found) {
    static char message[256], note[256];
    if (race.site)
        return;
    snprintf(message, sizeof message, "%s", found->message);
    snprintf(note, sizeof note, "%s", found->note);
    race = (Race){found->address, found->site, found->other, message, note};
}

static void add_finding(Finding *total, const Finding *added) {
    if (total->differences == 0)
        total->first = added->first;
    total->differences += added->differences;
    total->excused += added->excused;
    total->largest_error = fmax(total->largest_error, added->largest_error);
}

static void count_finding(Tally *tally, const Finding *finding) {
    bool differs = finding->differences > 0 || race.site;
    tally->checked++;
    tally->differing += differs;
    tally->excused += !differs && finding->excused > 0;
    tally->has_race |= race.site != NULL;
    tally->largest_error = fmax(tally->largest_error, finding->largest_error);
}

// The region that a member's results come from; NULL if it is not merged, or they are never stored.
static HybridcCheck *merged_of(const Trial *trial, int member) {
    return trial->stretch ? trial->stretch->members[member] : NULL;
}

static void count_merged(const Trial *trial, const Finding *findings) {
    for (int first = 0, end; first < trial->count; first = end) {
        HybridcCheck *merged = merged_of(trial, first);
        Finding total = {0};
        for (end = first; end < trial->count && (!merged_of(trial, end) || merged_of(trial, end) == merged);
             end++)
            add_finding(&total, &findings[end]);
        if (!merged)
            continue;
        hybridc_tally_of(merged)->launches++;
        count_finding(merged->tally, &total);
    }
}

// Returns whether there is a difference to describe.
static bool conclude(const Trial *trial, Finding *findings) {
    int first = 0;
    while (trial->stretch && !merged_of(trial, first))
        first++;
    add_finding(&findings[first], &strays);
    if (trial->stretch)
        count_merged(trial, findings);
    else
        count_finding(trial->members[0], findings);
    while (!race.site && first < trial->count && findings[first].differences == 0)
        first++;
    if (suspect.tally || first == trial->count) {
        race.site = NULL;
        hybridc_redo(trial->first_entry);
        return false;
    }
    suspect = (Suspect){trial->members[first], merged_of(trial, first), findings[first]};
    if (race.site)
        suspect.finding.first = hybridc_element_at(trial->first_entry, race.address);
    replay = REPLAY_WATCHING;
    return true;
}

bool hybridc_judge(const Trial *trial) {
    Finding findings[HYBRIDC_MOST_MEMBERS] = {0};
    hybridc_keep_target(trial->first_entry);
    hybridc_undo(trial->first_entry);
    hybridc_compare(trial->first_entry, trial->stretch, false, findings);
    strays = (Finding){0};
    hybridc_find_strays(trial->first_entry, &strays);
    long differences = 0;
    for (int n = 0; n < trial->count; n++)
        differences += findings[n].differences;
    if (differences == 0 || race.site || !hybridc_has_default_tolerance())
        return conclude(trial, findings);
    entry_count = hybridc_journal.entries.count;
    byte_count = hybridc_journal.before.count;
    replay = REPLAY_UPWARD;
    return true;
}

void hybridc_start_replay(const Tally *tally) {
    const Difference *element = &suspect.finding.first;
    uintptr_t watched = element->is_stray && element->entry.store ? element->entry.address : element->address;
    hybridc_start_logging(tally, 0, replay == REPLAY_WATCHING ? watched : 0);
    usual_rounding = fegetround();
    if (replay != REPLAY_WATCHING)
        fesetround(replay == REPLAY_UPWARD ? FE_UPWARD : FE_DOWNWARD);
}

void hybridc_stop_replay(void) {
    fesetround(usual_rounding);
    hybridc_stop_logging();
}

bool hybridc_judge_replay(const Trial *trial) {
    if (replay == REPLAY_WATCHING) {
        hybridc_report_difference(suspect.tally, suspect.merged, &suspect.finding, race.site ? &race : NULL);
        race.site = NULL;
        return false;
    }
    hybridc_measure_rounding(trial->first_entry, entry_count, replay == REPLAY_UPWARD);
    hybridc_undo(entry_count);
    hybridc_journal.entries.count = entry_count;
    hybridc_journal.before.count = byte_count;
    if (replay == REPLAY_UPWARD) {
        replay = REPLAY_DOWNWARD;
        return true;
    }
    Finding findings[HYBRIDC_MOST_MEMBERS] = {0};
    hybridc_compare(trial->first_entry, trial->stretch, true, findings);
    return conclude(trial, findings);
}
