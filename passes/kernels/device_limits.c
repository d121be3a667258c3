// Refuses what a device cannot run, and what the author has asserted that it does not use.
#include "analysis/access.h"
#include "analysis/call_graph.h"
#include "analysis/points_to.h"
#include "kernels/region.h"
#include "support/diagnostics.h"

static bool is_foreign_type(Type *type) {
    type = innermost_element(type);
    return type->kind == TYPE_OTHER || (type->kind == TYPE_FLOATING && type->size > type_double.size);
}

static bool takes_stream(const Node *call) {
    for (int n = 1; n < call->count; n++) {
        const Type *type = call->children[n]->type;
        if (type->kind == TYPE_POINTER && type->element->kind == TYPE_RECORD &&
            g_strcmp0(type->element->record->name, "_IO_FILE") == 0)
            return true;
    }
    return false;
}

static bool is_recursive(Function *function) {
    g_autoptr(GPtrArray) below = reachable_functions(function->body);
    return g_ptr_array_find(below, function, NULL);
}

static void refuse_call(const Node *call) {
    Function *callee = called_function(call);
    if (!callee)
        report_error(call->location,
                     "no function with source can be behind this pointer, so a device cannot call it");
    else if (callee->body && is_recursive(callee))
        report_error(call->location,
                     "'%s' is recursive, so a device cannot bound its stack; write it as a loop",
                     callee->name);
    else if (callee->body)
        report_error(call->location,
                     callee->is_variadic
                         ? "'%s' passes its va_list on, which a device cannot; call va_arg, vprintf or "
                           "vfprintf in the function itself"
                         : "this call of '%s' has the wrong number of arguments; declare its prototype",
                     callee->name);
    else if (takes_stream(call))
        report_error(call->location,
                     "'%s' does file I/O, which a device cannot; store the values in an array and write them "
                     "after the region",
                     callee->name);
    else
        report_error(call->location,
                     "'%s' has no source and no device version; add its file to the command, or call it "
                     "outside the region",
                     callee->name);
}

// Returns false after an error, so that one expression draws only one.
static bool check_node(const Node *node, GPtrArray *refused) {
    if (node->kind == NODE_DECLARE && is_foreign_type(node->variable->type)) {
        g_ptr_array_add(refused, node->variable);
        report_error(node->variable->location, "'%s' is of type %s, which a device does not have; use double",
                     node->variable->name, innermost_element(node->variable->type)->name);
        return false;
    }
    if (node->kind == NODE_VARIABLE && g_ptr_array_find(refused, node->variable, NULL))
        return false;
    bool is_fine = true;
    for (int n = 0; n < node->count && (is_fine || is_statement(node)); n++)
        is_fine &= !node->children[n] || check_node(node->children[n], refused);
    if (!is_fine || is_statement(node))
        return is_fine;
    bool is_kept_call = node->kind == NODE_CALL && !is_pure_call(node) &&
                        (!called_function(node) || called_function(node)->unit);
    if (is_kept_call)
        refuse_call(node);
    else if (is_foreign_type(node->type))
        report_error(node->location, "this value is of type %s, which a device does not have; use double",
                     innermost_element(node->type)->name);
    else if (node->kind == NODE_OPAQUE)
        report_error(node->location, "a device cannot run %s; write it in standard C", node->text);
    else
        return true;
    return false;
}

static bool is_only_foreign(GPtrArray *objects) {
    FOR_EACH(Object, object, objects)
        if (object->kind != OBJECT_FOREIGN)
            return false;
    return objects->len > 0;
}

static void check_access(const Access *access) {

    if (!access->address.root && is_only_foreign(objects_of_lvalue(access->lvalue)))
        report_error(access->node->location,
                     "'%s' leads to memory of unknown extent, which untranslated code allocated; "
                     "pass the array itself to the region",
                     access_name(access));
}

static void check_release(Facts *facts, Node *call) {
    g_autoptr(GArray) addresses = addresses_of(facts, make_dereference(call->children[2]));
    for (guint n = 0; n < addresses->len; n++)
        if (g_array_index(addresses, Address, n).root &&
            is_host_memory(&g_array_index(addresses, Address, n)))
            report_error(
                call->children[2]->location,
                "a device can free only what the same iteration allocated; free this after the region");
}

void check_device_limits(Region *region) {
    int errors = error_count();
    g_autoptr(GPtrArray) refused = g_ptr_array_new();
    FOR_EACH(Function, clone, region->clones)
        check_node(clone->body, refused);
    check_node(region->prologue, refused);
    check_node(region->body, refused);
    if (error_count() > errors)
        return;
    const Survey survey = region->survey;
    FOR_EACH(Access, access, survey.accesses)
        check_access(access);
    FOR_EACH_NODE(node, region->body)
        if (is_call_of(node, "hybridc_deallocate"))
            check_release(survey.facts, node);
}

void check_pointer_stores(Region *region) {
    g_auto(Survey) survey = survey_tree(region->body);
    FOR_EACH(Access, access, survey.accesses)
        if (access->is_write && is_host_memory(&access->address) && contains_pointer(access->lvalue->type))
            report_error(access->node->location,
                         "this stores a pointer in '%s', which the host shares; store an index instead",
                         access_name(access));
}

static bool lies_within(GPtrArray *objects, GPtrArray *others) {
    FOR_EACH(Object, object, objects)
        if (object->kind != OBJECT_VARIABLE || !g_ptr_array_find(others, object, NULL))
            return false;
    return objects->len > 0;
}

// One call of malloc may stand for many arrays, so on the heap only the name is sure.
static bool is_surely_in(const Access *access, Node *array) {
    bool is_pointer = array->type->kind == TYPE_POINTER;
    const Variable *root = access->address.root;
    return (is_pointer && root && root->origin && is_variable(array, root->origin)) ||
           lies_within(objects_of_lvalue(access->lvalue),
                       is_pointer ? objects_of_pointer(array) : objects_of_lvalue(array));
}

void check_host_attribute(const Survey *survey, const Directive *directive) {
    FOR_EACH(ClauseItem, item, directive->arrays)
        FOR_EACH(Access, access, survey->accesses)
            if (is_host_memory(&access->address) && is_surely_in(access, item->target)) {
                report_error(access->node->location,
                             "a kernel uses '%s', which has attribute(host); drop the attribute or this use",
                             item->target_text);
                report_note(directive->location, "the attribute is here");
                break;
            }
}

GPtrArray *host_attributes_in(const Program *program) {
    GPtrArray *directives = g_ptr_array_new();
    FOR_EACH(Unit, unit, program->units)
        FOR_EACH(Directive, directive, unit->directives)
            if (directive->attributes & ATTRIBUTE_HOST)
                g_ptr_array_add(directives, directive);
    FOR_EACH(Function, function, program->functions)
        FOR_EACH_NODE(node, function->body)
            if (node->kind == NODE_DEPENDANT && (node->directive->attributes & ATTRIBUTE_HOST))
                g_ptr_array_add(directives, node->directive);
    return directives;
}

void check_host_attributes(GPtrArray *regions, const Program *program) {
    g_autoptr(GPtrArray) directives = host_attributes_in(program);
    FOR_EACH(Directive, directive, directives)
        FOR_EACH(Region, region, regions)
            check_host_attribute(&region->survey, directive);
}
