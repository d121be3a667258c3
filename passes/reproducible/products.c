// GCC writes PTX's `mul` without a rounding mode, which lets the driver fuse it whatever GCC was told. The
// functions of hybridc_libm.h that stand for `*` and `/` round on their own.
#include "reproducible/reproducible.h"

#include "kernels/kernel.h"

static const char *function_for(Operator op, const Type *type) {
    return arena_format("hybridc_%s%s", op == OP_MULTIPLY ? "times" : "over",
                        type->size < type_double.size ? "f" : "");
}

static Node *kept_apart(Node *node, G_GNUC_UNUSED void *context) {
    if ((node->op != OP_MULTIPLY && node->op != OP_DIVIDE) ||
        (node->kind != NODE_BINARY && node->kind != NODE_ASSIGN))
        return node;
    Type *type = node->kind == NODE_ASSIGN ? node->operand_type : node->type;
    if (type->kind != TYPE_FLOATING)
        return node;
    const char *name = function_for(node->op, type);
    Node *left = node->children[0], *right = make_cast(type, node->children[1]);
    if (node->kind == NODE_BINARY)
        return located(make_call(name, type, 2, make_cast(type, left), right), node->location);
    // Flattening has left no effects in the target.
    Node *store = make_assign(left, make_call(name, type, 2, make_cast(type, node_copy(left)), right));
    return located(store->children[0], node->location);
}

void keep_products_apart(const Options *options, Node *tree) {
    if (options->is_reproducible && options->target == TARGET_OPENACC)
        rewrite(tree, kept_apart, NULL);
}
