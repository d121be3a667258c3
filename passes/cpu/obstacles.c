// What keeps a region from having a kernel on the CPU. Its loop then runs as written, under OpenMP's pragmas.
#include "cpu/cpu.h"
#include "kernels/sharing.h"
#include "support/diagnostics.h"

// In nodes. A compiler's time grows faster than the length of a function.
enum { LARGEST_REGION = 60000 };

static const char *node_obstacle(const Node *node) {
    if (node->kind == NODE_CALL && !is_pure_call(node))
        return called_function(node) ? arena_format("it calls '%s'", called_function(node)->name)
                                     : "it calls through a pointer";
    if (node->type && node->type->is_volatile)
        return "it uses volatile memory";
    return node->kind == NODE_RETURN ? "it may end the program" : NULL;
}

static const char *outer_obstacle(const Region *region, const Outer *outer) {
    if (outer->function)
        return "it takes the address of a function";
    if (!outer->origin || outer->table ||
        !(mentions(region->body, outer->variable) || mentions(region->prologue, outer->variable)))
        return NULL;
    if (outer->origin->is_thread_local)
        return arena_format("'%s' is thread-local", outer->origin->name);
    if (!outer->text && !outer->part && outer->origin->storage != STORAGE_FILE)
        return arena_format("the static local '%s' has no name outside its function", outer->origin->name);
    return NULL;
}

static bool passes_device_limits(Region *region) {
    hold_messages();
    check_device_limits(region);
    bool passes = error_count() == 0;
    drop_messages();
    return passes;
}

const char *early_obstacle(Region *region) {
    if (node_count(region->body) > LARGEST_REGION)
        return "with all that it calls, it is too large for one function";
    FOR_EACH_NODE(node, region->nest->loop)
        if (node->type && node->type->kind == TYPE_POINTER && node->type->size != type_long.size)
            return "kernels need 64-bit pointers";
    if (mentions(region->body, region->arena))
        return "it allocates memory";
    FOR_EACH_NODE(node, region->body)
        if (node_obstacle(node))
            return node_obstacle(node);
    FOR_EACH(Outer, outer, region->outers)
        if (outer_obstacle(region, outer))
            return outer_obstacle(region, outer);
    FOR_EACH(Scratch, scratch, region->scratches)
        if (scratch->needs_last_value)
            return arena_format("the last value of '%s' may be read", scratch->usage->address.root->name);
    return passes_device_limits(region) ? NULL : "it uses a type or a construct that kernels lack";
}

static bool is_total(const Region *region, const Node *target) {
    return target->kind == NODE_DEREFERENCE && target->children[0]->kind == NODE_VARIABLE &&
           g_ptr_array_find(region->totals, target->children[0]->variable, NULL);
}

const char *late_obstacle(Region *region) {
    if (!outermost_loop(region) || region->body->count != 1 || region->nest->serial_reason)
        return "its outer loop is not all that it runs in parallel";
    if (mentions(region->body, region->arena))
        return "the length of a local array differs between iterations";
    FOR_EACH_NODE(node, region->body)
        if (node->kind == NODE_COMBINE && !is_total(region, node->children[0]))
            return "it reduces into an array";
    return NULL;
}
