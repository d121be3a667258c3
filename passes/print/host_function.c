// The function that the host calls in place of a nest: it binds the arrays, and launches the kernels.
#include "host/call_site.h"
#include "host/identity.h"
#include "print/file.h"

#include <inttypes.h>

static const char *const own_names[] = {
    "region",   "views", "reaches", "binding", "is_fast", "shared_bytes", "kernel", "are_tables_registered",
    "deferred", NULL};

const char *site_text(Location location, const char *text) {
    return arena_format("{%s, %d, %d, %s}", quoted(location.file), location.line, location.column,
                        quoted(text));
}

static bool form_mentions(const Region *region, bool is_fast, const Variable *variable) {
    FOR_EACH(Kernel, kernel, region->kernels) {
        const Kernel *form = is_fast ? kernel->fast : kernel->general;
        if (form && (variable == region->site_table ? form->names_sites
                                                    : g_ptr_array_find(form->arguments, variable, NULL)))
            return true;
    }
    return false;
}

bool kernels_mention(const Region *region, const Variable *variable) {
    return form_mentions(region, false, variable) || form_mentions(region, true, variable);
}

static void print_initialized(Printer *printer, Variable *variable, const char *wish, const char *value) {
    print_line(printer, "%s = (%s)%s;",
               declaration_text(printer, variable->type, declare_name(printer, variable, wish)),
               declaration_text(printer, variable->type, ""), value);
}

// The user's file knows none of the types here, so pointers arrive as `void *`, named by their Outer.
static void print_signature(Printer *printer, const Region *region) {
    g_autoptr(GPtrArray) parameters = g_ptr_array_new();
    FOR_EACH(Outer, outer, region->outers) {
        Variable *variable = outer->variable;
        if (!is_argument(outer))
            continue;
        const char *text =
            variable->type->kind == TYPE_POINTER
                ? arena_format("void *%s",
                               declare_name(printer, outer, arena_format("%s_argument", variable->name)))
                : declaration_text(printer, variable->type, declare_name(printer, variable, variable->name));
        // With no general form to use it, a number may be needed by nothing that is left.
        bool may_be_unused =
            region->is_merged && variable->type->kind != TYPE_POINTER && !kernels_mention(region, variable);
        g_ptr_array_add(parameters,
                        (gpointer)(may_be_unused ? arena_format("%s __attribute__((unused))", text) : text));
    }
    if (parameters->len == 0)
        g_ptr_array_add(parameters, "void");
    print_list(printer,
               arena_format("%s %s(",
                            region->is_merged      ? "static bool"
                            : is_on_device(region) ? "HYBRIDC_EXTERN void"
                                                   : "int",
                            region_function_name(region)),
               parameters, ") {");
}

void print_tables(Printer *printer, const Region *region) {
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    FOR_EACH(Outer, outer, region->outers)
        if (outer->table) {
            const char *name = declare_name(printer, outer, arena_format("%s_table", outer->variable->name));
            print_line(printer, "static %s = %s;", declaration_text(printer, outer->held, name),
                       initializer_text(printer, outer->table, outer->held));
            g_ptr_array_add(tables, outer);
        }
    if (tables->len == 0 || !is_on_device(region))
        return;
    print_line(printer, "static bool are_tables_registered;");
    print_line(printer, "if (!are_tables_registered) {");
    FOR_EACH(Outer, outer, tables) {
        const char *name = name_of(printer, outer, NULL);
        print_line(printer, "    hybridc_register(&%s, sizeof %s, 0, %s);", name, name,
                   quoted(outer->variable->name));
    }
    print_line(printer, "    are_tables_registered = true;");
    print_line(printer, "}");
}

void print_pointers(Printer *printer, const Region *region) {
    FOR_EACH(Outer, outer, region->outers) {
        if (outer->part || outer->variable->type->kind != TYPE_POINTER)
            continue;
        const char *value = outer->table  ? arena_format("&%s", name_of(printer, outer, NULL))
                            : outer->text ? name_of(printer, outer, NULL)
                                          : arena_format("%s()", address_function_name(outer));
        print_initialized(printer, outer->variable, outer->variable->name, value);
    }
}

static const char *access_text(bool is_read, bool is_written) {
    return !is_written ? "HYBRIDC_READS" : is_read ? "HYBRIDC_READS | HYBRIDC_WRITES" : "HYBRIDC_WRITES";
}

static void print_views(Printer *printer, GPtrArray *views) {
    print_line(printer, "HybridcView views[] = {");
    FOR_EACH(View, view, views)
        print_line(printer, "    hybridc_view(%s, %s, %s, %" PRId64 ", %" PRId64 ", %s, %d),",
                   quoted(view->root->name), name_of(printer, view->root, NULL),
                   access_text(view->is_read, view->is_written), view->element->size, view->widest,
                   view->column ? expression_text(printer, view->column) : "0", view->pitch_group);
    print_line(printer, "};");
    FOR_EACH(View, view, views) {
        if (!view->first)
            continue;
        if (view->assumption)
            print_line(printer, "if (%s)", expression_text(printer, view->assumption));
        print_line(printer, "%shybridc_reach(&views[%u], %s, %s);", view->assumption ? "    " : "",
                   view_index, expression_text(printer, view->first), expression_text(printer, view->last));
    }
}

static void print_reaches(Printer *printer, GPtrArray *reaches) {
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    FOR_EACH(Reach, reach, reaches) {
        const View *view = reach->view && reach->view->column ? reach->view : NULL;
        g_ptr_array_add(items, (gpointer)arena_format("{%ld, %s, %" PRId64 ", %" PRId64 ", %s}",
                                                      reach->object ? object_number(reach->object) : 0,
                                                      access_text(reach->is_read, reach->is_written),
                                                      reach->widest, view ? view->element->size : 0,
                                                      view ? expression_text(printer, view->column) : "0"));
    }
    print_list(printer, "const HybridcReach reaches[] = {", items, "};");
}

static void print_binding(Printer *printer, const Region *region) {
    const Binding *binding = region->binding;
    if (binding->views->len > 0)
        print_views(printer, binding->views);
    if (binding->reaches->len > 0)
        print_reaches(printer, binding->reaches);
    print_line(printer, "HybridcBinding binding = {%s, %u, %s, %u, 0, NULL};",
               binding->views->len > 0 ? "views" : "NULL", binding->views->len,
               binding->reaches->len > 0 ? "reaches" : "NULL", binding->reaches->len);
    print_line(printer, "binding.work = %s;", expression_text(printer, binding->work));
    FOR_EACH(Node, promise, binding->promises) {
        print_line(printer, "if (!(%s))", expression_text(printer, promise));
        print_line(printer,
                   "    binding.refusal = \"a subscript may leave its column, or a loop is too short\";");
    }
    print_line(printer, "%shybridc_bind(&binding);", region->kernels->len > 0 ? "const bool is_fast = " : "");
}

static void print_answers(Printer *printer, const Region *region) {
    const Binding *binding = region->binding;
    g_autoptr(GPtrArray) pitches = g_ptr_array_new();
    FOR_EACH(View, view, binding->views) {
        if (kernels_mention(region, view->data))
            print_initialized(printer, view->data, arena_format("%s_data", view->root->name),
                              arena_format("views[%u].data", view_index));
        if (view->pitch && kernels_mention(region, view->pitch) && add_unique(pitches, view->pitch))
            print_initialized(printer, view->pitch, view->pitch->name,
                              arena_format("views[%u].pitch", view_index));
    }
    bool is_always_needed = form_mentions(region, true, binding->maps);
    if (kernels_mention(region, binding->maps))
        print_initialized(printer, binding->maps, binding->maps->name,
                          is_always_needed ? "hybridc_maps()" : "(is_fast ? NULL : hybridc_maps())");
    if (kernels_mention(region, region->log))
        print_initialized(
            printer, region->log, region->log->name,
            arena_format("hybridc_log(%s)", region->sites->len > 0 ? region->site_table->name : "NULL"));
}

static void print_epilogue(Printer *printer, const Region *region) {
    FOR_EACH(Outer, outer, region->outers)
        if (outer->is_set_by_host)
            print_line(printer, "hybridc_write(%s, %" PRId64 ");", name_of(printer, outer->variable, NULL),
                       outer->held->size);
    print_statements(printer, region->epilogue);
}

guint open_region_function(Printer *printer, const Region *region, const char *const *names) {
    guint scope = open_scope(printer);
    for (const char *const *name = names; *name; name++)
        declare_name(printer, name, *name);
    reserve_called_names(printer, region->prologue);
    reserve_called_names(printer, region->body);
    printer->marks_lines = false;
    print_signature(printer, region);
    printer->depth++;
    return scope;
}

void close_region_function(Printer *printer, guint scope) {
    printer->depth--;
    print_line(printer, "}");
    printer->marks_lines = true;
    close_scope(printer, scope);
}

void print_host_function(Printer *printer, Region *region) {
    printer->context = region;
    guint scope = open_region_function(printer, region, own_names);
    print_line(printer, "static HybridcRegion region = {%s, NULL};",
               site_text(region->nest->directive->location, region->nest->name));
    print_tables(printer, region);
    print_pointers(printer, region);
    print_line(printer, "hybridc_begin(&region);");
    if (library_number())
        print_line(printer, "hybridc_act_for_library(%ld);", library_number());
    print_statements(printer, region->prologue);
    if (region->is_deferrable)
        print_deferral(printer, region);
    print_binding(printer, region);
    print_answers(printer, region);
    print_statements(printer, region->setup);
    print_statements(printer, region->body);
    print_line(printer, "hybridc_end();");
    print_epilogue(printer, region);
    if (region->is_merged)
        print_line(printer, "return is_fast;");
    close_region_function(printer, scope);
}
