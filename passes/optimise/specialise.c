// Adds a form for the sizes that --specialise names, which runs when the launch finds them. Its loops have
// constant bounds, and its work arrays constant lengths, so they stay in the thread.
#include "optimise/optimise.h"

static Node *with_known_values(Node *tree, const Node *known) {
    for (int n = 0; n < known->count; n++) {
        Node **sides = known->children[n]->children[0]->children;
        tree = replace_equal(tree, sides[0], sides[1]);
    }
    return tree;
}

static void fix_lengths(Kernel *kernel) {
    g_autoptr(Facts) facts = gather_facts(kernel->launch);
    FOR_EACH_NODE(node, kernel->launch) {
        if (node->kind != NODE_DECLARE || !is_variable_length(node->variable->type))
            continue;
        Node *length =
            with_known_values(expanded(facts, make_variable(node->variable->type->extent)), kernel->known);
        int64_t constant = 0;
        if (is_constant_polynomial(polynomial_of(facts, length), &constant))
            fix_length(kernel->launch, node->variable, constant);
    }
}

void specialise(Work *work) {
    Node *known = make_block();
    g_autoptr(GPtrArray) inputs = inputs_of(work->kernel->launch);
    FOR_EACH(Variable, input, inputs)
        FOR_EACH(KnownValue, given, work->region->options->known_values)
            if (g_str_equal(input->name, given->name) && is_integer(input->type) &&
                input->type->size >= type_int.size && !work->kernel->shares_memory) {
                node_append(known,
                            make_assign(make_variable(input), make_integer(input->type, given->value)));
                remark(work, (Location){0}, "this kernel gets a form for %s = %d", given->name, given->value);
            }
    if (known->count == 0)
        return;
    Kernel *special = work->kernel->special = copy_form(work->kernel);
    special->known = known;
    fix_lengths(special);
}

void apply_known_values(Kernel *kernel) {
    if (kernel->known)
        kernel->work = with_known_values(kernel->work, kernel->known);
}
