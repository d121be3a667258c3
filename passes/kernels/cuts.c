// A whole physics package can be too much for one kernel: the time to optimise and to compile it grows faster
// than its size, and all its parts get the registers of the hungriest. Such a region is cut between the
// routines that it calls.
#include "kernels/kernel.h"
#include "support/diagnostics.h"

// In nodes; a line of physics has some thirty.
enum { LARGEST_KERNEL = 24000, LARGE_ROUTINE = LARGEST_KERNEL / 4 };

static bool is_routine(const Node *statement) {
    return statement->kind == NODE_REGION || (statement->kind == NODE_BLOCK && statement->text);
}

// A cut in a loop over levels would cost launches for each level.
static bool may_hold_cuts(const Node *statement) {
    return statement && is_statement(statement) &&
           (!is_loop(statement) || contains_kind(statement, NODE_REGION));
}

static void find_cuts(Node *statement, GHashTable *cuts) {
    Node *holder = statement->kind == NODE_PARALLEL ? statement->children[0] : statement;
    int gathered = 0;
    for (int n = 0; n < holder->count; n++) {
        Node *part = holder->children[n];
        int size = node_count(part);
        gathered += size;
        if (size > LARGEST_KERNEL && may_hold_cuts(part))
            find_cuts(part, cuts);
        bool is_one_of_several = holder->kind == NODE_BLOCK && is_routine(part);
        if (is_one_of_several && (size > LARGE_ROUTINE || gathered > LARGEST_KERNEL)) {
            g_hash_table_add(cuts, part);
            gathered = 0;
        }
    }
}

static Node *marked(Node *node, void *cuts) {
    bool is_cut = g_hash_table_contains(cuts, node);
    if (node->kind == NODE_REGION)
        return is_cut ? node : node->children[0];
    return is_cut ? node_new(NODE_REGION, NULL, node->location, 1, node) : node;
}

void mark_cuts(Region *region) {
    g_autoptr(GHashTable) cuts = g_hash_table_new(NULL, NULL);
    if (node_count(region->body) > LARGEST_KERNEL)
        find_cuts(region->body, cuts);
    if (g_hash_table_size(cuts) > 0)
        report_remark(
            region->nest->loop->location,
            "this region is too large for one kernel, so it is cut between the routines that it calls");
    FOR_EACH_NODE(node, region->options->keep_regions ? region->body : NULL)
        if (node->kind == NODE_REGION)
            g_hash_table_add(cuts, node);
    region->body = rewrite(region->body, marked, cuts);
}
