// Optimises and prints one region at a time, in scratch that is then freed.
#include "cpu/cpu.h"
#include "inspect.h"
#include "print/file.h"

static const char *const column_passes[] = {"recompute", "fuse", "twin", "peel", "carry", "demote", NULL};

static void apply_passes(Region *region, Kernel *form, const char *const *names) {
    for (const Optimisation *pass = optimisations; pass->name; pass++)
        if (g_strv_contains(names, pass->name)) {
            apply_optimisation(pass, region, form);
            inspect_form(region, form, pass->name);
        }
}

// Lanes fetch the levels of their columns one by one, so each load and each temporary that is saved counts.
static bool runs_sweeps_in_lanes(const VectorLoops *loops) {
    FOR_EACH(Node, loop, loops->in_lanes)
        if (contains_kind(loop->children[FOR_BODY], NODE_FOR))
            return true;
    return false;
}

static void report_choice(const Work *work, const VectorLoops *loops) {
    FOR_EACH(Node, loop, loops->in_lanes)
        remark(work, loop->location, "the iterations of this loop run in lock step on vector lanes");
    FOR_EACH(Node, loop, loops->simple)
        remark(work, loop->location, "this loop gets `omp simd`");
    if (loops->in_lanes->len + loops->simple->len == 0)
        remark(work, (Location){0}, "no loop of this region would gain from vectors");
}

static VectorLoops optimise(Region *region, Kernel *form, bool are_arrays_apart) {
    Work work = {.region = region, .kernel = form, .pass = "lanes"};
    if (are_arrays_apart)
        apply_passes(region, form, (const char *const[]){"normalise", NULL});
    VectorLoops loops = choose_vector_loops(&work, TRUST_PRAGMAS | (are_arrays_apart ? TRUST_PROOFS : 0));
    if (are_arrays_apart && runs_sweeps_in_lanes(&loops)) {
        vector_loops_clear(&loops);
        apply_passes(region, form, column_passes);
        loops = choose_vector_loops(&work, TRUST_PROOFS);
        FOR_EACH(Node, loop, loops.in_lanes)
            if (is_enabled(region->options, "tile"))
                tile_columns(&work, loop);
    }
    report_choice(&work, &loops);
    return loops;
}

static void finish_form(Printer *printer, Region *region, Kernel *form, const VectorLoops *loops) {
    divide_among_threads(region, form, loops);
    inspect_form(region, form, "lanes");
    note_uses(region, form->work);
    note_uses(region, form->setup);
    print_cpu_form(printer, form);
}

// A deferred region cannot go back to its loop, so it has a general form that assumes nothing.
static void add_general_form(Printer *printer, Region *region, Kernel *kernel) {
    g_auto(VectorLoops) none = {.in_lanes = g_ptr_array_new(), .simple = g_ptr_array_new()};
    kernel->general = copy_form(kernel);
    kernel->general->is_fast = false;
    finish_form(printer, region, kernel->general, &none);
}

static bool translate_kernel(Printer *printer, Region *region, Kernel *kernel, bool are_arrays_apart) {
    kernel->fast = copy_form(kernel);
    g_auto(VectorLoops) loops = optimise(region, kernel->fast, are_arrays_apart);
    if (loops.in_lanes->len + loops.simple->len == 0 && !region->is_deferrable && !region->is_merged) {
        survey_clear(&kernel->fast->survey);
        return false;
    }
    finish_form(printer, region, kernel->fast, &loops);
    if (region->is_deferrable)
        add_general_form(printer, region, kernel);
    return true;
}

static void note_span_uses(Region *region, GPtrArray *compared) {
    FOR_EACH(View, view, compared) {
        const Node *parts[] = {make_variable(view->root), view->first, view->last, view->assumption};
        for (size_t n = 0; n < G_N_ELEMENTS(parts); n++)
            note_uses(region, parts[n]);
    }
}

// A clause may name a variable that the loop never updates.
static void drop_idle_totals(Region *region) {
    Node *kept = make_block();
    for (int n = 0; n < region->setup->count; n++)
        if (g_hash_table_contains(region->used, region->setup->children[n]->variable))
            node_append(kept, region->setup->children[n]);
    region->setup = kept;
}

static bool translate_region(Printer *printer, Region *region) {
    g_autoptr(GPtrArray) compared = views_to_compare(region);
    bool are_arrays_apart = compared != NULL;
    if (!compared)
        compared = g_ptr_array_new();
    if (region->is_merged && !are_arrays_apart)
        add_promise(region->binding, make_int(0));
    gsize start = printer->text->len;
    FOR_EACH(Kernel, kernel, region->kernels)
        if (!translate_kernel(printer, region, kernel, are_arrays_apart))
            return false;
    note_span_uses(region, compared);
    drop_idle_totals(region);
    prune_inputs(region);
    print_region(printer, region, start, compared);
    return true;
}

const char *cpu_file_text(GPtrArray *regions, GPtrArray *runs) {
    Printer *printer = open_kernel_file();
    guint kept = 0;
    FOR_EACH(Region, region, regions) {
        open_scratch();
        if (translate_region(printer, region))
            regions->pdata[kept++] = region;
        forget_polynomials();
        close_scratch();
    }
    g_ptr_array_set_size(regions, (gint)kept);
    if (kept > 0)
        return close_kernel_file(printer, regions, runs);
    printer_free(printer);
    return NULL;
}
