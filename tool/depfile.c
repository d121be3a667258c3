#include "depfile.h"

#include <string.h>

#include "output.h"
#include "support/arena.h"
#include "support/diagnostics.h"

enum { FILE_MODE = 0666 };

// As GCC quotes, and colons too.
static const char *quoted_for_make(const char *path) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = path; *at; at++) {
        bool is_special = strchr(" \t#:", *at) != NULL;
        for (const char *before = at; is_special && before > path && before[-1] == '\\'; before--)
            g_string_append_c(text, '\\');
        g_string_append_printf(text, "%s%c", is_special ? "\\" : *at == '$' ? "$" : "", *at);
    }
    return arena_format("%s", text->str);
}

static void append_target(GString *text, const char *flag) {
    const char *name = flag + strlen("-MT");
    g_string_append_printf(text, "%s%s", text->len ? " " : "",
                           g_str_has_prefix(flag, "-MQ") ? quoted_for_make(name) : name);
}

static GString *rule_text(const Request *request, GPtrArray *inputs) {
    const Dependencies *wish = &request->flags.dependencies;
    GString *text = g_string_new(wish->targets->len ? "" : quoted_for_make(request->output));
    FOR_EACH(char, flag, wish->targets)
        append_target(text, flag);
    g_string_append_c(text, ':');
    FOR_EACH(char, input, inputs)
        g_string_append_printf(text, " \\\n %s", quoted_for_make(input));
    g_string_append_c(text, '\n');
    if (wish->has_empty_rules)
        FOR_EACH(char, input, inputs)
            g_string_append_printf(text, "%s:\n", quoted_for_make(input));
    return text;
}

bool write_depfile(const Request *request, GPtrArray *inputs) {
    const char *path = request->flags.dependencies.file;
    if (!path)
        return true;
    if (is_one_of_files(path, inputs) || g_str_equal(real_path(path), real_path(request->output))) {
        report_error((Location){0}, "the dependencies would replace '%s'; give -MF another name", path);
        return false;
    }
    g_autoptr(GString) text = rule_text(request, inputs);
    g_autoptr(GError) error = NULL;
    bool is_device = g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (!g_file_set_contents_full(path, text->str, (gssize)text->len,
                                  is_device ? G_FILE_SET_CONTENTS_NONE : G_FILE_SET_CONTENTS_CONSISTENT,
                                  FILE_MODE, &error))
        report_error((Location){0}, "cannot write '%s': %s", path, error->message);
    return !error;
}
