// Copies that no clause can make. Where the nest's own text names the original, it is edited to name the
// copy, which costs nothing. Any other access that may reach the original looks its address up at run time.
#include "analysis/call_graph.h"
#include "analysis/points_to.h"
#include "host/accesses.h"
#include "host/edit.h"
#include "host/openmp_plan.h"
#include "host/tokens.h"
#include "ir/build.h"

static bool is_reduction(const Share *share) {
    return share->sharing.kind == SHARING_REDUCTION;
}

const char *own_text(const Share *share) {
    if (share->means != MEANS_COPY && share->means != MEANS_LOCAL)
        return share->text;
    bool is_pointed_at = share->means == MEANS_COPY && !is_section(share);
    return arena_format(is_pointed_at ? "(*hybridc_own_%s)" : "hybridc_own_%s", share->tag);
}

Type *shared_element(const Share *share) {
    return innermost_element(is_section(share) ? share->target->type->element : share->target->type);
}

static bool is_stored_in(Node *tree, const Node *lvalue) {
    FOR_EACH_NODE(node, tree)
        if (nodes_equal(stored_lvalue(node), lvalue))
            return true;
    return false;
}

// An element that a reducing nest only reads may lie beside the section.
static bool may_miss_section(const Plan *plan, const Share *share, Node *element) {
    if (!is_section(share) || element->kind != NODE_INDEX || !is_scalar(element->type))
        return false;
    Node *base = element->children[0];
    return nodes_equal(base->kind == NODE_DECAY ? base->children[0] : base, share->target) &&
           is_reduction(share) && !is_stored_in(plan->nest->loop, element);
}

static void rename_target(const Plan *plan, const Share *share, Node *node) {
    if (!node)
        return;
    if (nodes_equal(node, share->target) && node->span.first) {
        edit_replace(plan->unit, node->span, own_text(share));
    } else if (may_miss_section(plan, share, node)) {
        wrap_lvalue(plan->unit, node, "HYBRIDC_OWN(");
        rename_target(plan, share, node->children[1]);
    } else {
        for (int n = 0; n < node->count; n++)
            if (node->kind != NODE_ADDRESS || !may_miss_section(plan, share, node->children[n]))
                rename_target(plan, share, node->children[n]);
            else
                rename_target(plan, share, node->children[n]->children[0]);
    }
}

static GPtrArray *shared_objects(const Share *share) {
    bool is_behind_pointer = is_section(share) && share->target->type->kind == TYPE_POINTER;
    return is_behind_pointer ? objects_of_pointer(share->target) : objects_of_lvalue(share->target);
}

static bool may_alias(const Share *share, Node *lvalue) {
    const Type *shared = shared_element(share), *accessed = lvalue->type;
    if (!is_scalar(shared) || !is_scalar(accessed) || accessed->size == 1)
        return true;
    bool is_other_member = lvalue->kind == NODE_MEMBER && share->target->kind == NODE_MEMBER &&
                           is_scalar(share->target->type) && !is_section(share) &&
                           lvalue->children[0]->type->record == share->target->children[0]->type->record &&
                           lvalue->field->offset != share->target->field->offset;
    return shared->kind == accessed->kind && shared->size == accessed->size && !is_other_member;
}

bool may_reach(const Share *share, Node *lvalue) {
    return may_share_memory(objects_of_lvalue(lvalue), shared_objects(share)) && may_alias(share, lvalue);
}

static void include_header(Unit *unit) {
    edit_prepend(unit, "#include \"hybridc_openmp.h\"");
}

static void redirect_names(const Share *share, Unit *unit, Node *tree) {
    FOR_EACH_NODE(node, tree)
        if (is_variable(node, share->variable)) {
            include_header(unit);
            wrap_lvalue(unit, node, "HYBRIDC_OWN(");
        }
}

static void redirect_arguments(GPtrArray *objects, Unit *unit, Node *call) {
    g_autoptr(GPtrArray) targets = call_targets(call);
    bool leaves_source = may_call_foreign(call);
    FOR_EACH(Function, target, targets)
        leaves_source |= !target->body;
    for (int n = 1; leaves_source && n < call->count; n++) {
        Node *argument = call->children[n];
        if (argument->type->kind == TYPE_POINTER && may_share_memory(objects_of_pointer(argument), objects)) {
            include_header(unit);
            wrap_expression(unit, argument, "HYBRIDC_OWN_POINTER(", ")");
        }
    }
}

static void redirect_addresses(const Share *share, Unit *unit, Node *tree) {
    GPtrArray *objects = shared_objects(share);
    g_autoptr(GArray) accesses = accesses_in(tree, NULL);
    for (guint n = 0; n < accesses->len; n++) {
        Node *lvalue = g_array_index(accesses, HostAccess, n).lvalue;
        bool is_by_name = share->variable && holding_variable(lvalue) == share->variable;
        if (!is_by_name && may_reach(share, lvalue)) {
            include_header(unit);
            wrap_lvalue(unit, lvalue, "HYBRIDC_OWN(");
        }
    }
    FOR_EACH_NODE(node, tree)
        if (node->kind == NODE_CALL)
            redirect_arguments(objects, unit, node);
}

static void redirect_below(const Plan *plan, const Share *share) {
    bool is_reached_by_pointer = !share->variable || is_held_outside(plan, share->variable);
    if (is_reached_by_pointer)
        redirect_addresses(share, plan->unit, plan->nest->loop->children[FOR_BODY]);
    FOR_EACH(Function, callee, plan->callees) {
        if (share->variable)
            redirect_names(share, callee->unit, callee->body);
        if (is_reached_by_pointer)
            redirect_addresses(share, callee->unit, callee->body);
    }
}

static void make_threadprivate(const Variable *variable) {
    Declaration declaration = g_array_index(variable->declarations, Declaration, 0);
    edit_wrap(declaration.unit, declaration.span, "",
              arena_format("\n#pragma omp threadprivate(%s)\n", variable->name));
}

void redirect_accesses(const Plan *plan) {
    include_header(plan->unit);
    FOR_EACH(Share, share, plan->shares) {
        if (share->means == MEANS_COPY && holding_variable(share->target))
            give_address(holding_variable(share->target));
        if (share->means == MEANS_THREADPRIVATE)
            make_threadprivate(share->variable);
        if ((share->means == MEANS_COPY || share->means == MEANS_LOCAL) && !share->sharing.is_overstepped)
            rename_target(plan, share, plan->nest->loop->children[FOR_BODY]);
        if (share->means == MEANS_COPY &&
            (share->sharing.is_named_in_callee || share->sharing.is_overstepped))
            redirect_below(plan, share);
    }
}

void add_line(GPtrArray *lines, const char *line) {
    g_ptr_array_add(lines, (char *)line);
}

static const char *value_or_zero(const Share *share) {
    if (holding_variable(share->target) || !is_lvalue(share->target))
        return share->text;
    return arena_format("HYBRIDC_EXISTS(%s) ? %s : 0", share->text, share->text);
}

void declare_locals(const Plan *plan, GPtrArray *lines) {
    FOR_EACH(Share, share, plan->shares) {
        const Sharing *sharing = &share->sharing;
        bool has_value = is_reduction(share) || sharing->needs_first_value || sharing->needs_last_value;
        const char *type = share->target->type->name;
        if (share->means == MEANS_LOCAL)
            add_line(lines,
                     arena_format("%s %s = %s;", type ? type : arena_format("__typeof__(%s)", share->text),
                                  own_text(share), has_value ? value_or_zero(share) : "0"));
    }
}

void store_locals(const Plan *plan, GPtrArray *lines) {
    FOR_EACH(Share, share, plan->shares) {
        if (share->means != MEANS_LOCAL || (!is_reduction(share) && !share->sharing.needs_last_value))
            continue;
        const char *store = arena_format("%s = %s;", share->text, own_text(share));
        if (holding_variable(share->target))
            add_line(lines, store);
        else
            add_line(lines, arena_format("if (HYBRIDC_EXISTS(%s)) { %s }", share->text, store));
    }
}

// Where combining a value twice changes nothing, the old total serves as the identity.
static const char *first_contents(const Share *share) {
    const Sharing *sharing = &share->sharing;
    if (!is_reduction(share))
        return sharing->needs_first_value || sharing->needs_last_value ? "HYBRIDC_COPIED" : "HYBRIDC_UNSET";
    Operator op = sharing->item->op;
    return op == OP_ADD || op == OP_BIT_XOR || op == OP_MULTIPLY ? "HYBRIDC_ZEROED" : "HYBRIDC_COPIED";
}

// A copy of no elements is the original, which a tally inside another region updates plainly.
const char *section_arguments(const Share *share) {
    const ClauseItem *item = share->sharing.item;
    if (!is_section(share))
        return arena_format("&(%s), 0, !hybridc_is_nested", share->text);
    return arena_format(share->is_tallied ? "%s, %s, hybridc_is_nested ? 0 : (%s)" : "%s, %s, %s",
                        share->target->type->kind == TYPE_POINTER ? value_or_zero(share) : share->text,
                        item->start_text, item->length_text);
}

static const char *copy_declaration(const Share *share) {
    if (!is_section(share) && !share->is_tallied)
        return arena_format("HYBRIDC_COPY(%s, %s, %s);", share->tag, share->text, first_contents(share));
    return arena_format("HYBRIDC_COPY_SECTION(%s, %s, %s);", share->tag, section_arguments(share),
                        first_contents(share));
}

void start_copies(const Plan *plan, GPtrArray *lines) {
    FOR_EACH(Share, share, plan->shares)
        if (share->means == MEANS_COPY)
            add_line(lines, copy_declaration(share));
    FOR_EACH(Share, share, plan->shares)
        if (share->means == MEANS_COPY && is_reduction(share) && !share->is_tallied &&
            share->sharing.item->op == OP_MULTIPLY)
            add_line(lines, arena_format("HYBRIDC_START_PRODUCT(%s, hybridc_copy_%s);",
                                         shared_element(share)->name, share->tag));
}

static const char *merge_statement(const Share *share) {
    Operator op = share->sharing.item->op;
    bool is_extreme = op == OP_MIN || op == OP_MAX;
    Operator written = !is_extreme ? op : op == OP_MIN ? OP_LESS : OP_GREATER;
    return arena_format("HYBRIDC_MERGE%s(%s, hybridc_copy_%s, %s);", is_extreme ? "_EXTREME" : "",
                        shared_element(share)->name, share->tag, operator_spelling(written));
}

void end_copies(const Plan *plan, GPtrArray *lines) {
    for (guint n = plan->shares->len; n-- > 0;) {
        const Share *share = plan->shares->pdata[n];
        if (share->means != MEANS_COPY)
            continue;
        if (is_reduction(share) && !share->is_tallied)
            add_line(lines, merge_statement(share));
        add_line(lines, arena_format("hybridc_end_copy(&hybridc_copy_%s);", share->tag));
    }
}
