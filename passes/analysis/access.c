#include "analysis/access.h"

#include "analysis/call_graph.h"
#include "analysis/library_effects.h"
#include "analysis/nest.h"
#include "analysis/points_to.h"
#include "ir/build.h"
#include "ir/jumps.h"

typedef struct {
    Survey survey;
    Node *tree;
    guint statements;
    GArray *addresses; // of the access at hand
} Surveyor;

bool lies_in(const Context *context, const Context *outer) {
    while (context && context != outer)
        context = context->outer;
    return context == outer;
}

Context *common_context(Context *a, Context *b) {
    while (a && !lies_in(b, a))
        a = a->outer;
    return a;
}

bool have_same_root(const Access *a, const Access *b) {
    return a->address.root == b->address.root && a->address.is_pointee == b->address.is_pointee;
}

const char *access_name(const Access *access) {
    if (access->address.root)
        return access->address.root->name;
    FOR_EACH_NODE(node, access->lvalue)
        if (node->kind == NODE_VARIABLE)
            return node->variable->name;
    return "memory";
}

static Context *open_context(Surveyor *surveyor, Context *outer, Node *node) {
    Context *context = POOL_NEW(surveyor->survey.facts->pool, Context);
    *context = (Context){.outer = outer,
                         .depth = outer ? outer->depth + 1 : 0,
                         .node = node,
                         .constraints = g_array_new(false, false, sizeof(Polynomial)),
                         .is_exact = true};
    g_ptr_array_add(surveyor->survey.contexts, context);
    return context;
}

static bool is_stable_polynomial(const Facts *facts, Polynomial polynomial) {
    g_autoptr(GPtrArray) atoms = atoms_in(polynomial);
    FOR_EACH(Atom, atom, atoms)
        if (!is_stable(facts, atom->node))
            return false;
    return true;
}

// Records that `value + constant` is at least 0.
static void constrain(const Facts *facts, Context *context, Polynomial value, int64_t constant) {
    value = polynomial_add(value, polynomial_constant(constant));
    if (is_stable_polynomial(facts, value))
        g_array_append_val(context->constraints, value);
    else
        context->is_exact = false;
}

static Polynomial negated(Polynomial polynomial) {
    return polynomial_multiply(polynomial, polynomial_constant(-1));
}

static bool is_known(const Context *context, Polynomial constraint) {
    for (; context; context = context->outer)
        for (guint n = 0; n < context->constraints->len; n++)
            if (polynomials_equal(g_array_index(context->constraints, Polynomial, n), constraint))
                return true;
    return false;
}

// `k != 0` says `k > 0` where `k >= 0` is known.
static void constrain_unequal(const Facts *facts, Context *context, Polynomial difference) {
    if (is_known(context, difference))
        constrain(facts, context, difference, -1);
    else if (is_known(context, negated(difference)))
        constrain(facts, context, negated(difference), -1);
    else
        context->is_exact = false;
}

static void constrain_relation(const Facts *facts, Context *context, Operator relation,
                               Polynomial difference) {
    if (relation == OP_GREATER || relation == OP_GREATER_EQUAL || relation == OP_EQUAL)
        constrain(facts, context, difference, -(relation == OP_GREATER));
    if (relation == OP_LESS || relation == OP_LESS_EQUAL || relation == OP_EQUAL)
        constrain(facts, context, negated(difference), -(relation == OP_LESS));
    if (relation == OP_NOT_EQUAL)
        constrain_unequal(facts, context, difference);
}

// A product that is meant to overflow, as in a random number generator.
static bool is_hash(Node *node) {
    bool is_product = node->kind == NODE_BINARY && node->op == OP_MULTIPLY && is_integer(node->type) &&
                      !node->type->is_signed && node->type->size == type_int.size;
    for (int n = 0; is_product && n < node->count; n++)
        if (without_casts(node->children[n])->kind == NODE_INTEGER &&
            without_casts(node->children[n])->integer > UINT16_MAX)
            return true;
    return false;
}

// An unsigned comparison of a value that may be negative is not the comparison of the polynomials. Nor is one
// of a hash. The value may be that of a variable, as in `unsigned west = i - 1`.
static bool may_wrap(const Facts *facts, Node *value, bool is_unsigned) {
    FOR_EACH_NODE(node, value) {
        Node *definition = node->kind == NODE_VARIABLE ? definition_of(facts, node->variable) : NULL;
        bool may_be_negative = node->op == OP_SUBTRACT || node->op == OP_NEGATE ||
                               (node->kind == NODE_CAST && node->children[0]->type->is_signed &&
                                node->children[0]->kind != NODE_INTEGER);
        if (is_hash(node) || (is_unsigned && may_be_negative))
            return true;
        if (definition && is_integer(node->type) && !mentions(definition, node->variable) &&
            is_stable(facts, definition) && !is_uniform(facts, definition) &&
            may_wrap(facts, definition, is_unsigned))
            return true;
    }
    return false;
}

static void assume(Facts *facts, Context *context, Node *condition, bool holds) {
    static const Operator opposites[] = {
        [OP_LESS] = OP_GREATER_EQUAL, [OP_LESS_EQUAL] = OP_GREATER, [OP_GREATER] = OP_LESS_EQUAL,
        [OP_GREATER_EQUAL] = OP_LESS, [OP_EQUAL] = OP_NOT_EQUAL,    [OP_NOT_EQUAL] = OP_EQUAL};
    Node **parts = condition->children;
    Operator op = condition->kind == NODE_BINARY || condition->kind == NODE_UNARY ? condition->op : OP_NONE;
    bool is_relation = op >= OP_LESS && op <= OP_NOT_EQUAL && is_integer(parts[0]->type) &&
                       !may_wrap(facts, condition, !parts[0]->type->is_signed);
    if (op == OP_NOT) {
        assume(facts, context, parts[0], !holds);
    } else if (op == (holds ? OP_AND : OP_OR)) {
        assume(facts, context, parts[0], holds);
        assume(facts, context, parts[1], holds);
    } else if (is_uniform(facts, condition) && !(is_relation && op < OP_EQUAL)) {
        Polynomial is_false = polynomial_of(facts, make_not(node_copy(condition)));
        constrain(facts, context, holds ? negated(is_false) : is_false, holds ? 0 : -1);
    } else if (is_relation) {
        constrain_relation(
            facts, context, holds ? op : opposites[op],
            polynomial_subtract(polynomial_of(facts, parts[0]), polynomial_of(facts, parts[1])));
    } else if (is_integer(condition->type) && op < OP_LESS) {
        constrain_relation(facts, context, holds ? OP_NOT_EQUAL : OP_EQUAL, polynomial_of(facts, condition));
    } else {
        context->is_exact = false;
    }
}

static bool is_entered_by_jump(const Surveyor *surveyor, Node *statement) {
    return surveyor->survey.facts->has_labels && statement && is_statement(statement) &&
           has_entry(surveyor->tree, &statement, 1);
}

static Context *branch_context(Surveyor *surveyor, Context *outer, Node *node, int child) {
    Context *context = open_context(surveyor, outer, node);
    if (is_entered_by_jump(surveyor, node))
        context->is_exact = false;
    else
        assume(surveyor->survey.facts, context, node->children[0], child == 1 && node->op != OP_OR);
    return context;
}

// An unsigned counter may reach the bound of `!=` by wrapping, if it is narrow or the bound is near its top.
static bool may_wrap_to_bound(Facts *facts, const LoopHeader *header) {
    const Type *type = header->counter->type;
    int64_t limit = 0;
    if (header->relation != OP_NOT_EQUAL || type->is_signed)
        return false;
    return type->size < type_int.size ||
           (!contains_kind(header->limit, NODE_VARIABLE) &&
            !is_constant_polynomial(polynomial_of(facts, header->limit), &limit));
}

static void bound_counter(Facts *facts, Context *context, const LoopHeader *header) {
    Polynomial counter = polynomial_of_variable(facts, header->counter);
    context->counter = counter_atom(facts, header->counter);
    context->first = polynomial_of(facts, header->first);
    if (!is_constant_polynomial(polynomial_of(facts, signed_step(header)), &context->step))
        context->step = 0;
    bool descends = is_descending(header);
    bool is_regular = context->step == 0 ? header->limit != NULL : descends == (context->step < 0);
    is_regular &= !may_wrap_to_bound(facts, header);
    context->is_exact = is_regular && context->step != 0 && header->limit;
    if (is_regular)
        constrain_relation(facts, context, descends ? OP_LESS_EQUAL : OP_GREATER_EQUAL,
                           polynomial_subtract(counter, context->first));
    if (is_regular && header->limit)
        constrain_relation(facts, context,
                           header->relation != OP_NOT_EQUAL ? header->relation
                           : descends                       ? OP_GREATER
                                                            : OP_LESS,
                           polynomial_subtract(counter, polynomial_of(facts, header->limit)));
}

static Context *loop_context(Surveyor *surveyor, Context *outer, Node *loop) {
    Context *context = open_context(surveyor, outer, loop);
    LoopHeader header;
    if (match_counted_loop(loop, &header) && facts_of(surveyor->survey.facts, header.counter)->loop &&
        !is_entered_by_jump(surveyor, loop))
        bound_counter(surveyor->survey.facts, context, &header);
    context->is_exact &=
        context->counter && match_loop_header(loop, &header) && !has_exit(loop->children[FOR_BODY]);
    return context;
}

static void add_access(Surveyor *surveyor, Access access) {
    Facts *facts = surveyor->survey.facts;
    Variable *variable = access.lvalue->kind == NODE_VARIABLE ? access.lvalue->variable : NULL;
    if (variable && (is_unchanged(facts, variable) || facts_of(facts, variable)->loop))
        return;
    GArray *addresses = surveyor->addresses;
    find_addresses(facts, access.lvalue, addresses);
    for (guint n = 0; n < addresses->len; n++) {
        Access *added = POOL_NEW(facts->pool, Access);
        *added = access;
        added->address = g_array_index(addresses, Address, n);
        added->address.is_exact &= access.node->kind != NODE_CALL;
        added->is_certain = addresses->len == 1;
        added->order = surveyor->survey.accesses->len;
        g_ptr_array_add(surveyor->survey.accesses, added);
    }
}

static void visit(Surveyor *surveyor, Node *node, Context *context);

// Visits what is computed to find an lvalue.
static void visit_place(Surveyor *surveyor, Node *lvalue, Context *context) {
    if (lvalue->kind == NODE_MEMBER && is_lvalue(lvalue))
        visit_place(surveyor, lvalue->children[0], context);
    else
        for (int n = 0; n < lvalue->count; n++)
            visit(surveyor, lvalue->children[n], context);
}

static bool library_may_write(const Node *call, int position) {
    ArgumentUse use = argument_use(called_function(call), call, position);
    return use != USE_NONE && use != USE_READ && use != USE_READ_SIZED;
}

static bool may_store_to(Node *tree, const GPtrArray *objects) {
    FOR_EACH_NODE(node, tree) {
        if (node->kind == NODE_OPAQUE ||
            (stored_lvalue(node) && may_share_memory(objects_of_lvalue(stored_lvalue(node)), objects)))
            return true;
        bool leaves_source =
            node->kind == NODE_CALL && !(called_function(node) && called_function(node)->body);
        for (int n = 1; leaves_source && n < node->count; n++)
            if (node->children[n]->type->kind == TYPE_POINTER && library_may_write(node, n - 1) &&
                may_share_memory(objects_of_pointer(node->children[n]), objects))
                return true;
    }
    return false;
}

static bool may_write_through(const Node *call, int position) {
    const Function *callee = called_function(call);
    const Node *argument = call->children[position + 1];
    GPtrArray *objects = objects_of_pointer(argument);
    if (argument->type->element->is_const ||
        (argument->kind == NODE_VARIABLE && argument->variable->is_table))
        return false;
    if (!callee || !callee->body)
        return library_may_write(call, position);
    g_autoptr(GPtrArray) below = reachable_functions(callee->body);
    FOR_EACH(Function, function, below)
        if (may_store_to(function->body, objects))
            return true;
    return objects->len == 0 || may_store_to(callee->body, objects);
}

// Only the CPU has calls that are not inlined. They may use any part of what they are given.
static void visit_arguments(Surveyor *surveyor, Node *call, Context *context) {
    const Function *callee = called_function(call);
    if (callee && !callee->unit)
        return;
    for (int n = 1; n < call->count; n++) {
        Type *type = call->children[n]->type;
        bool is_stream =
            type->kind == TYPE_POINTER && type->element->kind == TYPE_RECORD && callee && callee->is_system;
        if (type->kind == TYPE_POINTER && !is_stream)
            add_access(surveyor, (Access){.lvalue = make_dereference(node_copy(call->children[n])),
                                          .node = call,
                                          .is_read = true,
                                          .is_write = may_write_through(call, n - 1),
                                          .context = context});
    }
}

static void visit_loop(Surveyor *surveyor, Node *loop, Node *parallel, Context *outer) {
    Node **parts = loop->children;
    if (loop->kind == NODE_DO) {
        Context *context = loop_context(surveyor, outer, loop);
        visit(surveyor, parts[DO_BODY], context);
        visit(surveyor, parts[DO_CONDITION], context);
        return;
    }
    visit(surveyor, parts[FOR_START], outer);
    Context *context = loop_context(surveyor, outer, loop), *test = outer;
    context->parallel = parallel;
    if (!parallel) { // the condition is evaluated once more than the body, beyond the bounds
        test = open_context(surveyor, outer, loop);
        test->is_exact = false;
    }
    visit(surveyor, parts[FOR_CONDITION], test);
    visit(surveyor, parts[FOR_BODY], context);
    visit(surveyor, parts[FOR_STEP], parallel ? outer : context);
}

static void visit_children(Surveyor *surveyor, Node *node, Context *context) {
    bool branches = node->kind == NODE_IF || node->kind == NODE_CONDITIONAL ||
                    (node->kind == NODE_BINARY && (node->op == OP_AND || node->op == OP_OR));
    if (node->kind == NODE_BLOCK && surveyor->survey.facts->has_labels &&
        has_inner_jumps(surveyor->tree, node)) {
        context = open_context(surveyor, context, node);
        context->is_exact = false;
        context->has_jumps = true;
    }
    for (int n = 0; n < node->count; n++)
        if (node->children[n])
            visit(surveyor, node->children[n],
                  branches && n > 0 ? branch_context(surveyor, context, node, n) : context);
}

static void visit_by_kind(Surveyor *surveyor, Node *node, Context *context) {
    if (node->kind == NODE_PARALLEL) {
        visit_loop(surveyor, node->children[0], node, context);
    } else if (is_loop(node)) {
        visit_loop(surveyor, node, NULL, context);
    } else if (stored_lvalue(node) || node->kind == NODE_COMBINE) {
        visit(surveyor, node->count > 1 ? node->children[1] : NULL, context);
        visit_place(surveyor, node->children[0], context);
        add_access(surveyor, (Access){.lvalue = node->children[0],
                                      .node = node,
                                      .is_read = node->op != OP_NONE,
                                      .is_write = true,
                                      .context = context});
    } else if (node->kind == NODE_ADDRESS || node->kind == NODE_DECAY) {
        visit_place(surveyor, node->children[0], context);
    } else if (node->type && is_lvalue(node)) {
        visit_place(surveyor, node, context);
        add_access(surveyor, (Access){.lvalue = node, .node = node, .is_read = true, .context = context});
    } else {
        visit_children(surveyor, node, context);
        if (node->kind == NODE_CALL)
            visit_arguments(surveyor, node, context);
    }
}

static void visit(Surveyor *surveyor, Node *node, Context *context) {
    if (!node)
        return;
    const Survey *survey = &surveyor->survey;
    Stretch *stretch = is_statement(node) ? POOL_NEW(survey->facts->pool, Stretch) : NULL;
    if (stretch) {
        *stretch = (Stretch){.first_access = survey->accesses->len,
                             .number = surveyor->statements++,
                             .first_context = survey->contexts->len};
        g_hash_table_insert(survey->stretches, node, stretch);
    }
    visit_by_kind(surveyor, node, context);
    if (stretch) {
        stretch->end_of_accesses = survey->accesses->len;
        stretch->end_of_statements = surveyor->statements;
    }
}

static void free_constraints(gpointer context) {
    g_array_unref(((Context *)context)->constraints);
}

void survey_clear(Survey *survey) {
    if (!survey->facts)
        return;
    g_ptr_array_unref(survey->accesses);
    g_ptr_array_unref(survey->contexts);
    g_hash_table_unref(survey->stretches);
    facts_free(survey->facts);
    *survey = (Survey){0};
}

Survey survey_tree(Node *tree) {
    g_autoptr(GArray) addresses = g_array_new(false, false, sizeof(Address));
    Surveyor surveyor = {.survey = {gather_facts(tree), g_ptr_array_new(),
                                    g_ptr_array_new_with_free_func(free_constraints),
                                    g_hash_table_new(NULL, NULL), 0},
                         .tree = tree,
                         .addresses = addresses};
    surveyor.survey.facts->is_surveying = true;
    visit(&surveyor, tree, NULL);
    surveyor.survey.facts->is_surveying = false;
    return surveyor.survey;
}

void update_survey(Survey *survey, Node *tree) {
    uint64_t fingerprint = node_fingerprint(tree);
    if (survey->facts && survey->fingerprint == fingerprint)
        return;
    survey_clear(survey);
    *survey = survey_tree(tree);
    survey->fingerprint = fingerprint;
}

Context *context_of(const Survey *survey, const Node *statement, int branch) {
    const Stretch *stretch = g_hash_table_lookup(survey->stretches, statement);
    for (guint n = stretch ? stretch->first_context : 0; n < survey->contexts->len; n++) {
        Context *context = survey->contexts->pdata[n];
        if (context->node == statement && branch-- == 0)
            return context;
    }
    return NULL;
}
