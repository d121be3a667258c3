// The explanation for a terminal. What most needs mending comes last, where the reader's eye is.
#include "explain/explain.h"

enum { SHORT_LIST = 4 };

const char *comma_list(const GPtrArray *strings) {
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH(char, string, strings)
        g_string_append_printf(text, "%s%s", string_index ? ", " : "", string);
    return arena_format("%s", text->str);
}

static const char *place_text(Location location) {
    return arena_format("%s:%d", location.file, location.line);
}

static void append_item(GString *text, const char *label, const char *words) {
    g_string_append_printf(text, "  %-11s %s\n", label, words);
}

static const char *kernel_text(const KernelSummary *kernel) {
    if (kernel->axes->len == 0)
        return arena_format("%s: one thread", kernel->name);
    if (kernel->block_width == 0)
        return arena_format("%s: the threads divide (%s)", kernel->name, comma_list(kernel->axes));
    return arena_format("%s: threads over (%s), with %s along a warp, in blocks of %dx%d", kernel->name,
                        comma_list(kernel->axes), (char *)kernel->axes->pdata[0], kernel->block_width,
                        kernel->block_height);
}

static void append_arrays(GString *text, const RegionSummary *region) {
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    g_autoptr(GPtrArray) written = g_ptr_array_new();
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    FOR_EACH(ArraySummary, array, region->arrays) {
        if (array->is_read)
            add_unique(read, (char *)array->name);
        if (array->is_written)
            add_unique(written, (char *)array->name);
        if (array->is_reordered)
            add_unique(columns, (char *)array->column);
    }
    if (read->len > 0)
        append_item(text, "reads", comma_list(read));
    if (written->len > 0)
        append_item(text, "writes", comma_list(written));
    FOR_EACH(char, column, columns) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        FOR_EACH(ArraySummary, array, region->arrays)
            if (array->is_reordered && array->column == column)
                add_unique(names, (char *)array->name);
        append_item(text, "reordered",
                    arena_format("%s, since on the host neighbouring threads would be %s", comma_list(names),
                                 column ? arena_format("%s elements apart", column) : "a stride apart"));
    }
}

static void append_findings(GString *text, const RegionSummary *region, const char *kernel) {
    FOR_EACH(Finding, finding, region->findings)
        if (finding->kernel == kernel) {
            g_string_append(text, kernel ? "  " : "");
            append_item(text, finding->kind,
                        arena_format("%s (%s%s)", finding->text, place_text(finding->location),
                                     finding->form ? arena_format(", in the %s form", finding->form) : ""));
        }
}

static void append_region(GString *text, const RegionSummary *region) {
    const Nest *nest = region->nest;
    g_string_append_printf(text, "%s: region %s, in %s\n", place_text(nest->directive->location), nest->name,
                           nest->function->name);
    append_arrays(text, region);
    append_findings(text, region, NULL);
    FOR_EACH(KernelSummary, kernel, region->kernels) {
        append_item(text, "kernel", kernel_text(kernel));
        append_findings(text, region, kernel->name);
    }
    g_string_append_c(text, '\n');
}

static void append_idle_pragmas(GString *text, const Explanation *explanation) {
    if (explanation->idle->len == 0)
        return;
    g_string_append(text, "== Pragmas without effect\n");
    FOR_EACH(Finding, finding, explanation->idle)
        g_string_append_printf(text, "%s: %s\n", place_text(finding->location), finding->text);
    g_string_append_c(text, '\n');
}

static const char *short_list(const GPtrArray *names) {
    g_autoptr(GPtrArray) first = g_ptr_array_copy((GPtrArray *)names, NULL, NULL);
    g_ptr_array_set_size(first, MIN((gint)names->len, SHORT_LIST));
    return first->len == names->len
               ? comma_list(first)
               : arena_format("%s and %u more", comma_list(first), names->len - first->len);
}

static const char *driver_text(Driver driver) {
    return driver.function ? arena_format(", within the loop at %s", place_text(driver.location)) : "";
}

static void append_transfer(GString *text, const Transfer *transfer) {
    const char *direction = !transfer->uploads    ? "a download"
                            : transfer->downloads ? "a download and an upload"
                                                  : "an upload";
    g_string_append_printf(text, "%s: %s %s %s%s\n    %s%s, for %s\n", place_text(transfer->location),
                           transfer->function->name, transfer->cause, comma_list(transfer->arrays),
                           driver_text(transfer->driver), direction,
                           transfer->is_sweep ? "" : " of single elements", short_list(transfer->regions));
}

static void append_transfers(GString *text, const Explanation *explanation, bool do_repeat) {
    g_autoptr(GString) lines = g_string_new(NULL);
    FOR_EACH(Transfer, transfer, explanation->transfers)
        if (!transfer->is_early && (transfer->driver.function != NULL) == do_repeat)
            append_transfer(lines, transfer);
    g_string_append_printf(text, "== Host lines that may move data %s\n%s\n",
                           do_repeat ? "again and again" : "once or a few times",
                           lines->len ? lines->str : "None.\n");
}

// They are many and harmless, so each function has one line.
static void append_early_transfers(GString *text, const Explanation *explanation) {
    g_string_append(text, "== Host code that fills arrays before any region, for one upload of each\n");
    const GPtrArray *transfers = explanation->transfers;
    gsize start = text->len;
    for (guint n = 0; n < transfers->len;) {
        const Transfer *first = transfers->pdata[n];
        g_autoptr(GPtrArray) arrays = g_ptr_array_new();
        for (; n < transfers->len && ((Transfer *)transfers->pdata[n])->function == first->function &&
               ((Transfer *)transfers->pdata[n])->is_early == first->is_early;
             n++)
            FOR_EACH(char, array, ((Transfer *)transfers->pdata[n])->arrays)
                add_unique(arrays, array);
        if (first->is_early)
            g_string_append_printf(text, "%s: %s writes %s\n", place_text(first->location),
                                   first->function->name, short_list(arrays));
    }
    g_string_append(text, text->len > start ? "\n" : "None.\n\n");
}

static void append_suggestions(GString *text, const Explanation *explanation) {
    g_string_append(text, "== Loops that look parallel and have no pragma\n");
    FOR_EACH(Suggestion, suggestion, explanation->suggestions)
        g_string_append_printf(text, "%s: in %s%s%s\n    %s\n", place_text(suggestion->location),
                               suggestion->function->name,
                               suggestion->uses_device_arrays ? ", on the device's arrays" : "",
                               driver_text(suggestion->driver), suggestion->pragma);
    if (explanation->suggestions->len == 0)
        g_string_append(text, "None.\n");
}

GString *explanation_as_text(const Explanation *explanation, const char *target) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "== Regions, for %s\n%s", target, explanation->regions->len ? "" : "None.\n\n");
    FOR_EACH(RegionSummary, region, explanation->regions)
        append_region(text, region);
    append_idle_pragmas(text, explanation);
    if (explanation->options->target != TARGET_OPENMP && explanation->regions->len > 0) {
        append_early_transfers(text, explanation);
        append_transfers(text, explanation, false);
        append_transfers(text, explanation, true);
    }
    append_suggestions(text, explanation);
    return text;
}
