// Memory that lives until the translator exits, as most of its data does, or until its pool is freed.
#pragma once

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

// Returns zeroed memory.
void *arena_allocate(size_t size);
const char *arena_format(const char *format, ...) G_GNUC_PRINTF(1, 2);

#define ARENA_NEW(type) ((type *)arena_allocate(sizeof(type)))

// Starts as all zeros.
typedef struct {
    GSList *chunks;
    char *next;
    size_t left, total;
    bool is_lasting; // it is never cleared, so its chunks may grow larger
} Pool;

void *pool_allocate(Pool *pool, size_t size);
void pool_clear(Pool *pool);

// Trees and polynomials come from here: from the arena, or between these two calls from memory that the
// second frees. What must outlive it is copied while it is paused.
void *scratch_allocate(size_t size);
void open_scratch(void);
void close_scratch(void);
void pause_scratch(bool is_paused);
bool is_in_scratch(const void *memory);

#define POOL_NEW(pool, type) ((type *)pool_allocate(pool, sizeof(type)))

// Declares `item` as each element of a GPtrArray in turn. The array may grow meanwhile. The inner loop
// runs once and only declares the item; `break` leaves its flag set, which ends the outer loop too.
// NOLINTBEGIN(bugprone-macro-parentheses): a type and a declared name cannot be in parentheses
#define FOR_EACH(type, item, array)                                                                          \
    for (guint item##_index = 0, item##_is_open = 0; !item##_is_open && item##_index < (array)->len;         \
         item##_index++)                                                                                     \
        for (type *item = (item##_is_open = 1, (type *)(array)->pdata[item##_index]); item##_is_open;        \
             item##_is_open = 0)
// NOLINTEND(bugprone-macro-parentheses)

// Appends the item unless the array holds it. Returns whether it was new.
gboolean add_unique(GPtrArray *array, gpointer item);

G_END_DECLS
