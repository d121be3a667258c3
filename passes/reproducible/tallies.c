// Reductions of reals on a device. Until `map`, an update is a NODE_COMBINE like any other, so the optimiser
// may reorder it: the ledgers do not mind.
#include "reproducible/reproducible.h"

#include "explain/explain.h"
#include "support/diagnostics.h"

bool is_tallied(const Options *options, Operator op, const Type *type) {
    while (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
        type = type->element;
    bool depends_on_order = op == OP_ADD || op == OP_MULTIPLY || op == OP_MIN || op == OP_MAX;
    return options->is_reproducible && depends_on_order && type->kind == TYPE_FLOATING;
}

static const char *operation_name(Operator op) {
    return op == OP_ADD ? "add" : op == OP_MULTIPLY ? "multiply" : operator_spelling(op);
}

const char *tally_operation(Operator op) {
    g_autofree char *name = g_ascii_strup(operation_name(op), -1);
    return arena_format("HYBRIDC_TALLY_%s", name);
}

static bool has_clause(const Node *parallel, const Node *clause) {
    for (int n = 1; parallel && n < parallel->count; n++)
        if (parallel->children[n] == clause)
            return true;
    return false;
}

// A named loop that reduces reals into something which the outermost loop does not; NULL if there is none.
static Node *inner_reduction(const Region *region) {
    g_auto(Survey) survey = survey_tree(region->body);
    FOR_EACH(Access, access, survey.accesses) {
        const Node *clause = reduction_of(survey.facts, access, access->context);
        if (!clause || !is_tallied(region->options, clause->op, access->lvalue->type))
            continue;
        Node *loop = NULL;
        const Context *outermost = access->context;
        for (const Context *context = access->context; context; context = context->outer) {
            loop = has_clause(context->parallel, clause) ? context->parallel : loop;
            outermost = context;
        }
        if (loop && !reduction_of(survey.facts, access, outermost))
            return loop;
    }
    return NULL;
}

void order_inner_reductions(Region *region) {
    for (Node *loop; region->options->is_reproducible && (loop = inner_reduction(region));) {
        note_finding(
            region->options, region->nest, "refused", loop->location,
            "this loop runs sequentially, so that --reproducible can keep the order of its reduction");
        make_sequential(loop);
    }
}

// Flattening has taken the lengths out of variably modified types, but the call site still knows them.
static Node *target_bytes(Region *region, const Node *clause, const Node *first) {
    const ClauseItem *item = clause->item;
    Node *length = clause->children[2];
    const char *size = arena_format("(long)sizeof(%s)%s", item->target_text, length ? "[0]" : "");
    Node *bytes = is_variable_length(length ? item->target->type->element : item->target->type)
                      ? make_variable(add_outer(region, "reduced_bytes", &type_long, size))
                      : make_integer(&type_long, first->type->size);
    return length ? make_binary(OP_MULTIPLY, bytes, node_copy(length)) : bytes;
}

Ledgers *open_ledgers(Region *region, Facts *facts, const Node *clause, bool is_lone_scalar) {
    Node *first = node_copy(clause->children[0]), *start = clause->children[1], *length = clause->children[2];
    if (length)
        first = make_index(first, start ? node_copy(start) : make_int(0));
    if (!has_uniform_address(facts, first) || (length && !is_uniform(facts, length))) {
        report_error(clause->location,
                     "under --reproducible, the host must know where '%s' lies before the region starts; "
                     "reduce through "
                     "a local pointer and length",
                     clause->item->target_text);
        return NULL;
    }
    Type *element = innermost_element(first->type), *pointer = pointer_to(&type_void);
    Variable *address = declare_in(region->prologue, "reduced",
                                   make_cast(&type_unsigned_long, make_address(for_host(facts, first))));
    Node *bytes = for_host(facts, target_bytes(region, clause, first));
    Variable *tally = declare_in(region->setup, "tally",
                                 make_call("hybridc_open_tally", pointer, 4, make_variable(address), bytes,
                                           make_int(element->size),
                                           make_variable(runtime_constant(tally_operation(clause->op)))));
    Ledgers *ledgers = ARENA_NEW(Ledgers);
    ledgers->total = declare_in(
        region->setup, "ledgers",
        make_cast(pointer_to(element), make_call("hybridc_lend_ledgers", pointer, 1, make_variable(tally))));
    ledgers->total->is_device_pointer = true;
    g_ptr_array_add(region->totals, ledgers->total);
    node_append(region->epilogue,
                make_evaluate(make_call("hybridc_return_ledgers", &type_void, 1, make_variable(tally))));
    if (!is_lone_scalar) {
        ledgers->start = address;
        ledgers->count = declare_in(
            region->prologue, "reduced_count",
            make_binary(OP_DIVIDE, make_extreme(OP_MAX, node_copy(bytes), make_integer(&type_long, 0)),
                        make_int(element->size)));
    }
    return ledgers;
}

static Node *combination_like(const Node *combination, Node *target, Node *value) {
    Node *copy = node_new(NODE_COMBINE, NULL, combination->location, 2, target, value);
    copy->op = combination->op;
    return copy;
}

// An update may lie beside a section, where it is the only one to its element.
Node *combine_in_ledgers(const Ledgers *ledgers, Node *combination) {
    Node *target = combination->children[0], *total = make_variable(ledgers->total);
    if (!ledgers->start)
        return combination_like(combination, make_dereference(total), combination->children[1]);
    Node *block = make_block();
    Node *offset = make_binary(OP_SUBTRACT, make_cast(&type_unsigned_long, make_address(node_copy(target))),
                               make_variable(ledgers->start));
    Variable *term = declare_in(block, "term", combination->children[1]);
    Variable *element =
        declare_in(block, "element", make_binary(OP_DIVIDE, offset, make_int(target->type->size)));
    Node *inside =
        combination_like(combination, make_index(total, make_variable(element)), make_variable(term));
    node_append(block, make_if(make_binary(OP_LESS, make_variable(element), make_variable(ledgers->count)),
                               make_block_of(inside),
                               make_block_of(combination_like(combination, target, make_variable(term)))));
    return block;
}

Variable *declare_window(Node *before, Node *after, Operator op) {
    Variable *window =
        declare_in(before, "window", make_call("hybridc_window", runtime_type("HybridcWindow"), 0));
    const char *flush = op == OP_MIN || op == OP_MAX ? "hybridc_flush_extreme" : "hybridc_flush_sum";
    node_append(after, make_evaluate(make_call(flush, &type_void, 1, make_address(make_variable(window)))));
    return window;
}

Node *update_through_window(Variable *window, Variable *total, const Node *combination) {
    Node *target = combination->children[0];
    return make_evaluate(make_call(arena_format("hybridc_tally_%s", operation_name(combination->op)),
                                   &type_void, 4, make_address(make_variable(window)), make_variable(total),
                                   target->kind == NODE_INDEX ? target->children[1] : make_int(0),
                                   combination->children[1]));
}
