// Flattens statements; see flatten.h.
#include "kernels/flatten.h"

#include "analysis/facts.h"

Node *flattened_block(Flattener *flattener, Node *statement) {
    Node *block = located(make_block(), statement->location);
    Node *statements = make_block_of(statement);
    lift_counters(statements);
    for (int n = 0; n < statements->count; n++)
        flatten_statement(flattener, statements->children[n], block);
    return block;
}

static Node *flattened_loop_body(Flattener *flattener, Node *body, Exit *exit) {
    Exit *outer = flattener->loop_exit;
    flattener->loop_exit = exit;
    Node *block = flattened_block(flattener, body);
    flattener->loop_exit = outer;
    return block;
}

Node *flattened_single_exit(Flattener *flattener, Node *body) {
    Exit exit = {.label = new_label("next")};
    Node *block = flattened_loop_body(flattener, body, &exit);
    close_with_label(block, exit.label);
    return block;
}

static void append_exit_test(Node *block, Node *condition) {
    node_append(block,
                make_if(make_not(condition), node_new(NODE_BREAK, NULL, condition->location, 0), NULL));
}

// The statements as one expression; NULL if they are more than stores.
static Node *joined_stores(const Node *block) {
    Node *joined = NULL;
    for (int n = 0; n < block->count; n++) {
        Node *store = block->children[n]->kind == NODE_EVALUATE ? block->children[n]->children[0] : NULL;
        if (!store || !stored_lvalue(store))
            return NULL;
        joined = joined ? node_new(NODE_COMMA, store->type, store->location, 2, joined, store) : store;
    }
    return joined;
}

// Keeps in the header the statement that starts the stepped variable, so that the loop stays a counted one.
static Node *take_start(Node *starts, const Node *step) {
    Node *last = starts->count > 0 ? starts->children[starts->count - 1] : NULL;
    bool is_store = last && last->kind == NODE_EVALUATE && stored_lvalue(last->children[0]);
    bool is_scalar_declaration = last && last->kind == NODE_DECLARE && is_scalar(last->variable->type) &&
                                 !has_effects(last->children[0]);
    if (!step || (!is_store && !is_scalar_declaration))
        return NULL;
    starts->count--;
    return last;
}

// Of several steps, one of an integer stays in the header, if the others may run before it.
static Node *take_counting_step(Node *steps) {
    for (int n = 0; n < steps->count && joined_stores(steps); n++) {
        Node *lvalue = stored_lvalue(steps->children[n]->children[0]);
        bool is_free = lvalue->kind == NODE_VARIABLE && is_integer(lvalue->type) && !has_effects(lvalue) &&
                       steps->children[n]->children[0]->kind == NODE_INCREMENT;
        for (int later = n + 1; is_free && later < steps->count; later++)
            is_free = !mentions(steps->children[later], lvalue->variable);
        if (!is_free)
            continue;
        Node *step = steps->children[n]->children[0];
        steps->children[n] = make_block();
        return step;
    }
    return NULL;
}

static void flatten_for(Flattener *flattener, Node *loop, Node *block) {
    Node **parts = loop->children;
    Node *starts = make_block(), *tests = make_block(), *steps = make_block();
    if (parts[FOR_START])
        flatten_statement(flattener, parts[FOR_START], starts);
    Node *condition = parts[FOR_CONDITION] ? flatten_value(flattener, parts[FOR_CONDITION], tests) : NULL;
    if (parts[FOR_STEP])
        flatten_effect(flattener, parts[FOR_STEP], steps);
    bool has_plain_step = steps->count == 0 || (steps->count == 1 && joined_stores(steps));
    Node *body = has_plain_step ? flattened_loop_body(flattener, parts[FOR_BODY], NULL)
                                : flattened_single_exit(flattener, parts[FOR_BODY]);
    Node *step = has_plain_step ? joined_stores(steps) : take_counting_step(steps);
    if (!has_plain_step)
        append_all(body, steps);
    if (tests->count > 0) {
        append_exit_test(tests, g_steal_pointer(&condition));
        prepend_all(body, tests);
    }
    Node *start = take_start(starts, step);
    node_append(starts, node_new(NODE_FOR, NULL, loop->location, 4, start, condition, step, body));
    node_append(block, starts->count > 1 ? starts : starts->children[0]);
}

static void flatten_do(Flattener *flattener, Node *loop, Node *block) {
    Node *tests = make_block();
    Node *condition = flatten_value(flattener, loop->children[DO_CONDITION], tests);
    if (tests->count == 0) {
        Node *body = flattened_loop_body(flattener, loop->children[DO_BODY], NULL);
        bool runs_once = is_constant(without_casts(condition), 0) && !contains_kind(body, NODE_BREAK) &&
                         !contains_kind(body, NODE_CONTINUE);
        node_append(block, runs_once ? body : node_new(NODE_DO, NULL, loop->location, 2, body, condition));
        return;
    }
    Node *body = flattened_single_exit(flattener, loop->children[DO_BODY]);
    append_all(body, tests);
    append_exit_test(body, condition);
    node_append(block, node_new(NODE_FOR, NULL, loop->location, 4, NULL, NULL, NULL, body));
}

static void flatten_if(Flattener *flattener, Node *node, Node *block) {
    Node **parts = node->children;
    Node *condition = flatten_value(flattener, parts[IF_CONDITION], block);
    Node *then = flattened_block(flattener, parts[IF_THEN]);
    Node *otherwise = parts[IF_ELSE] ? flattened_block(flattener, parts[IF_ELSE]) : NULL;
    node_append(block, located(make_if(condition, then, otherwise), node->location));
}

static void flatten_return(Flattener *flattener, Node *node, Node *block) {
    Exit *exit = flattener->function_exit;
    Node *value = node->children[0] ? flatten_value(flattener, node->children[0], block) : NULL;
    if (!exit) {
        node_append(block, node_new(NODE_RETURN, NULL, node->location, 1, value));
        return;
    }
    if (value && exit->result)
        node_append(block, make_assign(located(make_variable(exit->result), node->location), value));
    node_append(block, located(make_jump(NODE_GOTO, exit->label), node->location));
}

static void flatten_column_code(Flattener *flattener, Node *region, Node *block) {
    check_column_names(flattener, region);
    Node *body = make_block();
    check_column_sizes(flattener, region->directive, body);
    append_all(body, flattened_block(flattener, region->children[0]));
    region->children[0] = body;
    bool is_boundary = flattener->region->options->keep_regions || contains_kind(body, NODE_PARALLEL);
    node_append(block, is_boundary ? region : body);
}

void flatten_statement(Flattener *flattener, Node *statement, Node *block) {
    Node **parts = statement->children;
    switch (statement->kind) {
    case NODE_BLOCK:
        if (statement->is_implicit)
            append_all(block, flattened_block(flattener, statement));
        else
            node_append(block, flattened_block(flattener, statement));
        break;
    case NODE_EVALUATE:
        flatten_effect(flattener, parts[0], block);
        break;
    case NODE_DECLARE:
        flatten_declaration(flattener, statement->variable, parts[0], block);
        break;
    case NODE_IF:
        flatten_if(flattener, statement, block);
        break;
    case NODE_FOR:
        flatten_for(flattener, statement, block);
        break;
    case NODE_DO:
        flatten_do(flattener, statement, block);
        break;
    case NODE_SWITCH:
        parts[0] = flatten_value(flattener, parts[0], block);
        parts[1] = flattened_block(flattener, parts[1]);
        node_append(block, structured_switch(statement));
        break;
    case NODE_RETURN:
        flatten_return(flattener, statement, block);
        break;
    case NODE_CONTINUE:
        node_append(block, flattener->loop_exit ? located(make_jump(NODE_GOTO, flattener->loop_exit->label),
                                                          statement->location)
                                                : statement);
        break;
    case NODE_REGION:
        flatten_column_code(flattener, statement, block);
        break;
    case NODE_PARALLEL:
        flatten_named_loop(flattener, statement, block);
        break;
    default:
        node_append(block, statement);
    }
}

void flatten(Region *region) {
    Flattener flattener = {.region = region, .callers = g_ptr_array_new(), .loops = g_ptr_array_new()};
    Copier copier = outer_copier(region);
    region->body = flattened_block(&flattener, rename_tree(&copier, loop_with_directives(region->nest)));
    g_hash_table_unref(copier.renamed);
    tidy(region->body);
    flatten_types(region);
    resolve_definitions(region);
}
