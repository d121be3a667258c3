#include "back_end.h"

#include "explain/explain.h"
#include "inspect.h"
#include "print/file.h"
#include "reproducible/reproducible.h"

static void optimise(Region *region, Kernel *kernel) {
    for (const Optimisation *pass = optimisations; pass->name; pass++) {
        g_autoptr(GPtrArray) before = forms_of(kernel);
        FOR_EACH(Kernel, form, before)
            apply_optimisation(pass, region, form);
        g_autoptr(GPtrArray) after = forms_of(kernel);
        FOR_EACH(Kernel, form, after)
            if (form->is_fast)
                inspect_form(region, form, pass->name);
    }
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

static void translate_kernel(Printer *printer, Region *region, Kernel *kernel) {
    open_forms(region, kernel);
    if (region->is_merged)
        note_uses(region, kernel->fast->launch);
    optimise(region, kernel);
    run(region, kernel, "storage", place_storage);
    summarise_kernel(region, kernel->fast);
    run(region, kernel, "lower", lower_accesses);
    run(region, kernel, "map", map_and_specialise);
    print_forms(printer, region, kernel);
    close_forms(region, kernel);
}

void prepare_clones(Region *region) {
    choose_math_in_clones(region);
    FOR_EACH(Function, clone, region->clones)
        keep_products_apart(region->options, clone->body);
}

const char *kernel_file_text(GPtrArray *regions, GPtrArray *runs) {
    Printer *printer = open_kernel_file();
    FOR_EACH(Region, region, regions) {
        gsize start = printer->text->len;
        summarise_region(region);
        FOR_EACH(Kernel, kernel, region->kernels)
            translate_kernel(printer, region, kernel);
        prune_inputs(region);
        print_region(printer, region, start, NULL);
    }
    return close_kernel_file(printer, regions, runs);
}
