#include "support/arena.h"

#include <stdalign.h>
#include <stddef.h>

// The address sanitizer sees only the bounds of what malloc returns.
#ifdef __SANITIZE_ADDRESS__
enum { CHUNK_SIZE = 0 };
#else
enum { CHUNK_SIZE = 1 << 20 };
#endif

void *arena_allocate(size_t size) {
    static _Thread_local char *next;
    static _Thread_local size_t left;
    size = (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    if (size > left) {
        left = MAX(size, CHUNK_SIZE);
        next = g_malloc0(left);
    }
    void *memory = next;
    next += size;
    left -= size;
    return memory;
}

const char *arena_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

gboolean add_unique(GPtrArray *array, gpointer item) {
    if (g_ptr_array_find(array, item, NULL))
        return FALSE;
    g_ptr_array_add(array, item);
    return TRUE;
}
