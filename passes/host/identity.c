// Numbers are hashes of names. An object's is its library's number, followed by seven digits of its own.
#include "host/identity.h"

#include "support/arena.h"

// runtime/libraries.c says the same.
static const long OBJECTS_OF_LIBRARY = 10000000, CALLERS_OBJECT = 1;
static const long LIBRARIES = 1000000000;

static long library;
static GHashTable *numbers; // from an Object
static GHashTable *taken;   // those numbers

static guint64 hash_of(const char *text) {
    enum { HASH_DIGITS = 15, HEXADECIMAL = 16 };
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);
    digest[HASH_DIGITS] = '\0';
    return g_ascii_strtoull(digest, NULL, HEXADECIMAL);
}

// No two libraries of a program define the same function. The least hash rarely changes as functions come and
// go.
static long number_of_library(const Program *program) {
    guint64 least = G_MAXUINT64;
    FOR_EACH(Function, function, program->functions) {
        if (!function->body || function->is_static)
            continue;
        guint64 hash = hash_of(arena_format("%s %s", function->unit->file->name, function->name));
        least = MIN(least, hash);
    }
    return 1 + (long)(least % (guint64)(LIBRARIES - 1));
}

void identify_program(const Program *program) {
    library = has_main(program) ? 0 : number_of_library(program);
    numbers = g_hash_table_new(NULL, NULL);
    taken = g_hash_table_new(NULL, NULL);
}

long library_number(void) {
    return library;
}

const char *external_name(const char *kind, const char *name) {
    return library ? arena_format("hybridc_%s_%s_%ld", kind, name, library)
                   : arena_format("hybridc_%s_%s", kind, name);
}

// Objects with the same description are told apart by the order in which their numbers are asked for.
static const char *description_of(const Object *object) {
    const Unit *unit = object->function   ? object->function->unit
                       : object->variable ? object->variable->unit
                                          : NULL;
    g_autofree char *file = g_path_get_basename(unit ? unit->file->name : "");
    return arena_format("%d %s %s %s", object->kind, file, object->function ? object->function->name : "",
                        object->variable && object->variable->name ? object->variable->name : "");
}

long object_number(const Object *object) {
    if (library && object->kind == OBJECT_FOREIGN)
        return library * OBJECTS_OF_LIBRARY + CALLERS_OBJECT;
    gsize number = GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, object));
    if (!number) {
        const gsize first = CALLERS_OBJECT + 1, count = (gsize)OBJECTS_OF_LIBRARY - first;
        number = hash_of(description_of(object)) % count;
        while (!g_hash_table_add(taken, GSIZE_TO_POINTER(first + number)))
            number = (number + 1) % count;
        number += first;
        g_hash_table_insert(numbers, (void *)object, GSIZE_TO_POINTER(number));
    }
    return library * OBJECTS_OF_LIBRARY + (long)number;
}
