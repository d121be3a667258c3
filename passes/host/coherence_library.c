// Acquires what a function without source will touch, by its table of effects. Where the arguments can be
// written twice, that stands before the call as it is. Otherwise the call is staged: see call_text.h.
#include "analysis/call_graph.h"
#include "analysis/library_effects.h"
#include "host/call_text.h"
#include "host/coherence_checks.h"
#include "host/edit.h"
#include "host/identity.h"
#include "host/messages.h"
#include "ir/build.h"
#include "support/diagnostics.h"

#include <string.h>

// The values of mmap's arguments that matter here, which all systems share.
enum { MMAP_PROTECTION = 2, MMAP_FLAGS = 3, MMAP_READABLE = 1, MMAP_SHARED = 1 };

typedef struct {
    Program *program;
    const Place *place;
    Node *node;
    bool is_staged;
    bool needs_staging;
    GPtrArray *before, *after; // calls, as strings
} Call;

static Node *argument_at(const Call *call, int position) {
    return call->node->children[position + 1];
}

static bool has_argument(const Call *call, int position) {
    return position + 1 < call->node->count;
}

static const char *argument_text(Call *call, int position) {
    if (call->is_staged)
        return held_argument(call->place->unit, call->node, position);
    call->needs_staging |= !is_repeatable(argument_at(call, position));
    return call->needs_staging ? ""
                               : checked_value_text(call->place->unit, argument_at(call, position), NULL);
}

static void add(GPtrArray *calls, const char *text) {
    add_unique(calls, (char *)g_intern_string(text));
}

static const char *size_text(Call *call, const char *positions) {
    if (!positions[1])
        return argument_text(call, positions[0] - '0');
    return arena_format("(HybridcSize)(%s) * (%s)", argument_text(call, positions[0] - '0'),
                        argument_text(call, positions[1] - '0'));
}

static bool has_size(const Call *call, const Function *function) {
    const char *size = library_effects(function)->size;
    return size[0] && has_argument(call, size[strlen(size) - 1] - '0');
}

static void acquire_allocation(Call *call, int position, bool will_write) {
    add(call->before, arena_format("hybridc_acquire(%s, %d)", argument_text(call, position), will_write));
}

static void acquire_bytes(Call *call, int position, const char *size, const char *verb) {
    add(call->before, arena_format("hybridc_%s(%s, %s)", verb, argument_text(call, position), size));
}

static int find_use(const Call *call, const Function *function, int first, ArgumentUse use) {
    while (has_argument(call, first) && argument_use(function, call->node, first) != use)
        first++;
    return has_argument(call, first) ? first : -1;
}

// A call through a pointer may reach a function that keeps the memory, so the host gets its contents.
static void release(Call *call, const Function *function, int position) {
    if (!called_function(call->node) || (library_effects(function)->flags & EFFECT_COPIES))
        acquire_allocation(call, position, false);
    add(call->before, arena_format("hybridc_release(%s)", argument_text(call, position)));
}

static bool fills(const Function *function) {
    return moves_strips() && (library_effects(function)->flags & EFFECT_FILLS);
}

static const char *sized_write(const Function *function) {
    return fills(function) ? "overwrite" : "write";
}

static void use_memory(Call *call, const Function *function, int position, ArgumentUse use) {
    bool will_write = use != USE_READ && use != USE_READ_SIZED;
    if (use != USE_RELEASE && !called_function(call->node))
        use = USE_WRITE; // the other arguments may mean something else to the function that is reached
    if (use == USE_RELEASE)
        release(call, function, position);
    else if (use == USE_SET_END || use == USE_SET_NEW)
        acquire_bytes(call, position, "sizeof(void *)", "write");
    else if ((use == USE_READ_SIZED || use == USE_WRITE_SIZED) && has_size(call, function))
        acquire_bytes(call, position, size_text(call, library_effects(function)->size),
                      will_write ? sized_write(function) : "read");
    else
        acquire_allocation(call, position, will_write);
}

static const GPtrArray *reached_through(const Call *call, const Node *argument) {
    if (argument->type->kind == TYPE_POINTER)
        return reachable_objects(objects_of_pointer(argument));
    return is_lvalue(argument) ? reachable_objects(objects_of_lvalue(argument)) : call->program->objects;
}

static bool is_mirrored_pointer(const Node *argument) {
    return argument->type->kind == TYPE_POINTER && needs_check(objects_of_pointer(argument));
}

static void use_argument(Call *call, const Function *function, int position) {
    Node *argument = argument_at(call, position);
    ArgumentUse use = argument_use(function, call->node, position);
    if ((library_effects(function)->flags & EFFECT_ONE_SIDED) && is_mirrored_pointer(argument))
        add(call->before, arena_format("hybridc_expose(%s)", argument_text(call, position)));
    if (use == USE_KEEP)
        acquire_objects(call->before, escaped_objects(), true);
    else if (use == USE_DEEP)
        acquire_objects(call->before, reached_through(call, argument), true);
    else if (use != USE_NONE && use != USE_CALLBACK && needs_check(objects_of_pointer(argument)))
        use_memory(call, function, position, use);
}

// Returns -1 unless it is a constant, or several joined by `|`.
static int64_t flag_value(Node *flags) {
    flags = without_casts(flags);
    if (flags->kind == NODE_BINARY && flags->op == OP_BIT_OR)
        return flag_value(flags->children[0]) | flag_value(flags->children[1]);
    return flags->kind == NODE_INTEGER ? flags->integer : -1;
}

// Others may look at a shared mapping at any time, so it must not go stale.
static bool may_go_stale(const Call *call, const Function *allocator) {
    if (!g_str_has_prefix(library_name(allocator), "mmap"))
        return true;
    return has_argument(call, MMAP_FLAGS) && !(flag_value(argument_at(call, MMAP_FLAGS)) & MMAP_SHARED) &&
           (MAX(flag_value(argument_at(call, MMAP_PROTECTION)), 0) & MMAP_READABLE);
}

static const Place *body_around(const Place *place) {
    while (place->outer)
        place = place->outer;
    return place;
}

static void register_allocation(Call *call, const Function *function) {
    const LibraryEffects *effects = library_effects(function);
    const Object *heap = mirrored_heap_of(call->node);
    if (!heap || !may_go_stale(call, function))
        return;
    int slot = find_use(call, function, 0, USE_SET_NEW);
    const char *address = slot < 0 ? HELD_RESULT : arena_format("*(void **)%s", argument_text(call, slot));
    const char *size =
        has_size(call, function) ? size_text(call, effects->size) : "__builtin_strlen(" HELD_RESULT ") + 1";
    const char *arguments = arena_format("%s, %s, %ld, 0", address, size, object_number(heap));
    if (effects->flags & EFFECT_ON_STACK)
        add(call->after, arena_format("hybridc_enter(&hybridc_scope_%d, %s)",
                                      enclosing_scope(body_around(call->place)), arguments));
    else
        add(call->after,
            arena_format("if (%s) hybridc_register(%s)",
                         slot < 0 ? HELD_RESULT " && (long)" HELD_RESULT " != -1" : "!" HELD_RESULT,
                         arguments));
}

static void remark_on_unknown(const Call *call, const Function *function) {
    if (function && !(library_effects(function)->flags & EFFECT_ONE_SIDED) && needs_check(escaped_objects()))
        report_remark(
            call->node->location,
            "'%s' has no source, so all arrays that such functions were ever given return to the host "
            "before it; if it touches only its arguments, and only during the call, say "
            "'#pragma hybrid library(%s)'",
            function->name, function->name);
}

static void apply_direct_effects(Call *call, const Function *function) {
    unsigned flags = library_effects(function)->flags;
    if (flags & EFFECT_ALLOCATES)
        register_allocation(call, function);
    // setjmp returns twice, so nothing may stand around it.
    if ((flags & (EFFECT_MARKS | EFFECT_UNWINDS)) && has_argument(call, 0) &&
        any_registered(call->program->objects))
        wrap_expression(call->place->unit, argument_at(call, 0),
                        flags & EFFECT_MARKS ? "HYBRIDC_MARK(" : "HYBRIDC_UNWIND(", ")");
}

// What is filled comes last, since it may overlap what is read.
static void use_arguments(Call *call, const Function *function) {
    int filled = function && fills(function) ? find_use(call, function, 0, USE_WRITE_SIZED) : -1;
    for (int n = 0; has_argument(call, n); n++)
        if (n != filled)
            use_argument(call, function, n);
    if (filled >= 0)
        use_argument(call, function, filled);
}

static bool takes_mirrored_memory(const Call *call) {
    for (int n = 0; has_argument(call, n); n++)
        if (is_mirrored_pointer(argument_at(call, n)))
            return true;
    return false;
}

// Of a call that does not go to a wrapper.
static void check_request(const Call *call, const Function *function) {
    unsigned flags = library_effects(function)->flags;
    if (!called_function(call->node) && (flags & (EFFECT_POSTS | EFFECT_COMPLETES)) &&
        any_registered(call->program->objects))
        report_error(
            call->node->location,
            "this call may reach '%s' through a pointer, so its request cannot be followed; call it by name",
            function->name);
    else if ((flags & EFFECT_POSTS) && takes_mirrored_memory(call))
        report_error(
            call->node->location,
            "the request of '%s' cannot be followed, and regions use its memory; use a call of MPI 3.1",
            function->name);
}

static void apply_effects(Call *call, const Function *function) {
    unsigned flags = library_effects(function)->flags;
    if (!(flags & (EFFECT_MARKS | EFFECT_UNWINDS)))
        use_arguments(call, function);
    if (flags & EFFECT_UNKNOWN) {
        acquire_objects(call->before, escaped_objects(), true);
        remark_on_unknown(call, function);
    }
    if (!function)
        return;
    if (flags & EFFECT_TAKES_LIST)
        acquire_objects(call->before, variadic_objects(), strstr(function->name, "scanf") != NULL);
    if (flags & (EFFECT_READS_CLOCK | EFFECT_RUNS_AT_EXIT))
        add(call->before, "hybridc_wait()");
    if (called_function(call->node))
        apply_direct_effects(call, function);
    if (!call->is_staged)
        check_request(call, function);
}

static void plan_call(Call *call) {
    g_ptr_array_set_size(call->before, 0);
    g_ptr_array_set_size(call->after, 0);
    g_autoptr(GPtrArray) targets = call_targets(call->node);
    FOR_EACH(Function, target, targets)
        if (!target->body && (called_function(call->node) || !has_runtime_namesake(target)))
            apply_effects(call, target);
    if (may_call_foreign(call->node))
        apply_effects(call, NULL);
}

static bool has_launching_operand(const Node *call) {
    for (int n = 0; n < call->count; n++)
        if (may_launch(call->children[n]))
            return true;
    return false;
}

void guard_library_call(Program *program, const Place *place) {
    if (redirect_heap_call(place) || redirect_mpi_call(place->unit, place->node))
        return;
    g_autoptr(GPtrArray) before = g_ptr_array_new();
    g_autoptr(GPtrArray) after = g_ptr_array_new();
    Call call = {program, place, place->node, false, false, before, after};
    plan_call(&call);
    if (!before->len && !after->len)
        return;
    if (call.node->span.first && (call.needs_staging || after->len || has_launching_operand(call.node))) {
        call.is_staged = true;
        plan_call(&call);
        stage_call(place->unit, call.node, each_followed_by(before, "; "), each_followed_by(after, "; "));
    } else {
        wrap_expression(place->unit, call.node,
                        arena_format("%s(%s", place->is_beside_launch ? "HYBRIDC_AT_ONCE" : "",
                                     each_followed_by(before, ", ")),
                        ")");
    }
}
