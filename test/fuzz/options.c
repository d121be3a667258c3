// Each line of the input is an option whose value has a syntax of ours, without its dashes: `set=unroll=4`.
#include <string.h>

#include "harness.h"

static const char *const options[] = {"set", "block", "disable", "specialise", "dump-after", "target", NULL};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_auto(GStrv) lines = lines_of(data, size);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (char **line = lines; *line; line++) {
        g_autofree char *name = g_strndup(*line, strcspn(*line, "="));
        if (g_strv_contains(options, name))
            g_ptr_array_add(words, g_strconcat("--", *line, NULL));
    }
    g_ptr_array_add(words, NULL);
    read_options((char **)words->pdata);
    return 0;
}
