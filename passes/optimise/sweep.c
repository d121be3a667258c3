#include "optimise/sweep.h"

Polynomial plus(Polynomial polynomial, int64_t constant) {
    return polynomial_add(polynomial, polynomial_constant(constant));
}

bool lies_within(const Work *work, const Node *part, const Node *statement) {
    const Stretch *outer = g_hash_table_lookup(work->survey.stretches, statement),
                  *inner = g_hash_table_lookup(work->survey.stretches, part);
    return outer && inner ? inner->number >= outer->number && inner->number < outer->end_of_statements
                          : contains_node(statement, part);
}

static bool mentions_local_of(const Work *work, Node *statement, const Node *node) {
    for (int n = 0; n < node->count; n++)
        if (node->children[n] && mentions_local_of(work, statement, node->children[n]))
            return true;
    const Node *declaration =
        node->kind == NODE_VARIABLE ? facts_of(work->facts, node->variable)->declaration : NULL;
    return declaration && lies_within(work, declaration, statement);
}

bool is_fixed_in(const Work *work, Node *statement, Polynomial value) {
    for (int n = 0; n < value.count; n++)
        for (int power = 0; power < value.terms[n].degree; power++) {
            const Atom *atom = value.terms[n].atoms[power];
            if (atom->kind != ATOM_UNIFORM &&
                (!is_stable(work->facts, atom->node) || mentions_local_of(work, statement, atom->node)))
                return false;
        }
    return true;
}

bool match_sweep(const Work *work, Context *loop, Sweep *sweep) {
    if (!loop || !loop->counter || !loop->is_exact || llabs(loop->step) != 1 || loop->constraints->len != 2)
        return false;
    Variable *counter = loop->counter->node->variable;
    Polynomial level = polynomial_of(work->facts, loop->counter->node),
               room = g_array_index(loop->constraints, Polynomial, 1);
    *sweep = (Sweep){.context = loop,
                     .body = loop->node->children[FOR_BODY],
                     .counter = counter,
                     .low = loop->step > 0 ? loop->first : polynomial_subtract(level, room),
                     .high = loop->step > 0 ? polynomial_add(level, room) : loop->first,
                     .direction = (int)loop->step};
    return counter->type->size >= type_int.size && is_fixed_in(work, loop->node, sweep->low) &&
           is_fixed_in(work, loop->node, sweep->high);
}

bool find_sweep(const Work *work, const Node *statement, Sweep *sweep) {
    Context *loop = statement->kind == NODE_FOR ? context_of(&work->survey, statement, 0) : NULL;
    return loop && !loop->parallel && match_sweep(work, loop, sweep);
}

Polynomial span_of(const Sweep *sweep) {
    return polynomial_subtract(sweep->high, sweep->low);
}

Polynomial first_level(const Sweep *sweep) {
    return sweep->direction > 0 ? sweep->low : sweep->high;
}

Polynomial last_level(const Sweep *sweep) {
    return sweep->direction > 0 ? sweep->high : sweep->low;
}

static Type *counter_type(const Sweep *sweep) {
    return types_equal(sweep->counter->type, &type_int) ? &type_int : &type_long;
}

Variable *new_counter(const Sweep *sweep) {
    return new_variable(sweep->counter->name, counter_type(sweep), sweep->counter->location);
}

Node *level_node(const Sweep *sweep, Polynomial level) {
    return polynomial_node(level, counter_type(sweep));
}

Node *displaced(Variable *counter, int64_t distance) {
    return make_binary(distance < 0 ? OP_SUBTRACT : OP_ADD, make_variable(counter),
                       make_int(llabs(distance)));
}

Node *make_sweep(Variable *counter, Node *first, Node *last, int step, Node *body) {
    Node *loop = make_counting_loop(counter, make_int(0), body);
    loop->children[FOR_START] = make_declare(counter, first);
    loop->children[FOR_CONDITION] =
        make_binary(step > 0 ? OP_LESS_EQUAL : OP_GREATER_EQUAL, make_variable(counter), last);
    if (abs(step) > 1) {
        loop->children[FOR_STEP] = make_assign(make_variable(counter), make_int(abs(step)))->children[0];
        loop->children[FOR_STEP]->operand_type = counter->type;
    }
    loop->children[FOR_STEP]->op = step > 0 ? OP_ADD : OP_SUBTRACT;
    return loop;
}

Node *sweep_loop(const Sweep *sweep, Variable *counter, int stride, Node *body) {
    Node *loop = make_sweep(counter, level_node(sweep, first_level(sweep)),
                            level_node(sweep, last_level(sweep)), sweep->direction * stride, body);
    return located(loop, sweep->context->node->location);
}

Node *instance_of(const Sweep *sweep, Node *level) {
    Node *body = replace_equal(renamed_copy(sweep->body), make_variable(sweep->counter),
                               make_cast(sweep->counter->type, level));
    body->is_implicit = false;
    return body;
}

// For an expression, or a statement that is newer than the survey.
static GPtrArray *search_accesses(const Work *work, Node *statement) {
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE(node, statement)
        g_hash_table_add(nodes, node);
    GPtrArray *accesses = g_ptr_array_new();
    FOR_EACH(Access, access, work->survey.accesses)
        if (g_hash_table_contains(nodes, access->node))
            g_ptr_array_add(accesses, access);
    return accesses;
}

GPtrArray *accesses_within(const Work *work, Node *statement) {
    const Stretch *stretch = g_hash_table_lookup(work->survey.stretches, statement);
    if (!stretch)
        return search_accesses(work, statement);
    GPtrArray *accesses = g_ptr_array_sized_new(stretch->end_of_accesses - stretch->first_access);
    for (guint n = stretch->first_access; n < stretch->end_of_accesses; n++)
        g_ptr_array_add(accesses, work->survey.accesses->pdata[n]);
    return accesses;
}

bool match_track(const Work *work, const Sweep *sweep, const Access *access, Track *track) {
    if (!is_plain(access))
        return false;
    Polynomial level = polynomial_of(work->facts, sweep->context->counter->node);
    track->stride = coefficient_of(access->address.offset, sweep->context->counter);
    track->base = polynomial_subtract(access->address.offset, polynomial_multiply(track->stride, level));
    // With a stride of 0, as in `sum[k * keeps_levels] += ...`, all levels would store to one element.
    bool may_collapse = access->is_write && !access->address.root->is_device_pointer;
    return track->stride.count > 0 && is_uniform_polynomial(track->stride) &&
           is_fixed_in(work, sweep->context->node, track->base) &&
           (!may_collapse || promise_stride(work, track->stride));
}

bool find_distance(const Track *a, const Track *b, int64_t *distance) {
    Polynomial rest, levels = polynomial_divide(polynomial_subtract(b->base, a->base), a->stride, &rest);
    return polynomials_equal(a->stride, b->stride) && rest.count == 0 &&
           is_constant_polynomial(levels, distance);
}

bool is_per_thread(const Access *access) {
    for (const Context *loop = access->context; loop; loop = loop->outer)
        if (loop->parallel && loop->counter && has_atom(access->address.offset, loop->counter))
            return true;
    return access->address.is_pointee && !is_host_memory(&access->address);
}

Node *element_node(const Address *address, Location location) {
    Node *pointer = make_variable(address->root);
    if (!address->is_pointee)
        pointer = pointer->type->kind == TYPE_ARRAY ? make_decay(pointer) : make_address(pointer);
    return located(make_index(make_cast(pointer_to(element_type(address)), pointer),
                              polynomial_node(address->offset, &type_long)),
                   location);
}

Node *append_peeled(Node *block, Sweep sweep, int direction, int64_t below, int64_t above) {
    Sweep core = sweep;
    core.direction = sweep.direction = direction;
    core.low = plus(sweep.low, below);
    core.high = plus(sweep.high, -above);
    int64_t before = direction > 0 ? below : above, after = direction > 0 ? above : below;
    for (int64_t n = 0; n < before; n++)
        node_append(block, instance_of(&sweep, level_node(&sweep, plus(first_level(&sweep), direction * n))));
    Variable *counter = new_counter(&sweep);
    Node *loop = sweep_loop(&core, counter, 1, instance_of(&sweep, make_variable(counter)));
    node_append(block, loop);
    for (int64_t n = 1; n <= after; n++)
        node_append(block, instance_of(&sweep, level_node(&sweep, plus(last_level(&core), direction * n))));
    return loop;
}

Node *natural_test(Polynomial value) {
    Polynomial sides[2] = {polynomial_constant(0), polynomial_constant(0)};
    for (int n = 0; n < value.count; n++) {
        Monomial term = value.terms[n];
        bool is_negative = term.coefficient < 0;
        term.coefficient = llabs(term.coefficient);
        sides[is_negative] = polynomial_add(sides[is_negative], polynomial_of_monomial(term));
    }
    return make_binary(OP_GREATER_EQUAL, polynomial_node(sides[0], &type_long),
                       polynomial_node(sides[1], &type_long));
}

guint find_at_constant_distance(GArray *list, Polynomial value, int64_t *excess) {
    for (guint n = 0; n < list->len; n++)
        if (is_constant_polynomial(polynomial_subtract(value, g_array_index(list, Polynomial, n)), excess))
            return n;
    return list->len;
}
