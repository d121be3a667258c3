// Runs make on a translation in a temporary folder. An older program stays until the new one is complete.
#include "build.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "flags.h"
#include "output.h"
#include "signals.h"
#include "support/arena.h"
#include "support/diagnostics.h"

static bool check_destination(const char *program, GPtrArray *inputs) {
    g_autofree char *folder = g_path_get_dirname(program);
    if (is_one_of_files(program, inputs))
        report_error((Location){0}, "the program would replace the input '%s'; give it another name",
                     program);
    else if (g_file_test(program, G_FILE_TEST_EXISTS) && !g_file_test(program, G_FILE_TEST_IS_REGULAR))
        report_error((Location){0}, "'%s' is not a plain file; 'hybridc build' writes a program", program);
    else if (g_access(folder, W_OK | X_OK) != 0)
        report_error((Location){0}, "cannot write '%s': %s", program, g_strerror(errno));
    return error_count() == 0;
}

// What make builds in place of the file.
static const char *goal_for(const char *program) {
    g_autofree char *name = g_path_get_basename(program);
    if (!is_object_or_library(name) || g_str_has_suffix(name, ".o"))
        return PROGRAM_NAME;
    return g_str_has_suffix(name, ".a") ? STATIC_LIBRARY_NAME : SHARED_LIBRARY_NAME;
}

char *make_temporary_folder(void) {
    g_autoptr(GError) error = NULL;
    char *folder = g_dir_make_tmp("hybridc-XXXXXX", &error);
    if (!folder)
        report_error((Location){0}, "cannot make a temporary folder: %s", error->message);
    return folder;
}

bool run_make(const char *folder, const char *goal) {
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    // The options and variables of a make that called us are not meant for this Makefile.
    g_subprocess_launcher_unsetenv(launcher, "MAKEFLAGS");
    g_subprocess_launcher_unsetenv(launcher, "MAKELEVEL");
    // The Makefile has CC already, with a path that holds in its folder.
    g_subprocess_launcher_unsetenv(launcher, "CC");
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) make = g_subprocess_launcher_spawn(
        launcher, &error, "make", "--silent", arena_format("--jobs=%u", g_get_num_processors()), goal, NULL);
    if (!make)
        report_error((Location){0}, "cannot run make: %s", error->message);
    else if (!g_subprocess_wait_check(make, NULL, NULL) && !is_interrupted())
        report_error((Location){0}, "the build failed; 'hybridc translate' keeps the files that it compiles");
    return error_count() == 0 && !is_interrupted();
}

static bool move_program(const char *folder, const char *program) {
    g_autoptr(GFile) from =
        g_vfs_get_file_for_path(g_vfs_get_local(), arena_format("%s/%s", folder, goal_for(program)));
    g_autoptr(GFile) to = g_vfs_get_file_for_path(g_vfs_get_local(), program);
    g_autoptr(GError) error = NULL;
    if (g_file_move(from, to, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, &error))
        return true;
    report_error((Location){0}, "cannot write '%s': %s", program, error->message);
    return false;
}

bool build_program(const char *program, GPtrArray *files, GPtrArray *inputs) {
    if (!check_destination(program, inputs))
        return false;
    g_autofree char *folder = make_temporary_folder();
    if (!folder)
        return false;
    bool is_built = write_folder(folder, files, inputs) && run_make(folder, goal_for(program)) &&
                    move_program(folder, program);
    remove_tree(folder);
    return is_built;
}
