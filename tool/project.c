// Gathers the output folder: the user's files, the kernels, the target's part of the runtime, the objects
// and archives that the user links, and a Makefile.
#include "project.h"

#include <string.h>

#include "embedded.h"
#include "host/messages.h"
#include "listing.h"
#include "makefile.h"
#include "output.h"
#include "pipeline.h"
#include "support/arena.h"
#include "support/diagnostics.h"
#include "verify.h"

enum { LONGEST_STEM = 100 };

// The file's name without its folder and extension, in plain characters, and unlike any in `taken`.
static const char *unique_stem(GHashTable *taken, const char *path) {
    g_autofree char *stem = g_path_get_basename(path);
    char *extension = strrchr(stem, '.');
    if (extension && extension != stem)
        *extension = '\0';
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-", '_');
    const char *name = arena_format("%.*s", LONGEST_STEM, stem);
    for (int number = 2; !g_hash_table_add(taken, g_ascii_strdown(name, -1)); number++)
        name = arena_format("%.*s-%d", LONGEST_STEM, stem, number);
    return name;
}

static GHashTable *new_name_set(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static const Flags *own_flags_of(const Request *request, guint unit) {
    return request->own_flags ? request->own_flags->pdata[unit] : NULL;
}

static GPtrArray *includes_of_units(const Request *request, const Program *program) {
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint unit = 0; unit < program->units->len; unit++) {
        GPtrArray *includes = g_ptr_array_new();
        if (request->own_flags)
            g_ptr_array_extend(includes, own_flags_of(request, unit)->includes, NULL, NULL);
        g_ptr_array_extend(includes, request->flags.includes, NULL, NULL);
        g_ptr_array_add(lists, includes);
    }
    return lists;
}

static void add_modules(Project *project, GPtrArray *placed_units, GPtrArray *kernels, GPtrArray *files) {
    const char *extension = project->request->options.target == TARGET_CUDA ? "cu" : "c";
    g_autoptr(GHashTable) taken = new_name_set();
    FOR_EACH(PlacedUnit, placed, placed_units) {
        Module *module = ARENA_NEW(Module);
        *module = (Module){placed, unique_stem(taken, placed->unit->file->name),
                           own_flags_of(project->request, placed_index), false};
        g_ptr_array_add(project->modules, module);
        FOR_EACH(KernelFile, kernel, kernels) {
            if (kernel->unit != placed->unit)
                continue;
            module->has_kernels = true;
            add_output(files, arena_format("kernels/%s.%s", module->name, extension),
                       g_string_new(kernel->text));
        }
    }
}

static bool target_needs(const Project *project, const char *source) {
    const Options *options = &project->request->options;
    Target target = options->target;
    if (g_str_has_prefix(source, "mpi_"))
        return project->mpi_folder != NULL;
    if (g_str_has_prefix(source, "reproducible_"))
        return options->is_reproducible &&
               !g_str_equal(source,
                            target == TARGET_OPENMP ? "reproducible_device.c" : "reproducible_openmp.c");
    if (g_str_has_prefix(source, "verify"))
        return !g_str_equal(source, target == TARGET_OPENMP ? "verify_device.c" : "verify_cpu.c");
    const char *const for_openmp[] = {"deferral.c", "failure.c", "host_keeping.c", "ranks.c", NULL};
    if (target == TARGET_OPENMP)
        return g_strv_contains(for_openmp, source) || g_str_has_prefix(source, "cpu") ||
               g_str_has_prefix(source, "profile");
    if (g_str_has_prefix(source, "device_cuda"))
        return target == TARGET_CUDA;
    if (g_str_equal(source, "device_openacc.c"))
        return target == TARGET_OPENACC;
    if (g_str_equal(source, "device_emulate.c") || g_str_has_prefix(source, "emulate_"))
        return target == TARGET_EMULATE;
    return !g_str_has_prefix(source, "cpu_") && !g_str_equal(source, "host_keeping.c");
}

static GString *runtime_text(const Request *request, const EmbeddedFile *file) {
    return g_str_equal(file->name, "verify_settings.h") ? verify_settings(request) : g_string_new(file->text);
}

static void add_runtime(Project *project, const EmbeddedFile *embedded, GPtrArray *files) {
    const Options *options = &project->request->options;
    for (const EmbeddedFile *file = embedded; file->name; file++) {
        bool is_source = g_str_has_suffix(file->name, ".c") || g_str_has_suffix(file->name, ".cu");
        bool is_for_verify = options->verifies && g_str_equal(file->name, "ranges.c");
        if (is_source && !is_for_verify && !target_needs(project, file->name))
            continue;
        if (is_source)
            g_ptr_array_add(project->runtime_sources, (char *)file->name);
        add_output(files, arena_format("runtime/%s", file->name), runtime_text(project->request, file));
    }
}

static void add_link(Project *project, GPtrArray *files) {
    const Flags *flags = &project->request->flags;
    g_autoptr(GHashTable) taken = new_name_set();
    FOR_EACH(char, word, flags->link) {
        if (!g_ptr_array_find(flags->link_files, word, NULL)) {
            g_ptr_array_add(project->link, word);
            continue;
        }
        g_autofree char *bytes = NULL;
        gsize length = 0;
        g_autoptr(GError) error = NULL;
        if (!g_file_get_contents(word, &bytes, &length, &error)) {
            report_error((Location){0}, "%s", error->message);
            continue;
        }
        const char *copy = arena_format("link/%s%s", unique_stem(taken, word), strrchr(word, '.'));
        add_output(files, copy, g_string_new_len(bytes, (gssize)length));
        g_ptr_array_add(project->link, (char *)copy);
        g_ptr_array_add(project->link_files, (char *)copy);
    }
}

static void list_inputs(const Project *project, GPtrArray *inputs) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    FOR_EACH(Module, module, project->modules) {
        FOR_EACH(SourceFile, file, module->placed->unit->files)
            g_ptr_array_add(paths, (char *)file->name);
        g_ptr_array_extend(paths, module->placed->originals, NULL, NULL);
    }
    g_ptr_array_extend(paths, project->request->flags.link_files, NULL, NULL);
    g_ptr_array_extend(paths, project->request->flags.read_files, NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(char, path, paths)
        if (g_hash_table_add(seen, (char *)real_path(path)))
            g_ptr_array_add(inputs, path);
}

GPtrArray *project_files(const Request *request, const Program *program, GPtrArray *kernels,
                         GPtrArray *inputs) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GPtrArray) includes = includes_of_units(request, program);
    g_autoptr(GPtrArray) placed_units = place_sources(program, includes, files);
    if (!placed_units)
        return NULL;
    Project project = {request,
                       program,
                       g_ptr_array_new(),
                       g_ptr_array_new(),
                       g_ptr_array_new(),
                       g_ptr_array_new(),
                       request->options.target == TARGET_OPENMP ? NULL : mpi_folder(program)};
    add_modules(&project, placed_units, kernels, files);
    add_runtime(&project, runtime_files, files);
    if (request->options.verifies)
        add_runtime(&project, verify_files, files);
    add_link(&project, files);
    add_makefile(&project, files);
    add_output(files, "units.txt", listing_text(&project));
    list_inputs(&project, inputs);
    return error_count() == 0 ? g_steal_pointer(&files) : NULL;
}
