// Each line is a key, a space and a value. Paths and flags with line breaks have been refused.
#include "listing.h"

#include "support/arena.h"

static const char heading[] =
    "# kernel-flag: one of the given flags that kernels need too.\n"
    "# mpi-folder, mpi-source: where mpi.h is, and a file of runtime/ that needs it.\n"
    "# unit: starts the lines of a source file, in the order given, and names the "
    "tree that holds its copies.\n"
    "# copy: within that tree; the source, and then each header.\n"
    "# input: a file that was read for it, system headers aside.\n"
    "# kernels: its kernels, if it has any.\n";

static void append_lines(GString *text, const char *key, GPtrArray *values) {
    FOR_EACH(char, value, values)
        g_string_append_printf(text, "%s %s\n", key, value);
}

GString *listing_text(const Project *project) {
    GString *text = g_string_new(heading);
    append_lines(text, "kernel-flag", project->request->flags.arithmetic);
    append_lines(text, "kernel-flag", project->request->flags.instrumentation);
    if (project->mpi_folder)
        g_string_append_printf(text, "mpi-folder %s\n", project->mpi_folder);
    FOR_EACH(char, source, project->runtime_sources)
        if (g_str_has_prefix(source, "mpi_"))
            g_string_append_printf(text, "mpi-source %s\n", source);
    FOR_EACH(char, flag, project->request->flags.compile)
        if (project->request->options.target == TARGET_OPENMP && g_str_has_prefix(flag, "-m") &&
            !g_str_equal(flag, "-mllvm"))
            g_string_append_printf(text, "kernel-flag %s\n", flag);
    FOR_EACH(Module, module, project->modules) {
        g_string_append_printf(text, "\nunit %s\n", module->placed->tree);
        append_lines(text, "copy", module->placed->paths);
        FOR_EACH(SourceFile, file, module->placed->unit->files)
            g_string_append_printf(text, "input %s\n", file->name);
        if (module->has_kernels)
            g_string_append_printf(text, "kernels kernels/%s.%s\n", module->name,
                                   project->request->options.target == TARGET_CUDA ? "cu" : "c");
    }
    return text;
}
