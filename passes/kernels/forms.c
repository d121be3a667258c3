// Each kernel has two forms. The optimiser works on the fast one, where different arrays do not overlap.
// The forms of one kernel are made in scratch, so a large program needs room only for those.
#include "analysis/polynomial.h"
#include "kernels/views.h"

void open_forms(const Region *region, Kernel *kernel) {
    open_scratch();
    kernel->fast = copy_form(kernel);
    if (region->is_merged)
        return;
    kernel->general = copy_form(kernel);
    kernel->general->is_fast = false;
    FOR_EACH_NODE(node, kernel->general->launch)
        if (node->kind == NODE_PARALLEL && node->is_only_fast)
            make_sequential(node);
}

Kernel *copy_form(const Kernel *kernel) {
    Kernel *copy = ARENA_NEW(Kernel);
    *copy = (Kernel){.name = kernel->name,
                     .origin = kernel->origin ? kernel->origin : kernel,
                     .launch = renamed_copy(kernel->launch),
                     .is_fast = true,
                     .is_tiled = kernel->is_tiled,
                     .registers = kernel->registers};
    copy->launch->kernel = copy;
    return copy;
}

const char *form_name(const Kernel *kernel) {
    return kernel->shares_memory ? "shared"
           : kernel->known       ? "special"
           : kernel->is_fast     ? "fast"
                                 : "general";
}

GPtrArray *forms_of(const Kernel *kernel) {
    GPtrArray *forms = g_ptr_array_new();
    Kernel *const candidates[] = {kernel->fast->shared, kernel->fast->special, kernel->fast, kernel->general};
    for (size_t n = 0; n < G_N_ELEMENTS(candidates); n++)
        if (candidates[n])
            g_ptr_array_add(forms, candidates[n]);
    return forms;
}

static Node *kept(Node *tree) {
    return tree && is_in_scratch(tree) ? node_copy(tree) : tree;
}

static void keep_additions(Node *block) {
    if (is_in_scratch((const void *)block->children))
        block->children = node_shallow_copy(block)->children;
    for (int n = 0; n < block->count; n++)
        block->children[n] = kept(block->children[n]);
}

// What the region's host function prints of a form.
static void keep_launch(Kernel *form) {
    Node **const parts[] = {&form->setup, &form->slot_scratch, &form->slot_bytes, &form->known};
    for (size_t n = 0; n < G_N_ELEMENTS(parts); n++)
        *parts[n] = node_copy(*parts[n]);
    form->launch = form->work = form->row_start = form->row_bits = NULL;
    g_clear_pointer(&form->row_sums, g_ptr_array_unref);
}

void close_forms(Region *region, Kernel *kernel) {
    pause_scratch(true);
    g_autoptr(GPtrArray) forms = forms_of(kernel);
    FOR_EACH(Kernel, form, forms)
        keep_launch(form);
    keep_additions(region->prologue);
    keep_additions(region->setup);
    keep_additions(region->epilogue);
    GPtrArray *const lists[] = {region->binding->promises, region->binding->row_keys};
    for (size_t n = 0; n < G_N_ELEMENTS(lists); n++)
        FOR_EACH(Node, node, lists[n])
            lists[n]->pdata[node_index] = kept(node);
    forget_polynomials();
    close_scratch();
}
