#include "verify.h"

#include <gio/gio.h>
#include <math.h>

#include "build.h"
#include "output.h"
#include "signals.h"
#include "support/arena.h"
#include "support/diagnostics.h"

bool is_tolerance(const char *text) {
    g_auto(GStrv) numbers = g_strsplit(text, ",", 2);
    for (char **number = numbers; *number; number++) {
        char *end = NULL;
        double value = g_ascii_strtod(*number, &end);
        if (end == *number || *end || !(g_ascii_isdigit(**number) || **number == '.') || !isfinite(value))
            return false;
    }
    return numbers[0] != NULL;
}

GString *verify_settings(const Request *request) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "#define TARGET_NAME \"%s\"\n#define GIVEN_TOLERANCE \"%s\"\n",
                    target_name(request->options.target), request->tolerance ? request->tolerance : "");
    return text;
}

// The program's status is its own business, so it leaves its verdict in a file.
static bool judge(GSubprocess *process, const char *verdict_path) {
    g_autofree char *verdict = NULL;
    bool has_verdict = g_file_get_contents(verdict_path, &verdict, NULL, NULL);
    if (is_interrupted())
        return false;
    if (g_subprocess_get_if_signaled(process)) {
        report_error((Location){0}, "the program was killed: %s",
                     g_strsignal(g_subprocess_get_term_sig(process)));
        return false;
    }
    int status = g_subprocess_get_exit_status(process);
    bool agrees = has_verdict && g_str_equal(verdict, "agrees");
    if (!has_verdict)
        report_error((Location){0}, "the program ended with status %d before it gave a verdict", status);
    else if (agrees && status != 0)
        report_warning((Location){0}, "the program ended with status %d", status);
    return agrees;
}

static bool run_program(const Request *request, const char *folder) {
    const char *verdict_path = arena_format("%s/verdict", folder);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, arena_format("%s/" PROGRAM_NAME, folder));
    if (request->run)
        g_strv_builder_addv(words, (const char **)request->run);
    g_auto(GStrv) command = g_strv_builder_end(words);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_INHERIT);
    g_subprocess_launcher_setenv(launcher, "HYBRIDC_VERDICT", verdict_path, TRUE);
    if (request->tolerance)
        g_subprocess_launcher_unsetenv(launcher, "HYBRIDC_TOLERANCE");
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)command, &error);
    if (!process) {
        report_error((Location){0}, "cannot run the program: %s", error->message);
        return false;
    }
    g_subprocess_wait(process, NULL, NULL);
    return judge(process, verdict_path);
}

bool verify(const Request *request, GPtrArray *files, GPtrArray *inputs) {
    g_autofree char *folder = make_temporary_folder();
    if (!folder)
        return false;
    bool agrees =
        write_folder(folder, files, inputs) && run_make(folder, PROGRAM_NAME) && run_program(request, folder);
    remove_tree(folder);
    return agrees;
}
