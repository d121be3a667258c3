// Steers the passes of `--verify`. The serial code runs first, so it prints and stops as it always does, and
// its values are those that stay. Only the first difference is described, for which the serial code runs once
// more.
#define _DEFAULT_SOURCE
#include "verify.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef enum { PHASE_NONE, PHASE_SERIAL, PHASE_TARGET, PHASE_DESCRIBING } Phase;

typedef struct {
    Tally *tally;
    size_t first_entry;
    bool is_checked;
} Launch;

typedef struct {
    const HybridcStretch *stretch;
    Phase phase; // PHASE_SERIAL while its members are checked one by one
    Tally *members[HYBRIDC_MOST_MEMBERS];
    int count;
    bool prints, is_checked;
} Merger;

// The first difference, until it has been described.
typedef struct {
    const Tally *tally;
    const HybridcCheck *merged;
    Finding finding;
    bool is_race;
} Suspect;

static LIST(Tally *) tallies;
static _Atomic(Phase) phase;
static Launch launch;
static Merger merger;
static Suspect suspect;
static bool has_differed;

static Race race; // the first of the pass, if it has a site
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static __thread bool is_in_stretch;
static FILE *real_output, *real_errors;
static pid_t owner;

// glibc lets a program assign to its standard streams.
static void mute(bool prints) {
    static FILE *nowhere;
    if (!prints || !(nowhere || (nowhere = fopen("/dev/null", "we"))))
        return;
    real_output = stdout;
    real_errors = stderr;
    stdout = stderr = nowhere;
}

static void unmute(void) {
    if (!real_output)
        return;
    stdout = real_output;
    stderr = real_errors;
    real_output = NULL;
}

static Tally *tally_of(HybridcCheck *check) {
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

void hybridc_note_race(const Race *found) {
    static char message[256], note[256];
    if (race.site)
        return;
    snprintf(message, sizeof message, "%s", found->message);
    snprintf(note, sizeof note, "%s", found->note);
    race = (Race){found->address, found->site, found->other, message, note};
}

static void start_target(bool prints) {
    race.site = NULL;
    hybridc_before_target();
    mute(prints);
}

static void end_target(void) {
    hybridc_after_target();
    unmute();
}

// Returns whether this is the program's first difference, which is then the suspect.
static bool is_first_difference(const Tally *tally, const HybridcCheck *merged, const Finding *finding,
                                size_t first_entry) {
    if (has_differed || (finding->differences == 0 && !race.site))
        return false;
    has_differed = true;
    suspect = (Suspect){tally, merged, *finding, race.site != NULL};
    if (race.site)
        suspect.finding.first = hybridc_element_at(first_entry, race.address);
    return true;
}

static uintptr_t watched_address(void) {
    const Difference *element = &suspect.finding.first;
    return element->is_stray && element->entry.store ? element->entry.address : element->address;
}

static void report_suspect(void) {
    unmute();
    hybridc_report_difference(suspect.tally, suspect.merged, &suspect.finding,
                              suspect.is_race ? &race : NULL);
}

static void count_finding(Tally *tally, const Finding *finding) {
    tally->checked++;
    tally->differing += finding->differences > 0 || race.site;
    tally->has_race |= race.site != NULL;
    if (finding->largest_error > tally->largest_error)
        tally->largest_error = finding->largest_error;
}

// One region.

static int start_serial(uintptr_t watched) {
    phase = watched ? PHASE_DESCRIBING : PHASE_SERIAL;
    hybridc_start_logging(launch.tally, is_in_stretch ? merger.count - 1 : 0, watched);
    return HYBRIDC_SERIALLY;
}

static int end_launch(void) {
    merger.is_checked &= launch.is_checked;
    phase = PHASE_NONE;
    if (!is_in_stretch)
        pthread_mutex_unlock(&mutex);
    return 0;
}

static int start_launch(HybridcCheck *check) {
    if (!is_in_stretch) {
        pthread_mutex_lock(&mutex);
        hybridc_clear_journal();
    }
    launch = (Launch){tally_of(check), hybridc_journal.entries.count, !check->obstacle};
    launch.tally->launches++;
    if (is_in_stretch) {
        merger.members[merger.count++] = launch.tally;
        merger.prints |= check->prints;
    }
    if (!check->obstacle)
        return start_serial(0);
    launch.tally->obstacle = check->obstacle;
    phase = PHASE_TARGET;
    start_target(false);
    return HYBRIDC_ON_TARGET;
}

// A region that another one reaches is a part of that one's pass.
int hybridc_first_pass(HybridcCheck *check) {
    if (hybridc_is_logging)
        return HYBRIDC_SERIALLY | HYBRIDC_ONLY_PASS;
    if (phase == PHASE_TARGET)
        return HYBRIDC_ON_TARGET | HYBRIDC_ONLY_PASS;
    if (!is_in_stretch || merger.phase != PHASE_DESCRIBING)
        return start_launch(check);
    launch.tally = check->tally;
    return start_serial(watched_address());
}

static int after_serial(void) {
    const char *obstacle = hybridc_stop_logging();
    if (obstacle) {
        launch.tally->obstacle = obstacle;
        launch.is_checked = false;
        return end_launch();
    }
    hybridc_keep_serial(launch.first_entry);
    hybridc_undo(launch.first_entry);
    phase = PHASE_TARGET;
    start_target(launch.tally->check->prints);
    return HYBRIDC_ON_TARGET;
}

static int after_target(void) {
    end_target();
    if (!launch.is_checked)
        return end_launch();
    Finding finding = {0};
    hybridc_compare(launch.first_entry, NULL, &finding);
    count_finding(launch.tally, &finding);
    if (is_first_difference(launch.tally, NULL, &finding, launch.first_entry)) {
        mute(launch.tally->check->prints);
        return start_serial(watched_address());
    }
    hybridc_redo(launch.first_entry);
    return end_launch();
}

static int after_description(void) {
    hybridc_stop_logging();
    if (!is_in_stretch || merger.phase != PHASE_DESCRIBING)
        report_suspect();
    return end_launch();
}

int hybridc_next_pass(int pass) {
    if (pass & HYBRIDC_ONLY_PASS)
        return 0;
    int saved = errno;
    pass = phase == PHASE_SERIAL   ? after_serial()
           : phase == PHASE_TARGET ? after_target()
                                   : after_description();
    errno = saved;
    return pass;
}

// Merged regions. As in an ordinary build, the outermost stretch is in charge.

void hybridc_enter_stretch(const HybridcStretch *stretch) {
    if (is_in_stretch || hybridc_is_logging || phase == PHASE_TARGET)
        return;
    pthread_mutex_lock(&mutex);
    is_in_stretch = true;
    merger = (Merger){.stretch = stretch, .phase = PHASE_SERIAL, .is_checked = true};
    hybridc_clear_journal();
}

int hybridc_is_merging(const HybridcStretch *stretch) {
    return is_in_stretch && merger.stretch == stretch && merger.phase == PHASE_TARGET;
}

static void count_merged(HybridcCheck *merged, const Finding *findings) {
    Finding total = {0};
    for (int n = 0; n < merger.count; n++)
        if (merger.stretch->members[n] == merged) {
            total.differences += findings[n].differences;
            if (findings[n].largest_error > total.largest_error)
                total.largest_error = findings[n].largest_error;
        }
    tally_of(merged)->launches++;
    count_finding(merged->tally, &total);
}

// Returns whether there is something to describe.
static bool compare_merged(void) {
    Finding findings[HYBRIDC_MOST_MEMBERS] = {0};
    hybridc_compare(0, merger.stretch, findings);
    const HybridcCheck *previous = NULL;
    bool is_first = false;
    for (int n = 0; n < merger.count; n++) {
        HybridcCheck *merged = merger.stretch->members[n];
        if (!merged)
            continue;
        if (merged != previous)
            count_merged(merged, findings);
        previous = merged;
        is_first |= is_first_difference(merger.members[n], merged, &findings[n], 0);
    }
    return is_first;
}

static Phase next_phase_of_stretch(void) {
    if (merger.phase == PHASE_SERIAL && merger.is_checked) {
        hybridc_keep_serial(0);
        hybridc_undo(0);
        start_target(merger.prints);
        return PHASE_TARGET;
    }
    if (merger.phase == PHASE_TARGET) {
        end_target();
        if (compare_merged()) {
            mute(merger.prints);
            return PHASE_DESCRIBING;
        }
        hybridc_redo(0);
    } else if (merger.phase == PHASE_DESCRIBING) {
        report_suspect();
    }
    return PHASE_NONE;
}

int hybridc_repeat_stretch(const HybridcStretch *stretch) {
    if (!is_in_stretch || merger.stretch != stretch)
        return false;
    int saved = errno;
    merger.phase = next_phase_of_stretch();
    phase = merger.phase == PHASE_TARGET ? PHASE_TARGET : PHASE_NONE;
    errno = saved;
    if (merger.phase != PHASE_NONE)
        return true;
    is_in_stretch = false;
    pthread_mutex_unlock(&mutex);
    return false;
}

// The end of the program.

// `hybridc verify` names a file, since the program's status may be its own.
static void leave_verdict(bool is_well) {
    const char *path = getenv("HYBRIDC_VERDICT");
    FILE *file = path ? fopen(path, "w") : NULL;
    if (file) {
        fputs(is_well ? "agrees" : "differs", file);
        fclose(file);
    }
}

static void blame_target(const char *kind) {
    Tally *tally = launch.tally;
    if (is_in_stretch && merger.phase == PHASE_TARGET) {
        tally = tally_of(merger.stretch->first);
        tally->launches++;
    }
    tally->checked++;
    tally->differing++;
    fprintf(stderr,
            "%s:%d:%d: %s: region '%s' stops the program in launch %ld, and its serial code does not\n",
            tally->check->file, tally->check->line, tally->check->column, kind, tally->check->name,
            tally->launches);
}

static bool finish(const char *kind) {
    unmute();
    hybridc_is_logging = false;
    if (phase == PHASE_TARGET && launch.is_checked)
        blame_target(kind);
    return hybridc_report_tallies(tallies.items, tallies.count);
}

static void on_stop(bool is_reported) {
    unmute();
    if (!is_reported || phase != PHASE_TARGET)
        return;
    finish("note");
    leave_verdict(false);
}

static void at_exit(void) {
    if (getpid() != owner)
        return;
    bool is_well = finish("error");
    leave_verdict(is_well);
    if (!is_well) {
        fflush(NULL);
        _Exit(1);
    }
}

// Registered early, the report runs after the user's exit handlers.
__attribute__((constructor(102))) static void start_verifying(void) {
    owner = getpid();
    hybridc_read_tolerance();
    hybridc_on_stop = on_stop;
    atexit(at_exit);
}
