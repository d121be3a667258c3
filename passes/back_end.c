// Kernels are optimised side by side, since one region may hold most of a model. The later passes add to the
// region and to its file, so each kernel waits for its turn at those.
#include "back_end.h"

#include "explain/explain.h"
#include "inspect.h"
#include "pipeline.h"
#include "print/file.h"
#include "reproducible/reproducible.h"
#include "support/threads.h"

typedef struct {
    Region *region;
    Region before; // as the optimiser sees it, whatever earlier kernels have added since
    Binding binding_before;
    Printer *printer;
    gsize start; // of its text in the printer's
} RegionWork;

typedef struct {
    RegionWork *work;
    Kernel *kernel; // NULL if the region has none
    bool is_first, is_last;
} KernelTask;

// The caller owns the list, of the promises that the fast forms now rely on.
static GPtrArray *optimise(const RegionWork *work, Kernel *kernel) {
    Region own = work->before, *region = &own;
    Binding binding = work->binding_before;
    binding.promises = g_ptr_array_new();
    own.binding = &binding;
    open_forms(region, kernel);
    for (const Optimisation *pass = optimisations; pass->name; pass++) {
        g_autoptr(GPtrArray) before = forms_of(kernel);
        FOR_EACH(Kernel, form, before)
            apply_optimisation(pass, region, form);
        g_autoptr(GPtrArray) after = forms_of(kernel);
        FOR_EACH(Kernel, form, after)
            if (form->is_fast)
                inspect_form(region, form, pass->name);
    }
    return binding.promises;
}

// Lowering takes the host's pointers out of a fast form, but its binding needs them.
static void place_storage(Region *region, Kernel *form) {
    choose_axes(region, form);
    survey_clear(&form->survey);
    place_local_arrays(region, form);
    note_uses(region, form->launch);
    note_uses(region, form->slot_scratch);
}

static void map_and_specialise(Region *region, Kernel *form) {
    map_to_threads(region, form);
    apply_known_values(form);
    keep_products_apart(region->options, form->work);
    form->names_sites = mentions(form->work, region->site_table);
    form->arguments = inputs_of(form->work);
    g_ptr_array_remove(form->arguments, form->slot);
    FOR_EACH(Variable, argument, form->arguments)
        g_hash_table_add(region->used, argument);
}

static void run(Region *region, const Kernel *kernel, const char *name, void (*pass)(Region *, Kernel *)) {
    g_autoptr(GPtrArray) forms = forms_of(kernel);
    FOR_EACH(Kernel, form, forms) {
        pass(region, form);
        inspect_form(region, form, name);
    }
}

static void finish_kernel(Printer *printer, Region *region, Kernel *kernel, GPtrArray *promises) {
    FOR_EACH(Node, promise, promises)
        add_promise(region->binding, promise);
    if (region->is_merged)
        note_uses(region, kernel->launch->children[0]);
    run(region, kernel, "storage", place_storage);
    summarise_kernel(region, kernel->fast);
    run(region, kernel, "lower", lower_accesses);
    run(region, kernel, "map", map_and_specialise);
    print_forms(printer, region, kernel);
    close_forms(region, kernel);
}

static void translate_kernel(guint number, void *tasks) {
    const KernelTask *task = &g_array_index((GArray *)tasks, KernelTask, number);
    RegionWork *work = task->work;
    g_autoptr(GPtrArray) promises = task->kernel ? optimise(work, task->kernel) : NULL;
    await_turn();
    if (task->is_first)
        work->start = work->printer->text->len;
    if (task->kernel)
        finish_kernel(work->printer, work->region, task->kernel, promises);
    if (task->is_last) {
        prune_inputs(work->region);
        print_region(work->printer, work->region, work->start, NULL);
    }
}

static void add_tasks(GArray *tasks, Printer *printer, Region *region) {
    summarise_region(region);
    choose_math_in_clones(region);
    FOR_EACH(Function, clone, region->clones)
        keep_products_apart(region->options, clone->body);
    RegionWork *work = ARENA_NEW(RegionWork);
    *work = (RegionWork){region, *region, *region->binding, printer, 0};
    work->before.outers = g_ptr_array_copy(region->outers, NULL, NULL);
    work->before.hoisted_to = g_ptr_array_copy(region->hoisted_to, NULL, NULL);
    guint count = region->kernels->len;
    for (guint n = 0; n < MAX(count, 1); n++) {
        KernelTask task = {work, n < count ? region->kernels->pdata[n] : NULL, n == 0, n + 1 >= count};
        g_array_append_val(tasks, task);
    }
}

void write_kernel_files(GPtrArray *files, GPtrArray *runs) {
    g_autoptr(GArray) tasks = g_array_new(false, false, sizeof(KernelTask));
    g_autoptr(GPtrArray) printers = g_ptr_array_new();
    FOR_EACH(KernelFile, file, files) {
        g_ptr_array_add(printers, open_kernel_file());
        FOR_EACH(Region, region, file->regions)
            add_tasks(tasks, printers->pdata[file_index], region);
    }
    run_side_by_side(translate_kernel, tasks, tasks->len);
    FOR_EACH(KernelFile, file, files)
        file->text = close_kernel_file(printers->pdata[file_index], file->regions, runs);
}
