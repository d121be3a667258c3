#include "tune.h"

#include <gio/gio.h>

#include "build.h"
#include "embedded.h"
#include "output.h"
#include "signals.h"
#include "support/arena.h"
#include "support/diagnostics.h"

// Each applies to all kernels at once, since the profile times them apart.
static const char *const variants[] = {
    "thread=0",     "thread=1",      "tile=1",      "tile=2",   "tile=4",    "tile=8",       "tile-axis=1",
    "tile-axis=2",  "unroll=1",      "unroll=2",    "unroll=4", "unroll=16", "share=0",      "share=1",
    "prefetch=0",   "prefetch=2",    "prefetch=16", "skip=0",   "skip=1",    "registers=64", "registers=80",
    "registers=96", "registers=128", "width=8",     "width=32", "width=128"};

static bool run_command(GStrvBuilder *words, GSubprocessFlags flags) {
    g_auto(GStrv) command = g_strv_builder_end(words);
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) process = g_subprocess_newv((const char *const *)command, flags, &error);
    if (!process)
        report_error((Location){0}, "cannot run %s: %s", command[0], error->message);
    return process && g_subprocess_wait_check(process, NULL, NULL) && !is_interrupted();
}

// The variant's setting comes after the user's, and so wins. Only the first translation's messages are news.
static bool translate_variant(const Request *request, const char *folder, const char *setting) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "/proc/self/exe", "translate", "-o",
                            arena_format("%s/variants/%s", folder, setting ? setting : "default"), NULL);
    char **word = request->translation;
    for (; !g_str_equal(*word, "--"); word++)
        g_strv_builder_add(words, *word);
    if (setting)
        g_strv_builder_add_many(words, "--set", setting, NULL);
    g_strv_builder_addv(words, (const char **)word);
    bool is_done = run_command(words, setting ? G_SUBPROCESS_FLAGS_STDERR_SILENCE : G_SUBPROCESS_FLAGS_NONE);
    if (!is_done && setting && !is_interrupted())
        report_error((Location){0}, "cannot translate with --set %s; 'hybridc translate' with it shows why",
                     setting);
    return is_done;
}

static bool write_script(const Request *request, const char *folder) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    for (char **source = request->sources; *source; source++)
        g_ptr_array_add(inputs, *source);
    GString *kept = g_string_new(NULL);
    FOR_EACH(Setting, setting, request->options.settings)
        g_string_append_printf(kept, "%s%s%s=%d\n", setting->name ? setting->name : "",
                               setting->name ? ":" : "", setting->key, setting->value);
    add_output(files, "given-settings", kept);
    for (const EmbeddedFile *script = script_files; script->name; script++)
        add_output(files, script->name, g_string_new(script->text));
    return write_folder(folder, files, inputs);
}

static bool write_variants(const Request *request, const char *folder) {
    bool is_written = translate_variant(request, folder, NULL) && write_script(request, folder);
    for (size_t n = 0; n < G_N_ELEMENTS(variants) && is_written; n++)
        is_written = translate_variant(request, folder, variants[n]);
    return is_written;
}

static bool run_script(const Request *request, const char *folder) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "bash", arena_format("%s/tune.sh", folder), request->output, NULL);
    if (request->run)
        g_strv_builder_addv(words, (const char **)request->run);
    return run_command(words, G_SUBPROCESS_FLAGS_NONE);
}

bool tune(const Request *request) {
    if (request->exports)
        return check_folder_is_ours(request->output) && write_variants(request, request->output);
    g_autofree char *folder = make_temporary_folder();
    if (!folder)
        return false;
    defer_signals();
    bool is_tuned = write_variants(request, folder) && run_script(request, folder);
    remove_tree(folder);
    deliver_deferred_signal();
    return is_tuned;
}
