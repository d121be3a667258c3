// Writes the output folder without ever losing a file. A manifest lists what we wrote, so that a later run
// can tell its own files from the user's. All is checked first, then written to a temporary folder, and
// only then moved into place. Unchanged files keep their dates, so that `make` rebuilds only what changed.
#include "output.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "signals.h"
#include "support/arena.h"
#include "support/diagnostics.h"

#define MANIFEST_NAME ".hybridc-files"
#define STAGING_NAME ".hybridc-staging"
#define MANIFEST_HEADING "# The files that hybridc wrote here, and may replace or remove."

enum { FOLDER_MODE = 0777 };

// What has to happen to a folder that exists.
typedef struct {
    const char *folder;
    GPtrArray *inputs;
    GHashTable *owned;  // the paths in the old manifest
    GPtrArray *changed; // of OutputFile
    GPtrArray *stale;   // of paths
} Update;

void add_output(GPtrArray *files, const char *path, GString *text) {
    OutputFile *file = ARENA_NEW(OutputFile);
    *file = (OutputFile){path, text};
    g_ptr_array_add(files, file);
}

static const char *join(const char *folder, const char *path) {
    return arena_format("%s%s%s", folder, g_str_has_suffix(folder, "/") ? "" : "/", path);
}

static const char *parent_of(const char *path) {
    g_autofree char *parent = g_path_get_dirname(path);
    return arena_format("%s", parent);
}

// Unlike g_file_test, this sees a dangling link.
static bool exists(const char *path) {
    GStatBuf status;
    return g_lstat(path, &status) == 0;
}

static bool fail(const char *action, const char *path) {
    report_error((Location){0}, "cannot %s '%s': %s", action, path, g_strerror(errno));
    return false;
}

bool is_one_of_files(const char *path, GPtrArray *paths) {
    GStatBuf wanted;
    GStatBuf other;
    if (g_stat(path, &wanted) != 0)
        return false;
    FOR_EACH(char, candidate, paths)
        if (g_stat(candidate, &other) == 0 && other.st_dev == wanted.st_dev && other.st_ino == wanted.st_ino)
            return true;
    return false;
}

void remove_tree(const char *path) {
    g_autoptr(GDir) folder = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        remove_tree(join(path, name));
    g_remove(path);
}

static GString *manifest_text(GPtrArray *files) {
    GString *text = g_string_new(MANIFEST_HEADING "\n");
    FOR_EACH(OutputFile, file, files)
        g_string_append_printf(text, "%s\n", file->path);
    return text;
}

static bool stays_inside(const char *path) {
    g_autofree char *canonical = g_canonicalize_filename(path, "/folder");
    return g_str_equal(canonical, join("/folder", path));
}

static GHashTable *read_manifest(const char *folder) {
    GHashTable *owned = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(join(folder, MANIFEST_NAME), &text, NULL, NULL) ||
        !g_str_has_prefix(text, MANIFEST_HEADING))
        return owned;
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    for (char **line = lines + 1; *line; line++)
        if (**line && stays_inside(*line))
            g_hash_table_add(owned, (char *)arena_format("%s", *line));
    g_hash_table_add(owned, MANIFEST_NAME);
    return owned;
}

// Build systems make empty folders ahead of us, and a tuning folder holds translations.
static const char *first_foreign_file(const char *path) {
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) || !g_file_test(path, G_FILE_TEST_IS_DIR))
        return path;
    if (exists(join(path, MANIFEST_NAME)))
        return NULL;
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    const char *found = NULL;
    for (const char *name; folder && !found && (name = g_dir_read_name(folder));)
        found = g_str_equal(name, STAGING_NAME) ? NULL : first_foreign_file(join(path, name));
    return found;
}

bool check_folder_is_ours(const char *folder) {
    const char *file = g_file_test(folder, G_FILE_TEST_IS_DIR) ? first_foreign_file(join(folder, "")) : NULL;
    if (file)
        report_error(
            (Location){0},
            "'%s' holds files that hybridc did not write, such as '%s'; name a new or empty folder with -o",
            folder, file);
    return !file;
}

static bool holds(const char *path, const GString *text) {
    g_autofree char *old = NULL;
    gsize length = 0;
    return g_file_get_contents(path, &old, &length, NULL) && length == text->len &&
           memcmp(old, text->str, length) == 0;
}

static bool refuse_foreign(const Update *update, const char *path) {
    report_error((Location){0},
                 "'%s' is in the way, and hybridc did not write it; move it, or name another folder with -o",
                 join(update->folder, path));
    return false;
}

// Checks the nearest folder above the path that exists: it is the one that will change.
static bool check_parents(const Update *update, const char *path) {
    const char *parent = parent_of(path);
    bool is_top = g_str_equal(parent, ".");
    const char *full = is_top ? update->folder : join(update->folder, parent);
    if (g_file_test(full, G_FILE_TEST_IS_DIR))
        return g_access(full, W_OK | X_OK) == 0 || fail("write to", full);
    if (exists(full) && !g_hash_table_contains(update->owned, parent))
        return refuse_foreign(update, parent);
    return check_parents(update, parent);
}

// Whether the path may be written or removed.
static bool check_path(const Update *update, const char *path) {
    const char *full = join(update->folder, path);
    if (is_one_of_files(full, update->inputs)) {
        report_error((Location){0}, "the output would replace the input '%s'; name another folder with -o",
                     full);
        return false;
    }
    if (exists(full) &&
        (!g_hash_table_contains(update->owned, path) || g_file_test(full, G_FILE_TEST_IS_DIR)))
        return refuse_foreign(update, path);
    return check_parents(update, path);
}

static bool plan_changes(Update *update, GPtrArray *files) {
    bool is_ours = g_hash_table_contains(update->owned, MANIFEST_NAME);
    if (!is_ours && !(check_path(update, PROGRAM_NAME) && check_path(update, STATIC_LIBRARY_NAME) &&
                      check_path(update, SHARED_LIBRARY_NAME) && check_path(update, OBJECTS_FOLDER)))
        return false;
    FOR_EACH(OutputFile, file, files) {
        if (g_hash_table_contains(update->owned, file->path) &&
            holds(join(update->folder, file->path), file->text))
            continue;
        if (!check_path(update, file->path))
            return false;
        g_ptr_array_add(update->changed, file);
    }
    return true;
}

static bool plan_removals(Update *update, GPtrArray *files) {
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(OutputFile, file, files)
        g_hash_table_add(wanted, (char *)file->path);
    g_autoptr(GList) owned = g_list_sort(g_hash_table_get_keys(update->owned), (GCompareFunc)strcmp);
    for (GList *item = owned; item; item = item->next) {
        if (g_hash_table_contains(wanted, item->data) || !exists(join(update->folder, item->data)))
            continue;
        if (!check_path(update, item->data))
            return false;
        g_ptr_array_add(update->stale, item->data);
    }
    return true;
}

static bool make_parents(const char *path) {
    const char *parent = parent_of(path);
    return g_mkdir_with_parents(parent, FOLDER_MODE) == 0 || fail("create the folder", parent);
}

static bool write_file(const char *path, const GString *text) {
    FILE *stream = g_fopen(path, "wb");
    if (!stream)
        return false;
    bool is_written = fwrite(text->str, 1, text->len, stream) == text->len;
    return fclose(stream) == 0 && is_written;
}

// Up to the end of this, an interruption leaves the earlier output. After it, the new one is completed.
static bool stage_files(const char *staging, const char *folder, GPtrArray *files) {
    FOR_EACH(OutputFile, file, files) {
        const char *path = join(staging, file->path);
        if (g_mkdir_with_parents(parent_of(path), FOLDER_MODE) != 0 || !write_file(path, file->text))
            return fail("write", join(folder, file->path));
    }
    return !is_interrupted();
}

static bool remove_stale_files(const Update *update) {
    FOR_EACH(char, path, update->stale) {
        if (g_unlink(join(update->folder, path)) != 0)
            return fail("remove", join(update->folder, path));
        const char *parent = parent_of(path);
        while (!g_str_equal(parent, ".") && g_rmdir(join(update->folder, parent)) == 0)
            parent = parent_of(parent);
    }
    return true;
}

static bool move_changed_files(const Update *update, const char *staging) {
    FOR_EACH(OutputFile, file, update->changed) {
        const char *path = join(update->folder, file->path);
        if (!make_parents(path))
            return false;
        if (g_rename(join(staging, file->path), path) != 0)
            return fail("write", path);
    }
    return true;
}

// The staging folder is inside, since the folder's parent may be read-only, or on another file system.
static bool update_folder(const char *folder, GPtrArray *files, GPtrArray *inputs) {
    g_autoptr(GHashTable) owned = read_manifest(folder);
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    g_autoptr(GPtrArray) stale = g_ptr_array_new();
    Update update = {folder, inputs, owned, changed, stale};
    if (!plan_changes(&update, files) || !plan_removals(&update, files) || !check_folder_is_ours(folder))
        return false;
    const char *staging = join(folder, STAGING_NAME);
    remove_tree(staging); // of a run that was killed
    if (changed->len == 0)
        return true;
    bool is_done = stage_files(staging, folder, changed) && remove_stale_files(&update) &&
                   move_changed_files(&update, staging);
    remove_tree(staging);
    return is_done;
}

static bool create_folder(const char *folder, GPtrArray *files) {
    if (!make_parents(folder))
        return false;
    g_autofree char *staging = g_strdup(join(parent_of(folder), ".hybridc-XXXXXX"));
    if (!g_mkdtemp_full(staging, FOLDER_MODE))
        return fail("write to", parent_of(folder));
    if (stage_files(staging, folder, files) &&
        (g_rename(staging, folder) == 0 || fail("create the folder", folder)))
        return true;
    remove_tree(staging);
    return false;
}

static const char *without_final_slashes(const char *path) {
    int length = (int)strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return arena_format("%.*s", length, path);
}

bool write_folder(const char *folder, GPtrArray *files, GPtrArray *inputs) {
    // The manifest moves first, so that even after an interruption it lists every file of ours.
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    add_output(all, MANIFEST_NAME, manifest_text(files));
    g_ptr_array_extend(all, files, NULL, NULL);
    folder = without_final_slashes(folder);
    if (!exists(folder))
        return create_folder(folder, all);
    if (g_file_test(folder, G_FILE_TEST_IS_DIR))
        return update_folder(folder, all, inputs);
    report_error((Location){0}, "'%s' is not a folder; 'hybridc translate' writes a folder", folder);
    return false;
}
