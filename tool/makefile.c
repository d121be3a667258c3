// Writes the Makefile: this program's flags and files, and then the fixed parts from make/. The user's
// words pass through both make and the shell, and must reach the compiler as they were given.
#include "makefile.h"

#include <string.h>

#include "analysis/call_graph.h"
#include "analysis/points_to.h"
#include "embedded.h"
#include "output.h"
#include "support/arena.h"
#include "support/diagnostics.h"

#define PLAIN_IN_A_RULE G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+./"
#define PLAIN_IN_THE_SHELL PLAIN_IN_A_RULE "=,:@%"

enum { LINE_WIDTH = 100 };

// A backslash before `#` means different things in a variable and in a recipe, but $(HASH) does not.
static const char *for_make(const char *text) {
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "$", "$$", 0);
    g_string_replace(escaped, "#", "$(HASH)", 0);
    return arena_format("%s", escaped->str);
}

static const char *for_shell(const char *word) {
    if (*word && word[strspn(word, PLAIN_IN_THE_SHELL)] == '\0')
        return word;
    g_autofree char *quoted = g_shell_quote(word);
    return for_make(quoted);
}

// make cannot escape every character of a prerequisite, but it expands wildcards there.
static const char *for_rule(const char *path) {
    g_autofree char *pattern = g_strdup(path);
    for (char *at = pattern; *at; at++)
        if (g_ascii_isspace(*at) || (g_ascii_ispunct(*at) && !strchr(PLAIN_IN_A_RULE, *at)))
            *at = '?';
    return arena_format("%s", pattern);
}

static void append_word(GString *text, const char *word) {
    size_t column = text->len;
    while (column > 0 && text->str[column - 1] != '\n')
        column--;
    column = text->len - column;
    g_string_append_printf(text, "%s%s", column + strlen(word) > LINE_WIDTH ? " \\\n    " : " ", word);
}

static void append_variable(GString *text, const char *name, GPtrArray *words) {
    g_string_append_printf(text, "%s =", name);
    FOR_EACH(char, word, words)
        append_word(text, for_shell(word));
    g_string_append_c(text, '\n');
}

static void append_part(GString *text, const char *name) {
    for (const EmbeddedFile *part = makefile_parts; part->name; part++) {
        if (g_str_equal(part->name, arena_format("%s.mk", name))) {
            g_string_append_printf(text, "\n%s", part->text);
            return;
        }
    }
    internal_error((Location){0}, "the Makefile has no part '%s'", name);
}

// A relative folder from which nothing was copied has no header that the program names, and is left out.
static void append_includes(GString *text, GPtrArray *includes) {
    FOR_EACH(IncludeFlag, flag, includes) {
        const char *option = g_str_equal(flag->option, "-I") ? "-I" : arena_format("%s ", flag->option);
        if (flag->copy && *flag->copy)
            append_word(text, arena_format("%s$(TREE)/%s", option, for_shell(flag->copy)));
        else if (flag->copy)
            append_word(text, arena_format("%s$(TREE)", option));
        else if (!flag->is_folder || g_path_is_absolute(flag->path))
            append_word(text, arena_format("%s%s", option, for_shell(flag->path)));
    }
}

static void append_flags(GString *text, const Project *project) {
    const Flags *flags = &project->request->flags;
    g_string_append_printf(
        text,
        "ifneq ($(filter default undefined,$(origin CC)),)\nCC = %s\nendif\n\n"
        "# The flags that were given to hybridc. Kernels share ARITHMETIC, and kernels and "
        "the runtime\n# share INSTRUMENTATION.\n",
        for_make(project->request->compiler));
    append_variable(text, "USER_FLAGS", flags->compile);
    g_string_append(text, "INCLUDES =");
    append_includes(text, flags->includes);
    g_string_append_c(text, '\n');
    if (project->mpi_folder)
        g_string_append_printf(text, "MPI_FOLDER = %s\n", for_shell(project->mpi_folder));
    append_variable(text, "ARITHMETIC", flags->arithmetic);
    append_variable(text, "INSTRUMENTATION", flags->instrumentation);
    if (project->request->options.verifies)
        g_string_append(text, "\n# The checks of --verify would draw warnings.\nUSER_FLAGS += -w\n");
    if (!has_main(project->program))
        g_string_append(text, "\n# There is no `main`, so the objects may go into a shared library.\n"
                              "USER_FLAGS += -fPIC -fno-semantic-interposition\nINSTRUMENTATION += -fPIC\n");
}

static bool reads_errno(const Program *program) {
    const char *const readers[] = {"__errno_location", "perror", "err", "warn", "error", NULL};
    return uses_library_function(program, readers);
}

static void append_math_errno(GString *text, const Program *program) {
    g_string_append_printf(text,
                           "\n# Loops with sqrt vectorise only if it need not set errno.\nMATH_ERRNO = %s\n",
                           reads_errno(program) ? "-fmath-errno" : "-fno-math-errno");
}

static void append_file_lists(GString *text, const Project *project) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    g_autoptr(GPtrArray) runtime = g_ptr_array_new();
    FOR_EACH(Module, module, project->modules) {
        g_ptr_array_add(sources, (char *)arena_format("objects/source/%s.o", module->name));
        if (module->has_kernels)
            g_ptr_array_add(kernels, (char *)arena_format("objects/kernels/%s.o", module->name));
    }
    FOR_EACH(char, name, project->runtime_sources)
        g_ptr_array_add(runtime,
                        (char *)arena_format("objects/runtime/%.*s.o", (int)strcspn(name, "."), name));
    g_string_append_c(text, '\n');
    append_variable(text, "SOURCE_OBJECTS", sources);
    append_variable(text, "KERNEL_OBJECTS", kernels);
    append_variable(text, "RUNTIME_OBJECTS", runtime);
    append_variable(text, "LINKED_FILES", project->link_files);
    append_variable(text, "USER_LINK", project->link);
}

// Objects depend on a digest of the text that says how they are compiled, so that the rest of the Makefile
// can change without them.
static void add_stamp(GPtrArray *files, const char *name, const char *text) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    add_output(files, arena_format("stamps/%s", name), g_string_append_c(g_string_new(digest), '\n'));
}

static void append_own_flags(GString *text, const char *object, const Flags *flags) {
    g_string_append_printf(text, "%s: OWN_FLAGS =", object);
    FOR_EACH(char, word, flags->compile)
        append_word(text, for_shell(word));
    append_includes(text, flags->includes);
    g_string_append_c(text, '\n');
}

static void append_module_rule(GString *text, const Module *module, GPtrArray *files) {
    const PlacedUnit *placed = module->placed;
    const char *object = arena_format("objects/source/%s.o", module->name);
    g_string_append_c(text, '\n');
    size_t start = text->len;
    if (module->own_flags)
        append_own_flags(text, object, module->own_flags);
    if (!g_str_equal(placed->tree, "source"))
        g_string_append_printf(text, "%s: TREE = %s\n", object, placed->tree);
    const char *stamp = arena_format("source/%s", module->name);
    g_string_append_printf(text, "%s: stamps/%s", object, stamp);
    FOR_EACH(char, path, placed->paths)
        append_word(text, for_rule(arena_format("%s/%s", placed->tree, path)));
    const char *source = arena_format("%s/%s", placed->tree, (char *)placed->paths->pdata[0]);
    g_string_append_printf(text, "\n\t$(COMPILE_SOURCE) -c %s%s -o $@\n",
                           g_str_has_suffix(source, ".c") ? "" : "-x c ", for_shell(source));
    add_stamp(files, stamp, text->str + start);
}

void add_makefile(const Project *project, GPtrArray *files) {
    const char *target = target_name(project->request->options.target);
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "# Builds `program` for the %s target, with GNU make. hybridc wrote this file, and will "
                    "replace it:\n# to change a variable, set it on make's command line.\n\nHASH := \\#\n",
                    target);
    append_flags(text, project);
    append_math_errno(text, project->program);
    g_autoptr(GString) parts = g_string_new(NULL);
    append_part(parts, "settings");
    append_part(parts, target);
    append_part(parts, "rules");
    add_stamp(files, "flags", arena_format("%s%s", text->str, parts->str));
    g_string_append(text, "\nSTAMP = stamps/flags\n");
    append_file_lists(text, project);
    g_string_append(text, parts->str);
    FOR_EACH(Module, module, project->modules)
        append_module_rule(text, module, files);
    add_output(files, "Makefile", text);
}
