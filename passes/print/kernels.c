// Kernels and their launches. This is all that differs between the device targets.
#include "optimise/optimise.h"
#include "print/file.h"

static Target target_of(const Region *region) {
    return region->options->target;
}

static const char *parameter_text(Printer *printer, Variable *variable) {
    const char *name = declare_name(printer, variable, variable->name);
    return declaration_text(printer, variable->type,
                            variable->is_restricted ? arena_format("__restrict__ %s", name) : name);
}

// C++ lets no jump pass an initializer.
static bool may_jump_past_declaration(const Node *tree) {
    return contains_kind(tree, NODE_SWITCH) || contains_kind(tree, NODE_LABEL);
}

static void print_function(Printer *printer, const char *head, GPtrArray *parameters, const char *first_line,
                           Node *body) {
    guint scope = open_scope(printer);
    reserve_called_names(printer, body);
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    FOR_EACH(Variable, parameter, parameters)
        g_ptr_array_add(texts, (gpointer)parameter_text(printer, parameter));
    if (texts->len == 0)
        g_ptr_array_add(texts, "void");
    print_list(printer, head, texts, ") {");
    FOR_EACH_NODE(node, body)
        if (node->kind == NODE_LABEL)
            declare_name(printer, node->label, node->label->name);
    printer->depth++;
    if (first_line)
        print_line(printer, "%s", first_line);
    FOR_EACH(Variable, parameter, parameters)
        if (!mentions(body, parameter))
            print_line(printer, "(void)%s;", name_of(printer, parameter, NULL));
    printer->splits_declarations = may_jump_past_declaration(body);
    print_statements(printer, body);
    printer->splits_declarations = false;
    printer->depth--;
    print_line(printer, "}");
    mark_line(printer, (Location){0});
    print_line(printer, "%s", "");
    close_scope(printer, scope);
}

// The suffix keeps the name apart from CUDA's own functions.
void print_clone(Printer *printer, Function *clone) {
    const char *name = name_of(printer, clone->origin, NULL);
    if (!name) {
        name = declare_name(printer, clone->origin, arena_format("%s_device", clone->name));
        print_function(printer,
                       arena_format("HYBRIDC_INLINE %s(", declaration_text(printer, clone->result, name)),
                       clone->parameters, NULL, clone->body);
    }
    g_hash_table_insert(printer->names, clone, (gpointer)name);
}

static const char *launch_bounds(const Region *region, const Kernel *kernel) {
    enum { REGISTERS = 1 << 16, FEWEST_REGISTERS = 32, MOST_BLOCKS = 16 }; // of a multiprocessor
    int block = kernel->block_width * kernel->block_height,
        registers = kernel->is_fast ? setting(region, kernel, "registers", kernel->registers) : 0;
    if (registers == 0)
        return arena_format("%d", block);
    return arena_format("%d, %d", block,
                        CLAMP(REGISTERS / MAX(registers, FEWEST_REGISTERS) / block, 1, MOST_BLOCKS));
}

void print_kernel(Printer *printer, const Region *region, const Kernel *kernel) {
    const char *name = declare_name(printer, kernel, arena_format("%s_%s", kernel->name, form_name(kernel)));
    g_autoptr(GPtrArray) parameters = g_ptr_array_copy(kernel->arguments, NULL, NULL);
    guint scope = open_scope(printer);
    if (target_of(region) == TARGET_CUDA) {
        const char *head = arena_format("static __global__ void __launch_bounds__(%s) %s(",
                                        launch_bounds(region, kernel), name);
        const char *slot = arena_format("const long %s = HYBRIDC_SLOT;",
                                        declare_name(printer, kernel->slot, kernel->slot->name));
        print_function(printer, head, parameters, slot, kernel->work);
    } else {
        g_ptr_array_insert(parameters, 0, kernel->slot);
        print_function(printer, arena_format("HYBRIDC_DEVICE void %s(", name), parameters, NULL,
                       kernel->work);
    }
    close_scope(printer, scope);
}

void print_thread_function(Printer *printer, const Kernel *form) {
    const char *name = declare_name(printer, form, arena_format("%s_%s", form->name, form_name(form)));
    g_autoptr(GPtrArray) parameters = g_ptr_array_copy(form->arguments, NULL, NULL);
    g_ptr_array_insert(parameters, 0, form->slot);
    print_function(printer, arena_format("HYBRIDC_THREAD void %s(", name), parameters, NULL, form->work);
}

static const char *clause_text(Printer *printer, const char *clause, GPtrArray *arguments,
                               bool takes_pointers) {
    const char *list = NULL;
    FOR_EACH(Variable, argument, arguments)
        if ((argument->type->kind == TYPE_POINTER) == takes_pointers)
            list =
                arena_format("%s%s%s", list ? list : "", list ? ", " : "", name_of(printer, argument, NULL));
    return list ? arena_format(" %s(%s)", clause, list) : "";
}

// A host address is a `deviceptr` too, which only says that OpenACC must leave it alone.
static void print_openacc_directive(Printer *printer, GPtrArray *arguments) {
    print_line(printer,
               "#pragma acc parallel loop gang worker vector num_workers(8) async(HYBRIDC_QUEUE) \\");
    print_line(printer, "   %s%s", clause_text(printer, "firstprivate", arguments, false),
               clause_text(printer, "deviceptr", arguments, true));
}

static void print_call(Printer *printer, const Region *region, const Kernel *kernel) {
    const char *name = name_of(printer, kernel, NULL), *slots = name_of(printer, kernel->slots, NULL);
    GPtrArray *arguments = kernel->arguments;
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    FOR_EACH(Variable, argument, arguments)
        g_ptr_array_add(texts, (gpointer)name_of(printer, argument, argument->name));
    if (target_of(region) == TARGET_CUDA) {
        int block = kernel->block_width * kernel->block_height;
        print_list(printer,
                   arena_format("hybridc_launch(%s, hybridc_blocks(%s, %d, %s, %s), ", name, slots, block,
                                kernel->shares_memory ? "shared_bytes" : "0",
                                kernel->is_tiled ? "true" : "false"),
                   texts, ");");
        return;
    }
    guint scope = open_scope(printer);
    const char *slot = declare_name(printer, kernel->slot, kernel->slot->name);
    if (target_of(region) == TARGET_OPENACC)
        print_openacc_directive(printer, arguments);
    print_line(printer, "for (long %s = 0; %s < %s; %s++)", slot, slot, slots, slot);
    g_ptr_array_insert(texts, 0,
                       (gpointer)(target_of(region) == TARGET_EMULATE
                                      ? arena_format("hybridc_shuffled(%s, %s)", slot, slots)
                                      : slot));
    printer->depth++;
    print_list(printer, arena_format("%s(", name), texts, ");");
    printer->depth--;
    close_scope(printer, scope);
}

static void print_form(Printer *printer, const Region *region, const Kernel *kernel) {
    guint scope = open_scope(printer);
    printer->depth++;
    print_statements(printer, kernel->setup);
    print_line(printer, "if (%s.threads > 0) {", name_of(printer, kernel->grid, NULL));
    printer->depth++;
    print_statements(printer, kernel->slot_scratch);
    print_line(printer, "hybridc_launching(&kernel);");
    print_call(printer, region, kernel);
    print_line(printer, "hybridc_launched(&kernel);");
    if (kernel->slot_scratch->count > 0)
        print_line(printer, "hybridc_drop_scratch(%d);", kernel->slot_scratch->count);
    printer->depth--;
    print_line(printer, "}");
    printer->depth--;
    close_scope(printer, scope);
}

static const char *known_values_test(Printer *printer, const Node *known) {
    const char *test = "";
    for (int n = 0; n < known->count; n++) {
        Node **sides = known->children[n]->children[0]->children;
        test = arena_format("%s && %s", test,
                            expression_text(printer, make_binary(OP_EQUAL, sides[0], sides[1])));
    }
    return test;
}

void print_launch(Printer *printer, Node *launch) {
    const Kernel *kernel = launch->kernel;
    print_line(printer, "{");
    printer->depth++;
    print_line(printer, "static HybridcKernel kernel = {%s, NULL};", quoted(kernel->name));
    const Kernel *shared = kernel->fast->shared;
    if (shared) {
        print_line(printer, "const long shared_bytes = hybridc_shared_bytes((const void *)%s, %s, %d);",
                   name_of(printer, shared, NULL), expression_text(printer, shared->slot_bytes),
                   shared->block_width * shared->block_height);
        print_line(printer, "if (is_fast && shared_bytes > 0) {");
        print_form(printer, printer->context, shared);
    }
    const Kernel *special = kernel->fast->special;
    if (special) {
        print_line(printer, "%sif (is_fast%s) {", shared ? "} else " : "",
                   known_values_test(printer, special->known));
        print_form(printer, printer->context, special);
    }
    print_line(printer, "%sif (is_fast) {", shared || special ? "} else " : "");
    print_form(printer, printer->context, kernel->fast);
    if (kernel->general) {
        print_line(printer, "} else {");
        print_form(printer, printer->context, kernel->general);
    }
    print_line(printer, "}");
    printer->depth--;
    print_line(printer, "}");
}
