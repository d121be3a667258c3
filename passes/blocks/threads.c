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
    Node *declarations;        // that move inside
    GHashTable *copies;        // from a scalar of the block to the thread's own
    const ColumnLoop *longest; // if not NULL, no thread past its last column does anything
} Threader;

static void change(Threader *threader, Node *node, Node *replacement) {
    g_array_append_vals(threader->changes, &(Change){node, replacement}, 1);
}

static Node *value_of(Polynomial value) {
    return polynomial_node(value, &type_long);
}

static bool find_length(const Blocks *blocks, const Datum *datum, Polynomial *length) {
    Variable *array = datum->address.root;
    const VariableFacts *known = facts_of(blocks->facts, array);
    if (datum->role != ROLE_COLUMNS || datum->address.is_pointee || array->type->kind != TYPE_ARRAY ||
        (int)datum->accesses->len != known->mentions || known->declaration->children[0])
        return false;
    FOR_EACH(Access, access, datum->accesses) {
        const ColumnLoop *loop = loop_around(blocks, access);
        if (!is_limit(loop, LOW, polynomial_constant(0)) ||
            !find_place_in_column(datum, access->address.offset, column_of(blocks, loop), length))
            return false;
    }
    return find_column_length(
        datum, polynomial_of(blocks->facts, make_count(array->type, innermost_element(array->type))), length);
}

static Node *column_declaration(Datum *datum, Polynomial length) {
    const Variable *array = datum->address.root;
    Type *type = innermost_element(array->type);
    Node *declarations = make_block();
    declarations->is_implicit = true;
    int64_t constant = 0;
    if (!is_constant_polynomial(length, &constant))
        type = array_of_extent(
            type, declare_in(declarations, arena_format("%s_length", array->name), value_of(length)));
    else if (constant > 1 || !is_scalar(type))
        type = array_of(type, constant);
    datum->column = new_variable(array->name, type, array->location);
    datum->column->origin = array->origin;
    node_append(declarations, located(make_declare(datum->column, NULL), array->location));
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
    node_append(threader->declarations,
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
    if (find_length(blocks, datum, &length)) {
        Node *contracted = column_declaration(datum, length);
        change(threader, declaration, datum->moves_inside ? make_block() : contracted);
        if (datum->moves_inside)
            node_append(threader->declarations, contracted);
        note_finding(blocks->region->options, blocks->region->nest, "privatized", local->location,
                     "'%s' loses its dimension over the columns of a block", local->name);
    } else if (datum->moves_inside && is_scalar(local->type)) {
        copy_scalar(threader, datum);
    } else if (datum->moves_inside && datum->role == ROLE_PRIVATE) {
        node_append(threader->declarations, node_shallow_copy(declaration));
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
        find_place_in_column(datum, address.offset, column_of(threader->blocks, loop), &place);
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
    return false;
}

static const ColumnLoop *longest_loop(const Threader *threader) {
    const Passage *passage = threader->passage;
    const ColumnLoop *longest = NULL;
    FOR_EACH(ColumnLoop, loop, passage->loops) {
        if (!has_lasting_effect(threader, loop))
            continue;
        longest = longest ? longest : loop;
        if (!is_known_before(threader->blocks, passage, loop->ends[HIGH]) ||
            !is_limit(loop, HIGH, longest->ends[HIGH]))
            return NULL;
    }
    return passage->single_statements->len == 0 ? longest : NULL;
}

static Node *both(Node *first, Node *second) {
    return first && second ? make_binary(OP_AND, first, second) : first ? first : second;
}

static Node *reaches(const Threader *threader, Side side, Polynomial end) {
    return make_binary(side == LOW ? OP_GREATER_EQUAL : OP_LESS_EQUAL, make_variable(threader->column),
                       value_of(end));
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
            !(side == HIGH && threader->longest && is_limit(threader->longest, HIGH, loop->ends[HIGH])))
            test = both(test, reaches(threader, side, loop->ends[side]));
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

static Node *one_iteration(const Threader *threader, const ColumnLoop *loop) {
    Variable *counter = loop->header.counter;
    Node *body = contracted(threader, loop, loop->context->node->children[FOR_BODY]),
         *iteration = make_block();
    Label *end = new_label("next_column");
    redirect_continues(body, end);
    node_append(iteration,
                replace_equal(body, make_variable(counter),
                              make_cast(counter->type, displaced(threader->column, -loop->shift))));
    node_append(iteration, make_jump(NODE_LABEL, end));
    Node *test = has_column(threader, loop);
    return located(test ? make_if(test, iteration, NULL) : iteration, loop->statement->location);
}

static Node *with_copies(Node *node, void *copies) {
    if (node->kind == NODE_VARIABLE && g_hash_table_contains(copies, node->variable))
        node->variable = g_hash_table_lookup(copies, node->variable);
    return node;
}

static void plan_changes(Threader *threader) {
    Passage *passage = threader->passage;
    const ColumnLoop *first = passage->loops->pdata[0];
    Type *type = &type_int;
    FOR_EACH(ColumnLoop, loop, passage->loops)
        type = types_equal(loop->header.counter->type, &type_int) ? type : &type_long;
    threader->column = new_variable(first->header.counter->name, type, first->statement->location);
    FOR_EACH(Datum, datum, passage->data)
        if (datum->role != ROLE_UNCHANGED && !datum->address.is_pointee)
            place_local(threader, datum);
    threader->longest = longest_loop(threader);
    FOR_EACH(ColumnLoop, loop, passage->loops)
        change(threader, loop->statement, one_iteration(threader, loop));
    FOR_EACH(Node, statement, passage->single_statements)
        change(
            threader, statement,
            make_if(reaches(threader, HIGH, passage->ends[LOW]), make_block_of(node_moved(statement)), NULL));
}

static void wrap_statements(const Threader *threader) {
    const Passage *passage = threader->passage;
    Node *statements = make_block(), *body = threader->declarations, **children = passage->block->children;
    for (int n = passage->start; n < passage->end; n++) {
        node_append(statements, children[n]);
        children[n] = make_block();
    }
    append_all(body, rewrite(statements, with_copies, threader->copies));
    if (threader->longest && !polynomials_equal(threader->longest->ends[HIGH], passage->ends[HIGH]))
        body = make_block_of(make_if(reaches(threader, HIGH, threader->longest->ends[HIGH]), body, NULL));
    Type *type = threader->column->type;
    Node *first = make_cast(type, value_of(passage->ends[LOW])),
         *last = make_cast(type, value_of(passage->ends[HIGH]));
    // An empty block still runs the statements between its loops.
    if (passage->single_statements->len > 0)
        last = make_extreme(OP_MAX, last, node_copy(first));
    Location location = threader->column->location;
    Node *parallel = node_new(NODE_PARALLEL, NULL, location, 1,
                              located(make_sweep(threader->column, first, last, 1, body), location));
    parallel->directive = threader->blocks->region->nest->directive;
    children[passage->start] = parallel;
}

void make_threads(const Blocks *blocks, GPtrArray *passages) {
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(Change));
    g_autofree Threader *threaders = g_new(Threader, passages->len);
    FOR_EACH(Passage, passage, passages) {
        threaders[passage_index] = (Threader){.blocks = blocks,
                                              .passage = passage,
                                              .changes = changes,
                                              .declarations = make_block(),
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
