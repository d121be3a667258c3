// The `hybridc` command: parse, run the passes, and write a folder or build a program.
#include <stdlib.h>

#include "build.h"
#include "command_line.h"
#include "depfile.h"
#include "explain.h"
#include "faults.h"
#include "frontend.h"
#include "output.h"
#include "pipeline.h"
#include "project.h"
#include "signals.h"
#include "support/arena.h"
#include "support/diagnostics.h"
#include "support/threads.h"
#include "tune.h"
#include "verify.h"

typedef struct {
    Request request;
    Program *program;
    GPtrArray *files;  // of OutputFile; NULL after errors
    GPtrArray *inputs; // the paths of all that was read
    bool is_explained;
} Translation;

static const SourceToParse *sources_to_parse(const Request *request) {
    SourceToParse *sources = arena_allocate((g_strv_length(request->sources) + 1) * sizeof *sources);
    g_autoptr(GPtrArray) of_wrapper = wrapper_flags(request->compiler);
    bool has_openmp = request->options.target == TARGET_OPENMP || request->flags.has_openmp;
    for (int n = 0; request->sources[n]; n++) {
        const Flags *own = request->own_flags ? request->own_flags->pdata[n] : NULL;
        sources[n] = (SourceToParse){request->sources[n], parser_flags(own, &request->flags, of_wrapper),
                                     has_openmp || (own && own->has_openmp), request->options.reads_openmp};
    }
    return sources;
}

static void translate(void *argument) {
    Translation *translation = argument;
    const Request *request = &translation->request;
    translation->program = parse_program(sources_to_parse(request));
    if (request->action == ACTION_EXPLAIN) {
        translation->is_explained = error_count() == 0 && explain(request, translation->program);
        return;
    }
    GPtrArray *kernels = translation->program ? run_passes(translation->program, &request->options) : NULL;
    translation->inputs = g_ptr_array_new();
    translation->files =
        kernels ? project_files(request, translation->program, kernels, translation->inputs) : NULL;
}

int main(G_GNUC_UNUSED int count, char **words) {
    catch_faults(words);
    Translation translation = {.request = read_command_line(words)};
    if (translation.request.action == ACTION_TUNE)
        return tune(&translation.request) ? EXIT_SUCCESS : STATUS_INPUT_ERROR;
    run_on_large_stack(translate, &translation);
    if (!translation.files)
        return translation.is_explained ? EXIT_SUCCESS : STATUS_INPUT_ERROR;
    const Request *request = &translation.request;
    GPtrArray *inputs = translation.inputs;
    defer_signals();
    bool is_done = request->action == ACTION_VERIFY ? verify(request, translation.files, inputs)
                   : request->action == ACTION_BUILD
                       ? build_program(request->output, translation.files, inputs)
                       : write_folder(request->output, translation.files, inputs);
    is_done = is_done && write_depfile(request, inputs);
    deliver_deferred_signal();
    return is_done ? EXIT_SUCCESS : STATUS_INPUT_ERROR;
}
