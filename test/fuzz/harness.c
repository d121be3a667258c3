#include "harness.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "command_line.h"

static jmp_buf *after_wrong_call;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names of the linker's --wrap
G_NORETURN void __real_exit(int status);

G_NORETURN void __wrap_exit(int status) {
    if (after_wrong_call && status == STATUS_WRONG_CALL)
        longjmp(*after_wrong_call, 1);
    __real_exit(status);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

char **lines_of(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    return g_strsplit_set(text, "\r\n", -1);
}

void write_input(const char *name, const void *data, size_t size) {
    remove(name); // GLib 2.74 would leave the tail of a longer input
    if (!g_file_set_contents_full(name, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        abort();
}

void read_options(char **options) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "hybridc", "translate", "--target=cuda", "-o", "out", "model.c", NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    jmp_buf here;
    after_wrong_call = &here;
    if (setjmp(here) == 0)
        read_command_line(words);
    after_wrong_call = NULL;
}
