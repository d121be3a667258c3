// Lowers reductions, however they are spelled. If `x = f(x)` reduces with an operator, then f(x) is
// x OP f(identity). So each read of the target becomes the identity, and each store a NODE_COMBINE.
#include "kernels/sharing.h"
#include "reproducible/reproducible.h"
#include "support/diagnostics.h"

#include <limits.h>
#include <math.h>

Node *identity_of(Operator op, Type *type) {
    bool is_floating = type->kind == TYPE_FLOATING;
    int64_t largest =
        type->is_signed ? (int64_t)(UINT64_MAX >> (1 + CHAR_BIT * (sizeof(uint64_t) - type->size))) : -1;
    switch (op) {
    case OP_MIN:
        return is_floating ? make_floating(type, INFINITY) : make_integer(type, largest);
    case OP_MAX:
        return is_floating ? make_floating(type, -INFINITY)
                           : make_integer(type, type->is_signed ? -largest - 1 : 0);
    case OP_BIT_AND:
        return make_integer(type, -1);
    default:
        return make_cast(type, make_int(op == OP_MULTIPLY || op == OP_AND));
    }
}

Node *plain_update(Operator op, Node *lvalue, Node *value) {
    if (op == OP_AND || op == OP_OR)
        return make_assign(lvalue, make_binary(op, node_copy(lvalue), value));
    if (op == OP_MIN || op == OP_MAX) {
        const char *name =
            arena_format("f%s%s", operator_spelling(op), value->type->size < type_double.size ? "f" : "");
        return make_assign(lvalue, value->type->kind == TYPE_FLOATING
                                       ? make_call(name, value->type, 2, node_copy(lvalue), value)
                                       : make_extreme(op, node_copy(lvalue), value));
    }
    Node *store = make_assign(lvalue, value);
    store->children[0]->op = op;
    store->children[0]->operand_type = lvalue->type;
    return store;
}

// Truth values have no sum that a device could wrap around.
static Operator operator_for(const Node *clause, const Type *type) {
    if (type->kind != TYPE_BOOL)
        return clause->op;
    return clause->op == OP_ADD ? OP_OR : clause->op == OP_MULTIPLY ? OP_AND : clause->op;
}

static Node *contribution(const Node *store, Operator op) {
    Type *type = store->children[0]->type;
    Node *value = store->kind == NODE_INCREMENT ? make_int(1) : store->children[1];
    if (store->op == OP_NONE || store->op == op)
        return make_cast(type, value);
    return make_cast(type, make_binary(store->op, identity_of(op, type), value));
}

// A scalar that all iterations reduce into is no array: it gets a cell of its own on the device.
static bool is_lone_scalar(const Survey *survey, const Node *clause) {
    Node *target = clause->children[0];
    if (clause->children[2] || !is_arithmetic(target->type) || !has_uniform_address(survey->facts, target) ||
        holding_variable(target))
        return false;
    Section section = section_of(survey->facts, clause);
    FOR_EACH(Access, access, survey->accesses)
        if (may_lie_in(access, clause, &section) &&
            !(access->address.is_exact && polynomials_equal(access->address.offset, section.address.offset)))
            return false;
    return true;
}

static Variable *total_for(Region *region, const Survey *survey, const Node *clause) {
    Node *target = clause->children[0];
    Section section = section_of(survey->facts, clause);
    Node *host = make_address(for_host(survey->facts, target));
    Variable *total = new_variable(arena_format("%s_total", section.address.root->name),
                                   pointer_to(target->type), clause->location);
    total->is_device_pointer = true;
    node_append(region->setup, make_declare(total, make_call("hybridc_result", pointer_to(&type_void), 2,
                                                             host, make_int(target->type->size))));
    g_ptr_array_add(region->totals, total);
    return total;
}

static void lower_access(const Access *access, const Node *clause, Variable *total, const Ledgers *ledgers) {
    Node *node = access->node;
    Operator op = operator_for(clause, access->lvalue->type);
    if (!access->is_write) {
        *node = *located(identity_of(op, node->type), node->location);
        return;
    }
    Node *target = total ? make_dereference(make_variable(total)) : access->lvalue;
    Node *combination = node_new(NODE_COMBINE, NULL, node->location, 2, target, contribution(node, op));
    combination->op = op;
    *node = *(ledgers ? combine_in_ledgers(ledgers, combination) : combination);
}

// `privatize` may have put its own notes before or after a store.
static Node *as_statement(Node *effect) {
    if (effect->kind == NODE_COMMA)
        return make_sequence(as_statement(effect->children[0]), as_statement(effect->children[1]));
    return is_statement(effect) ? effect : make_evaluate(effect);
}

static Node *unwrap_combination(Node *node, G_GNUC_UNUSED void *context) {
    Node *step = node->kind == NODE_FOR ? node->children[FOR_STEP] : NULL;
    if (step && contains_kind(step, NODE_COMBINE))
        report_error(step->location,
                     "a reduction's update cannot be the step of a loop; move it into the body");
    if (node->kind == NODE_PARALLEL)
        node->count = 1;
    return node->kind == NODE_EVALUATE && contains_kind(node, NODE_COMBINE) ? as_statement(node->children[0])
                                                                            : node;
}

static const Context *outermost_context(const Context *context) {
    while (context && context->outer)
        context = context->outer;
    return context;
}

void lower_reductions(Region *region) {
    order_inner_reductions(region);
    g_auto(Survey) survey = survey_tree(region->body);
    g_autoptr(GHashTable) totals = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) ledgers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) clauses = g_ptr_array_new();
    g_autoptr(GPtrArray) outer_clauses = g_ptr_array_new(); // column code may repeat a clause of its caller's
    const Node *outermost = outermost_loop(region);
    for (int n = 1; outermost && n < outermost->count; n++) {
        Node *clause = outermost->children[n];
        bool is_lone = clause->op != OP_NONE && is_lone_scalar(&survey, clause);
        if (is_tallied(region->options, clause->op, clause->item->target->type))
            g_hash_table_insert(ledgers, clause, open_ledgers(region, survey.facts, clause, is_lone));
        else if (is_lone)
            g_hash_table_insert(totals, clause, total_for(region, &survey, clause));
    }
    FOR_EACH(Access, access, survey.accesses) {
        g_ptr_array_add(clauses, reduction_of(survey.facts, access, access->context));
        g_ptr_array_add(outer_clauses,
                        reduction_of(survey.facts, access, outermost_context(access->context)));
    }
    FOR_EACH(Access, access, survey.accesses) {
        const Node *clause = clauses->pdata[access_index];
        const Node *outer = outer_clauses->pdata[access_index];
        if (clause && !is_statement(access->node))
            lower_access(access, clause, g_hash_table_lookup(totals, outer),
                         g_hash_table_lookup(ledgers, outer));
    }
    rewrite(region->body, unwrap_combination, NULL);
    tidy(region->body);
}
