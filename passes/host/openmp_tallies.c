// Reductions of reals under --reproducible. A thread's copy of the target holds the identity, and each store
// to it moves on to a ledger at once. So each contributes what it does on a device, where reads become the
// identity.
#include "analysis/points_to.h"
#include "host/accesses.h"
#include "host/edit.h"
#include "host/openmp_plan.h"
#include "reproducible/reproducible.h"
#include "support/diagnostics.h"

// The runtime knows by the address whether a store is to a copy, so one too many does no harm.
static void wrap_stores(const Share *share, Unit *unit, Node *tree, GHashTable *wrapped) {
    FOR_EACH_NODE(node, tree) {
        Node *lvalue = stored_lvalue(node);
        if (!lvalue || lvalue->type->kind != TYPE_FLOATING || !may_reach(share, lvalue) ||
            !g_hash_table_add(wrapped, node))
            continue;
        wrap_expression(unit, node, "HYBRIDC_TALLIED(", ")");
        wrap_expression(unit, lvalue, "HYBRIDC_STORED(", ")");
    }
}

void wrap_tallied_stores(GPtrArray *plans) {
    g_autoptr(GHashTable) wrapped = g_hash_table_new(NULL, NULL);
    FOR_EACH(Plan, plan, plans)
        FOR_EACH(Share, share, plan->shares) {
            if (!share->is_tallied)
                continue;
            if (shared_element(share)->size > type_double.size)
                report_error(plan->nest->directive->location,
                             "--reproducible reduces only floats and doubles; make '%s' a double",
                             share->text);
            if (holding_variable(share->target))
                give_address(holding_variable(share->target));
            wrap_stores(share, plan->unit, plan->nest->loop->children[FOR_BODY], wrapped);
            FOR_EACH(Function, callee, plan->callees)
                wrap_stores(share, callee->unit, callee->body, wrapped);
        }
}

void open_tallies(const Plan *plan, GPtrArray *lines) {
    add_line(lines, "const int hybridc_is_nested __attribute__((__unused__)) = hybridc_enter_region();");
    FOR_EACH(Share, share, plan->shares)
        if (share->is_tallied)
            add_line(lines, arena_format("void *hybridc_tally_of_%s = HYBRIDC_OPEN_TALLY(%s, %s, %s);",
                                         share->tag, section_arguments(share), shared_element(share)->name,
                                         tally_operation(share->sharing.item->op)));
}

void join_tallies(const Plan *plan, GPtrArray *lines) {
    FOR_EACH(Share, share, plan->shares)
        if (share->is_tallied)
            add_line(lines,
                     arena_format("hybridc_join_tally(hybridc_tally_of_%s, %s);", share->tag,
                                  plan->is_serial ? "0" : arena_format("hybridc_copy_%s.own", share->tag)));
}

static void call_on_tallies(const Plan *plan, const char *function, GPtrArray *lines) {
    for (guint n = plan->shares->len; n-- > 0;) {
        const Share *share = plan->shares->pdata[n];
        if (share->is_tallied)
            add_line(lines, arena_format("%s(hybridc_tally_of_%s);", function, share->tag));
    }
}

void leave_tallies(const Plan *plan, GPtrArray *lines) {
    call_on_tallies(plan, "hybridc_leave_tally", lines);
}

void close_tallies(const Plan *plan, GPtrArray *lines) {
    call_on_tallies(plan, "hybridc_close_tally", lines);
    add_line(lines, "hybridc_leave_region();");
}
