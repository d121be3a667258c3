#include "support/arena.h"

// The address sanitizer sees only the bounds of what malloc returns.
#ifdef __SANITIZE_ADDRESS__
enum { SMALLEST_CHUNK = 1, LARGEST_CHUNK = 1 };
#else
enum { SMALLEST_CHUNK = 1 << 12, LARGEST_CHUNK = 1 << 20 };
#endif

void *pool_allocate(Pool *pool, size_t size) {
    size = (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    if (size > pool->left) {
        pool->left = MAX(size, CLAMP(pool->total, SMALLEST_CHUNK, LARGEST_CHUNK));
        pool->total += pool->left;
        pool->next = g_malloc0(pool->left);
        pool->chunks = g_slist_prepend(pool->chunks, pool->next);
    }
    void *memory = pool->next;
    pool->next += size;
    pool->left -= size;
    return memory;
}

void pool_clear(Pool *pool) {
    g_slist_free_full(pool->chunks, g_free);
    *pool = (Pool){0};
}

void *arena_allocate(size_t size) {
    static _Thread_local Pool arena;
    return pool_allocate(&arena, size);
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
