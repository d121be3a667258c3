// Rewrites a passage as one parallel loop over its columns. Each column loop becomes the test whether it has
// that column, and each local array that the passage has to itself loses its column dimension.
#include "blocks/blocks.h"

#include "analysis/liveness.h"
#include "explain/explain.h"
#include "optimise/sweep.h"

// The analyses must see the tree as it was, so all changes are listed before any is made.
typedef struct {
    Node *node, *replacement;
} Change;

typedef struct {
    const Blocks *blocks;
    Passage *passage;
    GArray *changes;
    Variable *column;
    Node *work;                  // of a thread; it starts with the declarations that move inside
    GHashTable *copies;          // from a scalar of the block to the thread's own
    const ColumnLoop *widest[2]; // if not NULL, no thread beyond its end on that side does anything
    Node *frame;                 // what replaces the passage
    Node *fallback;              // the passage as written, if it has checks
} Threader;

static void change(Threader *threader, Node *node, Node *replacement) {
    g_array_append_vals(threader->changes, &(Change){node, replacement}, 1);
}

static Node *value_of(Polynomial value) {
    return polynomial_node(value, &type_long);
}

static Node *early_value_of(const Threader *threader, Polynomial value) {
    return early_value(threader->blocks, threader->passage, value);
}

static bool find_length(const Blocks *blocks, const Datum *datum, Polynomial *length) {
    Variable *array = datum->address.root;
    const VariableFacts *known = facts_of(blocks->facts, array);
    if (datum->role != ROLE_COLUMNS || datum->address.is_pointee || array->type->kind != TYPE_ARRAY ||
        (int)datum->accesses->len != known->mentions || known->declaration->children[0])
        return false;
    FOR_EACH(Access, access, datum->accesses) {
        Polynomial column = column_of(blocks, loop_around(blocks, access));
        if (!find_place_in_column(blocks->facts, datum, &access->address, column, length))
            return false;
    }
    return find_column_length(
        datum, polynomial_of(blocks->facts, make_count(array->type, innermost_element(array->type))), length);
}

Variable *declare_array(Node *block, const Variable *model, Type *element, Polynomial length) {
    int64_t constant = 0;
    Type *type = is_constant_polynomial(length, &constant)
                     ? array_of(element, MAX(constant, 1))
                     : array_of_extent(element, declare_in(block, arena_format("%s_length", model->name),
                                                           value_of(length)));
    Variable *array = new_variable(model->name, type, model->location);
    array->origin = model->origin;
    node_append(block, located(make_declare(array, NULL), model->location));
    block->is_implicit = true;
    return array;
}

static Node *column_declaration(Datum *datum, Polynomial length) {
    Type *element = innermost_element(datum->address.root->type);
    Node *declarations = make_block();
    datum->column = declare_array(declarations, datum->address.root, element, length);
    if (is_scalar(element) && polynomials_equal(length, polynomial_constant(1)))
        datum->column->type = element;
    return declarations;
}

static bool is_live_in(const Passage *passage, const Variable *variable) {
    Node statements = {.kind = NODE_BLOCK,
                       .count = passage->end - passage->start,
                       .children = passage->block->children + passage->start};
    return is_live_at_start(&statements, variable);
}

static void copy_scalar(Threader *threader, const Datum *datum) {
    Variable *shared = datum->address.root, *own = ARENA_NEW(Variable);
    *own = *shared;
    node_append(threader->work,
                make_declare(own, is_live_in(threader->passage, shared) ? make_variable(shared) : NULL));
    g_hash_table_insert(threader->copies, shared, own);
}

static void place_local(Threader *threader, Datum *datum) {
    const Blocks *blocks = threader->blocks;
    Variable *local = datum->address.root;
    Node *declaration = facts_of(blocks->facts, local)->declaration;
    Polynomial length;
    if (!datum->moves_inside && !is_inside(blocks, threader->passage, declaration))
        return;
    if (threader->fallback && datum->moves_inside && !is_scalar(local->type))
        prepend_all(threader->fallback, make_block_of(node_copy(declaration)));
    if (find_length(blocks, datum, &length)) {
        Node *contracted = column_declaration(datum, length);
        change(threader, declaration, datum->moves_inside ? make_block() : contracted);
        if (datum->moves_inside)
            node_append(threader->work, contracted);
        note_finding(blocks->region->options, blocks->region->nest, "privatized", local->location,
                     "'%s' loses its dimension over the columns of a block", local->name);
    } else if (datum->moves_inside && is_scalar(local->type)) {
        copy_scalar(threader, datum);
    } else if (datum->moves_inside && datum->role == ROLE_PRIVATE) {
        node_append(threader->work, node_shallow_copy(declaration));
        change(threader, declaration, make_block());
    }
}

static const Datum *contracted_datum(const Threader *threader, const Address *address) {
    FOR_EACH(Datum, datum, threader->passage->data)
        if (datum->column && datum->address.root == address->root && !address->is_pointee)
            return datum;
    return NULL;
}

// A copy of a part of a column loop, in terms of the contracted arrays.
static Node *contracted(const Threader *threader, const ColumnLoop *loop, Node *node) {
    if (!node)
        return NULL;
    Facts *facts = threader->blocks->facts;
    bool is_element =
        (node->kind == NODE_INDEX || node->kind == NODE_DEREFERENCE) && node->type->kind != TYPE_ARRAY;
    Address address = is_element ? address_of(facts, node) : (Address){0};
    const Datum *datum =
        address.root && address.element == node ? contracted_datum(threader, &address) : NULL;
    if (datum) {
        Polynomial place;
        find_place_in_column(facts, datum, &address, column_of(threader->blocks, loop), &place);
        Node *column = make_variable(datum->column);
        return located(column->type->kind == TYPE_ARRAY
                           ? make_index(make_decay(column), contracted(threader, loop, value_of(place)))
                           : column,
                       node->location);
    }
    Node *copy = node_shallow_copy(node);
    for (int n = 0; n < copy->count; n++)
        copy->children[n] = contracted(threader, loop, copy->children[n]);
    return copy;
}

static bool has_lasting_effect(const Threader *threader, const ColumnLoop *loop) {
    FOR_EACH(Datum, datum, threader->passage->data) {
        bool is_own = datum->column || datum->role == ROLE_PRIVATE || datum->role == ROLE_UNCHANGED;
        for (guint n = 0; !is_own && n < datum->accesses->len; n++)
            if (((Access *)datum->accesses->pdata[n])->is_write &&
                loop_around(threader->blocks, datum->accesses->pdata[n]) == loop)
                return true;
    }
    return contains_kind(loop->statement, NODE_RETURN);
}

static const ColumnLoop *widest_loop(const Threader *threader, Side side) {
    const Passage *passage = threader->passage;
    const ColumnLoop *widest = NULL;
    FOR_EACH(ColumnLoop, loop, passage->loops) {
        if (!has_lasting_effect(threader, loop) || (widest && is_limit(loop, side, widest->ends[side])))
            continue;
        if (!may_compute_before(threader->blocks, passage, loop->ends[side]) ||
            (widest && !is_limit_of_end(widest, side, loop->ends[side])))
            return NULL;
        widest = loop;
    }
    return passage->single_statements->len == 0 ? widest : NULL;
}

static Node *both(Node *first, Node *second) {
    return first && second ? make_binary(OP_AND, first, second) : first ? first : second;
}

static Node *reaches(const Threader *threader, Side side, Node *end) {
    return make_binary(side == LOW ? OP_GREATER_EQUAL : OP_LESS_EQUAL, make_variable(threader->column), end);
}

// NULL if the loop has the column of every thread.
static Node *has_column(const Threader *threader, const ColumnLoop *loop) {
    Node *test = NULL;
    for (Side side = LOW; side <= HIGH; side++) {
        int64_t room = 0;
        bool is_implied =
            is_constant_polynomial(polynomial_subtract(loop->ends[side], threader->passage->ends[side]),
                                   &room) &&
            (side == LOW ? room <= 0 : room >= 0) && threader->passage->single_statements->len == 0;
        if (!is_implied &&
            !(threader->widest[side] && is_limit_of_end(threader->widest[side], side, loop->ends[side])))
            test = both(test, reaches(threader, side, value_of(loop->ends[side])));
    }
    int64_t step = loop->context->step;
    if (llabs(step) == 1)
        return test;
    Node *distance =
        make_binary(OP_SUBTRACT, make_variable(threader->column), value_of(loop->ends[step < 0]));
    return both(
        test, make_binary(OP_EQUAL, make_binary(OP_REMAINDER, distance, make_int(llabs(step))), make_int(0)));
}

static void redirect_continues(Node *node, Label *end) {
    if (!node || !is_statement(node) || is_loop(node))
        return;
    if (node->kind == NODE_CONTINUE)
        *node = *make_jump(NODE_GOTO, end);
    for (int n = 0; n < node->count; n++)
        redirect_continues(node->children[n], end);
}

static Node *unshifted(const Threader *threader, const ColumnLoop *loop) {
    int64_t shift = 0;
    return is_constant_polynomial(loop->shift, &shift)
               ? displaced(threader->column, -shift)
               : make_binary(OP_SUBTRACT, make_variable(threader->column), value_of(loop->shift));
}

static Node *one_iteration(const Threader *threader, const ColumnLoop *loop) {
    Variable *counter = loop->header.counter;
    Node *body = contracted(threader, loop, loop->context->node->children[FOR_BODY]),
         *iteration = make_block();
    Label *end = new_label("next_column");
    redirect_continues(body, end);
    node_append(iteration, replace_equal(body, make_variable(counter),
                                         make_cast(counter->type, unshifted(threader, loop))));
    node_append(iteration, make_jump(NODE_LABEL, end));
    Node *test = has_column(threader, loop);
    return located(test ? make_if(test, iteration, NULL) : iteration, loop->statement->location);
}

static Node *with_copies(Node *node, void *copies) {
    if (node->kind == NODE_VARIABLE && g_hash_table_contains(copies, node->variable))
        node->variable = g_hash_table_lookup(copies, node->variable);
    return node;
}

static Node *sequential_copy(const Passage *passage) {
    Node *copy = make_block();
    for (int n = passage->start; n < passage->end; n++)
        node_append(copy, node_copy(passage->block->children[n]));
    FOR_EACH_NODE(node, copy)
        if (node->kind == NODE_PARALLEL)
            make_sequential(node);
    return copy;
}

// Where each block starts at a column of its own, the host may still know how many there are.
static Node *thread_loop(const Threader *threader, Node *body) {
    const Polynomial *ends = threader->passage->ends;
    Polynomial first = ends[LOW], last = ends[HIGH];
    Variable *counter = threader->column;
    if (!is_uniform_polynomial(first) && is_uniform_polynomial(polynomial_subtract(last, first))) {
        counter = new_variable(arena_format("%s_in_block", counter->name), counter->type, counter->location);
        Node *column = make_binary(OP_ADD, early_value_of(threader, first), make_variable(counter));
        prepend_all(body, make_block_of(make_declare(threader->column, column)));
        last = polynomial_subtract(last, first);
        first = polynomial_constant(0);
    }
    Node *from = make_cast(counter->type, early_value_of(threader, first)),
         *to = make_cast(counter->type, early_value_of(threader, last));
    // An empty block still runs the statements between its loops.
    if (threader->passage->single_statements->len > 0)
        to = make_extreme(OP_MAX, to, node_copy(from));
    Node *parallel = node_new(NODE_PARALLEL, NULL, counter->location, 1,
                              located(make_sweep(counter, from, to, 1, body), counter->location));
    parallel->directive = threader->blocks->region->nest->directive;
    return parallel;
}

static Node *passes_checks(const Threader *threader) {
    Node *test = NULL;
    for (guint n = 0; n < threader->passage->checks->len; n++) {
        const Check *check = &g_array_index(threader->passage->checks, Check, n);
        test = both(test, make_binary(check->side == LOW ? OP_GREATER_EQUAL : OP_LESS_EQUAL,
                                      early_value_of(threader, check->end),
                                      early_value_of(threader, check->limit)));
    }
    return test;
}

static void plan_frame(Threader *threader) {
    Node *has_work = NULL;
    for (Side side = LOW; side <= HIGH; side++) {
        const ColumnLoop *widest = threader->widest[side];
        if (widest && !polynomials_equal(widest->ends[side], threader->passage->ends[side]))
            has_work = both(has_work, reaches(threader, side, early_value_of(threader, widest->ends[side])));
    }
    threader->frame = thread_loop(threader, has_work ? make_block_of(make_if(has_work, threader->work, NULL))
                                                     : threader->work);
    if (!threader->fallback)
        return;
    const Region *region = threader->blocks->region;
    Location location = threader->column->location;
    note_finding(region->options, region->nest, "added", location,
                 "the columns become threads in each block where they fit in a row, which the kernel checks");
    threader->frame = located(
        make_if(passes_checks(threader), make_block_of(threader->frame), renamed_copy(threader->fallback)),
        location);
}

static void plan_changes(Threader *threader) {
    Passage *passage = threader->passage;
    const ColumnLoop *first = passage->loops->pdata[0];
    Type *type = &type_int;
    FOR_EACH(ColumnLoop, loop, passage->loops) {
        first = loop->is_named && !first->is_named ? loop : first;
        type = types_equal(loop->header.counter->type, &type_int) ? type : &type_long;
    }
    threader->column = new_variable(first->header.counter->name, type, first->statement->location);
    threader->fallback = passage->checks->len > 0 ? sequential_copy(passage) : NULL;
    FOR_EACH(Datum, datum, passage->data)
        if (datum->role != ROLE_UNCHANGED && !datum->address.is_pointee)
            place_local(threader, datum);
    for (Side side = LOW; side <= HIGH; side++)
        threader->widest[side] = widest_loop(threader, side);
    FOR_EACH(ColumnLoop, loop, passage->loops)
        change(threader, loop->statement, one_iteration(threader, loop));
    FOR_EACH(Node, statement, passage->single_statements)
        change(threader, statement,
               make_if(reaches(threader, HIGH, early_value_of(threader, passage->ends[LOW])),
                       make_block_of(node_moved(statement)), NULL));
    plan_frame(threader);
}

static void wrap_statements(const Threader *threader) {
    const Passage *passage = threader->passage;
    Node *statements = make_block(), **children = passage->block->children;
    for (int n = passage->start; n < passage->end; n++) {
        node_append(statements, children[n]);
        children[n] = make_block();
    }
    append_all(threader->work, rewrite(statements, with_copies, threader->copies));
    children[passage->start] = threader->frame;
}

void make_threads(const Blocks *blocks, GPtrArray *passages) {
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(Change));
    g_autofree Threader *threaders = g_new(Threader, passages->len);
    FOR_EACH(Passage, passage, passages) {
        threaders[passage_index] = (Threader){.blocks = blocks,
                                              .passage = passage,
                                              .changes = changes,
                                              .work = make_block(),
                                              .copies = g_hash_table_new(NULL, NULL)};
        plan_changes(&threaders[passage_index]);
    }
    for (guint n = 0; n < changes->len; n++)
        *g_array_index(changes, Change, n).node = *g_array_index(changes, Change, n).replacement;
    for (guint n = 0; n < passages->len; n++) {
        wrap_statements(&threaders[n]);
        g_hash_table_unref(threaders[n].copies);
    }
    tidy(blocks->region->body);
}
