// Gathers what the passes say of each region. All text is interned, so that it outlives their memory.
#include "explain/explain.h"

#include "analysis/points_to.h"
#include "kernels/views.h"
#include "print/printer.h"

Explanation *new_explanation(const Program *program, const Options *options) {
    Explanation *explanation = ARENA_NEW(Explanation);
    *explanation = (Explanation){.program = program,
                                 .options = options,
                                 .regions = g_ptr_array_new(),
                                 .transfers = g_ptr_array_new(),
                                 .suggestions = g_ptr_array_new(),
                                 .summaries = g_hash_table_new(NULL, NULL),
                                 .host_attributes = host_attributes_in(program),
                                 .idle = g_ptr_array_new(),
                                 .drivers = g_hash_table_new(NULL, NULL),
                                 .late = g_hash_table_new(NULL, NULL)};
    return explanation;
}

static RegionSummary *summary_of(Explanation *explanation, const Nest *nest) {
    RegionSummary *summary = g_hash_table_lookup(explanation->summaries, nest);
    if (!summary) {
        summary = g_new(RegionSummary, 1);
        *summary = (RegionSummary){nest, false, g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()};
        g_hash_table_insert(explanation->summaries, (Nest *)nest, summary);
        g_ptr_array_add(explanation->regions, summary);
    }
    return summary;
}

// A routine that is inlined twice, and each form of a kernel, would say the same again.
static void add_finding(Explanation *explanation, const Nest *nest, Finding finding) {
    finding.location = finding.location.file ? finding.location : nest->loop->location;
    finding.location.call = NULL;
    finding.text = g_intern_string(finding.text);
    finding.kernel = g_intern_string(finding.kernel);
    GPtrArray *findings = summary_of(explanation, nest)->findings;
    FOR_EACH(Finding, known, findings)
        if (known->text == finding.text && known->kernel == finding.kernel &&
            known->location.line == finding.location.line &&
            g_str_equal(known->location.file, finding.location.file)) {
            known->form = finding.form ? known->form : NULL;
            return;
        }
    g_ptr_array_add(findings, g_memdup2(&finding, sizeof finding));
}

void note_finding(const Options *options, const Nest *nest, const char *kind, Location location,
                  const char *format, ...) {
    if (!options->explanation)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_finding(options->explanation, nest, (Finding){.kind = kind, .location = location, .text = text});
}

// While regions merge, their kernels have no forms yet, and may not last.
void note_on_kernel(const Region *region, const Kernel *form, const char *kind, Location location,
                    const char *text) {
    if (region->options->explanation)
        add_finding(region->options->explanation, region->nest,
                    (Finding){kind, location, text, form && form->origin ? form->name : NULL,
                              form && (form->shares_memory || form->known) ? form_name(form) : NULL});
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

// The routines of one region may know different arrays by one name, and one array by several.
static void add_array(RegionSummary *summary, ArraySummary array) {
    array.name = g_intern_string(array.name);
    FOR_EACH(ArraySummary, known, summary->arrays)
        if (known->name == array.name && known->objects == array.objects && known->column == array.column &&
            known->is_reordered == array.is_reordered) {
            known->is_read |= array.is_read;
            known->is_written |= array.is_written;
            return;
        }
    g_ptr_array_add(summary->arrays, g_memdup2(&array, sizeof array));
}

// Takes out the casts, the suffixes, and the variables in which the host passes what it has loaded.
static Node *as_written(Node *node, void *context) {
    const Region *region = context;
    guint index = 0;
    if (node->kind == NODE_VARIABLE && g_ptr_array_find(region->hoisted_to, node->variable, &index))
        return rewrite(node_copy(region->hoisted->pdata[index]), as_written, context);
    if (node->kind == NODE_INTEGER)
        return make_int(node->integer);
    return node->kind == NODE_CAST ? node->children[0] : node;
}

static const char *written_text(const Region *region, const Node *value) {
    Printer *printer = printer_new();
    const char *text =
        g_intern_string(expression_text(printer, rewrite(node_copy(value), as_written, (Region *)region)));
    printer_free(printer);
    return text;
}

static ArraySummary array_of_view(const View *view) {
    ArraySummary array = {.is_read = view->is_read, .is_written = view->is_written, .objects = view->objects};
    array.is_reordered = view->column && !is_constant(without_casts(view->column), 1);
    if (array.is_reordered && !view->opaque_strides)
        array.column = written_text(view->region, view->column);
    return array;
}

static void summarise_arrays(RegionSummary *summary, const Region *region) {
    FOR_EACH(View, view, region->binding->views) {
        ArraySummary array = array_of_view(view);
        array.name = written_text(region, make_variable(view->root));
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

// Those behind pointers that the kernels load.
static void summarise_reached_arrays(RegionSummary *summary, const Binding *binding) {
    FOR_EACH(Access, access, binding->survey.accesses) {
        if (access->address.root)
            continue;
        const View *view = reached_view(binding, access);
        ArraySummary array = view ? array_of_view(view) : (ArraySummary){0};
        add_array(summary,
                  (ArraySummary){access_name(access), access->is_read, access->is_write, array.is_reordered,
                                 array.column, objects_of_lvalue(access->lvalue)});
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
    summarise_reached_arrays(summary, region->binding);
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
    account_for_pragmas(explanation);
    find_drivers(explanation);
    find_transfers(explanation);
    find_suggestions(explanation);
}
