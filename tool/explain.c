#include "explain.h"

#include <errno.h>
#include <stdio.h>

#include "explain/explain.h"
#include "pipeline.h"

const char *const explanation_formats[] = {"text", "json", "dot", NULL};

bool explain(const Request *request, Program *program) {
    Options options = request->options;
    options.explanation = new_explanation(program, &options);
    if (!run_passes(program, &options))
        return false;
    finish_explanation(options.explanation);
    GString *(*write)(const Explanation *, const char *) =
        g_str_equal(request->format, "json")  ? explanation_as_json
        : g_str_equal(request->format, "dot") ? explanation_as_graph
                                              : explanation_as_text;
    g_autoptr(GString) text = write(options.explanation, target_name(options.target));
    if (fputs(text->str, stdout) == EOF || fflush(stdout) == EOF)
        report_error((Location){0}, "cannot write the explanation: %s", g_strerror(errno));
    return error_count() == 0;
}
