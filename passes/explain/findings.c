// Gathers what the passes say of each region. All text is interned, so that it outlives their memory.
#include "explain/explain.h"

#include "analysis/points_to.h"
#include "kernels/views.h"
#include "print/printer.h"

G_LOCK_DEFINE_STATIC(summaries);

Explanation *new_explanation(const Program *program, const Options *options) {
    Explanation *explanation = ARENA_NEW(Explanation);
    *explanation = (Explanation){.program = program,
                                 .options = options,
                                 .regions = g_ptr_array_new(),
                                 .transfers = g_ptr_array_new(),
                                 .suggestions = g_ptr_array_new(),
                                 .summaries = g_hash_table_new(NULL, NULL),
                                 .drivers = g_hash_table_new(NULL, NULL)};
    return explanation;
}

static RegionSummary *summary_of(Explanation *explanation, const Nest *nest) {
    G_LOCK(summaries);
    RegionSummary *summary = g_hash_table_lookup(explanation->summaries, nest);
    if (!summary) {
        summary = g_new(RegionSummary, 1);
        *summary = (RegionSummary){nest, false, g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()};
        g_hash_table_insert(explanation->summaries, (Nest *)nest, summary);
        g_ptr_array_add(explanation->regions, summary);
    }
    G_UNLOCK(summaries);
    return summary;
}

void note_finding(const Options *options, const Nest *nest, const char *kind, Location location,
                  const char *format, ...) {
    if (!options->explanation)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Finding finding = {kind, location.file ? location : nest->loop->location, g_intern_string(text)};
    finding.location.call = NULL;
    GPtrArray *findings = summary_of(options->explanation, nest)->findings;
    FOR_EACH(Finding, known, findings)
        if (known->text == finding.text && known->location.line == finding.location.line)
            return;
    g_ptr_array_add(findings, g_memdup2(&finding, sizeof finding));
}

static KernelSummary *add_kernel(RegionSummary *summary, const char *name) {
    KernelSummary *kernel = g_new0(KernelSummary, 1);
    kernel->name = g_intern_string(name);
    kernel->axes = g_ptr_array_new();
    g_ptr_array_add(summary->kernels, kernel);
    return kernel;
}

void summarise_kernel(const Region *region, const Kernel *kernel) {
    if (!region->options->explanation)
        return;
    KernelSummary *added = add_kernel(summary_of(region->options->explanation, region->nest), kernel->name);
    added->block_width = kernel->block_width;
    added->block_height = kernel->block_height;
    g_autoptr(GPtrArray) loops = loops_of(kernel->launch);
    g_ptr_array_set_size(added->axes, (gint)loops->len);
    FOR_EACH(Node, loop, loops)
        added->axes->pdata[kernel->axes[loop_index]] =
            (char *)g_intern_string(parallel_header(loop).counter->name);
}

static void add_array(RegionSummary *summary, ArraySummary array) {
    array.name = g_intern_string(array.name);
    array.objects = g_ptr_array_copy(array.objects, NULL, NULL);
    g_ptr_array_add(summary->arrays, g_memdup2(&array, sizeof array));
}

static Node *without_cast(Node *node, G_GNUC_UNUSED void *context) {
    return node->kind == NODE_CAST ? node->children[0] : node;
}

static ArraySummary array_of_view(const View *view) {
    ArraySummary array = {.is_read = view->is_read, .is_written = view->is_written, .objects = view->objects};
    array.is_reordered = view->column && !is_constant(without_casts(view->column), 1);
    if (array.is_reordered && !view->opaque_strides)
        array.column = g_intern_string(
            expression_text(printer_new(), rewrite(node_copy(view->column), without_cast, NULL)));
    return array;
}

static void summarise_arrays(RegionSummary *summary, const Region *region) {
    FOR_EACH(View, view, region->binding->views) {
        ArraySummary array = array_of_view(view);
        array.name = view->root->name;
        add_array(summary, array);
        FOR_EACH(Object, object, view->objects)
            if (object->kind == OBJECT_FOREIGN)
                note_finding(
                    region->options, region->nest, "copied", (Location){0},
                    "'%s' may be memory that untranslated code allocated, which each launch copies to the "
                    "device and back",
                    array.name);
    }
}

static void note_reductions(const Options *options, const Nest *nest) {
    FOR_EACH(ClauseItem, item, nest->directive->reductions)
        note_finding(options, nest, "reduced", nest->directive->location, "'%s' with %s", item->target_text,
                     operator_spelling(item->op));
}

void summarise_region(Region *region) {
    Explanation *explanation = region->options->explanation;
    if (!explanation)
        return;
    RegionSummary *summary = summary_of(explanation, region->nest);
    summary->is_merged = region->is_merged;
    summarise_arrays(summary, region);
    FOR_EACH(Reach, reach, region->binding->reaches) {
        if (!reach->object)
            continue;
        ArraySummary array = reach->view ? array_of_view(reach->view) : (ArraySummary){0};
        Object *object = reach->object;
        g_autoptr(GPtrArray) objects = g_ptr_array_new();
        g_ptr_array_add(objects, object);
        add_array(summary, (ArraySummary){object_name(object), reach->is_read, reach->is_written,
                                          array.is_reordered, array.column, objects});
    }
    note_reductions(region->options, region->nest);
}

void summarise_threads(const Options *options, const Nest *nest, GPtrArray *loops) {
    if (!options->explanation)
        return;
    KernelSummary *kernel = add_kernel(summary_of(options->explanation, nest), nest->name);
    FOR_EACH(Node, loop, loops) {
        LoopHeader header;
        match_loop_header(loop, &header);
        g_ptr_array_insert(kernel->axes, 0, (char *)header.counter->name);
    }
    FOR_EACH(Sharing, sharing, nest->sharings)
        if (sharing->kind == SHARING_PRIVATE && loops->len > 0)
            note_finding(options, nest, "privatized", (Location){0},
                         "'%s' has a copy in each thread, since %s",
                         sharing->item ? sharing->item->target_text : sharing->variable->name,
                         g_ptr_array_find(nest->directive->privates, sharing->item, NULL)
                             ? "a clause says so"
                             : "all iterations write it, and none reads what another wrote");
    note_reductions(options, nest);
}

static int compare_regions(const void *left, const void *right) {
    const Nest *a = (*(RegionSummary *const *)left)->nest, *b = (*(RegionSummary *const *)right)->nest;
    int by_file = g_strcmp0(a->loop->location.file, b->loop->location.file);
    int by_line = a->loop->location.line - b->loop->location.line;
    return by_file ? by_file : by_line ? by_line : g_strcmp0(a->name, b->name);
}

void finish_explanation(Explanation *explanation) {
    g_ptr_array_sort(explanation->regions, compare_regions);
    find_drivers(explanation);
    find_transfers(explanation);
    find_suggestions(explanation);
}
