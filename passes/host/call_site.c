#include "host/call_site.h"

#include "analysis/points_to.h"
#include "host/accesses.h"
#include "host/edit.h"
#include "host/identity.h"
#include "host/pragmas.h"
#include "host/shapes.h"
#include "kernels/views.h"
#include "reproducible/reproducible.h"
#include "support/diagnostics.h"

#include <inttypes.h>

const char *region_function_name(const Region *region) {
    return external_name("run", region->nest->name);
}

static Unit *unit_of(const Outer *outer) {
    return outer->function ? outer->function->unit : outer->origin->unit;
}

static const char *name_of_outer(const Outer *outer) {
    return outer->function ? outer->function->name : outer->origin->name;
}

bool needs_address_function(const Outer *outer) {
    return !outer->text && !outer->part && !outer->table;
}

const char *address_function_name(const Outer *outer) {
    const Object *object = outer->function ? outer->function->object : outer->origin->object;
    return arena_format("hybridc_address_%s_%ld", name_of_outer(outer), object_number(object));
}

void export_addresses(Region *region) {
    FOR_EACH(Outer, outer, region->outers) {
        if (!needs_address_function(outer))
            continue;
        if (!outer->function && outer->origin->storage != STORAGE_FILE) {
            report_error(
                outer->origin->location,
                "a kernel needs the static local '%s', which changes and has no name outside its function; "
                "declare it at file scope",
                outer->origin->name);
            continue;
        }
        const char *name = address_function_name(outer);
        bool is_redirected = outer->function && region->options->is_reproducible;
        edit_append(unit_of(outer),
                    arena_format("void *%s(void);\nvoid *%s(void) { return (void *)(__SIZE_TYPE__)&%s; }",
                                 name, name,
                                 is_redirected ? reproducible_name(outer->function) : name_of_outer(outer)));
    }
}

static const char *parameter_text(const Outer *outer) {
    Type *type = outer->variable->type;
    return type->kind == TYPE_POINTER ? "void *" : type->kind == TYPE_BOOL ? "_Bool" : type->name;
}

static const char *argument_text(const Region *region, const Outer *outer) {
    bool is_mirrored =
        is_on_device(region) && outer->origin && outer->origin->object && outer->origin->object->is_mirrored;
    const char *value = outer->held   ? arena_format("&%s", outer->text)
                        : is_mirrored ? arena_format("HYBRIDC_READ(%s)", outer->text)
                                      : outer->text;
    return outer->variable->type->kind == TYPE_POINTER ? arena_format("HYBRIDC_POINTER(%s)", value) : value;
}

// Kernels repeat the sizes of arrays and structs, and of what pointers lead to.
static const char *size_guard(const Outer *outer) {
    if (!outer->origin)
        return "";
    const Type *type = outer->origin->type;
    bool is_pointer = type->kind == TYPE_POINTER;
    type = is_pointer ? type->element : type;
    bool is_local = outer->origin->storage != STORAGE_FILE;
    // Another unit may complete a type that is incomplete here.
    if (type->size == 0 || (!is_pointer && !outer->held) || (type->kind == TYPE_RECORD && is_pointer) ||
        (!is_local && !outer->origin->is_static))
        return "";
    return arena_format("HYBRIDC_EXPECT(sizeof %s%s == %" PRId64 "); ", is_pointer ? "*" : "", outer->text,
                        type->size);
}

static GPtrArray *used_objects(const Binding *binding) {
    GPtrArray *objects = g_ptr_array_new();
    FOR_EACH(View, view, binding->views)
        g_ptr_array_extend(objects, objects_of_pointer(make_variable(view->root)), NULL, NULL);
    FOR_EACH(Reach, reach, binding->reaches)
        if (reach->object)
            g_ptr_array_add(objects, reach->object);
    return objects;
}

// Declares the region's function, and returns its call. Adds the checks of sizes to `guards`.
static const char *call_text(const Region *region, GString *guards) {
    g_autoptr(GString) parameters = g_string_new(NULL);
    g_autoptr(GString) arguments = g_string_new(NULL);
    FOR_EACH(Outer, outer, region->outers)
        if (is_argument(outer)) {
            const char *separator = parameters->len > 0 ? ", " : "";
            g_string_append_printf(parameters, "%s%s", separator, parameter_text(outer));
            g_string_append_printf(arguments, "%s%s", separator, argument_text(region, outer));
            g_string_append(guards, size_guard(outer));
            if (outer->held && outer->origin)
                give_address(outer->origin);
        }
    Unit *unit = region->nest->function->unit;
    const char *name = region_function_name(region);
    edit_prepend(unit, host_header(region->options));
    edit_prepend(unit, arena_format("%s %s(%s);", is_on_device(region) ? "void" : "int", name,
                                    parameters->len > 0 ? parameters->str : "void"));
    return arena_format("%s(%s)", name, arguments->str);
}

const char *host_header(const Options *options) {
    return options->target == TARGET_OPENMP ? "#include \"hybridc_openmp.h\""
                                            : "#include \"hybridc_access.h\"";
}

void call_region(const Program *program, Region *region) {
    g_autoptr(GString) guards = g_string_new(NULL);
    const char *call = call_text(region, guards);
    Unit *unit = region->nest->function->unit;
    g_autoptr(GPtrArray) objects = used_objects(region->binding);
    g_string_append(guards, state_file_shapes(program, unit, objects));
    retire_loop_pragmas(unit, region->nest->loop);
    edit_wrap(unit, region->nest->loop->span, arena_format("{ %s%s; HYBRIDC_REPLACED { ", guards->str, call),
              " } }");
}

void try_region_first(const Region *region) {
    g_autoptr(GString) guards = g_string_new(NULL);
    const char *call = call_text(region, guards);
    edit_wrap(region->nest->function->unit, region->nest->loop->span,
              arena_format("{ %sif (!%s)", guards->str, call), "}");
}
