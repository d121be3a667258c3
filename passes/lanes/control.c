// Statements under a mask. A statement runs only while some lane is on, so its uniform parts are safe.
#include "kernels/region.h"
#include "lanes/steps.h"

static void add(const Stepper *stepper, Node *statement) {
    node_append(stepper->block, located(statement, stepper->statement->location));
}

static Node *set_mask(const Stepper *stepper, Operator op, Node *other) {
    return make_assign(make_variable(stepper->on), vector_operation(op, make_variable(stepper->on), other));
}

static Node *no_lanes(void) {
    return splat(&type_long, make_int(0));
}

static Node *is_any_on(const Stepper *stepper) {
    return bits_of(make_variable(stepper->on));
}

static Node *named_part(Stepper *stepper, const Variable *variable, const char *part, Node *value) {
    if (!value || value->kind == NODE_INTEGER)
        return value;
    return make_variable(declare_in(stepper->block, arena_format("%s_%s", variable->name, part), value));
}

static bool is_assigned(Node *tree, const Variable *variable) {
    if (tree && tree->kind == NODE_EVALUATE)
        return is_variable(stored_lvalue(tree->children[0]), variable);
    for (int n = 0; tree && is_statement(tree) && n < tree->count; n++)
        if (is_assigned(tree->children[n], variable))
            return true;
    return false;
}

// An index that never changes is also kept in parts. Whichever form nothing uses is dropped later.
static void add_declaration(Stepper *stepper, Node *scope, Node *declaration) {
    Variable *variable = declaration->variable;
    Node *value = declaration->children[0];
    if (!is_varying(stepper->divergence, make_variable(variable))) {
        add(stepper, make_declare(variable, value ? value : make_zero(variable->type)));
        return;
    }
    Node *lanes = NULL;
    if (value && variable->type->kind != TYPE_FLOATING && !is_assigned(scope, variable)) {
        Linear parts = linear_of(stepper, value), *kept = scratch_allocate(sizeof(Linear));
        kept->base = named_part(stepper, variable, "base", parts.base);
        kept->stride = named_part(stepper, variable, "stride", parts.stride);
        kept->rest = named_part(stepper, variable, "rest", parts.rest);
        g_hash_table_insert(stepper->linears, variable, kept);
        // The parts are longs, but under -fwrapv an int may have wrapped on its way into a long.
        lanes = is_integer(variable->type) && variable->type->size == type_long.size
                    ? vector_of(stepper, value)
                    : converted(variable->type, joined(linear_of(stepper, make_variable(variable))));
    } else {
        lanes = value ? vector_of(stepper, value) : splat(variable->type, make_int(0));
    }
    Variable *vector = new_variable(variable->name, lanes->type, variable->location);
    g_hash_table_insert(stepper->vectors, variable, vector);
    add(stepper, make_declare(vector, lanes));
}

static void add_assignment(Stepper *stepper, Node *statement) {
    Node *lvalue = statement->children[0]->children[0], *value = statement->children[0]->children[1];
    if (lvalue->kind != NODE_VARIABLE) {
        add(stepper, vector_store(stepper, lvalue, vector_of(stepper, value)));
    } else if (is_varying(stepper->divergence, lvalue)) {
        Node *lanes = vector_of(stepper, value);
        if (keeps_other_lanes(stepper->divergence, statement, lvalue->variable))
            lanes = selected(lvalue->type, make_variable(stepper->on), lanes, vector_of(stepper, lvalue));
        add(stepper, make_assign(vector_of(stepper, lvalue), lanes));
    } else {
        add(stepper, statement);
    }
}

static bool is_lone_jump(const Node *branch) {
    return branch->count == 1 && branch->children[0]->kind == NODE_GOTO;
}

static void add_branch(Stepper *stepper, Node *branch) {
    Node *code = vector_block(stepper, branch);
    add(stepper, is_lone_jump(branch) ? code : make_if(is_any_on(stepper), code, NULL));
}

static void add_if(Stepper *stepper, Node *node) {
    Node **parts = node->children;
    if (!is_varying(stepper->divergence, parts[IF_CONDITION])) {
        Node *then = vector_block(stepper, parts[IF_THEN]);
        add(stepper, make_if(parts[IF_CONDITION], then,
                             parts[IF_ELSE] ? vector_block(stepper, parts[IF_ELSE]) : NULL));
        return;
    }
    Node *untaken = vector_unary(OP_COMPLEMENT, mask_of(stepper, parts[IF_CONDITION]));
    Variable *others = declare_in(stepper->block, "others",
                                  vector_operation(OP_BIT_AND, make_variable(stepper->on), untaken));
    add(stepper, set_mask(stepper, OP_BIT_XOR, make_variable(others)));
    add_branch(stepper, parts[IF_THEN]);
    if (parts[IF_ELSE]) {
        Variable *done = declare_in(stepper->block, "done", make_variable(stepper->on));
        add(stepper, make_assign(make_variable(stepper->on), make_variable(others)));
        add_branch(stepper, parts[IF_ELSE]);
        others = done;
    }
    add(stepper, set_mask(stepper, OP_BIT_OR, make_variable(others)));
}

static void add_loop(Stepper *stepper, Node *loop) {
    Node *body = vector_block(stepper, loop->children[FOR_BODY]);
    if (may_leave_no_lane(stepper->divergence, loop, loop))
        node_append(body, make_if(make_not(is_any_on(stepper)), make_jump(NODE_BREAK, NULL), NULL));
    add(stepper, node_new(NODE_FOR, NULL, loop->location, 4, NULL, NULL, NULL, body));
}

static void add_jump(Stepper *stepper, Node *jump) {
    if (!is_divergent_jump(stepper->divergence, jump)) {
        add(stepper, jump);
        return;
    }
    Variable *waiting = g_hash_table_lookup(stepper->waiting, jump->label);
    add(stepper, make_assign(make_variable(waiting), vector_operation(OP_BIT_OR, make_variable(waiting),
                                                                      make_variable(stepper->on))));
    add(stepper, make_assign(make_variable(stepper->on), no_lanes()));
}

static void add_label(Stepper *stepper, Node *label) {
    add(stepper, label);
    Variable *waiting = g_hash_table_lookup(stepper->waiting, label->label);
    if (waiting)
        add(stepper, set_mask(stepper, OP_BIT_OR, make_variable(waiting)));
}

static void add_statement(Stepper *stepper, Node *block, Node *statement) {
    stepper->statement = statement;
    switch (statement->kind) {
    case NODE_DECLARE:
        add_declaration(stepper, block, statement);
        break;
    case NODE_EVALUATE:
        if (call_in(statement))
            add(stepper, vector_transfer(stepper, call_in(statement)));
        else
            add_assignment(stepper, statement);
        break;
    case NODE_IF:
        add_if(stepper, statement);
        break;
    case NODE_FOR:
        add_loop(stepper, statement);
        break;
    case NODE_GOTO:
        add_jump(stepper, statement);
        break;
    case NODE_LABEL:
        add_label(stepper, statement);
        break;
    default:
        add(stepper, vector_block(stepper, statement));
    }
}

// Jumps only lead forward and outward, so the lanes that wait for a label come from its own block.
static void declare_waiting_lanes(Stepper *stepper, Node *block) {
    for (int n = 0; n < block->count; n++)
        FOR_EACH_NODE(jump, block->children[n]->kind == NODE_LABEL ? block : NULL)
            if (jump->kind == NODE_GOTO && jump->label == block->children[n]->label &&
                is_divergent_jump(stepper->divergence, jump) &&
                !g_hash_table_contains(stepper->waiting, jump->label))
                g_hash_table_insert(
                    stepper->waiting, jump->label,
                    declare_in(stepper->block, arena_format("%s_lanes", jump->label->name), no_lanes()));
}

// With no lane on, control skips to the next label, where some may wait.
Node *vector_block(Stepper *stepper, Node *block) {
    Stepper inner = *stepper;
    inner.block = make_block();
    inner.block->text = block->text;
    declare_waiting_lanes(&inner, block);
    Label *skip = NULL;
    for (int n = 0; n < block->count; n++) {
        Node *statement = block->children[n];
        if (statement->kind == NODE_LABEL && skip)
            node_append(inner.block, make_jump(NODE_LABEL, g_steal_pointer(&skip)));
        add_statement(&inner, block, statement);
        if (n + 1 == block->count || block->children[n + 1]->kind == NODE_LABEL ||
            !may_leave_no_lane(stepper->divergence, block, statement))
            continue;
        skip = skip ? skip : new_label("idle");
        node_append(inner.block, make_if(make_not(is_any_on(stepper)), make_jump(NODE_GOTO, skip), NULL));
    }
    if (skip)
        node_append(inner.block, make_jump(NODE_LABEL, skip));
    return inner.block;
}
