// Refuses a reduction whose target is updated with another operator, or whose partial value has an effect
// on anything else, as in `if (x > most) { most = x; where = i; }`.
#include "analysis/points_to.h"
#include "kernels/sharing.h"
#include "support/diagnostics.h"

typedef struct {
    const Survey *survey;
    const Node *clause;
    const Context *loop;
    GHashTable *uses;    // each node that reads or stores the target, to its Access
    GPtrArray *carriers; // the local variables that may hold a partial value
    bool is_read, is_reported;
} Check;

static bool is_choice(Operator op) {
    return op == OP_MIN || op == OP_MAX || op == OP_AND || op == OP_OR;
}

// Whether `target OP value` can be a step of the reduction.
static bool fits(Operator reduction, Operator op, const Type *type) {
    if (op == reduction || (op >= OP_LESS && op <= OP_NOT && op != OP_NEGATE))
        return op == reduction || is_choice(reduction);
    return (reduction == OP_ADD && op == OP_SUBTRACT) ||
           (reduction == OP_MULTIPLY && op == OP_DIVIDE && type->kind == TYPE_FLOATING) ||
           (reduction == OP_AND && (op == OP_BIT_AND || op == OP_MULTIPLY)) ||
           (reduction == OP_OR && op == OP_BIT_OR);
}

static void refuse(Check *check, const Node *node, const char *problem) {
    if (check->is_reported)
        return;
    check->is_reported = true;
    report_error(node->location.file ? node->location : check->clause->location,
                 "'%s' is reduced with %s, but %s", check->clause->item->target_text,
                 operator_spelling(check->clause->op), problem);
    const char *cause = check->clause->item->cause;
    report_note(check->clause->location, "%s",
                cause ? arena_format("it is a reduction since %s", cause) : "the reduction is here");
}

static bool is_partial(const Check *check, const Node *node) {
    for (int n = 0; node && n < node->count; n++)
        if (is_partial(check, node->children[n]))
            return true;
    return node && (g_hash_table_contains(check->uses, node) ||
                    (node->kind == NODE_VARIABLE && g_ptr_array_find(check->carriers, node->variable, NULL)));
}

static void refuse_operation(Check *check, const Node *node, const char *spelling) {
    refuse(check, node,
           arena_format("here it meets '%s'; correct the clause, or do this after the region", spelling));
}

// What a choice computes under its test holds no partial value, though it depends on one.
static bool holds_target(const Check *check, Node *operand) {
    return is_choice(check->clause->op) ? g_hash_table_contains(check->uses, without_casts(operand))
                                        : is_partial(check, operand);
}

static void check_operators(Check *check, Node *node) {
    bool is_operation =
        node->kind == NODE_BINARY || node->kind == NODE_UNARY || (stored_lvalue(node) && node->op != OP_NONE);
    int targets = 0;
    for (int n = 0; is_operation && n < node->count; n++) {
        bool is_inverted = n > 0 && (node->op == OP_SUBTRACT || node->op == OP_DIVIDE);
        bool is_target = (n == 0 && stored_lvalue(node) && g_hash_table_contains(check->uses, node)) ||
                         holds_target(check, node->children[n]);
        targets += is_target;
        if (is_target && (is_inverted || !fits(check->clause->op, node->op, node->children[0]->type)))
            refuse_operation(check, node, operator_spelling(node->op));
    }
    if (targets > 1 && (check->clause->op == OP_ADD || check->clause->op == OP_MULTIPLY))
        refuse(check, node, "here it is taken twice; do this after the region");
}

static void check_call(Check *check, Node *call) {
    const Function *callee = call->kind == NODE_CALL ? called_function(call) : NULL;
    Operator op = check->clause->op;
    for (int n = 1; callee && callee->is_system && n < call->count; n++) {
        bool is_step = (op == OP_ADD && n == 3 && g_str_has_prefix(callee->name, "fma")) ||
                       (is_choice(op) && !g_str_has_prefix(callee->name, op == OP_MIN ? "fmax" : "fmin"));
        if (!is_step && holds_target(check, call->children[n]))
            refuse_operation(check, call, callee->name);
    }
}

// `if (x < most) most = x`
static void check_direction(Check *check, Node *node) {
    Node *test = node->kind == NODE_IF ? node->children[IF_CONDITION] : NULL;
    if (!test || test->kind != NODE_BINARY || test->op < OP_LESS || test->op > OP_GREATER_EQUAL ||
        check->clause->op < OP_MIN)
        return;
    bool is_on_right = holds_target(check, test->children[1]);
    bool takes_less = (test->op <= OP_LESS_EQUAL) == is_on_right;
    FOR_EACH_NODE(store, holds_target(check, test->children[is_on_right]) ? node->children[IF_THEN] : NULL)
        if (store->kind == NODE_ASSIGN && g_hash_table_contains(check->uses, store) &&
            takes_less != (check->clause->op == OP_MIN) &&
            nodes_equal(without_casts(store->children[1]), without_casts(test->children[!is_on_right])))
            refuse_operation(check, test, operator_spelling(test->op));
}

// Setting a flag or an index may be a choice without a test. Setting a real number is not.
static bool is_overwritten(const Check *check, const Node *store) {
    Operator op = check->clause->op;
    Node *value = without_casts(store->children[1]);
    if (op == OP_MIN || op == OP_MAX)
        return !check->is_read && value->type->kind == TYPE_FLOATING &&
               !is_uniform(check->survey->facts, value);
    return !is_choice(op) && op != OP_BIT_OR && op != OP_BIT_AND && !is_partial(check, value);
}

static void check_update(Check *check, const Access *access, const Node *store) {
    bool is_plain = store->kind == NODE_ASSIGN && store->op == OP_NONE;
    if (!is_arithmetic(access->lvalue->type) ||
        (access->lvalue->kind == NODE_MEMBER && access->lvalue->field->bit_width >= 0))
        refuse(check, store,
               "only whole numbers and reals can be; update it member by member, and not as a bit-field");
    else if (!access->is_certain && (is_plain || !is_host_memory(&access->address)))
        refuse(check, store, "this pointer may lead elsewhere too; update the array by its name");
    else if (is_plain && is_overwritten(check, store))
        refuse(check, store, "this overwrites it; set it before the region");
}

static void follow(Check *check, Node *node, bool is_guarded) {
    if (!node || node->kind == NODE_CLAUSE)
        return;
    const Access *access = stored_lvalue(node) ? g_hash_table_lookup(check->uses, node) : NULL;
    bool is_effect =
        stored_lvalue(node) || node->kind == NODE_DECLARE || (node->kind == NODE_CALL && has_effects(node));
    if (access) {
        check_update(check, access, node);
    } else if (is_effect && (is_guarded || is_partial(check, node))) {
        Variable *holder = node->kind == NODE_DECLARE ? node->variable
                           : stored_lvalue(node)      ? holding_variable(node->children[0])
                                                      : NULL;
        if (holder && contains_node(check->loop->node, facts_of(check->survey->facts, holder)->declaration))
            add_unique(check->carriers, holder);
        else
            refuse(check, node,
                   "this depends on its partial value, and so on the order of the iterations; do it in a "
                   "second region");
    }
    check_operators(check, node);
    check_call(check, node);
    check_direction(check, node);
    bool decides = node->kind == NODE_IF || node->kind == NODE_SWITCH || is_loop(node);
    is_guarded |= decides && is_partial(check, node->children[is_loop(node)]);
    for (int n = 0; n < node->count; n++)
        follow(check, node->children[n], is_guarded);
}

static void check_clause(const Survey *survey, const Context *loop, const Node *clause) {
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) carriers = g_ptr_array_new();
    Check check = {.survey = survey, .clause = clause, .loop = loop, .uses = uses, .carriers = carriers};
    FOR_EACH(Access, access, survey->accesses)
        if (lies_in(access->context, loop) && access->node->kind != NODE_CALL &&
            reduction_of(survey->facts, access, loop) == clause) {
            g_hash_table_insert(uses, access->node, access);
            check.is_read |= access->is_read;
        }
    for (guint known = G_MAXUINT; known != carriers->len;) {
        known = carriers->len;
        follow(&check, loop->node, false);
    }
}

void check_reductions(Region *region) {
    const Survey survey = region->survey;
    FOR_EACH(Context, loop, survey.contexts)
        for (int n = 1; loop->parallel && n < loop->parallel->count; n++)
            if (loop->parallel->children[n]->op != OP_NONE)
                check_clause(&survey, loop, loop->parallel->children[n]);
}

static bool is_used(const Survey *survey, const Node *clause) {
    FOR_EACH(Access, access, survey->accesses)
        if (reduction_of(survey->facts, access, access->context) == clause)
            return true;
    return false;
}

// An accumulation that no clause claims, into one place that may be the target.
static const Access *update_through_alias(const Survey *survey, const Node *target) {
    FOR_EACH(Access, access, survey->accesses)
        if (access->is_read && access->address.root && is_host_memory(&access->address) &&
            has_uniform_address(survey->facts, access->lvalue) &&
            types_equal(access->lvalue->type, target->type) &&
            !reduction_of(survey->facts, access, access->context) &&
            may_share_memory(objects_of_lvalue(access->lvalue), objects_of_lvalue(target)))
            FOR_EACH(Access, write, survey->accesses)
                if (write->is_write && write->order >= access->order &&
                    nodes_equal(write->lvalue, access->lvalue))
                    return access;
    return NULL;
}

// If it is no alias after all, reducing into it still gives the serial result, or fails the checks above.
void follow_reduction_aliases(Region *region) {
    const Survey survey = region->survey;
    Node *loop = outermost_loop(region);
    for (int n = 1; loop && n < loop->count; n++) {
        Node *clause = loop->children[n];
        if (clause->op == OP_NONE || clause->children[2] || is_used(&survey, clause))
            continue;
        const Access *update = update_through_alias(&survey, clause->children[0]);
        Node *alias = update ? for_host(survey.facts, update->lvalue) : NULL;
        ClauseItem *item = alias ? item_at_nest(region, alias, (Extent){0}) : NULL;
        if (item) {
            item->op = clause->op;
            clause->item = item;
            clause->children[0] = alias;
        }
    }
}
