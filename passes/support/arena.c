#define _DEFAULT_SOURCE // for huge pages
#include "support/arena.h"

#include <stdint.h>
#include <sys/mman.h>

// The address sanitizer sees only the bounds of what malloc returns.
#ifdef __SANITIZE_ADDRESS__
enum { SMALLEST_CHUNK = 1, LARGEST_CHUNK = 1, LASTING_CHUNK = 1 };
#else
enum { SMALLEST_CHUNK = 1 << 12, LARGEST_CHUNK = 1 << 20, LASTING_CHUNK = 32 << 20 };
#endif
enum { HUGE_PAGE = 2 << 20 };

// Its bytes follow it.
typedef struct {
    size_t size;
} Chunk;

// Most of a large program's time goes to walking its trees, and small pages add a tenth to that.
static void ask_for_huge_pages(void *memory, size_t size) {
    size_t gap = -(uintptr_t)memory % HUGE_PAGE;
    if (size >= gap + HUGE_PAGE)
        madvise((char *)memory + gap, (size - gap) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

void *pool_allocate(Pool *pool, size_t size) {
    size = (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    if (size > pool->left) {
        pool->left =
            MAX(size, CLAMP(pool->total, SMALLEST_CHUNK, pool->is_lasting ? LASTING_CHUNK : LARGEST_CHUNK));
        pool->total += pool->left;
        Chunk *chunk = g_malloc0(sizeof *chunk + pool->left);
        ask_for_huge_pages(chunk, pool->left);
        *chunk = (Chunk){pool->left};
        pool->next = (char *)(chunk + 1);
        pool->chunks = g_slist_prepend(pool->chunks, chunk);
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
    static _Thread_local Pool arena = {.is_lasting = true};
    return pool_allocate(&arena, size);
}

static _Thread_local Pool scratch;
static _Thread_local bool is_using_scratch;

void *scratch_allocate(size_t size) {
    return is_using_scratch ? pool_allocate(&scratch, size) : arena_allocate(size);
}

void open_scratch(void) {
    g_assert(!scratch.chunks);
    is_using_scratch = true;
}

void close_scratch(void) {
    pool_clear(&scratch);
    is_using_scratch = false;
}

void pause_scratch(bool is_paused) {
    is_using_scratch = !is_paused;
}

bool is_in_scratch(const void *memory) {
    for (const GSList *link = scratch.chunks; link; link = link->next) {
        const Chunk *chunk = link->data;
        if ((uintptr_t)memory - (uintptr_t)(chunk + 1) < chunk->size)
            return true;
    }
    return false;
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
