// Inlines calls, or makes device clones of the callees; see flatten.h.
#include "kernels/flatten.h"

#include "analysis/call_graph.h"
#include "analysis/facts.h"
#include "analysis/math_library.h"
#include "support/diagnostics.h"
#include "support/input_limits.h"

static Node *returned_expression(const Function *function) {
    Node *only = function->body->count == 1 ? function->body->children[0] : NULL;
    return only && only->kind == NODE_RETURN ? only->children[0] : NULL;
}

static bool is_value_function(Function *function);

static bool is_value_node(const Node *node) {
    if (node->kind == NODE_FUNCTION)
        return node->function->body ? is_value_function(node->function)
                                    : is_math_function(node->function->name);
    if (node->kind == NODE_VARIABLE && node->variable->storage >= STORAGE_STATIC_LOCAL)
        return node->type->is_const && is_arithmetic(node->type) && node->variable->initializer;
    if (node->kind == NODE_DECLARE)
        return is_arithmetic(node->variable->type);
    return node->kind != NODE_REGION && node->kind != NODE_OPAQUE &&
           (!node->type || is_arithmetic(node->type) || node->type->kind == TYPE_VOID);
}

// Whether it only computes a number from numbers.
static bool is_value_function(Function *function) {
    static _Thread_local GHashTable *answers;
    if (!answers)
        answers = g_hash_table_new(NULL, NULL);
    if (g_hash_table_contains(answers, function))
        return g_hash_table_lookup(answers, function) != NULL;
    g_hash_table_insert(answers, function, NULL); // so a recursive one is none
    if (function->is_variadic || !is_arithmetic(function->result))
        return false;
    FOR_EACH(Variable, parameter, function->parameters)
        if (!is_arithmetic(parameter->type))
            return false;
    FOR_EACH_NODE(node, function->body)
        if (!is_value_node(node))
            return false;
    g_hash_table_insert(answers, function, function);
    return true;
}

static Node *adopted_body(Flattener *flattener, Copier *copier, Node *copy, const Node *call,
                          Function *callee) {
    InlinedCall *inlined = ARENA_NEW(InlinedCall);
    *inlined = (InlinedCall){.location = call->location, .callee = callee};
    copy = rename_tree(copier, copy);
    FOR_EACH_NODE(node, copy) {
        node->location.call = inlined;
        if (node->kind == NODE_DECLARE)
            node->variable->location.call = inlined;
        flattener->inlined_nodes++;
    }
    return copy;
}

static Function *device_clone(Flattener *flattener, Function *function, const Node *call) {
    FOR_EACH(Function, clone, flattener->region->clones)
        if (clone->origin == function)
            return clone;
    Function *clone = ARENA_NEW(Function);
    *clone = *function;
    clone->origin = function;
    clone->is_pure = true;
    clone->parameters = g_ptr_array_new();
    Copier copier = outer_copier(flattener->region);
    FOR_EACH(Variable, parameter, function->parameters)
        g_ptr_array_add(clone->parameters, copy_declared_variable(&copier, parameter));
    Flattener inner = *flattener;
    inner.function_exit = inner.loop_exit = NULL;
    clone->body = flattened_block(
        &inner, adopted_body(&inner, &copier, body_with_directives(function), call, function));
    g_hash_table_unref(copier.renamed);
    tidy(clone->body);
    g_ptr_array_add(flattener->region->clones, clone);
    return clone;
}

static Node *argument_for(const Node *call, guint position, Type *type) {
    Node *argument = call->children[position + 1];
    // The prototype's own extents mean nothing here.
    if (argument->kind == NODE_CAST && argument->is_implicit && is_variably_modified(argument->type))
        argument = argument->children[0];
    return make_cast(type, argument);
}

static bool can_substitute(const Function *callee, const Node *call) {
    Node *expression = returned_expression(callee);
    if (!expression || contains_kind(expression, NODE_STATEMENTS) || contains_kind(expression, NODE_LITERAL))
        return false;
    FOR_EACH_NODE(node, expression) {
        bool takes_address = node->kind == NODE_ADDRESS || node->kind == NODE_DECAY;
        if (stored_lvalue(node) || (takes_address && holding_variable(node->children[0]) &&
                                    holding_variable(node->children[0])->storage == STORAGE_PARAMETER))
            return false;
        Function *function = node->kind == NODE_CALL ? called_function(node) : NULL;
        bool is_getter = function && function->body && function != callee && returned_expression(function) &&
                         !has_effects(returned_expression(function));
        if (node->kind == NODE_CALL && !is_getter && !is_value_node(node->children[0]))
            return false;
        if (node->kind == NODE_CALL && !function)
            return false;
    }
    for (int n = 1; n < call->count; n++)
        if ((call->children[n]->type->kind == TYPE_FLOATING && without_casts(call->children[n])->count > 0) ||
            node_count(call->children[n]) > MOST_EXPANDED_NODES)
            return false;
    return true;
}

// A call of a one-line function stays an expression, so that it may be a subscript or a bound.
static Node *substitute_call(Flattener *flattener, Function *callee, Node *call, Node *block) {
    Copier copier = outer_copier(flattener->region);
    g_autoptr(GPtrArray) parameters = g_ptr_array_new();
    FOR_EACH(Variable, parameter, callee->parameters)
        g_ptr_array_add(parameters, copy_declared_variable(&copier, parameter));
    Node *expression = adopted_body(flattener, &copier, node_copy(returned_expression(callee)), call, callee);
    g_hash_table_unref(copier.renamed);
    expression = flatten_value(flattener, expression, block);
    FOR_EACH(Variable, parameter, parameters) {
        Node *argument = argument_for(call, parameter_index, parameter->type);
        expression = replace_equal(expression, make_variable(parameter), argument);
        replace_equal(block, make_variable(parameter), argument);
    }
    flattener->inlined_nodes += (guint)node_count(expression);
    return expression;
}

static bool type_mentions(const Type *type, const Variable *extent) {
    return is_variably_modified(type) && (type->extent == extent || type_mentions(type->element, extent));
}

// The body starts by declaring the extents in the parameters' types, which must now come before them.
static Node *with_parameters(const Function *callee) {
    Node *body = body_with_directives(callee), *whole = make_block();
    FOR_EACH(Variable, parameter, callee->parameters) {
        for (int n = 0; n < body->count; n++)
            if (body->children[n]->kind == NODE_DECLARE &&
                type_mentions(parameter->type, body->children[n]->variable)) {
                node_append(whole, body->children[n]);
                body->children[n] = make_block();
            }
        node_append(whole, make_declare(parameter, NULL));
    }
    append_all(whole, body);
    return whole;
}

static void flatten_callee(Flattener *flattener, Node *body, const Node *call, Node *block) {
    guint position = 0;
    lift_counters(body);
    for (int n = 0; n < body->count; n++) {
        Node *statement = body->children[n];
        if (statement->kind != NODE_DECLARE || statement->variable->storage != STORAGE_PARAMETER) {
            flatten_statement(flattener, statement, block);
            continue;
        }
        Variable *parameter = statement->variable;
        parameter->storage = STORAGE_AUTOMATIC;
        parameter->name = parameter->name ? parameter->name : "unnamed";
        node_append(block, located(make_declare(parameter, argument_for(call, position++, parameter->type)),
                                   call->location));
    }
}

// Where the one `return` is the last statement, the result keeps its definition.
static Node *splice_result(Node *inlined, Variable *result, Node *block) {
    Node *last = inlined->count > 0 ? inlined->children[inlined->count - 1] : NULL;
    if (!last || last->kind != NODE_EVALUATE || !is_variable(stored_lvalue(last->children[0]), result))
        return NULL;
    for (int n = 0; n < inlined->count - 1; n++)
        if (mentions(inlined->children[n], result) || inlined->children[n]->kind == NODE_LABEL)
            return NULL;
    inlined->children[inlined->count - 1] =
        located(make_declare(result, last->children[0]->children[1]), last->location);
    append_all(block, inlined);
    return make_variable(result);
}

static Node *inline_call(Flattener *flattener, Function *callee, Node *call, Node *block) {
    Copier copier = outer_copier(flattener->region);
    Node *body = adopted_body(flattener, &copier, with_parameters(callee), call, callee);
    g_hash_table_unref(copier.renamed);
    Exit exit = {.label = new_label(arena_format("end_of_%s", callee->name))};
    if (call->type->kind != TYPE_VOID) {
        exit.result = new_variable(arena_format("%s_result", callee->name), call->type, call->location);
        exit.result->pointees = call->pointees;
    }
    Flattener outer = *flattener;
    flattener->function_exit = &exit;
    flattener->loop_exit = NULL;
    Node *inlined = located(make_block(), call->location);
    if (callee->is_variadic)
        pass_further_arguments(body, call, callee->parameters->len, inlined);
    flatten_callee(flattener, body, call, inlined);
    flattener->function_exit = outer.function_exit;
    flattener->loop_exit = outer.loop_exit;
    close_with_label(inlined, exit.label);

    Node *result =
        exit.result && call->type->kind != TYPE_FLOATING ? splice_result(inlined, exit.result, block) : NULL;
    if (result)
        return result;
    if (exit.result)
        node_append(block, make_declare(exit.result, is_scalar(call->type) ? make_zero(call->type) : NULL));
    inlined->text = callee->name;
    node_append(block, inlined);
    return exit.result ? make_variable(exit.result) : NULL;
}

// A call that stays is a whole statement or a whole initializer.
static Node *keep_call(Node *call, Node *block) {
    if (call->type->kind != TYPE_VOID)
        return located(make_variable(declare_in(block, "result", call)), call->location);
    node_append(block, make_evaluate(call));
    return NULL;
}

static bool fits(const Function *callee, const Node *call) {
    int further = call->count - 1 - (int)callee->parameters->len;
    return further == 0 || (further > 0 && callee->is_variadic);
}

// To go on from here would take the time and memory that the limits are there to save.
static void check_growth(const Flattener *flattener, const Node *call) {
    Location region = flattener->region->nest->directive->location;
    if (flattener->callers->len >= DEEPEST_CALLS)
        report_error(region,
                     "this region's calls go deeper than the limit of %d; merge some of the functions",
                     DEEPEST_CALLS);
    else if (flattener->inlined_nodes > MOST_INLINED_NODES)
        report_error(
            region,
            "inlining this region's calls passes the limit of %d operations; write loops for repeated "
            "calls, or divide the region",
            MOST_INLINED_NODES);
    else
        return;
    report_note(call->location, "the limit is reached at this call");
    give_up();
}

static bool can_inline(const Flattener *flattener, const Function *callee, const Node *call) {
    return callee->body && fits(callee, call) &&
           (!callee->is_variadic || keeps_arguments_to_itself(callee)) &&
           !g_ptr_array_find(flattener->callers, callee, NULL);
}

static Node *flatten_direct_call(Flattener *flattener, Node *call, Node *block) {
    Function *callee = called_function(call);
    if (!callee->body && is_math_function(callee->name)) {
        call->children[0] = make_call(device_math_name(callee->name), call->type, 0)->children[0];
        return call;
    }
    Node *builtin = callee->body ? NULL : builtin_expression(call);
    if (builtin)
        return located(make_cast(call->type, builtin), call->location);
    if (!can_inline(flattener, callee, call))
        return keep_call(call, block);
    check_growth(flattener, call);
    g_ptr_array_add(flattener->callers, callee);
    Node *result = call;
    bool is_index_function = is_integer(callee->result) && can_substitute(callee, call);
    if (is_value_function(callee) && !is_index_function)
        call->children[0]->function = device_clone(flattener, callee, call);
    else if (can_substitute(callee, call))
        result = substitute_call(flattener, callee, call, block);
    else
        result = inline_call(flattener, callee, call, block);
    g_ptr_array_remove(flattener->callers, callee);
    return result;
}

static Node *call_of(Flattener *flattener, const Node *indirect, Function *target, Variable *result) {
    Node *call = node_copy(indirect), *block = make_block();
    call->children[0] = node_new(NODE_FUNCTION, indirect->children[0]->type, call->location, 0);
    call->children[0]->function = target;
    Node *value = flatten_direct_call(flattener, call, block);
    if (value && result)
        node_append(block, make_assign(make_variable(result), value));
    return block;
}

// A call through a pointer tries each function that the pointer may hold: none for a hook that is never set.
static Node *flatten_indirect_call(Flattener *flattener, Node *call, Node *block) {
    g_autoptr(GPtrArray) targets = call_targets(call);
    if (targets->len == 0 && may_call_foreign(call))
        return keep_call(call, block);
    Node *address = make_cast(pointer_to(&type_void), flatten_value(flattener, call->children[0], block));
    Variable *pointer = declare_in(block, "callee", address);
    Variable *result =
        call->type->kind == TYPE_VOID ? NULL : declare_in(block, "result", make_zero(call->type));
    Node *chain = is_on_device(flattener->region)
                      ? make_failure(flattener->region, call->location,
                                     "this call reaches a function that has no device form")
                      : make_block();
    for (guint n = targets->len; n-- > 0;) {
        Function *target = targets->pdata[n];
        if (target->body && !fits(target, call))
            continue;
        Node *test = make_binary(OP_EQUAL, make_variable(pointer),
                                 make_variable(function_address(flattener->region, target)));
        chain = make_if(located(test, call->location), call_of(flattener, call, target, result), chain);
    }
    node_append(block, chain);
    return result ? make_variable(result) : NULL;
}

Node *flatten_call(Flattener *flattener, Node *call, Node *block) {
    for (int n = 1; n < call->count; n++)
        call->children[n] = flatten_value(flattener, call->children[n], block);
    return called_function(call) ? flatten_direct_call(flattener, call, block)
                                 : flatten_indirect_call(flattener, call, block);
}
