// Decides which of a block's variables each thread can have for itself.
#include "blocks/blocks.h"

#include "analysis/dependence.h"
#include "analysis/liveness.h"
#include "optimise/sweep.h"

static GHashTable *live_exits_of(const Blocks *blocks, const Variable *variable) {
    Liveness liveness = {.variable = variable};
    solve_liveness(&liveness, blocks->region->body);
    return liveness.live_exits;
}

static bool dies_with_each_iteration(const Blocks *blocks, const Variable *variable, GPtrArray *stores) {
    if (!is_scalar(variable->type))
        return false;
    g_autoptr(GHashTable) live_exits = live_exits_of(blocks, variable);
    FOR_EACH(Access, store, stores)
        if (g_hash_table_contains(live_exits, loop_around(blocks, store)->context->node->children[FOR_BODY]))
            return false;
    return true;
}

static bool may_follow(const Blocks *blocks, const Access *read, const Access *store) {
    for (const Context *around = common_context(read->context, store->context); around;
         around = around->outer)
        if (around->has_jumps ||
            (is_loop(around->node) && !is_declared_by(blocks->facts, read->address.root, around->node)))
            return true;
    return read->order > store->order;
}

// The read, where it meets the store's element and the options are such that the store can happen.
static Access where_it_meets(const Access *read, const Access *store, Context *context) {
    *context = (Context){.outer = read->context,
                         .depth = read->context->depth + 1,
                         .node = read->node,
                         .constraints = context->constraints,
                         .is_exact = true};
    for (const Context *around = store->context; around; around = around->outer)
        for (guint n = 0; n < around->constraints->len; n++)
            if (is_uniform_polynomial(g_array_index(around->constraints, Polynomial, n)))
                g_array_append_val(context->constraints, g_array_index(around->constraints, Polynomial, n));
    if (is_plain(store) && is_plain(read) && is_uniform_polynomial(store->address.offset)) {
        Polynomial distances[] = {polynomial_subtract(read->address.offset, store->address.offset),
                                  polynomial_subtract(store->address.offset, read->address.offset)};
        g_array_append_vals(context->constraints, distances, G_N_ELEMENTS(distances));
    }
    Access narrowed = *read;
    narrowed.context = context;
    return narrowed;
}

static bool may_see_other_column(const Blocks *blocks, const Access *read, GPtrArray *stores) {
    const ColumnLoop *loop = loop_around(blocks, read);
    if (loop && is_covered(blocks->facts, loop->context, read, stores))
        return false;
    FOR_EACH(Access, store, stores) {
        if (!may_follow(blocks, read, store))
            continue;
        if (!loop)
            return true;
        g_autoptr(GArray) constraints = g_array_new(false, false, sizeof(Polynomial));
        Context context = {.constraints = constraints};
        Access narrowed = where_it_meets(read, store, &context);
        if (!is_covered(blocks->facts, loop->context, &narrowed, stores))
            return true;
    }
    return false;
}

bool leaks_from_columns(const Blocks *blocks, const Datum *datum) {
    g_autoptr(GPtrArray) stores = g_ptr_array_new();
    FOR_EACH(Access, access, datum->accesses)
        if (access->is_write && loop_around(blocks, access))
            g_ptr_array_add(stores, access);
    if (stores->len == 0 || dies_with_each_iteration(blocks, datum->address.root, stores))
        return false;
    FOR_EACH(Access, read, blocks->survey.accesses)
        if (read->is_read && have_same_root(read, stores->pdata[0]) &&
            may_see_other_column(blocks, read, stores))
            return true;
    return false;
}

// Whether the passage holds every use of the variable, and each is a plain load or store.
static bool has_all_uses(const Blocks *blocks, const Datum *datum, const Node *loop) {
    const VariableFacts *known = facts_of(blocks->facts, datum->address.root);
    FOR_EACH(Access, access, datum->accesses)
        if (!is_plain(access))
            return false;
    return (int)datum->accesses->len == known->mentions && known->nesting && known->nesting->loop == loop &&
           !known->declaration->children[0];
}

static bool dies_with_passage(const Blocks *blocks, const Passage *passage, const Variable *variable) {
    if (!is_scalar(variable->type) || facts_of(blocks->facts, variable)->is_addressed)
        return false;
    g_autoptr(GHashTable) live_exits = live_exits_of(blocks, variable);
    return !g_hash_table_contains(live_exits, passage->block->children[passage->end - 1]);
}

bool is_mentioned_from(const Node *block, int position, const Variable *variable) {
    for (int n = position; n < block->count; n++)
        if (mentions(block->children[n], variable) ||
            (block->children[n]->kind == NODE_DECLARE &&
             block->children[n]->variable->type->extent == variable))
            return true;
    return false;
}

bool close_passage(const Blocks *blocks, Passage *passage, const Node *loop) {
    for (int n = passage->start; n < passage->end; n++) {
        const Node *statement = passage->block->children[n];
        if (statement->kind == NODE_DECLARE &&
            is_mentioned_from(passage->block, passage->end, statement->variable))
            return false;
    }
    FOR_EACH(Datum, datum, passage->data) {
        const Variable *root = datum->address.root;
        if (datum->role == ROLE_UNCHANGED || datum->address.is_pointee ||
            is_inside(blocks, passage, facts_of(blocks->facts, root)->declaration))
            continue;
        datum->moves_inside = has_all_uses(blocks, datum, loop) || dies_with_passage(blocks, passage, root);
        if (datum->role == ROLE_PRIVATE && !datum->moves_inside)
            return false;
    }
    return true;
}
