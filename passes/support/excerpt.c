#include "support/excerpt.h"

#include <string.h>

enum { LONGEST_EXCERPT = 240 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define CUT "..."

// Messages come in runs for one file, so the last one stays mapped. `#line` may name anything.
static GMappedFile *mapped(const char *name) {
    static GMappedFile *file;
    static const char *file_name;
    if (name != file_name) {
        g_clear_pointer(&file, g_mapped_file_unref);
        file = g_file_test(name, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(name, FALSE, NULL) : NULL;
        file_name = name;
    }
    return file;
}

static const char *line_end(const char *place, const char *end) {
    while (place < end && *place != '\n' && *place != '\r')
        place++;
    return place;
}

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

static int character_start(const Excerpt *excerpt, int byte) {
    while (byte > 0 && byte < excerpt->length && continues_character(excerpt->line[byte]))
        byte--;
    return byte;
}

bool find_excerpt(Location location, Excerpt *excerpt) {
    GMappedFile *file = location.file ? mapped(location.file) : NULL;
    const char *line = file ? g_mapped_file_get_contents(file) : NULL;
    if (!line)
        return false;
    const char *end = line + g_mapped_file_get_length(file);
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (line + mark <= end && memcmp(line, BYTE_ORDER_MARK, mark) == 0)
        line += mark;
    for (int number = 1; number < location.line; number++) {
        line = line_end(line, end);
        if (line == end)
            return false;
        line += line + 1 < end && line[0] == '\r' && line[1] == '\n' ? 2 : 1;
    }
    int length = (int)(line_end(line, end) - line);
    int begin = CLAMP(location.column - LONGEST_EXCERPT / 2, 0, MAX(length - LONGEST_EXCERPT, 0));
    *excerpt = (Excerpt){.line = line, .length = length};
    excerpt->begin = character_start(excerpt, begin);
    excerpt->end = character_start(excerpt, MIN(begin + LONGEST_EXCERPT, length));
    return true;
}

// Bytes that are not UTF-8, or that would steer a terminal, show as one replacement character each.
static char *shown(const Excerpt *excerpt, int end) {
    g_autofree char *valid = g_utf8_make_valid(excerpt->line + excerpt->begin, end - excerpt->begin);
    GString *text = g_string_new(excerpt->begin > 0 ? CUT : "");
    for (const char *place = valid; *place; place = g_utf8_next_char(place)) {
        gunichar character = g_utf8_get_char(place);
        g_string_append_unichar(text, character != '\t' && g_unichar_iscntrl(character) ? 0xfffd : character);
    }
    return g_string_free(text, FALSE);
}

char *excerpt_text(const Excerpt *excerpt) {
    g_autofree char *text = shown(excerpt, excerpt->end);
    return g_strconcat(text, excerpt->end < excerpt->length ? CUT : "", NULL);
}

char *indent_to(const Excerpt *excerpt, int column) {
    int byte = CLAMP(column - 1, 0, excerpt->length);
    if (byte < excerpt->begin || byte > excerpt->end)
        return NULL;
    g_autofree char *before = shown(excerpt, byte);
    GString *indent = g_string_new(NULL);
    for (const char *place = before; *place; place = g_utf8_next_char(place))
        g_string_append_c(indent, *place == '\t' ? '\t' : ' ');
    return g_string_free(indent, FALSE);
}
