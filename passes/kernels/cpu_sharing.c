// Tells the `openmp` target, in terms of the user's own variables, what each thread needs of its own.
#include "analysis/accumulation.h"
#include "analysis/call_graph.h"
#include "explain/explain.h"
#include "kernels/sharing.h"
#include "support/diagnostics.h"

static bool is_named_in_callee(const Nest *nest, const Variable *variable) {
    if (variable->storage <= STORAGE_PARAMETER)
        return false;
    g_autoptr(GPtrArray) callees = reachable_functions(nest->loop);
    FOR_EACH(Function, callee, callees)
        if (mentions(callee->body, variable))
            return true;
    return false;
}

static Sharing *sharing_of(const Nest *nest, const Variable *variable, const ClauseItem *item) {
    FOR_EACH(Sharing, sharing, nest->sharings)
        if (item ? sharing->item == item : sharing->variable == variable)
            return sharing;
    return NULL;
}

void add_sharing(Region *region, Sharing sharing) {
    const Node *target = sharing.item ? sharing.item->target : NULL;
    const Variable *named = target && target->kind == NODE_VARIABLE ? target->variable : sharing.variable;
    if (target && target->kind == NODE_VARIABLE && !sharing.item->length)
        sharing.variable = target->variable;
    sharing.is_named_in_callee |= named && is_named_in_callee(region->nest, named);
    Sharing *known = sharing_of(region->nest, sharing.variable, sharing.item);
    if (known) { // another member of the same struct
        known->needs_first_value |= sharing.needs_first_value;
        known->needs_last_value |= sharing.needs_last_value;
        known->is_written_alike &= sharing.is_written_alike;
        return;
    }
    known = ARENA_NEW(Sharing);
    *known = sharing;
    g_ptr_array_add(region->nest->sharings, known);
}

void report_serial(Region *region, const Usage *usage, const char *reason) {
    const Access *access = usage->accesses->pdata[0];
    if (!usage->loop->parallel->is_implicit)
        report_warning(
            usage->loop->node->location,
            "the loop over '%s' runs on one thread, since its iterations all write '%s', which %s; "
            "declare it inside the loop, or add private(%s)",
            usage->loop->counter->node->variable->name, access_name(access), reason,
            clause_text(region, usage, NULL));
    note_finding(region->options, region->nest, "refused", usage->loop->node->location,
                 "the loop over '%s' runs on one thread, since its iterations all write '%s', which %s",
                 usage->loop->counter->node->variable->name, access_name(access), reason);
    if (usage->loop->parallel == outermost_loop(region))
        region->nest->serial_reason = reason;
}

// Whether the lvalue names the target, itself or in the definition of a pointer.
static bool leads_through(const Nest *nest, Node *lvalue, const Node *target) {
    FOR_EACH_NODE(node, nest->loop)
        if (node->kind == NODE_DECLARE && node->variable->type->kind == TYPE_POINTER &&
            mentions(lvalue, node->variable) && reads(node->children[0], target))
            return true;
    return reads(lvalue, target);
}

// A copy takes the place of the target's text, which `q->sum` and `sums[n]` do not show for `s.sum` and
// `sums[2]`.
static bool is_spelled_alike(const Nest *nest, const Access *store, const Node *target) {
    Location place = store->node->location;
    bool is_found = false;
    FOR_EACH_NODE(node, nest->loop)
        if (stored_lvalue(node) && node->location.line == place.line && node->location.column == place.column)
            is_found |= leads_through(nest, stored_lvalue(node), target);
    return is_found;
}

static bool is_reached_otherwise(const Region *region, const Node *clause) {
    const Survey *survey = &region->survey;
    Section section = section_of(survey->facts, clause);
    FOR_EACH(Access, access, survey->accesses)
        if (may_lie_in(access, clause, &section) &&
            (access->node->location.call ||
             (access->is_write && !is_spelled_alike(region->nest, access, clause->item->target))))
            return true;
    return false;
}

// A copy of a whole struct would hide what the iterations write to its other members.
static bool are_other_members_written(const Region *region, const Survey *survey, const Outer *part) {
    FOR_EACH(Access, access, survey->accesses) {
        const Outer *outer = access->is_write ? find_outer(region, access->address.root) : NULL;
        bool is_shared = outer && outer->held && outer->origin == part->origin;
        FOR_EACH(Scratch, scratch, region->scratches)
            is_shared &= scratch->usage->address.root != access->address.root;
        if (is_shared)
            return true;
    }
    return false;
}

static bool names_field(Node *tree, const Field *field, const Node *exception) {
    FOR_EACH_NODE(node, tree)
        if (node->kind == NODE_MEMBER && node->field == field && !nodes_equal(node, exception))
            return true;
    return false;
}

// Whether the memory may be reached other than through the text of the target in the loop itself.
static bool has_other_route(const Nest *nest, const Node *target) {
    if (target->kind != NODE_MEMBER)
        return target->kind != NODE_VARIABLE;
    g_autoptr(GPtrArray) callees = reachable_functions(nest->loop);
    FOR_EACH(Function, callee, callees)
        if (names_field(callee->body, target->field, NULL))
            return true;
    return names_field(nest->loop, target->field, target);
}

// The item of a clause that would name a member, or what lies behind a pointer.
static const ClauseItem *implied_item(const Region *region, const Usage *usage) {
    Node *pointer = make_variable(usage->address.root);
    const Outer *outer = find_outer(region, usage->address.root);
    if (outer && outer->part)
        return item_at_nest(region, outer->part, (Extent){0});
    Extent extent = subscript_extent(usage, NULL);
    if (!extent.count)
        return NULL;
    return item_at_nest(region, make_cast(pointer_to(element_type(&usage->address)), pointer), extent);
}

static void describe_scratch(Region *region, const Survey *survey, const Scratch *scratch) {
    const Usage *usage = scratch->usage;
    const Outer *outer = find_outer(region, usage->address.root);
    bool is_variable = outer && outer->held && outer->origin &&
                       !(outer->part && are_other_members_written(region, survey, outer));
    const ClauseItem *item = is_variable ? NULL : implied_item(region, usage);
    if (may_have_alias(region, survey, usage)) {
        report_serial(region, usage, "the region may also reach in another way");
    } else if (!is_variable && !item) {
        report_serial(region, usage,
                      subscript_extent(usage, NULL).count ? "has no name where the loop stands"
                                                          : "has no known length");
    } else {
        bool is_alike = is_written_alike(usage), is_partial = item || !is_scalar(outer->held) || !is_alike;
        add_sharing(region,
                    (Sharing){.item = item,
                              .variable = item ? NULL : outer->origin,
                              .needs_first_value = !scratch->is_covered || (!item && outer->part) ||
                                                   (scratch->needs_last_value && is_partial),
                              .needs_last_value = scratch->needs_last_value,
                              .is_written_alike = is_alike,
                              .is_named_in_callee = item && has_other_route(region->nest, item->target)});
    }
}

static bool is_overstepped(const Region *region, const Node *clause) {
    FOR_EACH(Scratch, scratch, region->scratches)
        FOR_EACH(Access, access, scratch->usage->accesses)
            if (scratch->usage->clause == clause && may_lie_beside_section(scratch->usage, access))
                return true;
    return false;
}

// The threads' copies serve the inner loops too, but what only those share stays in one place.
static bool has_inner_scratch(const Region *region, const Survey *survey) {
    FOR_EACH(Context, loop, survey->contexts) {
        if (!loop->parallel || loop->parallel == outermost_loop(region))
            continue;
        g_autoptr(GPtrArray) usages = written_roots(survey, loop);
        FOR_EACH(Usage, usage, usages) {
            bool has_copy = !usage->address.is_pointee;
            FOR_EACH(Scratch, scratch, region->scratches)
                has_copy |= scratch->usage->address.root == usage->address.root;
            if (!has_copy && is_scratch(region, usage))
                return true;
        }
    }
    return false;
}

void describe_sharing(Region *region) {
    const Survey survey = region->survey;
    const Node *loop = outermost_loop(region);
    region->nest->has_inner_scratch = has_inner_scratch(region, &survey);
    for (int n = 1; n < loop->count; n++) {
        const Node *clause = loop->children[n];
        if (clause->item->needs_no_copy)
            continue;
        add_sharing(region, (Sharing){.kind = clause->op == OP_NONE ? SHARING_PRIVATE : SHARING_REDUCTION,
                                      .item = clause->item,
                                      .is_overstepped = is_overstepped(region, clause),
                                      .is_named_in_callee = clause->item->target->kind != NODE_VARIABLE &&
                                                            is_reached_otherwise(region, clause)});
    }
    FOR_EACH(Scratch, scratch, region->scratches)
        if (!scratch->usage->clause)
            describe_scratch(region, &survey, scratch);
}
