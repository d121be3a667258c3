// A recorded command ran in a folder of its own, so its paths are made to hold in the current one.
#include "compile_commands.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#include "frontend.h"
#include "support/arena.h"
#include "support/diagnostics.h"

typedef struct {
    const char *path;
    GPtrArray *commands;  // of CompileCommand
    GHashTable *by_file;  // from a real path to its first command
    GHashTable *repeated; // the first commands of files that have a different one too
} Database;

static const char *source_of(const CompileCommand *command) {
    g_autofree char *path = g_canonicalize_filename(command->file, command->folder);
    return arena_format("%s", path);
}

static const char *real_source_of(const CompileCommand *command) {
    return real_path(g_path_is_absolute(command->file)
                         ? command->file
                         : arena_format("%s/%s", command->folder, command->file));
}

static Database open_database(const char *place) {
    bool is_folder = g_file_test(place, G_FILE_TEST_IS_DIR);
    Database database = {.path = is_folder ? arena_format("%s/compile_commands.json", place) : place,
                         .by_file = g_hash_table_new(g_str_hash, g_str_equal),
                         .repeated = g_hash_table_new(NULL, NULL)};
    if (!g_file_test(database.path, G_FILE_TEST_IS_REGULAR)) {
        report_error(
            (Location){0},
            "there is no '%s'; 'cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON' or 'bear -- make' writes one",
            database.path);
        exit(STATUS_INPUT_ERROR);
    }
    const char *problem = NULL;
    database.commands = read_compile_commands(database.path, &problem);
    if (!database.commands) {
        report_error((Location){0}, "'%s' is not a list of compile commands: %s", database.path, problem);
        exit(STATUS_INPUT_ERROR);
    }
    FOR_EACH(CompileCommand, command, database.commands) {
        const char *file = real_source_of(command);
        CompileCommand *first = g_hash_table_lookup(database.by_file, file);
        if (!first)
            g_hash_table_insert(database.by_file, (char *)file, command);
        else if (!g_strv_equal((const char *const *)first->words, (const char *const *)command->words))
            g_hash_table_add(database.repeated, first);
    }
    return database;
}

// CMake precompiles headers through an empty .c file.
static bool compiles_c_file(const CompileCommand *command) {
    const char *const *words = (const char *const *)command->words;
    return g_str_has_suffix(command->file, ".c") && !g_strv_contains(words, "c-header") &&
           !g_strv_contains(words, "-xc-header");
}

static char **all_c_files(const Database *database) {
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    FOR_EACH(CompileCommand, command, database->commands) {
        const char *real = real_source_of(command), *plain = source_of(command);
        if (compiles_c_file(command) && g_hash_table_lookup(database->by_file, real) == command)
            g_strv_builder_add(files, g_str_equal(real_path(plain), real) ? plain : real);
    }
    return g_strv_builder_end(files);
}

// The path from one real folder to another, with a final slash unless it is empty.
static const char *way_between(const char *from, const char *to) {
    g_auto(GStrv) start = g_strsplit(from, "/", -1);
    g_auto(GStrv) end = g_strsplit(to, "/", -1);
    int shared = 0;
    while (start[shared] && end[shared] && g_str_equal(start[shared], end[shared]))
        shared++;
    const char *way = "";
    for (char **step = start + shared; *step; step++)
        way = **step ? arena_format("%s../", way) : way;
    for (char **step = end + shared; *step; step++)
        way = **step ? arena_format("%s%s/", way, *step) : way;
    return way;
}

// Relative paths stay relative, since an absolute -isystem folder would count as installed.
static Flags *flags_of(const CompileCommand *command) {
    const char *here = real_path("."), *way = way_between(here, real_path(command->folder));
    if (g_chdir(command->folder) != 0) {
        report_error((Location){0},
                     "cannot enter '%s', where '%s' is compiled: %s; configure the build again",
                     command->folder, command->file, g_strerror(errno));
        exit(STATUS_INPUT_ERROR);
    }
    Flags *flags = ARENA_NEW(Flags);
    *flags = read_recorded_flags(command->words + 1);
    FOR_EACH(IncludeFlag, flag, flags->includes)
        if (!g_path_is_absolute(flag->path) &&
            (flag->is_folder || g_file_test(flag->path, G_FILE_TEST_EXISTS)))
            flag->path = arena_format("%s%s", way, flag->path);
    if (g_chdir(here) != 0) {
        report_error((Location){0}, "cannot return to '%s': %s", here, g_strerror(errno));
        exit(STATUS_INPUT_ERROR);
    }
    return flags;
}

// As shell text.
static const char *compiler_of(const CompileCommand *command) {
    const char *name = command->words[0];
    bool is_relative = strchr(name, '/') && !g_path_is_absolute(name);
    g_autofree char *quoted =
        g_shell_quote(is_relative ? arena_format("%s/%s", real_path(command->folder), name) : name);
    return arena_format("%s", quoted);
}

static void add_source(Request *request, const Database *database, const char *source) {
    const CompileCommand *command = g_hash_table_lookup(database->by_file, real_path(source));
    if (!command || !command->words[0]) {
        report_error((Location){0},
                     "'%s' has no command for '%s'; add the file to that build, and configure it again",
                     database->path, source);
        return;
    }
    if (g_hash_table_contains(database->repeated, command))
        report_warning((Location){0}, "'%s' has several commands for '%s', and the first is used",
                       database->path, source);
    g_ptr_array_add(request->own_flags, flags_of(command));
    if (!request->compiler && !strpbrk(compiler_of(command), "\r\n"))
        request->compiler = compiler_of(command);
}

static bool has_unsigned_char(const Flags *flags) {
    bool is_unsigned = false;
    FOR_EACH(char, word, flags->arithmetic)
        if (g_str_has_suffix(word, "-char"))
            is_unsigned = g_str_equal(word, "-funsigned-char") || g_str_equal(word, "-fno-signed-char");
    return is_unsigned;
}

static void check_char_types(const Request *request) {
    FOR_EACH(Flags, flags, request->own_flags)
        if (has_unsigned_char(flags) != has_unsigned_char(request->own_flags->pdata[0]))
            report_error(
                (Location){0},
                "'char' is unsigned in only one of '%s' and '%s', but a kernel may hold code of both; "
                "give -funsigned-char to all files or to none",
                request->sources[0], request->sources[flags_index]);
}

void apply_compile_commands(Request *request, const char *place) {
    Database database = open_database(place);
    if (!request->sources[0])
        request->sources = all_c_files(&database);
    if (!request->sources[0])
        report_error((Location){0}, "'%s' lists no C file", database.path);
    request->own_flags = g_ptr_array_new();
    for (char **source = request->sources; *source; source++)
        add_source(request, &database, *source);
    if (error_count() == 0 && request->options.target != TARGET_OPENMP)
        check_char_types(request);
    if (error_count() > 0)
        exit(STATUS_INPUT_ERROR);
    share_flags(&request->flags, request->own_flags);
    g_ptr_array_add(request->flags.read_files, (char *)database.path);
}
