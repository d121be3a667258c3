#include "signals.h"

#include <glib.h>
#include <signal.h>

static volatile sig_atomic_t caught_signal;

static void note_signal(int number) {
    caught_signal = number;
}

static void do_nothing(int number G_GNUC_UNUSED) {
}

void defer_signals(void) {
    const int numbers[] = {SIGINT, SIGHUP, SIGTERM, SIGQUIT, SIGPIPE, SIGXCPU};
    for (size_t index = 0; index < G_N_ELEMENTS(numbers); index++)
        if (signal(numbers[index], note_signal) == SIG_IGN)
            signal(numbers[index], SIG_IGN);
    // A write past `ulimit -f` then fails as on a full disk. Our children would inherit SIG_IGN.
    signal(SIGXFSZ, do_nothing);
}

bool is_interrupted(void) {
    return caught_signal != 0;
}

void deliver_deferred_signal(void) {
    if (!caught_signal)
        return;
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}
