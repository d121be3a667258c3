#include "choices.h"

#include <glib/gstdio.h>
#include <string.h>

#include "command_line.h"
#include "pipeline.h"
#include "support/arena.h"
#include "support/input_limits.h"

enum { LARGEST_SETTING = 255, LARGEST_GROUP = 32 };

#define TUNING_HEADING "hybridc tuning "
#define TUNING_VERSION "1"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

GPtrArray *read_disabled(char **lists) {
    GPtrArray *names = g_ptr_array_new();
    for (char **list = lists; list && *list; list++)
        for (char **name = g_strsplit(*list, ",", -1); *name; name++) {
            if (!g_str_equal(*name, "all"))
                require_known("optimisation", *name, optimisation_names(), "--disable takes all,");
            g_ptr_array_add(names, *name);
        }
    return names;
}

GPtrArray *read_known_values(char **texts) {
    GPtrArray *values = g_ptr_array_new();
    for (char **text = texts; text && *text; text++) {
        char **sides = g_strsplit(*text, "=", 2);
        gint64 value = 0;
        if (!sides[0] || !sides[1] || !g_ascii_string_to_signed(sides[1], 10, 0, G_MAXINT, &value, NULL))
            wrong_call("--specialise expects a variable and its value, as in 'nz=64', but found '%s'", *text);
        FOR_EACH(KnownValue, earlier, values)
            if (g_str_equal(earlier->name, sides[0]))
                wrong_call("--specialise is given twice for '%s'", sides[0]);
        KnownValue *known = ARENA_NEW(KnownValue);
        *known = (KnownValue){sides[0], (int)value};
        g_ptr_array_add(values, known);
    }
    return values;
}

static Setting *read_setting(const char *place, const char *text) {
    char **sides = g_strsplit(text, "=", 2), **names = sides[0] ? g_strsplit(sides[0], ":", 2) : sides;
    guint64 value = 0;
    if (!names[0] || !sides[1] || !g_ascii_string_to_unsigned(sides[1], 10, 0, LARGEST_SETTING, &value, NULL))
        wrong_call("%s expects a key and a number up to %d, as in 'diffuse:unroll=4', but found '%s'", place,
                   LARGEST_SETTING, text);
    Setting *setting = ARENA_NEW(Setting);
    *setting =
        (Setting){.name = names[1] ? names[0] : NULL, .key = names[names[1] != NULL], .value = (int)value};
    require_known("key", setting->key, setting_keys(), arena_format("%s takes", place));
    if (value > LARGEST_GROUP && (g_str_equal(setting->key, "tile") || g_str_equal(setting->key, "unroll")))
        wrong_call("%s takes at most %d for '%s'", place, LARGEST_GROUP, setting->key);
    if (g_str_equal(setting->key, "width") && (value == 0 || (value & (value - 1)) != 0))
        wrong_call("%s takes a power of two for 'width'", place);
    return setting;
}

static void add_tuned_settings(GPtrArray *settings, const char *path) {
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    GStatBuf status;
    if (g_stat(path, &status) == 0 && status.st_size > (off_t)MOST_TUNING_MEGABYTES << 20)
        wrong_call("'%s' is larger than the limit of %d MB for a tuning file", path, MOST_TUNING_MEGABYTES);
    if (!g_file_get_contents(path, &text, NULL, &error))
        wrong_call("cannot read the tuning file: %s", error->message);
    g_auto(GStrv) lines =
        g_strsplit(text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0), "\n", -1);
    if (!lines[0] || !g_str_has_prefix(g_strstrip(lines[0]), TUNING_HEADING))
        wrong_call("'%s' is not a tuning file; 'hybridc tune' writes those", path);
    if (!g_str_equal(lines[0], TUNING_HEADING TUNING_VERSION))
        wrong_call("'%s' is of version %s, and this hybridc reads version " TUNING_VERSION
                   "; upgrade, or tune again",
                   path, lines[0] + strlen(TUNING_HEADING));
    for (int n = 1; lines[n]; n++) {
        lines[n][strcspn(lines[n], "#")] = 0;
        if (!*g_strstrip(lines[n]))
            continue;
        Setting *setting = read_setting(arena_format("line %d of '%s'", n + 1, path), lines[n]);
        setting->is_tuned = true;
        g_ptr_array_add(settings, setting);
    }
}

GPtrArray *read_settings(const char *tuning_file, char **texts) {
    GPtrArray *settings = g_ptr_array_new();
    if (tuning_file)
        add_tuned_settings(settings, tuning_file);
    for (char **text = texts; text && *text; text++)
        g_ptr_array_add(settings, read_setting("--set", *text));
    return settings;
}
