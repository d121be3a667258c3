#include "ir/type.h"

#include "support/arena.h"

enum { POINTER_SIZE = 8, REMEMBERED_POINTERS = 61 };

Type type_void = {.kind = TYPE_VOID, .name = "void"};
Type type_char = {.kind = TYPE_INTEGER, .name = "char", .size = 1, .is_signed = true};
Type type_unsigned_char = {.kind = TYPE_INTEGER, .name = "unsigned char", .size = 1};
Type type_int = {.kind = TYPE_INTEGER, .name = "int", .size = 4, .is_signed = true};
Type type_unsigned = {.kind = TYPE_INTEGER, .name = "unsigned int", .size = 4};
Type type_long = {.kind = TYPE_INTEGER, .name = "long", .size = 8, .is_signed = true};
Type type_unsigned_long = {.kind = TYPE_INTEGER, .name = "unsigned long", .size = 8};
Type type_double = {.kind = TYPE_FLOATING, .name = "double", .size = 8, .is_signed = true};

Type *pointer_to(Type *element) {
    // Each rewritten subscript asks for one.
    static _Thread_local Type *recent[REMEMBERED_POINTERS];
    Type **slot = &recent[(uintptr_t)element / sizeof(Type) % REMEMBERED_POINTERS];
    if (!*slot || (*slot)->element != element) {
        *slot = ARENA_NEW(Type);
        **slot = (Type){.kind = TYPE_POINTER, .size = POINTER_SIZE, .element = element};
    }
    return *slot;
}

Type *array_of(Type *element, int64_t length) {
    Type *type = ARENA_NEW(Type);
    *type = (Type){.kind = TYPE_ARRAY, .size = length * element->size, .element = element, .length = length};
    return type;
}

Type *array_of_extent(Type *element, Variable *extent) {
    Type *type = ARENA_NEW(Type);
    *type = (Type){.kind = TYPE_ARRAY, .element = element, .length = -1, .extent = extent};
    return type;
}

bool is_integer(const Type *type) {
    return type->kind == TYPE_INTEGER || type->kind == TYPE_BOOL;
}

bool is_arithmetic(const Type *type) {
    return is_integer(type) || type->kind == TYPE_FLOATING;
}

bool is_scalar(const Type *type) {
    return is_arithmetic(type) || type->kind == TYPE_POINTER;
}

bool is_variable_length(const Type *type) {
    return type->kind == TYPE_ARRAY && (type->extent || is_variable_length(type->element));
}

bool is_variably_modified(const Type *type) {
    bool has_element = type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER;
    return has_element && (type->extent || is_variably_modified(type->element));
}

bool contains_pointer(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return contains_pointer(type->element);
    if (type->kind == TYPE_RECORD)
        FOR_EACH(Field, field, type->record->fields)
            if (contains_pointer(field->type))
                return true;
    return type->kind == TYPE_POINTER;
}

Type *innermost_element(Type *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

bool types_equal(const Type *a, const Type *b) {
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case TYPE_ARRAY:
        return a->length == b->length && a->extent == b->extent && types_equal(a->element, b->element);
    case TYPE_POINTER:
    case TYPE_FUNCTION:
        return types_equal(a->element, b->element);
    case TYPE_RECORD:
        return a->record == b->record;
    default:
        return a->name == b->name || g_str_equal(a->name, b->name);
    }
}

int64_t element_count(Type *type) {
    int64_t size = innermost_element(type)->size;
    return size > 0 ? type->size / size : 0;
}
