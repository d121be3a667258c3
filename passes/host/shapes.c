// The runtime keeps extents by address, so a shape follows its pointer everywhere. The pragma may stand
// before or after the pointer is set.
#include "host/shapes.h"

#include "host/coherence_checks.h"
#include "host/edit.h"
#include "host/identity.h"
#include "ir/build.h"

#include <inttypes.h>

typedef struct {
    const Directive *directive;
    const ClauseItem *item;
    const char *name;    // of the HybridcShape
    const Object *owner; // of the memory
    int tables;          // how many dimensions are arrays of pointers
    const Type *element;
    int array_levels; // between the last pointer and `element`
} Shape;

static bool has_unknown_extent(const Object *object) {
    return object->kind == OBJECT_FOREIGN || (object->kind == OBJECT_VARIABLE &&
                                              !object->variable->type->size && !object->variable->is_defined);
}

static const GPtrArray *objects_of_item(const ClauseItem *item) {
    Node *target = item->target;
    return target->type->kind == TYPE_POINTER ? objects_of_pointer(target) : objects_of_lvalue(target);
}

// Returns false if the shape tells the runtime nothing.
static bool describe_shape(Shape *shape) {
    const Directive *directive = shape->directive;
    const Type *type = shape->item->target->type;
    if ((directive->attributes & ATTRIBUTE_AUTO_DOM) || !directive->sizes->len || !type->element)
        return false;
    FOR_EACH(DomainSize, size, directive->sizes)
        if (!size->value)
            return false;
    shape->element = type->element;
    for (guint n = 1; n < directive->sizes->len && shape->element->element; n++) {
        if (shape->element->kind == TYPE_POINTER && shape->array_levels > 0)
            break;
        ++*(shape->element->kind == TYPE_POINTER ? &shape->tables : &shape->array_levels);
        shape->element = shape->element->element;
    }
    const GPtrArray *objects = objects_of_item(shape->item);
    FOR_EACH(Object, object, shape->tables ? reachable_objects(objects) : objects)
        if (!shape->owner && object->is_mirrored && has_unknown_extent(object))
            shape->owner = object;
    return shape->owner != NULL;
}

// The sizes of a `void *` count bytes.
static const char *element_size(const Shape *shape) {
    if (!is_variable_length(shape->element))
        return arena_format("%" PRId64, MAX(shape->element->size, 1));
    g_autofree char *stars = g_strnfill((gsize)shape->tables + (gsize)shape->array_levels + 1, '*');
    return arena_format("sizeof %s(%s)", stars, shape->item->target_text);
}

static const char *shape_declaration(const Shape *shape) {
    g_autoptr(GString) sizes = g_string_new(NULL);
    FOR_EACH(DomainSize, size, shape->directive->sizes) {
        g_autoptr(GPtrArray) calls = g_ptr_array_new();
        acquire_loads(calls, size->value);
        g_string_append_printf(sizes, ", (long)(%s%s)", each_followed_by(calls, ", "), size->text);
    }
    return arena_format("HYBRIDC_SHAPE(%s, %ld, %s, %d%s); ", shape->name, object_number(shape->owner),
                        element_size(shape), shape->tables, sizes->str);
}

// A member is loaded by the runtime, since its struct may not exist.
static const char *stating_call(const Shape *shape) {
    Node *target = shape->item->target;
    bool is_slot = target->type->kind == TYPE_POINTER && target->kind != NODE_VARIABLE;
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    acquire_loads(calls, is_slot ? make_address(target) : target);
    return arena_format("(%shybridc_state_shape%s(HYBRIDC_POINTER(%s%s), &%s))",
                        each_followed_by(calls, ", "), is_slot ? "_at" : "", is_slot ? "&" : "",
                        shape->item->target_text, shape->name);
}

static bool sets(Node *node, const Node *pointer) {
    if (node->kind == NODE_ASSIGN)
        return node->op == OP_NONE && nodes_equal(node->children[0], pointer);
    for (int n = 1; node->kind == NODE_CALL && n < node->count; n++) {
        const Node *argument = without_casts(node->children[n]);
        if (argument->kind == NODE_ADDRESS && nodes_equal(argument->children[0], pointer))
            return true;
    }
    return false;
}

// Whether the function gives the pointer its first value after a token.
static bool is_set_only_after(const Function *function, const Node *pointer, int token) {
    bool is_variable_unset = false, is_set_later = false;
    FOR_EACH_NODE(node, function->body) {
        if (sets(node, pointer) && node->span.first < token)
            return false;
        is_set_later |= sets(node, pointer);
        is_variable_unset |= node->kind == NODE_DECLARE && is_variable(pointer, node->variable) &&
                             node->variable->storage == STORAGE_AUTOMATIC && !node->children[0];
    }
    return is_set_later && (pointer->kind != NODE_VARIABLE || is_variable_unset);
}

static bool can_state_at_pragma(const Shape *shape, const Function *function) {
    const Node *target = shape->item->target;
    FOR_EACH_NODE(part, shape->item->target)
        if (is_lvalue(part) && part->type->kind == TYPE_POINTER &&
            (part != target || part->kind == NODE_VARIABLE) &&
            is_set_only_after(function, part, shape->directive->token))
            return false;
    return true;
}

static void follow_assignments(const Shape *shape, Unit *unit, Node *block) {
    FOR_EACH_NODE(node, block)
        if (node->span.first > shape->directive->token && sets(node, shape->item->target))
            wrap_expression(unit, node,
                            arena_format("HYBRIDC_THEN%s(%s, ", node->type->kind == TYPE_VOID ? "_VOID" : "",
                                         stating_call(shape)),
                            ")");
}

const char *state_shapes(Unit *unit, Function *function, Node *block, const Node *dependant) {
    g_autoptr(GString) text = g_string_new(NULL);
    const Directive *directive = dependant->directive;
    FOR_EACH(ClauseItem, item, directive->arrays) {
        const char *name = arena_format("hybridc_shape_%d_%u", dependant->location.line, item_index);
        Shape shape = {.directive = directive, .item = item, .name = name};
        if (!describe_shape(&shape))
            continue;
        g_string_append(text, shape_declaration(&shape));
        if (can_state_at_pragma(&shape, function))
            g_string_append_printf(text, "HYBRIDC_AMONG_DECLARATIONS(%s_stated, %s); ", name,
                                   stating_call(&shape));
        follow_assignments(&shape, unit, block);
    }
    return arena_format("%s", text->str);
}

static void add_dereferenced(GPtrArray *names, Node *expression) {
    FOR_EACH_NODE(node, expression)
        if ((node->kind == NODE_DEREFERENCE || node->kind == NODE_INDEX) &&
            node->children[0]->kind == NODE_VARIABLE)
            add_unique(names, (char *)node->children[0]->variable->name);
}

// A region may run before the struct that holds the pointer or its sizes exists.
static const char *stating_function(const Shape *shape, const char *name) {
    g_autoptr(GPtrArray) pointers = g_ptr_array_new();
    add_dereferenced(pointers, shape->item->target);
    FOR_EACH(DomainSize, size, shape->directive->sizes)
        add_dereferenced(pointers, size->value);
    return arena_format("void %s(void) { if (%s1) { %s%s; } }", name, each_followed_by(pointers, " && "),
                        shape_declaration(shape), stating_call(shape));
}

const char *state_file_shapes(const Program *program, Unit *caller, const GPtrArray *objects) {
    g_autoptr(GString) calls = g_string_new(NULL);
    FOR_EACH(Unit, unit, program->units)
        FOR_EACH(Directive, directive, unit->directives)
            FOR_EACH(ClauseItem, item, directive->arrays) {
                Shape shape = {.directive = directive, .item = item, .name = "hybridc_shape"};
                if (!describe_shape(&shape) || !g_ptr_array_find((GPtrArray *)objects, shape.owner, NULL))
                    continue;
                const char *name =
                    arena_format("hybridc_shape%u_%u_%u", unit_index, directive_index, item_index);
                include_access_header(unit);
                edit_prepend(unit, arena_format("void %s(void);", name));
                edit_prepend(caller, arena_format("void %s(void);", name));
                edit_append(unit, stating_function(&shape, name));
                g_string_append_printf(calls, "%s(); ", name);
            }
    return arena_format("%s", calls->str);
}
