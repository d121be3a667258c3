// Which memory needs checks, and the text of those that stand apart from their access.
#include "host/coherence_checks.h"

#include "host/edit.h"
#include "host/identity.h"
#include "host/messages.h"
#include "host/tokens.h"
#include "ir/build.h"

// The runtime copies what is not registered to the device and back in each region. A library's caller
// may register its own arrays, with hybridc_keep.
bool is_registered(const Object *object) {
    if (object->kind == OBJECT_FOREIGN)
        return library_number() != 0;
    if (object->kind == OBJECT_VARIABLE)
        return object->is_mirrored && object->variable->name && !object->variable->is_register &&
               !object->variable->is_extent;
    return object->is_mirrored && (object->kind == OBJECT_HEAP || object->kind == OBJECT_LITERAL);
}

static void add_registered(GPtrArray *found, const GPtrArray *objects) {
    FOR_EACH(Object, object, objects)
        if (is_registered(object))
            add_unique(found, object);
}

// Untranslated code may hand back a pointer to anything that it can name.
GPtrArray *registered_among(const GPtrArray *objects) {
    GPtrArray *found = g_ptr_array_new();
    add_registered(found, objects);
    FOR_EACH(Object, object, objects)
        if (object->kind == OBJECT_FOREIGN)
            add_registered(found, escaped_objects());
    return found;
}

bool any_registered(const GPtrArray *objects) {
    g_autoptr(GPtrArray) registered = registered_among(objects);
    return registered->len > 0;
}

static bool is_read_only(const Object *object) {
    if (object->kind != OBJECT_VARIABLE)
        return object->node && object->node->kind == NODE_STRING;
    Type *type = object->variable->type;
    return object->variable->storage >= STORAGE_STATIC_LOCAL &&
           (type->is_const || innermost_element(type)->is_const);
}

bool needs_check(const GPtrArray *objects) {
    g_autoptr(GPtrArray) registered = registered_among(objects);
    FOR_EACH(Object, object, registered)
        if (!is_read_only(object))
            return true;
    return false;
}

void acquire_objects(GPtrArray *calls, const GPtrArray *objects, bool will_write) {
    g_autoptr(GPtrArray) registered = registered_among(objects);
    FOR_EACH(Object, object, registered) {
        const char *call = arena_format("hybridc_acquire_object(%ld, %d)", object_number(object), will_write);
        if (!is_read_only(object))
            add_unique(calls, (char *)g_intern_string(call));
    }
}

void acquire_loads(GPtrArray *calls, Node *value) {
    g_autoptr(GArray) accesses = accesses_in(make_evaluate(value), NULL);
    for (guint n = 0; n < accesses->len; n++)
        acquire_objects(calls, objects_of_lvalue(g_array_index(accesses, HostAccess, n).lvalue), false);
}

const char *each_followed_by(const GPtrArray *strings, const char *text) {
    g_autoptr(GString) joined = g_string_new(NULL);
    FOR_EACH(char, string, strings)
        g_string_append_printf(joined, "%s%s", string, text);
    return arena_format("%s", joined->str);
}

static bool is_checked(const Node *node) {
    return is_lvalue(node) && node->type->kind != TYPE_ARRAY && needs_check(objects_of_lvalue(node));
}

bool is_repeatable(Node *expression) {
    FOR_EACH_NODE(node, expression)
        if (stored_lvalue(node) || node->kind == NODE_CALL || node->kind == NODE_LITERAL ||
            node->kind == NODE_STATEMENTS || node->kind == NODE_OPAQUE || node->type->is_volatile ||
            (is_checked(node) && addressable_part(node) != node))
            return false;
    return expression->span.first > 0;
}

static const char *checked_text(const Unit *unit, Node *expression, bool is_loaded, GPtrArray *current) {
    g_autoptr(GArray) accesses = accesses_in(expression, NULL);
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    for (guint n = 0; n < accesses->len; n++)
        if (is_checked(g_array_index(accesses, HostAccess, n).lvalue))
            g_ptr_array_add(loads, g_array_index(accesses, HostAccess, n).lvalue);
    if (is_loaded && is_checked(expression))
        g_ptr_array_add(loads, expression);
    for (guint n = 0; current && n < current->len; n++)
        g_ptr_array_remove(loads, current->pdata[n]);
    if (!loads->len)
        return source_text(unit, expression_span(unit, expression));

    g_autoptr(GString) text = g_string_new(NULL);
    for (int index = expression->span.first; index <= expression->span.last; index++) {
        FOR_EACH(Node, load, loads)
            if (load->span.first == index)
                append_token(text, "HYBRIDC_READ(");
        append_token(text, token_at(unit, index)->text);
        FOR_EACH(Node, load, loads)
            if (load->span.last == index)
                append_token(text, ")");
    }
    return arena_format("%s", text->str);
}

const char *checked_value_text(const Unit *unit, Node *expression, GPtrArray *current) {
    const char *text = checked_text(unit, expression, true, current);
    return contains_kind(expression, NODE_COMMA) ? arena_format("(%s)", text) : text;
}

const char *checked_lvalue_text(const Unit *unit, Node *lvalue, GPtrArray *current) {
    return checked_text(unit, lvalue, false, current);
}

static bool uses_mpi;

void choose_strips(const Program *program) {
    uses_mpi = mpi_folder(program) != NULL;
}

bool moves_strips(void) {
    return uses_mpi;
}

void include_access_header(Unit *unit) {
    if (uses_mpi)
        edit_prepend(unit, "#define HYBRIDC_MOVES_STRIPS 1");
    edit_prepend(unit, "#include \"hybridc_access.h\"");
}
