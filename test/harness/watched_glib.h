// Comes first in each C file of `test/sanitize --threads`. GLib is not instrumented, so each use of a container
// counts here as an access to its second word, which is an array's length.
#pragma once

#include <glib.h>

void __tsan_read1(const void *address);  // NOLINT(bugprone-reserved-identifier)
void __tsan_write1(const void *address); // NOLINT(bugprone-reserved-identifier)

static inline void *watched(void (*access)(const void *), const void *container) {
    access((void *const *)container + 1);
    return (void *)container;
}

#define READING(container) watched(__tsan_read1, container)
#define CHANGING(container) watched(__tsan_write1, container)

#define g_hash_table_contains(first, ...) g_hash_table_contains(READING(first), __VA_ARGS__)
#define g_hash_table_foreach(first, ...) g_hash_table_foreach(READING(first), __VA_ARGS__)
#define g_hash_table_lookup(first, ...) g_hash_table_lookup(READING(first), __VA_ARGS__)
#define g_hash_table_lookup_extended(first, ...) g_hash_table_lookup_extended(READING(first), __VA_ARGS__)
#define g_ptr_array_copy(first, ...) g_ptr_array_copy(READING(first), __VA_ARGS__)
#define g_ptr_array_find(first, ...) g_ptr_array_find(READING(first), __VA_ARGS__)

#define g_array_append_vals(first, ...) g_array_append_vals(CHANGING(first), __VA_ARGS__)
#define g_array_remove_index(first, ...) g_array_remove_index(CHANGING(first), __VA_ARGS__)
#define g_array_set_size(first, ...) g_array_set_size(CHANGING(first), __VA_ARGS__)
#define g_hash_table_add(first, ...) g_hash_table_add(CHANGING(first), __VA_ARGS__)
#define g_hash_table_insert(first, ...) g_hash_table_insert(CHANGING(first), __VA_ARGS__)
#define g_hash_table_remove(first, ...) g_hash_table_remove(CHANGING(first), __VA_ARGS__)
#define g_ptr_array_add(first, ...) g_ptr_array_add(CHANGING(first), __VA_ARGS__)
#define g_ptr_array_extend(first, ...) g_ptr_array_extend(CHANGING(first), __VA_ARGS__)
#define g_ptr_array_insert(first, ...) g_ptr_array_insert(CHANGING(first), __VA_ARGS__)
#define g_ptr_array_remove(first, ...) g_ptr_array_remove(CHANGING(first), __VA_ARGS__)
#define g_ptr_array_remove_index(first, ...) g_ptr_array_remove_index(CHANGING(first), __VA_ARGS__)
#define g_ptr_array_set_size(first, ...) g_ptr_array_set_size(CHANGING(first), __VA_ARGS__)
#define g_ptr_array_sort(first, ...) g_ptr_array_sort(CHANGING(first), __VA_ARGS__)
#define g_string_append_printf(first, ...) g_string_append_printf(CHANGING(first), __VA_ARGS__)
