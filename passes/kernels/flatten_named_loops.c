// A named loop declares its own counter, has bounds without effects, and ends each iteration at the end of
// its body. On `emulate` it also checks its domSize.
#include "kernels/flatten.h"

#include "support/diagnostics.h"

static bool has_name(const Directive *directive, const char *name, guint *position) {
    return g_ptr_array_find_with_equal_func(directive->names, name, g_str_equal, position);
}

void check_column_names(const Flattener *flattener, const Node *region) {
    FOR_EACH(char, name, region->directive->names) {
        bool is_bound = false;
        FOR_EACH(Node, loop, flattener->loops)
            is_bound |= has_name(loop->directive, name, NULL);
        FOR_EACH_NODE(node, region->children[0])
            is_bound |= node->kind == NODE_PARALLEL && g_str_equal(parallel_header(node).counter->name, name);
        if (!is_bound && flattener->region->nest->directive->names->len > 0)
            report_error(region->location,
                         "'%s' is neither a loop of this region nor a name of the region around it; use the "
                         "names of that region's domName",
                         name);
    }
}

static bool is_declared_for_nest(const Nest *nest, const char *name) {
    FOR_EACH(Variable, parameter, nest->function->parameters)
        if (g_strcmp0(parameter->name, name) == 0)
            return true;
    FOR_EACH(DomainSize, size, nest->directive->sizes)
        FOR_EACH_NODE(node, size->value)
            if (node->kind == NODE_VARIABLE && g_str_equal(node->variable->name, name))
                return true;
    return false;
}

// The size as the host computes it where the nest stands; NULL if its names mean nothing there.
static Node *size_at_nest(Region *region, const DomainSize *size, bool is_own) {
    if (size->value && without_casts(size->value)->kind == NODE_INTEGER)
        return node_copy(size->value);
    if (size->value && is_own) {
        Copier copier = outer_copier(region);
        Node *copy = copy_tree(&copier, size->value);
        g_hash_table_unref(copier.renamed);
        return copy;
    }
    if (size->value)
        return NULL;
    FOR_EACH(char, name, size->names)
        if (!is_declared_for_nest(region->nest, name))
            return NULL;
    return make_variable(
        add_outer(region, "domain_size", &type_long, arena_format("(long)(%s)", size->text)));
}

static bool uses_only_outer_variables(const Nest *nest, Node *value) {
    FOR_EACH_NODE(node, nest->loop)
        if (node->kind == NODE_DECLARE && mentions(value, node->variable))
            return false;
    return true;
}

static void check_size(Flattener *flattener, const Directive *directive, Node *parallel, Node *block) {
    Region *region = flattener->region;
    LoopHeader header = parallel_header(parallel);
    guint position = 0;
    bool is_named = directive->names->len == 0 || has_name(directive, header.counter->name, &position);
    if (region->options->target != TARGET_EMULATE || !is_named || position >= directive->sizes->len)
        return;
    const DomainSize *size = directive->sizes->pdata[position];
    bool is_own =
        directive == region->nest->directive && uses_only_outer_variables(region->nest, size->value);
    Node *value = size_at_nest(region, size, is_own);
    if (!value)
        return;
    const char *message = arena_format("the loop over '%s' has more iterations than its domSize, %s",
                                       header.counter->name, size->text);
    Node *limit = make_cast(&type_long, flatten_value(flattener, value, block));
    node_append(block, make_if(make_binary(OP_GREATER_EQUAL, trip_index(&header), limit),
                               make_failure(region, directive->location, message), NULL));
}

void check_column_sizes(Flattener *flattener, const Directive *directive, Node *block) {
    FOR_EACH(Node, loop, flattener->loops)
        if (directive->names->len > 0)
            check_size(flattener, directive, loop, block);
}

// The checks stand in the innermost named loop, where they do not cause a kernel of their own.
static Node *size_checks(Flattener *flattener, Node *innermost) {
    Node *checks = make_block();
    FOR_EACH(Node, loop, flattener->loops)
        check_size(flattener, loop->directive, loop, checks);
    check_size(flattener, innermost->directive, innermost, checks);
    return checks;
}

Node *canonical_loop(const LoopHeader *header, Location location) {
    Node *counter = make_variable(header->counter);
    Node *step = header->step ? node_new(NODE_ASSIGN, counter->type, location, 2, counter, header->step)
                              : node_new(NODE_INCREMENT, counter->type, location, 1, counter);
    step->op = header->is_subtracting ? OP_SUBTRACT : OP_ADD;
    step->operand_type = counter->type;
    step->is_postfix = true;
    Node *condition = make_binary(header->relation, make_variable(header->counter), header->limit);
    return node_new(NODE_FOR, NULL, location, 4, make_declare(header->counter, header->first), condition,
                    step, make_block());
}

static void flatten_clauses(Flattener *flattener, Node *parallel, Node *block) {
    for (int n = 1; n < parallel->count; n++)
        for (int part = 0; part < parallel->children[n]->count; part++) {
            Node **slot = &parallel->children[n]->children[part];
            *slot = *slot ? flatten_value(flattener, *slot, block) : NULL;
        }
}

void flatten_named_loop(Flattener *flattener, Node *parallel, Node *block) {
    Node *source = parallel->children[0];
    LoopHeader header = parallel_header(parallel);
    Variable *shared_counter = header.declares_counter ? NULL : header.counter;
    header.first = flatten_value(flattener, header.first, block);
    header.limit = flatten_value(flattener, header.limit, block);
    header.step = header.step ? flatten_value(flattener, header.step, block) : NULL;
    if (shared_counter)
        header.counter = new_variable(shared_counter->name, shared_counter->type, source->location);
    flatten_clauses(flattener, parallel, block);

    parallel->children[0] = canonical_loop(&header, source->location);
    g_ptr_array_add(flattener->loops, parallel);
    Node *body = flattened_single_exit(flattener, source->children[FOR_BODY]);
    g_ptr_array_remove(flattener->loops, parallel);
    if (shared_counter)
        body = replace_equal(body, make_variable(shared_counter), make_variable(header.counter));
    if (!contains_kind(body, NODE_PARALLEL))
        prepend_all(body, size_checks(flattener, parallel));
    parallel->children[0]->children[FOR_BODY] = body;
    node_append(block, parallel);

    if (shared_counter && (flattener->loops->len > 0 || flattener->region->nest->needs_last_counter))
        node_append(block, make_assign(located(make_variable(shared_counter), source->location),
                                       counter_after(&header, trip_count(&header))));
}
