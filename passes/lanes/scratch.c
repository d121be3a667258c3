// Local arrays live in memory that each thread allocates once, so a tall column cannot overflow its stack.
#include "kernels/kernel.h"
#include "lanes/lanes.h"

static Node *bytes_of(const Type *type) {
    if (!type->extent)
        return make_integer(&type_long, MAX(type->size, 1));
    Node *length = make_extreme(OP_MAX, make_cast(&type_long, make_variable(type->extent)), make_int(1));
    return make_binary(OP_MULTIPLY, length, make_int(type->element->size));
}

Variable *move_to_thread(Node *scope, Node *declaration, Node *thread, const char *allocator) {
    Variable *local = declaration->variable;
    Type *element = local->type->kind == TYPE_ARRAY ? local->type->element : local->type;
    Variable *pointer = new_variable(local->name, pointer_to(element), local->location);
    pointer->is_device_pointer = true;
    node_append(thread,
                make_declare(pointer, make_call(allocator, pointer_to(&type_void), 3, make_int(thread->count),
                                                make_string(local->name), bytes_of(local->type))));
    *declaration =
        declaration->children[0]
            ? *located(make_assign(make_variable(local), declaration->children[0]), declaration->location)
            : *make_block();
    point_at(scope, local, pointer);
    return pointer;
}
