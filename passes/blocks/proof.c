// A passage is safe if all that it changes belongs to one column, or to one thread.
#include "blocks/blocks.h"

#include "analysis/points_to.h"
#include "ir/jumps.h"
#include "kernels/sharing.h"
#include "kernels/views.h"

static const Stretch *stretch_of(const Blocks *blocks, const Node *statement) {
    return g_hash_table_lookup(blocks->survey.stretches, statement);
}

bool is_inside(const Blocks *blocks, const Passage *passage, const Node *statement) {
    const Stretch *stretch = statement ? stretch_of(blocks, statement) : NULL;
    return stretch && stretch->number >= passage->stretch.number &&
           stretch->number < passage->stretch.end_of_statements;
}

static bool mentions_inner_variable(const Blocks *blocks, const Passage *passage, const Node *node) {
    for (int n = 0; n < node->count; n++)
        if (mentions_inner_variable(blocks, passage, node->children[n]))
            return true;
    return node->kind == NODE_VARIABLE &&
           is_inside(blocks, passage, facts_of(blocks->facts, node->variable)->declaration);
}

bool is_known_before(const Blocks *blocks, const Passage *passage, Polynomial value) {
    g_autoptr(GPtrArray) atoms = atoms_in(value);
    FOR_EACH(Atom, atom, atoms)
        if (mentions_inner_variable(blocks, passage, atom->node))
            return false;
    return is_steady(blocks, value);
}

static bool refuse(Passage *passage, Location location, const char *obstacle) {
    passage->obstacle = obstacle;
    passage->location = location;
    return false;
}

// What a thread would repeat must only compute, and a named loop inside must be one over the columns.
// A column may abort, since any that does so ends the program alike.
static bool check_node(Passage *passage, const Node *node, bool is_in_column) {
    if (is_in_column && (node->kind == NODE_RETURN || is_call_of(node, "hybridc_fail_assertion") ||
                         is_call_of(node, "hybridc_abort")))
        return true;
    if (node->kind == NODE_RETURN || (node->kind == NODE_CALL && !is_pure_call(node)) ||
        (node->type && node->type->is_volatile))
        return refuse(passage, node->location, "it prints, allocates or may stop");
    bool is_over_columns = false;
    for (guint n = 0; (node->kind == NODE_PARALLEL || node->kind == NODE_FOR) && n < passage->loops->len; n++)
        is_over_columns |= ((ColumnLoop *)passage->loops->pdata[n])->statement == node;
    if (node->kind == NODE_PARALLEL && !is_over_columns)
        return refuse(passage, node->location, "it holds another named loop");
    for (int n = 0; n < (node->kind == NODE_PARALLEL ? 1 : node->count); n++)
        if (node->children[n] && !check_node(passage, node->children[n], is_in_column || is_over_columns))
            return false;
    return true;
}

static bool check_statements(const Blocks *blocks, Passage *passage) {
    Node statements = {.kind = NODE_BLOCK,
                       .count = passage->end - passage->start,
                       .children = passage->block->children + passage->start};
    Location location = ((ColumnLoop *)passage->loops->pdata[0])->context->node->location;
    if (has_exit(&statements) || has_entry(blocks->region->body, statements.children, statements.count))
        return refuse(passage, location, "a jump enters or leaves it");
    passage->lacks_range = !find_thread_range(blocks, passage);
    if (passage->lacks_range)
        return refuse(passage, location, "no bound on its columns is known beforehand");
    return check_node(passage, &statements, false);
}

static void list_data(const Blocks *blocks, Passage *passage, GPtrArray *accesses) {
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (guint n = passage->stretch.first_access; n < passage->stretch.end_of_accesses; n++) {
        Access *access = blocks->survey.accesses->pdata[n];
        char *key = access->address.root ? (char *)access->address.root + access->address.is_pointee : NULL;
        Datum *datum = g_hash_table_lookup(known, key);
        if (!datum) {
            datum = ARENA_NEW(Datum);
            *datum = (Datum){.address = access->address, .accesses = g_ptr_array_new()};
            g_hash_table_insert(known, key, datum);
            g_ptr_array_add(passage->data, datum);
        }
        g_ptr_array_add(datum->accesses, access);
        if (!base_of_root(blocks, access->address.root))
            g_ptr_array_add(accesses, access);
    }
}

static const Access *first_store(const Datum *datum) {
    FOR_EACH(Access, access, datum->accesses)
        if (access->is_write)
            return access;
    return NULL;
}

static bool is_declared_by_column_loop(const Blocks *blocks, const Datum *datum) {
    const ColumnLoop *loop = loop_around(blocks, datum->accesses->pdata[0]);
    return loop && is_declared_by(blocks->facts, datum->address.root, loop->context->node);
}

static bool is_total(const Datum *datum) {
    const Node *first = ((Access *)datum->accesses->pdata[0])->node;
    FOR_EACH(Access, access, datum->accesses)
        if (access->node->kind != NODE_COMBINE || access->node->op != first->op)
            return false;
    return datum->address.is_pointee;
}

// Notes the statement of each access between the column loops, which must store nothing else.
static bool add_single_statements(const Blocks *blocks, Passage *passage, const Datum *datum) {
    FOR_EACH(Access, access, datum->accesses) {
        if (loop_around(blocks, access)) {
            if (datum->role == ROLE_ONCE)
                return false;
            continue;
        }
        Node *found = NULL;
        for (int n = passage->start; n < passage->end && !found; n++)
            FOR_EACH_NODE(node, passage->block->children[n])
                if ((node->kind == NODE_EVALUATE || node->kind == NODE_COMBINE) &&
                    contains_node(node, access->node))
                    found = node;
        const Node *store = found && found->kind == NODE_EVALUATE ? found->children[0] : found;
        if (!store || (store->kind != NODE_COMBINE && !stored_lvalue(store)) ||
            !address_of(blocks->facts, store->children[0]).is_pointee ||
            (store->count > 1 && has_effects(store->children[1])))
            return false;
        add_unique(passage->single_statements, found);
    }
    return true;
}

static bool find_local_role(const Blocks *blocks, Passage *passage, Datum *datum) {
    datum->role = ROLE_PRIVATE;
    if (is_declared_by_column_loop(blocks, datum))
        return true;
    if (find_columns(blocks, passage, datum))
        datum->role = ROLE_COLUMNS;
    return datum->role == ROLE_COLUMNS || !leaks_from_columns(blocks, datum);
}

static bool may_reach_local(const Blocks *blocks, const Datum *rootless) {
    FOR_EACH(Access, access, blocks->survey.accesses) {
        const Variable *local = access->is_write && !access->address.is_pointee ? access->address.root : NULL;
        if (!local || !facts_of(blocks->facts, local)->is_addressed)
            continue;
        FOR_EACH(Access, other, rootless->accesses)
            if (!local->origin ||
                g_ptr_array_find(objects_of_lvalue(other->lvalue), local->origin->object, NULL) ||
                local->origin->storage > STORAGE_PARAMETER)
                return true;
    }
    return false;
}

static const char *crossing(const Datum *datum) {
    const Variable *root = datum->address.root;
    const char *text = arena_format("'%s' may pass a value from one column to another", root->name);
    if (datum->address.is_pointee || !is_scalar(root->type))
        return text;
    return arena_format("%s; if it does not, declare it in each loop, or give the loop that reads it a "
                        "parallelRegion with appliesTo(GPU) and private(%s)",
                        text, root->name);
}

// A parameter may point to what any caller passes, but its definition here to less.
static const Node *traced(const Blocks *blocks, const Access *access) {
    return base_of_root(blocks, access->address.root) ? access->address.element : access->lvalue;
}

// Members of a struct lie apart, although one pointer may lead to all of them.
static bool may_overlap(const Blocks *blocks, const Passage *passage, const Datum *datum,
                        const Survey *rooted) {
    bool is_based = base_of_root(blocks, datum->address.root) != NULL;
    FOR_EACH(Datum, other, passage->data) {
        if (other == datum || !(is_based || base_of_root(blocks, other->address.root)))
            continue;
        FOR_EACH(Access, own, datum->accesses)
            FOR_EACH(Access, access, other->accesses)
                if (own->is_write &&
                    lvalues_may_alias(blocks->facts, traced(blocks, own), traced(blocks, access)))
                    return true;
    }
    return !is_based && may_have_alias(blocks->region, rooted, &(Usage){.address = datum->address});
}

static bool is_followed(const Blocks *blocks, const Passage *passage, const Datum *datum) {
    const Node *base = base_of_root(blocks, datum->address.root);
    if (base)
        return !first_store(datum) || !mentions_inner_variable(blocks, passage, base);
    return datum->address.root || (!first_store(datum) && !may_reach_local(blocks, datum));
}

static bool find_role(const Blocks *blocks, Passage *passage, Datum *datum, const Survey *survey) {
    const Access *store = first_store(datum);
    const Variable *root = datum->address.root;
    if (!is_followed(blocks, passage, datum))
        return refuse(passage, ((Access *)datum->accesses->pdata[0])->node->location,
                      "it goes through a pointer that cannot be followed");
    if (!store)
        return true;
    bool is_safe = false;
    if (!datum->address.is_pointee) {
        is_safe = find_local_role(blocks, passage, datum);
    } else if (may_overlap(blocks, passage, datum, survey)) {
        return refuse(passage, store->node->location,
                      arena_format("'%s' may overlap another array", root->name));
    } else {
        datum->role = is_total(datum)                        ? ROLE_TOTAL
                      : find_columns(blocks, passage, datum) ? ROLE_COLUMNS
                                                             : ROLE_ONCE;
        is_safe = datum->role == ROLE_COLUMNS || add_single_statements(blocks, passage, datum);
    }
    return is_safe || refuse(passage, store->node->location, crossing(datum));
}

Passage *examine_passage(const Blocks *blocks, Node *block, int start, int end) {
    Passage *passage = ARENA_NEW(Passage);
    *passage = (Passage){.block = block,
                         .start = start,
                         .end = end,
                         .stretch = *stretch_of(blocks, block->children[start]),
                         .loops = g_ptr_array_new(),
                         .data = g_ptr_array_new(),
                         .single_statements = g_ptr_array_new(),
                         .checks = g_array_new(false, false, sizeof(Check))};
    passage->stretch.end_of_accesses = stretch_of(blocks, block->children[end - 1])->end_of_accesses;
    passage->stretch.end_of_statements = stretch_of(blocks, block->children[end - 1])->end_of_statements;
    FOR_EACH(ColumnLoop, loop, blocks->loops)
        if (is_inside(blocks, passage, loop->statement))
            g_ptr_array_add(passage->loops, loop);
    if (!check_statements(blocks, passage))
        return passage;
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    list_data(blocks, passage, accesses);
    const Survey own = {.facts = blocks->facts, .accesses = accesses};
    FOR_EACH(Datum, datum, passage->data)
        if (!find_role(blocks, passage, datum, &own))
            return passage;
    if (passage->checks->len > 0)
        find_thread_range(blocks, passage);
    return passage;
}
