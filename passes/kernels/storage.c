// Finds room for local arrays. One of constant length stays in the thread. One whose length the host knows
// goes to scratch, with the copies of neighbouring threads interleaved. Any other comes from the arena.
#include "explain/explain.h"
#include "ir/jumps.h"
#include "kernels/kernel.h"
#include "kernels/sharing.h"

// CUDA reserves a kernel's stack for every thread that the device could hold. GCC gives OpenACC little.
enum { CUDA_STACK_ARRAY = 16 << 10, OPENACC_STACK_ARRAY = 1 << 10 };

void point_at(Node *scope, Variable *local, Variable *pointer) {
    FOR_EACH_NODE(node, scope)
        if (is_variable(node, local)) {
            GPtrArray *pointees = node->pointees;
            *node = *located(make_dereference(make_cast(pointer_to(local->type), make_variable(pointer))),
                             node->location);
            node->pointees = pointees;
        }
    rewrite(scope, simplify_pointers, NULL);
}

static bool is_skipped_to(const Node *block, int position, const Label *label) {
    for (int n = 0; n < position; n++)
        FOR_EACH_NODE(node, block->children[n])
            if (node->kind == NODE_GOTO && node->label == label)
                return true;
    return false;
}

// A `return` or a `continue` before a declaration has become a jump to a label, where the scope must end.
static int end_of_scope(const Node *block, int position) {
    int end = position + 1;
    while (end < block->count && (block->children[end]->kind != NODE_LABEL ||
                                  !is_skipped_to(block, position, block->children[end]->label)))
        end++;
    return end;
}

static void move_to_arena(Region *region, Node *block, int position) {
    Variable *local = block->children[position]->variable;
    Variable *pointer = new_variable(local->name, pointer_to(local->type->element), local->location);
    Node *rest = make_block(), *beyond = make_block();
    int end = end_of_scope(block, position);
    for (int n = position + 1; n < block->count; n++)
        node_append(n < end ? rest : beyond, block->children[n]);
    point_at(rest, local, pointer);
    add_at_exits(rest, make_deallocation(region, make_variable(pointer)));
    Node *bytes =
        make_binary(OP_MULTIPLY, make_variable(local->type->extent), make_int(local->type->element->size));
    block->count = position;
    append_all(block, make_allocation(region, pointer, bytes));
    append_all(block, rest);
    append_all(block, beyond);
}

void fix_length(Node *block, Variable *local, int64_t length) {
    local->type = array_of(local->type->element, MAX(length, 1));
    FOR_EACH_NODE(node, block)
        if (is_variable(node, local))
            node->type = local->type;
}

void settle_lengths(Region *region) {
    g_autoptr(Facts) facts = gather_facts(region->body);
    FOR_EACH_NODE(block, region->body)
        for (int n = 0; block->kind == NODE_BLOCK && n < block->count; n++) {
            Variable *local = block->children[n]->kind == NODE_DECLARE ? block->children[n]->variable : NULL;
            if (!local || !is_variable_length(local->type))
                continue;
            Node *length = make_variable(local->type->extent);
            int64_t constant = 0;
            if (is_constant_polynomial(polynomial_of(facts, length), &constant))
                fix_length(block, local, constant);
            else if (!is_uniform(facts, length))
                move_to_arena(region, block, n);
        }
    tidy(region->body);
}

static Node *offset_of_pointer(Node *pointer, const Variable *local);

static Node *advanced(Node *offset, Operator op, Node *count, Type *pointee) {
    if (!offset)
        return NULL;
    Node *distance = make_binary(OP_MULTIPLY, make_cast(&type_long, node_copy(count)),
                                 make_count(pointee, innermost_element(pointee)));
    return make_binary(op, offset, distance);
}

// In innermost elements from the start of the variable; NULL if the lvalue is not plainly a part of it.
static Node *offset_of_lvalue(Node *lvalue, const Variable *local) {
    if (!types_equal(innermost_element(lvalue->type), innermost_element(local->type)))
        return NULL;
    if (lvalue->kind == NODE_INDEX)
        return advanced(offset_of_pointer(lvalue->children[0], local), OP_ADD, lvalue->children[1],
                        lvalue->type);
    if (lvalue->kind == NODE_DEREFERENCE)
        return offset_of_pointer(lvalue->children[0], local);
    return is_variable(lvalue, local) ? make_integer(&type_long, 0) : NULL;
}

static Node *offset_of_pointer(Node *pointer, const Variable *local) {
    Node **parts = pointer->children;
    if (pointer->kind == NODE_DECAY || pointer->kind == NODE_ADDRESS)
        return offset_of_lvalue(parts[0], local);
    if (pointer->kind == NODE_CAST && parts[0]->type->kind == TYPE_POINTER)
        return offset_of_pointer(parts[0], local);
    if (pointer->kind == NODE_BINARY &&
        types_equal(innermost_element(pointer->type->element), innermost_element(local->type)))
        return advanced(offset_of_pointer(parts[0], local), pointer->op, parts[1], pointer->type->element);
    return NULL;
}

// Where the elements of a local array go.
typedef struct {
    Region *region;
    const Variable *local;
    Node *length, *first, *stride;
} Move;

static void move_elements(const Move *move, Node *node, bool is_addressed) {
    if (!node)
        return;
    bool is_element = node->type && is_lvalue(node) && node->type->kind != TYPE_ARRAY && !is_addressed;
    Node *offset = is_element ? offset_of_lvalue(node, move->local) : NULL;
    if (!offset) {
        for (int n = 0; n < node->count; n++)
            move_elements(move, node->children[n], node->kind == NODE_ADDRESS);
        return;
    }
    move_elements(move, offset, false);
    if (move->region->options->target == TARGET_EMULATE)
        offset = make_call("hybridc_check_index", &type_long, 3, offset, node_copy(move->length),
                           site_address(move->region, node->location, move->local->name));
    GPtrArray *pointees = node->pointees;
    *node = *located(
        make_index(node_copy(move->first), make_binary(OP_MULTIPLY, offset, node_copy(move->stride))),
        node->location);
    node->pointees = pointees;
}

// Whether moving the elements leaves no other use of the variable.
static bool has_only_elements(const Move *move, const Node *tree) {
    if (tree && !is_statement(tree) && mentions(tree, move->local)) {
        Node *trial = node_copy(tree);
        move_elements(move, trial, false);
        return !mentions(trial, move->local);
    }
    for (int n = 0; tree && is_statement(tree) && n < tree->count; n++)
        if (!has_only_elements(move, tree->children[n]))
            return false;
    return true;
}

static Node *length_of(const Facts *facts, Variable *local) {
    Node *length = for_host(facts, make_count(local->type, innermost_element(local->type)));
    return make_extreme(OP_MAX, length, make_int(1));
}

static Variable *declare_scratch(Node *host, const char *name, Type *element, Node *count) {
    Variable *scratch = new_variable(arena_format("%s_scratch", name), pointer_to(element), (Location){0});
    scratch->is_device_pointer = scratch->is_restricted = true;
    node_append(host, make_declare(scratch, make_call("hybridc_scratch", pointer_to(&type_void), 3,
                                                      make_string(name), count, make_int(element->size))));
    return scratch;
}

Node *spread_variable(Region *region, const Facts *facts, Node *scope, Variable *local, Spread spread) {
    Type *element = innermost_element(local->type);
    Variable *pointer = new_variable(local->name, pointer_to(element), local->location);
    pointer->is_device_pointer = true;
    if (spread.copies->kind != NODE_VARIABLE && spread.copies->kind != NODE_INTEGER)
        spread.copies = make_variable(declare_in(spread.host, "columns", spread.copies));
    if (spread.copies->kind == NODE_VARIABLE)
        spread.copies->variable->is_positive = true;
    Move move = {region, local, length_of(facts, local), make_variable(pointer), spread.copies};
    Variable *scratch =
        declare_scratch(spread.host, local->name, element,
                        make_binary(OP_MULTIPLY, node_copy(spread.copies), node_copy(move.length)));
    if (local->type->kind == TYPE_ARRAY && has_only_elements(&move, scope)) {
        move_elements(&move, scope, false);
    } else {
        scratch->is_restricted = !facts_of(facts, local)->is_addressed;
        point_at(scope, local, pointer);
        spread.position = make_binary(OP_MULTIPLY, spread.position, move.length);
    }
    return make_declare(pointer, make_binary(OP_ADD, make_variable(scratch), spread.position));
}

static void add_slot_bytes(Kernel *kernel, Node *bytes) {
    kernel->slot_bytes = make_binary(OP_ADD, kernel->slot_bytes, bytes);
    kernel->reuses_slots = true;
}

bool is_work_array(const Variable *local) {
    enum { LARGEST_IN_REGISTERS = 256 };
    return is_variable_length(local->type) ||
           (local->type->kind == TYPE_ARRAY && local->type->size > LARGEST_IN_REGISTERS);
}

static void place_in_shared_memory(Region *region, Kernel *kernel, const Facts *facts, Node *declaration) {
    Variable *local = declaration->variable, *memory = runtime_constant("hybridc_shared"),
             *lane = runtime_constant("HYBRIDC_IN_BLOCK");
    memory->type = pointer_to(&type_char);
    memory->is_device_pointer = true;
    lane->type = &type_int;
    Node *block = make_int((int64_t)kernel->block_width * kernel->block_height), *room = make_block();
    Node *pointer =
        spread_variable(region, facts, kernel->launch, local, (Spread){block, make_variable(lane), room});
    Node *start = make_binary(OP_ADD, make_variable(memory),
                              make_binary(OP_MULTIPLY, node_copy(kernel->slot_bytes), node_copy(block)));
    Variable *scratch = room->children[0]->variable;
    *declaration = *replace_equal(pointer, make_variable(scratch), make_cast(scratch->type, start));
    kernel->slot_bytes = make_binary(
        OP_ADD, kernel->slot_bytes,
        make_binary(OP_MULTIPLY, length_of(facts, local), make_int(scratch->type->element->size)));
}

static void place_array(Region *region, Kernel *kernel, const Facts *facts, Node *declaration) {
    Variable *local = declaration->variable;
    Type *element = innermost_element(local->type);
    int64_t limit = region->options->target == TARGET_OPENACC ? OPENACC_STACK_ARRAY : CUDA_STACK_ARRAY;
    if (kernel->shares_memory && is_work_array(local)) {
        place_in_shared_memory(region, kernel, facts, declaration);
    } else if (is_variable_length(local->type) || local->type->size > limit) {
        if (kernel->is_fast)
            note_on_kernel(
                region, kernel, "extended", local->location,
                arena_format("'%s' has a copy for each thread in device memory, since %s", local->name,
                             is_variable_length(local->type) ? "its length is not a constant"
                                                             : "it is too large for a thread's stack"));
        add_slot_bytes(kernel, make_binary(OP_MULTIPLY, length_of(facts, local), make_int(element->size)));
        Spread spread = {make_variable(kernel->slots), make_variable(kernel->slot), kernel->slot_scratch};
        *declaration = *spread_variable(region, facts, kernel->launch, local, spread);
    } else if (region->options->target == TARGET_EMULATE) {
        Node *first = make_cast(pointer_to(element), make_decay(make_variable(local)));
        move_elements(&(Move){region, local, length_of(facts, local), first, make_int(1)}, kernel->launch,
                      false);
    }
}

static void place_arena(Region *region, Kernel *kernel) {
    Variable *size = declare_in(region->setup, "arena_size", make_call("hybridc_arena_size", &type_long, 0));
    add_slot_bytes(kernel, make_variable(size));
    Variable *scratch =
        declare_scratch(kernel->slot_scratch, "arena", &type_char,
                        make_binary(OP_MULTIPLY, make_variable(kernel->slots), make_variable(size)));
    scratch->is_restricted = false;
    Node *memory = make_binary(OP_ADD, make_variable(scratch),
                               make_binary(OP_MULTIPLY, make_variable(kernel->slot), make_variable(size)));
    Variable *arena = new_variable(region->arena->name, region->arena->type, (Location){0});
    Node *body =
        replace_equal(kernel->launch->children[0], make_variable(region->arena), make_variable(arena));
    prepend_all(body, make_block_of(make_declare(
                          arena, make_call("hybridc_arena", arena->type, 2, memory, make_variable(size)))));
}

// What a kernel declares, no other thread can reach.
static void update_locals_plainly(Facts *facts, Node *launch) {
    FOR_EACH_NODE(node, launch) {
        Address address = node->kind == NODE_COMBINE ? address_of(facts, node->children[0]) : (Address){0};
        if (address.root && !address.is_pointee)
            *node = *located(plain_update(node->op, node->children[0], node->children[1]), node->location);
    }
}

void place_local_arrays(Region *region, Kernel *kernel) {
    kernel->slot = new_variable("slot", &type_long, (Location){0});
    kernel->slots = new_variable("slots", &type_long, (Location){0});
    kernel->slot_bytes = make_integer(&type_long, 0);
    kernel->slot_scratch = make_block();
    g_autoptr(Facts) facts = gather_facts(kernel->launch);
    update_locals_plainly(facts, kernel->launch);
    FOR_EACH_NODE(node, kernel->launch)
        if (node->kind == NODE_DECLARE && node->variable->type->kind == TYPE_ARRAY)
            place_array(region, kernel, facts, node);
    if (mentions(kernel->launch, region->arena))
        place_arena(region, kernel);
    tidy(kernel->launch);
}
