// A scheme that finds bad input returns from inside its loops, and no kernel can be cut where a jump crosses.
// So the jump becomes a flag, which ends those loops and guards what follows them.
#include "blocks/blocks.h"

#include "ir/jumps.h"

typedef struct {
    const Node *tree;
    const Label *label;
    Variable *flag;
} Exit;

static bool takes_exit(const Exit *exit, const Node *node) {
    if (!node || !is_statement(node))
        return false;
    for (int n = 0; n < node->count; n++)
        if (takes_exit(exit, node->children[n]))
            return true;
    return node->kind == NODE_GOTO && node->label == exit->label;
}

// Whether no other jump leads into statements that the flag would guard.
static bool may_guard(const Exit *exit, const Node *node) {
    if (!takes_exit(exit, node) || is_loop(node))
        return true;
    if (node->kind == NODE_SWITCH)
        return false;
    for (int n = 0; n < node->count; n++) {
        Node *part = node->children[n];
        bool is_target = part && part->kind == NODE_LABEL && part->label == exit->label;
        if (part && is_statement(part) && !is_target &&
            (has_entry(exit->tree, &part, 1) || !may_guard(exit, part)))
            return false;
    }
    return true;
}

static Node *make_break(Location location) {
    return node_new(NODE_BREAK, NULL, location, 0);
}

static void replace_in(const Exit *exit, Node *node, bool is_in_loop);

static void guard_rest(const Exit *exit, Node *block) {
    int end = 1;
    while (!takes_exit(exit, block->children[end - 1]))
        end++;
    Node *rest = make_block();
    for (int n = end; n < block->count; n++)
        node_append(rest, block->children[n]);
    block->count = end;
    replace_in(exit, block->children[end - 1], false);
    replace_in(exit, rest, false);
    node_append(block, make_if(make_not(make_variable(exit->flag)), rest, NULL));
}

static void replace_in(const Exit *exit, Node *node, bool is_in_loop) {
    if (!takes_exit(exit, node))
        return;
    if (node->kind == NODE_GOTO) {
        Node *raising = located(make_assign(make_variable(exit->flag), make_int(1)), node->location);
        *node = *(is_in_loop ? make_sequence(raising, make_break(node->location)) : raising);
    } else if (node->kind == NODE_BLOCK && !is_in_loop) {
        guard_rest(exit, node);
    } else {
        bool catches_break = is_loop(node) || node->kind == NODE_SWITCH;
        for (int n = 0; n < node->count; n++)
            replace_in(exit, node->children[n], is_in_loop || catches_break);
        if (catches_break && is_in_loop)
            *node =
                *make_sequence(node_moved(node), make_if(make_variable(exit->flag),
                                                         make_block_of(make_break(node->location)), NULL));
    }
}

void replace_exits(const Node *tree, Node *block) {
    const Node *last = block->count > 0 ? block->children[block->count - 1] : NULL;
    if (!last || last->kind != NODE_LABEL || has_entry(tree, &block, 1))
        return;
    Exit exit = {tree, last->label, new_variable("has_left", &type_int, block->location)};
    if (!takes_exit(&exit, block) || !may_guard(&exit, block))
        return;
    block->count--;
    replace_in(&exit, block, false);
    prepend_all(block, make_block_of(make_declare(exit.flag, make_int(0))));
}
