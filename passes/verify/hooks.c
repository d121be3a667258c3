// Makes serial code log what it stores. Variables that die within a region are left out: by name where they
// are stored to by name, and otherwise by their addresses, which the code notes as it takes them.
#include "verify/hooks.h"

#include "analysis/library_effects.h"
#include "analysis/points_to.h"
#include "host/accesses.h"
#include "host/edit.h"

typedef struct {
    const Hooking *hooking;
    GHashTable *declared; // the variables of a nest's loop
    GPtrArray *counters;  // of the loops around the current node; NULL for one that cannot be shown
} Walk;

static bool is_local(const Walk *walk, const Variable *variable) {
    bool is_callee = walk->hooking->tree == walk->hooking->function->body;
    return variable && (is_callee ? variable->storage <= STORAGE_PARAMETER
                                  : g_hash_table_contains(walk->declared, variable));
}

static int add_hook(const Walk *walk, Hook hook) {
    static int count;
    Hook *added = ARENA_NEW(Hook);
    *added = hook;
    added->number = count++;
    g_ptr_array_add(walk->hooking->hooks, added);
    return added->number;
}

static void hook_store(const Walk *walk, const Node *store) {
    Node *lvalue = store->children[0];
    // The likes of `__real__ z`.
    while (lvalue->kind == NODE_OPAQUE && lvalue->count == 1)
        lvalue = lvalue->children[0];
    Variable *variable = holding_variable(lvalue);
    if (is_local(walk, variable) || !lvalue->span.first)
        return;
    if (variable)
        give_address(variable);
    int number =
        add_hook(walk, (Hook){.is_store = true, .variable = variable, .objects = objects_of_lvalue(lvalue)});
    const char *arguments =
        describe_store(walk->hooking, number, lvalue, store->op != OP_NONE, walk->counters);
    wrap_lvalue(walk->hooking->unit, lvalue, arena_format("HYBRIDC_LOGGED(%s", arguments));
}

static void hook_address(const Walk *walk, Node *lvalue) {
    while (lvalue->kind == NODE_MEMBER || ((lvalue->kind == NODE_INDEX || lvalue->kind == NODE_DEREFERENCE) &&
                                           lvalue->children[0]->kind == NODE_DECAY))
        lvalue = lvalue->kind == NODE_MEMBER ? lvalue->children[0] : lvalue->children[0]->children[0];
    Variable *variable = lvalue->kind == NODE_VARIABLE ? lvalue->variable : NULL;
    bool dies = lvalue->kind == NODE_LITERAL || is_local(walk, variable);
    bool may_be_scratch =
        variable && (variable->storage <= STORAGE_PARAMETER ||
                     (lvalue->type->size > 0 && g_ptr_array_find(walk->hooking->scratch, variable, NULL)));
    if (!lvalue->span.first || !(dies || may_be_scratch))
        return;
    int number = add_hook(walk, (Hook){.is_local = dies, .variable = variable});
    wrap_expression(walk->hooking->unit, lvalue, arena_format("HYBRIDC_LOGGED_LOCAL(%d, ", number), ")");
}

static int hook_pointee(const Walk *walk, Node *pointer, Type *element) {
    int number = add_hook(walk, (Hook){.is_store = true, .objects = objects_of_pointer(pointer)});
    describe_library_store(walk->hooking, number, pointer, element);
    return number;
}

// What memcpy and its kin move, by the first argument whose type tells.
static Type *moved_type(const Node *call) {
    for (int n = 1; n < call->count; n++) {
        Type *type = without_casts(call->children[n])->type;
        if (type->kind == TYPE_POINTER && innermost_element(type->element)->size > 1)
            return innermost_element(type->element);
    }
    return &type_void;
}

static void hook_sized_store(const Walk *walk, const Node *call, int position) {
    Unit *unit = walk->hooking->unit;
    Node *start = call->children[position + 1],
         *size = call->children[library_effects(called_function(call))->size[0] - '0' + 1];
    int number = hook_pointee(walk, start, moved_type(call));
    wrap_expression(unit, call, "HYBRIDC_LOGGED_CALL(", ")");
    wrap_expression(unit, start, arena_format("HYBRIDC_LOGGED_ARGUMENT(%d, hybridc_start, ", number), ")");
    wrap_expression(unit, size, arena_format("HYBRIDC_LOGGED_ARGUMENT(%d, hybridc_size, ", number), ")");
}

static void hook_library_call(const Walk *walk, const Node *call) {
    const Function *function = called_function(call);
    Unit *unit = walk->hooking->unit;
    if (library_effects(function)->flags & EFFECT_ALLOCATES)
        wrap_expression(unit, call, "hybridc_log_allocation(", ")");
    for (int n = 0; n < call->count - 1; n++) {
        Node *argument = call->children[n + 1];
        ArgumentUse use = argument_use(function, call, n);
        if (use == USE_RELEASE)
            wrap_expression(unit, argument, "hybridc_log_release(", ")");
        else if (use == USE_WRITE_SIZED)
            hook_sized_store(walk, call, n);
        else if (is_math_result(call, n))
            wrap_expression(unit, argument,
                            arena_format("&HYBRIDC_LOGGED(%d, 0, (0), *(",
                                         hook_pointee(walk, argument, argument->type->element)),
                            "))");
    }
}

// One whose name means the same all through the body.
static Variable *visible_counter(Node *loop) {
    LoopHeader header;
    if (!match_loop_header(loop, &header) || !is_integer(header.counter->type) ||
        header.counter->type->is_volatile)
        return NULL;
    FOR_EACH_NODE(node, loop->children[FOR_BODY])
        if (node->kind == NODE_DECLARE && g_strcmp0(node->variable->name, header.counter->name) == 0)
            return NULL;
    return header.counter;
}

// Parents come first, so that their wraps are outside. An array that is only subscripted gives no address
// away.
static void visit(const Walk *walk, Node *node, bool is_subscripted) {
    const Hooking *hooking = walk->hooking;
    if (!node || (node != hooking->tree && g_hash_table_contains(hooking->skipped, node)) ||
        (node->kind == NODE_DECLARE && node->variable->is_extent))
        return;
    if (stored_lvalue(node))
        hook_store(walk, node);
    else if (node->kind == NODE_ADDRESS ||
             (node->kind == NODE_DECAY && (!is_subscripted || node->children[0]->kind == NODE_LITERAL)))
        hook_address(walk, node->children[0]);
    else if (*library_call_name(node) && node->span.first)
        hook_library_call(walk, node);
    for (int n = 0; n < node->count; n++) {
        bool is_body = node->kind == NODE_FOR && n == FOR_BODY;
        if (is_body)
            g_ptr_array_add(walk->counters, visible_counter(node));
        visit(walk, node->children[n],
              n == 0 && (node->kind == NODE_INDEX || node->kind == NODE_DEREFERENCE));
        g_ptr_array_set_size(walk->counters, (gint)walk->counters->len - is_body);
    }
}

void add_hooks(const Hooking *hooking) {
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE(node, hooking->tree)
        if (node->kind == NODE_DECLARE && node->variable->storage != STORAGE_FILE)
            g_hash_table_add(declared, node->variable);
    g_autoptr(GPtrArray) counters = g_ptr_array_new();
    visit(&(Walk){hooking, declared, counters}, hooking->tree, false);
}
