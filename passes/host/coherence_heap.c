// Sends C's own allocation functions to the runtime's namesakes, which know that new memory needs no upload.
#include "analysis/library_effects.h"
#include "host/call_text.h"
#include "host/coherence_checks.h"
#include "host/edit.h"
#include "host/identity.h"
#include "ir/node.h"

typedef struct {
    const char *name, *result, *parameters, *arguments;
} Namesake;

static const Namesake namesakes[] = {
    {"malloc", "void *", "HybridcSize size", "size"},
    {"calloc", "void *", "HybridcSize count, HybridcSize size", "count, size"},
    {"realloc", "void *", "void *address, HybridcSize size", "address, size"},
    {"aligned_alloc", "void *", "HybridcSize alignment, HybridcSize size", "alignment, size"},
    {"posix_memalign", "int ", "void **address, HybridcSize alignment, HybridcSize size",
     "address, alignment, size"},
    {"free", NULL, NULL, NULL},
};

static const Namesake *namesake_of(const Function *function) {
    for (size_t n = 0; function && !function->body && n < G_N_ELEMENTS(namesakes); n++)
        if (g_str_equal(library_name(function), namesakes[n].name))
            return &namesakes[n];
    return NULL;
}

bool has_runtime_namesake(const Function *function) {
    return namesake_of(function) != NULL;
}

static Object *mirrored_heap_among(const GPtrArray *objects, const Node *call) {
    FOR_EACH(Object, object, objects)
        if (object->kind == OBJECT_HEAP && object->is_mirrored && (!call || object->node == call))
            return object;
    return NULL;
}

// It is the call's result, or else what an argument comes to lead to.
Object *mirrored_heap_of(const Node *call) {
    if (call->type->kind == TYPE_POINTER)
        return mirrored_heap_among(objects_of_pointer(call), call);
    Object *heap = NULL;
    for (int n = 1; !heap && n < call->count; n++)
        if (call->children[n]->type->kind == TYPE_POINTER)
            heap = mirrored_heap_among(reachable_objects(objects_of_pointer(call->children[n])), call);
    return heap;
}

bool redirect_heap_call(const Place *place) {
    const Node *call = place->node;
    const Namesake *namesake = namesake_of(called_function(call));
    if (!namesake || call->count < 2 || !call->span.first)
        return false;
    const Object *heap = namesake->result ? mirrored_heap_of(call) : NULL;
    if (namesake->result ? !heap : !any_registered(objects_of_pointer(call->children[1])))
        return false;
    edit_replace(place->unit, call->children[0]->span, arena_format("hybridc_%s", namesake->name));
    int opening = opening_parenthesis(place->unit, call);
    if (heap)
        edit_wrap(place->unit, (Span){opening, opening}, "", arena_format("%ld, ", object_number(heap)));
    return true;
}

void redirect_heap_mention(Program *program, Unit *unit, const Node *mention) {
    const Namesake *namesake = namesake_of(mention->function);
    if (!namesake || !mention->span.first || !mirrored_heap_among(program->objects, NULL))
        return;
    if (!namesake->result) {
        edit_replace(unit, mention->span, "hybridc_free");
        return;
    }
    const Object *heap = indirect_heap(mention->function);
    if (!heap->is_mirrored && !g_str_equal(namesake->name, "realloc") &&
        !g_str_equal(namesake->name, "posix_memalign"))
        return;
    // Weak, so that pointers to it from all files are equal.
    const char *name = external_name("any", namesake->name);
    const char *head = arena_format("%s%s(%s)", namesake->result, name, namesake->parameters);
    include_access_header(unit);
    edit_prepend(unit, arena_format("__attribute__((weak)) %s;\n%s { return hybridc_%s(%ld, %s); }", head,
                                    head, namesake->name, object_number(heap), namesake->arguments));
    edit_replace(unit, mention->span, name);
}
