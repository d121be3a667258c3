// The function that the `openmp` target calls before a nest. It returns whether it has done the nest's work.
#include "print/file.h"

#include <inttypes.h>

static const char *const own_names[] = {"start", "spans", "refusal", "site", "deferred", NULL};

static void print_condition(Printer *printer, GHashTable *printed, const Node *condition) {
    if (!condition || !g_hash_table_add(printed, (gpointer)expression_text(printer, condition)))
        return;
    print_line(printer, "if (!(%s))", expression_text(printer, condition));
    print_line(printer,
               "    refusal = \"a loop is too short or too long, or an array's reach is not known\";");
}

static void print_checks(Printer *printer, const Region *region, GPtrArray *compared) {
    g_autoptr(GHashTable) printed = g_hash_table_new(g_str_hash, g_str_equal);
    print_line(printer, "const char *refusal = NULL;");
    FOR_EACH(Node, promise, region->binding->promises)
        print_condition(printer, printed, promise);
    FOR_EACH(View, view, compared)
        print_condition(printer, printed, view->assumption);
    if (compared->len == 0)
        return;
    print_line(printer, "if (!refusal) {");
    print_line(printer, "    const HybridcSpan spans[] = {");
    FOR_EACH(View, view, compared)
        print_line(printer, "        hybridc_span(%s, %s, %s, %" PRId64 ", %" PRId64 ", %s),",
                   name_of(printer, view->root, NULL), expression_text(printer, view->first),
                   expression_text(printer, view->last), view->element->size, view->widest,
                   view->is_written ? "true" : "false");
    print_line(printer, "    };");
    print_line(printer, "    refusal = hybridc_are_apart(spans, %u) ? NULL : \"its arrays may overlap\";",
               compared->len);
    print_line(printer, "}");
}

static void print_thread_call(Printer *printer, const Kernel *form) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    g_ptr_array_add(texts, (gpointer)arena_format("&%s", name_of(printer, form->grid, NULL)));
    FOR_EACH(Variable, argument, form->arguments)
        g_ptr_array_add(texts, (gpointer)name_of(printer, argument, argument->name));
    print_list(printer, arena_format("%s(", name_of(printer, form, NULL)), texts, ");");
}

// One team runs all the kernels of a merged region.
static void print_team(Printer *printer, const Region *region, bool is_fast) {
    guint scope = open_scope(printer);
    FOR_EACH(Kernel, kernel, region->kernels)
        print_statements(printer, (is_fast ? kernel->fast : kernel->general)->setup);
    print_line(printer, "#pragma omp parallel");
    print_line(printer, "{");
    printer->depth++;
    FOR_EACH(Kernel, kernel, region->kernels) {
        if (kernel_index > 0)
            print_line(printer, "#pragma omp barrier");
        print_thread_call(printer, is_fast ? kernel->fast : kernel->general);
    }
    printer->depth--;
    print_line(printer, "}");
    close_scope(printer, scope);
}

static void print_launch_or_refusal(Printer *printer, const Region *region) {
    print_line(printer, "if (refusal) {");
    printer->depth++;
    print_line(printer, "static const HybridcSite site = %s;",
               site_text(region->nest->directive->location, region->nest->name));
    print_line(printer, "hybridc_cpu_refused(&site, refusal);");
    if (region->is_deferrable)
        print_team(printer, region, false);
    else
        print_line(printer, "return false;");
    printer->depth--;
    print_line(printer, "} else {");
    printer->depth++;
    print_team(printer, region, true);
    printer->depth--;
    print_line(printer, "}");
}

void print_cpu_function(Printer *printer, Region *region, GPtrArray *compared) {
    guint scope = open_region_function(printer, region, own_names);
    print_line(printer, "if (!hybridc_may_run_kernels())");
    print_line(printer, "    return false;");
    print_line(printer, "const double start = hybridc_cpu_start();");
    print_tables(printer, region);
    print_pointers(printer, region);
    print_statements(printer, region->prologue);
    if (region->is_deferrable)
        print_deferral(printer, region);
    print_checks(printer, region, compared);
    print_statements(printer, region->setup);
    print_launch_or_refusal(printer, region);
    print_statements(printer, region->epilogue);
    print_line(printer, "hybridc_cpu_stop(%s, start);", quoted(region->nest->name));
    print_line(printer, "return true;");
    close_region_function(printer, scope);
}
