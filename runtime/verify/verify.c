// Steers the passes of `--verify`. The serial code runs first, so it prints and stops as it always does, and
// its values are those that stay. Later passes are muted.
#define _DEFAULT_SOURCE
#include "verify.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef enum { PHASE_NONE, PHASE_SERIAL, PHASE_TARGET, PHASE_REPLAY } Phase;

// In its serial phase, a stretch has each of its regions checked by itself.
static _Atomic(Phase) region_phase, stretch_phase;
static Trial region, stretch;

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

static Phase start_target(const Trial *trial) {
    if (trial->is_checked) {
        hybridc_keep_serial(trial->first_entry);
        hybridc_undo(trial->first_entry);
        mute(trial->prints);
    }
    hybridc_before_target();
    return PHASE_TARGET;
}

static Phase phase_after(Phase phase, const Trial *trial) {
    if (phase == PHASE_SERIAL)
        return trial->is_checked ? start_target(trial) : PHASE_NONE;
    if (phase == PHASE_TARGET)
        hybridc_after_target();
    unmute();
    if (!trial->is_checked || !(phase == PHASE_TARGET ? hybridc_judge : hybridc_judge_replay)(trial))
        return PHASE_NONE;
    mute(trial->prints);
    return PHASE_REPLAY;
}

static bool is_on_target(void) {
    return region_phase == PHASE_TARGET || stretch_phase == PHASE_TARGET;
}

// One region.

static int start_launch(HybridcCheck *check) {
    if (!is_in_stretch) {
        pthread_mutex_lock(&mutex);
        hybridc_clear_journal();
    }
    Tally *tally = hybridc_tally_of(check);
    region = (Trial){NULL, {tally}, 1, hybridc_journal.entries.count, check->prints, !check->obstacle};
    tally->launches++;
    if (is_in_stretch) {
        stretch.members[stretch.count++] = tally;
        stretch.prints |= region.prints;
    }
    if (check->obstacle) {
        tally->obstacle = check->obstacle;
        region_phase = start_target(&region);
        return HYBRIDC_ON_TARGET;
    }
    region_phase = PHASE_SERIAL;
    hybridc_start_logging(tally, is_in_stretch ? stretch.count - 1 : 0, 0);
    return HYBRIDC_SERIALLY;
}

// A region that another one reaches is a part of that one's pass.
int hybridc_first_pass(HybridcCheck *check) {
    if (hybridc_is_logging)
        return HYBRIDC_SERIALLY | HYBRIDC_ONLY_PASS;
    if (is_on_target())
        return HYBRIDC_ON_TARGET | HYBRIDC_ONLY_PASS;
    if (!is_in_stretch || stretch_phase != PHASE_REPLAY)
        return start_launch(check);
    region_phase = PHASE_REPLAY;
    hybridc_start_replay(check->tally);
    return HYBRIDC_SERIALLY;
}

static void end_pass(void) {
    const char *obstacle = region_phase == PHASE_SERIAL ? hybridc_stop_logging() : NULL;
    if (obstacle) {
        region.members[0]->obstacle = obstacle;
        region.is_checked = false;
    }
    if (region_phase == PHASE_REPLAY)
        hybridc_stop_replay();
    region_phase = stretch_phase == PHASE_REPLAY ? PHASE_NONE : phase_after(region_phase, &region);
}

int hybridc_next_pass(int pass) {
    if (pass & HYBRIDC_ONLY_PASS)
        return 0;
    int saved = errno;
    end_pass();
    errno = saved;
    if (region_phase == PHASE_TARGET)
        return HYBRIDC_ON_TARGET;
    if (region_phase == PHASE_REPLAY) {
        hybridc_start_replay(region.members[0]);
        return HYBRIDC_SERIALLY;
    }
    stretch.is_checked &= region.is_checked;
    if (!is_in_stretch)
        pthread_mutex_unlock(&mutex);
    return 0;
}

// Merged regions. As in an ordinary build, the outermost stretch is in charge.

void hybridc_enter_stretch(const HybridcStretch *entered) {
    if (is_in_stretch || hybridc_is_logging || is_on_target())
        return;
    pthread_mutex_lock(&mutex);
    is_in_stretch = true;
    stretch = (Trial){.stretch = entered, .is_checked = true};
    stretch_phase = PHASE_SERIAL;
    hybridc_clear_journal();
}

int hybridc_is_merging(const HybridcStretch *entered) {
    return is_in_stretch && stretch.stretch == entered && stretch_phase == PHASE_TARGET;
}

int hybridc_repeat_stretch(const HybridcStretch *entered) {
    if (!is_in_stretch || stretch.stretch != entered)
        return false;
    int saved = errno;
    stretch_phase = phase_after(stretch_phase, &stretch);
    errno = saved;
    if (stretch_phase != PHASE_NONE)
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

// A replay follows only a difference.
static void blame_pass(const char *kind) {
    bool is_merged = stretch_phase > PHASE_SERIAL;
    Tally *tally = is_merged ? hybridc_tally_of(stretch.stretch->first) : region.members[0];
    const HybridcCheck *check = tally->check;
    tally->launches += is_merged;
    tally->checked++;
    tally->differing++;
    fprintf(stderr, "%s:%d:%d: %s: region '%s' %s in launch %ld%s\n", check->file, check->line, check->column,
            kind, check->name, is_on_target() ? "stops the program" : "differs", tally->launches,
            is_on_target() ? ", and its serial code does not" : "; with --tolerance=1e-9, verify says where");
}

static bool finish(const char *kind) {
    unmute();
    hybridc_is_logging = false;
    if (stretch_phase > PHASE_SERIAL || (region_phase > PHASE_SERIAL && region.is_checked))
        blame_pass(kind);
    return hybridc_close_tallies();
}

static void on_stop(bool is_reported) {
    unmute();
    if (!is_reported || !is_on_target())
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

// External, so that the runtime of each shared library calls the one copy that is in use.
void hybridc_start_verifying(void) {
    if (owner)
        return;
    owner = getpid();
    hybridc_read_tolerance();
    hybridc_on_stop = on_stop;
    atexit(at_exit);
}

// Registered early, the report runs after the user's exit handlers.
__attribute__((constructor(102))) static void start_verifying(void) {
    hybridc_start_verifying();
}
