// The code by which the regions of a run leave their values, and by which its end launches them. A region
// leaves its Region.recorded, and then its arguments.
#include "host/call_site.h"
#include "print/file.h"

static const char *slot_of(const Type *type) {
    return type->kind == TYPE_POINTER ? "pointer" : type->kind == TYPE_FLOATING ? "floating" : "integer";
}

static const char *loaded_text(Printer *printer, const char *values, guint position, Type *type) {
    return arena_format("(%s)%s[%u].%s",
                        type->kind == TYPE_POINTER ? "void *" : declaration_text(printer, type, ""), values,
                        position, slot_of(type));
}

static const char *replay_name(const Region *region) {
    return arena_format("hybridc_replay_%s", region->nest->name);
}

void print_replay_prototype(Printer *printer, const Region *region) {
    print_line(printer, "static void %s(const HybridcValue *values);", replay_name(region));
    print_line(printer, "%s", "");
}

void print_deferral(Printer *printer, const Region *region) {
    g_autoptr(GPtrArray) values = g_ptr_array_copy(region->recorded, NULL, NULL);
    FOR_EACH(Outer, outer, region->outers)
        if (is_argument(outer))
            g_ptr_array_add(values, outer->variable);
    print_line(printer, "HybridcValue *deferred = hybridc_defer(%s, %u);", replay_name(region), values->len);
    print_line(printer, "if (deferred) {");
    FOR_EACH(Variable, value, values)
        print_line(printer, "    deferred[%u].%s = %s%s;", value_index, slot_of(value->type),
                   value->type->kind == TYPE_POINTER ? "(const void *)" : "", name_of(printer, value, NULL));
    if (is_on_device(region))
        print_line(printer, "    hybridc_end();");
    print_line(printer, "    return%s;", is_on_device(region) ? "" : " true");
    print_line(printer, "}");
}

void print_replay(Printer *printer, const Region *region) {
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    FOR_EACH(Outer, outer, region->outers)
        if (is_argument(outer))
            g_ptr_array_add(arguments,
                            (gpointer)loaded_text(printer, "values", region->recorded->len + arguments->len,
                                                  outer->variable->type));
    print_line(printer, "%s", "");
    print_line(printer, "static void %s(const HybridcValue *values) {", replay_name(region));
    printer->depth++;
    if (arguments->len == 0)
        print_line(printer, "(void)values;");
    print_list(printer, arena_format("%s(", region_function_name(region)), arguments, ");");
    printer->depth--;
    print_line(printer, "}");
}

// From the first member that has it.
static const char *input_text(Printer *printer, const Run *run, Variable *variable) {
    FOR_EACH(Member, member, run->members)
        FOR_EACH(Node, input, member->inputs)
            if (is_variable(input, variable))
                return loaded_text(printer, arena_format("hybridc_deferred(%u)", member_index), input_index,
                                   variable->type);
    g_assert_not_reached();
}

static void print_cluster(Printer *printer, const Run *run, const Cluster *cluster) {
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    FOR_EACH(Outer, outer, cluster->region->outers)
        g_ptr_array_add(arguments, (gpointer)input_text(printer, run, outer->variable));
    print_list(printer, arena_format("if (!%s(", region_function_name(cluster->region)), arguments, "))");
    print_line(printer, "    hybridc_replay(%u, %u);", cluster->first, cluster->last);
}

void print_run(Printer *printer, const Run *run) {
    print_line(printer, "%s", "");
    print_line(printer, "// Launches the regions that %s defers from line %d on.", run->function->name,
               ((Node *)run->statements->pdata[0])->location.line);
    print_line(printer, "HYBRIDC_EXTERN void %s(void) {", run_function_name(run));
    printer->depth++;
    print_line(printer, "if (!hybridc_stop_deferring())");
    print_line(printer, "    return;");
    guint next = 0;
    FOR_EACH(Cluster, cluster, run->clusters) {
        if (next < cluster->first)
            print_line(printer, "hybridc_replay(%u, %u);", next, cluster->first - 1);
        print_cluster(printer, run, cluster);
        next = cluster->last + 1;
    }
    if (next < run->members->len)
        print_line(printer, "hybridc_replay(%u, %u);", next, run->members->len - 1);
    printer->depth--;
    print_line(printer, "}");
}
