// The threads of a passage need the bounds of its loops before it starts, ahead of the conditions and the
// empty loops that may have kept those from being computed at all.
#include "blocks/blocks.h"

static bool is_load(const Atom *atom) {
    return contains_kind(atom->node, NODE_INDEX) || contains_kind(atom->node, NODE_DEREFERENCE);
}

// The condition that the passage comes to the loop; NULL if that is not known beforehand.
static Node *is_reached(const Blocks *blocks, const Passage *passage, const ColumnLoop *loop) {
    Node *test = make_int(1);
    for (const Context *around = loop->context->outer; around && is_inside(blocks, passage, around->node);
         around = around->outer) {
        LoopHeader header;
        if (!around->counter || !around->is_exact || !match_loop_header(around->node, &header) ||
            !is_uniform(blocks->facts, trip_count(&header)))
            return NULL;
        Node *trips = for_host(blocks->facts, trip_count(&header));
        test = decided(make_binary(OP_AND, test, decided(make_binary(OP_GREATER, trips, make_int(0)))));
    }
    return test;
}

// The condition that some loop has a bound with this load; NULL if one may, and that is not known beforehand.
static Node *is_loaded(const Blocks *blocks, const Passage *passage, const Atom *load) {
    Node *any = make_int(0), *latest = NULL;
    bool is_known = true;
    FOR_EACH(ColumnLoop, loop, passage->loops) {
        if (!has_atom(loop->ends[LOW], load) && !has_atom(loop->ends[HIGH], load))
            continue;
        Node *test = is_reached(blocks, passage, loop);
        is_known &= test != NULL;
        if (test && is_constant(test, 1))
            return test;
        if (test && !nodes_equal(test, latest)) {
            any = decided(make_binary(OP_OR, any, test));
            latest = test;
        }
    }
    return is_known && latest ? any : NULL;
}

bool may_compute_before(const Blocks *blocks, const Passage *passage, Polynomial value) {
    g_autoptr(GPtrArray) atoms = atoms_in(value);
    FOR_EACH(Atom, atom, atoms)
        if (is_load(atom) && !is_loaded(blocks, passage, atom))
            return false;
    return is_known_before(blocks, passage, value);
}

Node *early_value(const Blocks *blocks, const Passage *passage, Polynomial value) {
    Node *early = polynomial_node(value, &type_long);
    g_autoptr(GPtrArray) atoms = atoms_in(value);
    FOR_EACH(Atom, atom, atoms) {
        Node *guard = is_load(atom) ? is_loaded(blocks, passage, atom) : NULL;
        if (guard)
            early = replace_equal(
                early, atom->node,
                decided(make_conditional(guard, node_copy(atom->node), make_zero(atom->node->type))));
    }
    FOR_EACH_NODE(node, early)
        if (node->op == OP_DIVIDE || node->op == OP_REMAINDER)
            return for_host(blocks->facts, early);
    return early;
}
