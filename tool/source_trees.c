// Copies the user's files, edited, so that each #include finds in the copy what it found in the original.
//
// Files keep their places relative to one another, under a root just high enough for every path that an
// #include walks. A header may be edited differently for two units. A unit that disagrees with a tree goes,
// with all its files, into the next one.
#include "source_trees.h"

#include <string.h>

#include "host/edit.h"
#include "includes.h"
#include "output.h"
#include "support/arena.h"
#include "support/diagnostics.h"

// The copies are not links, so in them `..` means what it says, while in the original it may not.
typedef struct {
    const char *name;  // opens the original, from the current folder
    const char *place; // absolute, with `..` taken literally
} Path;

typedef struct {
    Path path;
    GString *text;
} Copy;

// The files of one unit.
typedef struct {
    const Unit *unit;
    GHashTable *sources; // from a real path to the unit's SourceFile
    GHashTable *reached; // those SourceFiles that have a copy
    GHashTable *by_place;
    GPtrArray *copies; // of Copy
} Bundle;

typedef struct {
    const Program *program;
    GPtrArray *includes;   // of IncludeFlag, for the unit at hand
    GPtrArray *searched;   // those that name folders whose headers we copy
    GPtrArray *used;       // those that lead to a copy
    GPtrArray *folders;    // places that must exist in each tree
    GHashTable *has_place; // the same, as a set
    GHashTable *has_edits; // from a folder of installed headers to one that is edited, or to NULL
} Layout;

typedef struct {
    const char *name;
    GHashTable *by_place;
    GPtrArray *copies;
} Tree;

static const char *kept(char *text) {
    const char *copy = arena_format("%s", text);
    g_free(text);
    return copy;
}

static Path path_of(const char *name) {
    return (Path){name, kept(g_canonicalize_filename(name, NULL))};
}

static Path folder_of(Path file) {
    return (Path){kept(g_path_get_dirname(file.name)), kept(g_path_get_dirname(file.place))};
}

static const char *name_within(Path folder, const char *name) {
    return g_str_equal(folder.name, ".") ? name : kept(g_build_filename(folder.name, name, NULL));
}

static bool lies_within(const char *path, const char *folder) {
    size_t length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

static bool is_edited(const Unit *unit, const SourceFile *file) {
    g_autoptr(GString) text = edited_text(unit, file);
    return text->len != file->length || memcmp(text->str, file->text, text->len) != 0;
}

// The answers are kept, since every unit asks about the same few folders.
static bool holds_edits(const Layout *layout, const char *folder) {
    void *known = NULL;
    if (g_hash_table_lookup_extended(layout->has_edits, folder, NULL, &known))
        return known != NULL;
    FOR_EACH(Unit, unit, layout->program->units)
        FOR_EACH(SourceFile, file, unit->files)
            if (!known && lies_within(file->path, folder) && is_edited(unit, file))
                known = file;
    g_hash_table_insert(layout->has_edits, (char *)folder, known);
    return known != NULL;
}

// An installed library's headers must match the library on the machine that builds, so they stay.
static bool is_installed(const Layout *layout, const IncludeFlag *flag) {
    if (!g_path_is_absolute(flag->path))
        return false;
    if (g_str_equal(flag->option, "-isystem") || g_str_equal(flag->option, "-idirafter"))
        return true;
    const char *place = path_of(flag->path).place;
    const char *const prefixes[] = {"/usr/include", "/usr/lib", "/usr/lib64", "/usr/local/include"};
    for (size_t index = 0; index < G_N_ELEMENTS(prefixes); index++)
        if (lies_within(place, prefixes[index]))
            return !holds_edits(layout, place);
    return false;
}

static void need_folder(Layout *layout, const char *place) {
    if (g_hash_table_add(layout->has_place, (char *)place))
        g_ptr_array_add(layout->folders, (char *)place);
}

static GString *text_of(Bundle *bundle, const char *name) {
    SourceFile *source = g_hash_table_lookup(bundle->sources, real_path(name));
    if (source) {
        g_hash_table_add(bundle->reached, source);
        return edited_text(bundle->unit, source);
    }
    g_autofree char *text = NULL;
    gsize length = 0;
    return g_file_get_contents(name, &text, &length, NULL) ? g_string_new_len(text, (gssize)length) : NULL;
}

static void add_copy(Layout *layout, Bundle *bundle, Path path) {
    GString *text = g_hash_table_contains(bundle->by_place, path.place) ? NULL : text_of(bundle, path.name);
    if (!text)
        return;
    Copy *copy = ARENA_NEW(Copy);
    *copy = (Copy){path, text};
    g_hash_table_insert(bundle->by_place, (char *)path.place, copy);
    g_ptr_array_add(bundle->copies, copy);
    need_folder(layout, folder_of(path).place);
}

// Copies the file that a name means in a folder, if there is one, and keeps the folders on the way.
static bool reach(Layout *layout, Bundle *bundle, Path folder, const char *name) {
    Path path = {name_within(folder, name), folder.place};
    if (g_path_is_absolute(name) || !g_file_test(path.name, G_FILE_TEST_IS_REGULAR))
        return false;
    g_auto(GStrv) steps = g_strsplit(name, "/", -1);
    for (char **step = steps; *step; step++) {
        need_folder(layout, path.place);
        path.place = kept(g_canonicalize_filename(*step, path.place));
    }
    add_copy(layout, bundle, path);
    return true;
}

// Takes every match, since #include_next goes on to later ones.
static void search(Layout *layout, Bundle *bundle, const char *name) {
    FOR_EACH(IncludeFlag, flag, layout->searched)
        if (reach(layout, bundle, path_of(flag->path), name))
            add_unique(layout->used, flag);
}

// Scans the copies from `first` on, and those that this adds. Returns their count.
static guint follow_includes(Layout *layout, Bundle *bundle, guint first) {
    for (guint index = first; index < bundle->copies->len; index++) {
        const Copy *copy = bundle->copies->pdata[index];
        g_autoptr(GPtrArray) includes = scan_includes(copy->text);
        FOR_EACH(Include, include, includes) {
            if (include->is_quoted)
                reach(layout, bundle, folder_of(copy->path), include->name);
            search(layout, bundle, include->name);
        }
    }
    return bundle->copies->len;
}

static void add_forced_includes(Layout *layout, Bundle *bundle) {
    FOR_EACH(IncludeFlag, flag, layout->includes) {
        if (flag->is_folder)
            continue;
        if (!g_file_test(flag->path, G_FILE_TEST_IS_REGULAR)) {
            search(layout, bundle, flag->path);
        } else if (!is_installed(layout, flag)) {
            add_copy(layout, bundle, path_of(flag->path));
            add_unique(layout->used, flag);
        }
    }
}

static bool stays_installed(const Layout *layout, const SourceFile *file) {
    FOR_EACH(IncludeFlag, flag, layout->includes)
        if (is_installed(layout, flag) && lies_within(file->path, path_of(flag->path).place))
            return true;
    return false;
}

// For a header that the scan missed, because a macro gives its name.
static void add_computed_include(Layout *layout, Bundle *bundle, const SourceFile *file) {
    Path path = path_of(file->name);
    add_copy(layout, bundle, path);
    FOR_EACH(IncludeFlag, flag, layout->searched) {
        if (lies_within(path.place, path_of(flag->path).place) || lies_within(path.name, flag->path)) {
            need_folder(layout, path_of(flag->path).place);
            add_unique(layout->used, flag);
        }
    }
}

static void use_includes(Layout *layout, GPtrArray *includes) {
    layout->includes = includes;
    g_ptr_array_set_size(layout->searched, 0);
    FOR_EACH(IncludeFlag, flag, includes)
        if (flag->is_folder && !is_installed(layout, flag))
            g_ptr_array_add(layout->searched, flag);
}

static Bundle *bundle_unit(Layout *layout, const Unit *unit) {
    Bundle *bundle = ARENA_NEW(Bundle);
    *bundle = (Bundle){unit, g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_new(NULL, NULL),
                       g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new()};
    FOR_EACH(SourceFile, file, unit->files)
        g_hash_table_insert(bundle->sources, (char *)real_path(file->name), file);
    add_copy(layout, bundle, path_of(unit->file->name));
    add_forced_includes(layout, bundle);
    guint scanned = follow_includes(layout, bundle, 0);
    FOR_EACH(SourceFile, file, unit->files) {
        if (g_hash_table_contains(bundle->reached, file) || file->is_included_absolutely ||
            stays_installed(layout, file))
            continue;
        add_computed_include(layout, bundle, file);
        scanned = follow_includes(layout, bundle, scanned);
    }
    return bundle;
}

static void check_unit(const Unit *unit) {
    FOR_EACH(SourceFile, file, unit->files) {
        if (strpbrk(file->path, "\r\n"))
            report_error((Location){0},
                         "the path '%s' holds a line break, which a Makefile cannot; rename it", file->path);
        else if (file->is_included_absolutely && is_edited(unit, file))
            report_error((Location){.file = file->name, .line = 1, .column = 1},
                         "this header has to be translated, but '%s' includes it by an absolute path, which "
                         "would miss the translation; include it by a relative path, or through -I",
                         unit->file->name);
    }
}

static const char *common_root(GPtrArray *places) {
    const char *root = places->pdata[0];
    FOR_EACH(char, place, places)
        while (!lies_within(place, root))
            root = kept(g_path_get_dirname(root));
    return root;
}

static const char *relative_to(const char *root, const char *place) {
    const char *rest = place + strlen(root);
    return *rest == '/' ? rest + 1 : rest;
}

static bool agrees(const Tree *tree, const Bundle *bundle) {
    FOR_EACH(Copy, copy, bundle->copies) {
        const Copy *other = g_hash_table_lookup(tree->by_place, copy->path.place);
        if (other && !g_string_equal(other->text, copy->text))
            return false;
    }
    return true;
}

static Tree *tree_for(GPtrArray *trees, const Bundle *bundle) {
    FOR_EACH(Tree, tree, trees)
        if (agrees(tree, bundle))
            return tree;
    Tree *tree = ARENA_NEW(Tree);
    *tree = (Tree){trees->len == 0 ? "source" : arena_format("source-%u", trees->len + 1),
                   g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new()};
    g_ptr_array_add(trees, tree);
    return tree;
}

static PlacedUnit *place_unit(GPtrArray *trees, const Bundle *bundle, const char *root) {
    Tree *tree = tree_for(trees, bundle);
    PlacedUnit *placed = ARENA_NEW(PlacedUnit);
    *placed = (PlacedUnit){bundle->unit, tree->name, g_ptr_array_new(), g_ptr_array_new()};
    FOR_EACH(Copy, copy, bundle->copies) {
        if (g_hash_table_insert(tree->by_place, (char *)copy->path.place, copy))
            g_ptr_array_add(tree->copies, copy);
        g_ptr_array_add(placed->paths, (char *)relative_to(root, copy->path.place));
        g_ptr_array_add(placed->originals, (char *)copy->path.name);
    }
    return placed;
}

// Gives a copy its original's name, for __FILE__, the debugger and the compiler's messages.
static GString *named_text(const Copy *copy) {
    GString *text = g_string_new_len(copy->text->str, (gssize)copy->text->len);
    g_autofree char *name = g_strescape(copy->path.name, NULL);
    size_t start = g_str_has_prefix(text->str, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    if (!g_str_has_prefix(text->str + start, "#line 1 "))
        g_string_insert(text, (gssize)start, arena_format("#line 1 \"%s\"\n", name));
    return text;
}

static bool holds_a_copy(const Tree *tree, const char *folder) {
    FOR_EACH(Copy, copy, tree->copies)
        if (lies_within(copy->path.place, folder))
            return true;
    return false;
}

static void add_tree(GPtrArray *output, const Tree *tree, const Layout *layout, const char *root) {
    FOR_EACH(Copy, copy, tree->copies)
        add_output(output, arena_format("%s/%s", tree->name, relative_to(root, copy->path.place)),
                   named_text(copy));
    FOR_EACH(char, folder, layout->folders)
        if (!holds_a_copy(tree, folder))
            add_output(output, arena_format("%s/%s/.keep", tree->name, relative_to(root, folder)),
                       g_string_new(NULL));
}

GPtrArray *place_sources(const Program *program, GPtrArray *includes, GPtrArray *output) {
    FOR_EACH(Unit, unit, program->units)
        check_unit(unit);
    if (error_count() > 0)
        return NULL;

    g_autoptr(GPtrArray) searched = g_ptr_array_new();
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autoptr(GHashTable) has_place = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) has_edits = g_hash_table_new(g_str_hash, g_str_equal);
    Layout layout = {program, NULL, searched, used, folders, has_place, has_edits};
    g_autoptr(GPtrArray) bundles = g_ptr_array_new();
    FOR_EACH(Unit, unit, program->units) {
        use_includes(&layout, includes->pdata[unit_index]);
        g_ptr_array_add(bundles, bundle_unit(&layout, unit));
    }

    const char *root = common_root(folders);
    FOR_EACH(IncludeFlag, flag, used)
        flag->copy = relative_to(root, path_of(flag->path).place);
    g_autoptr(GPtrArray) trees = g_ptr_array_new();
    GPtrArray *placed = g_ptr_array_new();
    FOR_EACH(Bundle, bundle, bundles)
        g_ptr_array_add(placed, place_unit(trees, bundle, root));
    FOR_EACH(Tree, tree, trees)
        add_tree(output, tree, &layout, root);
    return placed;
}
