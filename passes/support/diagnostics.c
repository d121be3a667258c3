#include "support/diagnostics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/excerpt.h"
#include "support/threads.h"

typedef enum { KIND_INTERNAL_ERROR, KIND_ERROR, KIND_WARNING, KIND_REMARK, KIND_NOTE, KIND_FIX } Kind;

typedef struct {
    Kind kind;
    Location location;
    char *text;
    int length; // of what a fix replaces
} Message;

// The colours are GCC's.
static const struct {
    const char *word, *colour;
} kinds[] = {
    [KIND_INTERNAL_ERROR] = {"internal error", "1;31"},
    [KIND_ERROR] = {"error", "1;31"},
    [KIND_WARNING] = {"warning", "1;35"},
    [KIND_REMARK] = {"remark", "1;34"},
    [KIND_NOTE] = {"note", "1;36"},
    [KIND_FIX] = {"fix-it", "32"},
};

static _Thread_local GArray *held; // of Message
static _Thread_local int held_errors;
static _Atomic int errors;
static bool is_dropping_notes, has_parseable_fixes;
static Location last_quoted;
static const char *fault_advice = "";

static bool is_set(const char *variable) {
    const char *value = g_getenv(variable);
    return value && *value;
}

static bool uses_colour(void) {
    if (is_set("NO_COLOR"))
        return false;
    return (is_set("CLICOLOR_FORCE") && !g_str_equal(g_getenv("CLICOLOR_FORCE"), "0")) ||
           (isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0);
}

static void append_coloured(GString *text, const char *colour, const char *words) {
    if (uses_colour())
        g_string_append_printf(text, "\033[%sm%s\033[m", colour, words);
    else
        g_string_append(text, words);
}

// The line under an excerpt that has `words` at the location's column.
static void append_mark(GString *text, const Excerpt *excerpt, int column, const char *colour,
                        const char *words) {
    g_autofree char *indent = indent_to(excerpt, column);
    if (!indent)
        return;
    g_string_append_printf(text, "      | %s", indent);
    append_coloured(text, colour, words);
    g_string_append_c(text, '\n');
}

static void append_fix(GString *text, const Message *fix) {
    Location start = fix->location;
    Excerpt excerpt;
    if (start.file == last_quoted.file && start.line == last_quoted.line && *fix->text &&
        find_excerpt(last_quoted, &excerpt))
        append_mark(text, &excerpt, start.column, kinds[KIND_FIX].colour, fix->text);
    if (!has_parseable_fixes)
        return;
    g_autofree char *file = g_strescape(start.file, NULL);
    g_autofree char *replacement = g_strescape(fix->text, NULL);
    g_string_append_printf(text, "%s:\"%s\":{%d:%d-%d:%d}:\"%s\"\n", kinds[KIND_FIX].word, file, start.line,
                           start.column, start.line, start.column + fix->length, replacement);
}

static void append_message(GString *text, Kind kind, Location location, const char *words) {
    g_autofree char *place = location.file
                                 ? g_strdup_printf("%s:%d:%d:", location.file, location.line, location.column)
                                 : g_strdup("hybridc:");
    g_autofree char *label = g_strconcat(kinds[kind].word, ":", NULL);
    append_coloured(text, "1", place);
    g_string_append_c(text, ' ');
    append_coloured(text, kinds[kind].colour, label);
    g_string_append_printf(text, " %s\n", words);
    last_quoted = location;
    Excerpt excerpt;
    if (!find_excerpt(location, &excerpt))
        return;
    g_autofree char *line = excerpt_text(&excerpt);
    g_string_append_printf(text, "%5d | %s\n", location.line, line);
    append_mark(text, &excerpt, location.column, kinds[kind].colour, "^");
}

static bool is_new(const Message *message) {
    static GHashTable *given;
    if (!given)
        given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Location at = message->location;
    return g_hash_table_add(given, g_strdup_printf("%s:%d:%d:%d:%s", at.file ? at.file : "", at.line,
                                                   at.column, message->kind, message->text));
}

static void print(const Message *message) {
    bool is_first = message->kind < KIND_NOTE;
    errors += message->kind == KIND_ERROR;
    if (is_first)
        is_dropping_notes = !is_new(message);
    if (is_dropping_notes)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    if (message->kind == KIND_FIX)
        append_fix(text, message);
    else
        append_message(text, message->kind, message->location, message->text);
    for (const InlinedCall *call = message->location.call; call && is_first; call = call->location.call) {
        g_autofree char *words = g_strdup_printf("in '%s', called from here", call->callee->name);
        append_message(text, KIND_NOTE, call->location, words);
    }
    fputs(text->str, stderr);
}

// Takes over the message's text.
static void report(Message message) {
    if (held) {
        g_array_append_val(held, message);
        held_errors += message.kind == KIND_ERROR;
        return;
    }
    print(&message);
    g_free(message.text);
}

#define REPORT(kind)                                                                                         \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    report((Message){kind, location, g_strdup_vprintf(format, arguments), 0});                               \
    va_end(arguments)

void report_error(Location location, const char *format, ...) {
    REPORT(KIND_ERROR);
}

void report_warning(Location location, const char *format, ...) {
    REPORT(KIND_WARNING);
}

void report_remark(Location location, const char *format, ...) {
    REPORT(KIND_REMARK);
}

void report_note(Location location, const char *format, ...) {
    REPORT(KIND_NOTE);
}

void report_fix(Location location, int length, const char *text) {
    if (location.file)
        report((Message){KIND_FIX, location, g_strdup(text), length});
}

int error_count(void) {
    return held ? held_errors : errors;
}

void use_parseable_fixes(void) {
    has_parseable_fixes = true;
}

void hold_messages(void) {
    held = g_array_new(FALSE, FALSE, sizeof(Message));
    held_errors = 0;
}

bool holds_any_message(void) {
    return held && held->len > 0;
}

void release_messages(void) {
    g_autoptr(GArray) messages = g_steal_pointer(&held);
    for (guint n = 0; messages && n < messages->len; n++)
        report(g_array_index(messages, Message, n));
}

void drop_messages(void) {
    g_autoptr(GArray) messages = g_steal_pointer(&held);
    for (guint n = 0; n < messages->len; n++)
        g_free(g_array_index(messages, Message, n).text);
}

// Other threads may be at work, so nothing is torn down.
G_NORETURN static void leave(int status) {
    fflush(stdout);
    _Exit(status);
}

void give_up(void) {
    await_turn();
    release_messages();
    leave(STATUS_INPUT_ERROR);
}

void internal_error(Location location, const char *format, ...) {
    await_turn();
    release_messages();
    REPORT(KIND_INTERNAL_ERROR);
    fputs(fault_advice, stderr);
    leave(STATUS_INTERNAL_ERROR);
}

void set_fault_advice(const char *lines) {
    fault_advice = lines;
}
