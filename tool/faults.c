#include "faults.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/arena.h"
#include "support/diagnostics.h"
#include "support/threads.h"

static const struct {
    int number;
    const char *description;
} faults[] = {
    {SIGSEGV, "invalid memory access"}, {SIGBUS, "invalid memory access"}, {SIGFPE, "arithmetic fault"},
    {SIGILL, "illegal instruction"},    {SIGABRT, "failed assertion"},     {SIGTRAP, "failed assertion"},
};

static const char *advice;

// A signal handler may not use stdio.
static void say(const char *text) {
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        _exit(STATUS_INTERNAL_ERROR);
}

G_NORETURN static void report_no_memory(void) {
    say("hybridc: error: out of memory; raise the limit that 'ulimit -v' shows, or use a larger machine\n");
    _exit(STATUS_INPUT_ERROR);
}

static void report_fault(int number, siginfo_t *fault, void *context G_GNUC_UNUSED) {
    // LLVM, isl and the C++ library each abort when malloc fails, which leaves its trace in errno.
    if (errno == ENOMEM)
        report_no_memory();
    if (number == SIGSEGV && is_past_stack(fault->si_addr)) {
        say("hybridc: error: out of stack; look for an expression, a type or a chain of calls that nests "
            "many thousands deep\n");
        _exit(STATUS_INPUT_ERROR);
    }
    say("hybridc: internal error: ");
    for (size_t n = 0; n < G_N_ELEMENTS(faults); n++)
        if (faults[n].number == number)
            say(faults[n].description);
    say("\n");
    say(advice);
    _exit(STATUS_INTERNAL_ERROR);
}

// GLib's own handler would change errno.
static void log_fatal_error(const char *domain, GLogLevelFlags level G_GNUC_UNUSED, const char *message,
                            void *data G_GNUC_UNUSED) {
    if (!strstr(message, "failed to allocate"))
        internal_error((Location){0}, "%s: %s", domain, message);
    report_no_memory();
}

static const char *command_text(char **words) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *words; words++) {
        g_autofree char *quoted = g_shell_quote(*words);
        g_string_append_printf(text, " %s", quoted);
    }
    return arena_format("%s", text->str);
}

void catch_faults(char **words) {
    advice =
        arena_format("This is a fault in hybridc " HYBRIDC_VERSION ", not in your program. Please send its "
                     "maintainers this message,\nand the sources and headers that this command reads:\n"
                     "   %s\n",
                     command_text(words));
    set_fault_advice(advice);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, log_fatal_error, NULL);
    for (size_t n = 0; n < G_N_ELEMENTS(faults); n++) {
        // A sanitizer that came first makes the better report.
        struct sigaction action;
        sigaction(faults[n].number, NULL, &action);
        if (action.sa_handler == SIG_DFL)
            sigaction(faults[n].number,
                      &(struct sigaction){.sa_sigaction = report_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
                      NULL);
    }
}
