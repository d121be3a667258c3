// Copies each member's kernel into the variables of its run. Inputs that mean the same are one variable.
#include "merge/merge.h"

bool may_be_member(const Region *region) {
    const Node *body = region->body;
    return body->count == 1 && body->children[0]->kind == NODE_LAUNCH && region->setup->count == 0 &&
           region->epilogue->count == 0 && region->binding->reaches->len == 0 &&
           !contains_kind(body, NODE_COMBINE) && !mentions(body, region->arena);
}

// A cast between pointers changes no address.
static Node *plainer(Node *node, void *context) {
    if (node->kind != NODE_CAST)
        return simplify_pointers(node, context);
    Node *operand = node->children[0];
    if (node->type->kind == TYPE_POINTER && operand->type->kind == TYPE_POINTER &&
        innermost_element(node->type->element)->kind == innermost_element(operand->type->element)->kind &&
        node->type->element->size == operand->type->element->size && node->type->element->size > 0)
        return operand;
    return make_cast(node->type, operand);
}

static Node *substituted(Node *node, void *meanings) {
    Node *meaning = node->kind == NODE_VARIABLE ? g_hash_table_lookup(meanings, node->variable) : NULL;
    return meaning ? node_copy(meaning) : plainer(node, NULL);
}

Node *meaning_in(Meanings *meanings, const Node *expression) {
    return rewrite(node_copy(expression), substituted, meanings);
}

// The same for each outer and each result of the prologue. One that is missing is like no other.
static Meanings *meanings_of_inputs(const Region *region, Meanings *meanings) {
    Meanings *inputs = g_hash_table_new(NULL, NULL);
    FOR_EACH(Outer, outer, region->outers)
        if (outer->origin && !outer->part && !outer->table) {
            Node *origin = make_variable(outer->origin);
            g_hash_table_insert(inputs, outer->variable,
                                meaning_in(meanings, outer->held ? make_address(origin) : origin));
        }
    FOR_EACH(Variable, hoisted, region->hoisted_to) {
        Node *source = meaning_in(inputs, region->hoisted->pdata[hoisted_index]);
        const Outer *outer = find_outer(region, hoisted);
        g_hash_table_insert(inputs, hoisted, outer && outer->part ? make_address(source) : source);
    }
    return inputs;
}

// A variable of a callee without a meaning may have another value at its next call.
static bool is_spelled_out(const Run *run, Node *key) {
    FOR_EACH_NODE(node, key)
        if (node->kind == NODE_VARIABLE &&
            (!node->variable->unit || node->variable->origin ||
             (node->variable->storage <= STORAGE_PARAMETER && node->variable->function != run->function)))
            return false;
    return key != NULL;
}

static Node *bare(Node *key) {
    while (key->kind == NODE_CAST && key->type->kind == TYPE_POINTER &&
           key->children[0]->type->kind == TYPE_POINTER)
        key = key->children[0];
    return key->kind == NODE_DECAY ? make_address(key->children[0]) : key;
}

static Node *run_input(Run *run, GPtrArray *keys, const Region *region, const Variable *input, Node *key) {
    key = is_spelled_out(run, key) ? bare(key) : NULL;
    if (key && key->kind == NODE_INTEGER && is_integer(input->type))
        return make_cast(input->type, key);
    for (guint n = 0; key && n < keys->len; n++)
        if (keys->pdata[n] && nodes_equal(keys->pdata[n], key))
            return make_cast(input->type, make_variable(((Outer *)run->scope->outers->pdata[n])->variable));
    Variable *variable = add_outer(run->scope, input->name, input->type, input->name);
    *variable = *input;
    const Outer *outer = find_outer(region, input);
    find_outer(run->scope, variable)->held = outer ? outer->held : NULL;
    g_ptr_array_add(keys, key);
    return make_variable(variable);
}

// No launch can see that two arrays overlap once they are one input.
static void carry_premises(Member *member, Node *launch, Variable *input, Node *shared) {
    FOR_EACH(Node, promise, member->promises)
        member->promises->pdata[promise_index] = replace_equal(promise, make_variable(input), shared);
    FOR_EACH(Node, earlier, member->inputs)
        if (input->type->kind == TYPE_POINTER && nodes_equal(without_casts(earlier), without_casts(shared)))
            FOR_EACH_NODE(node, launch)
                if (node->is_only_fast)
                    g_ptr_array_add(member->promises, make_int(0));
}

void add_member(Run *run, GPtrArray *keys, Region *region, Meanings *meanings) {
    Member *member = ARENA_NEW(Member);
    *member = (Member){.region = region,
                       .inputs = g_ptr_array_new(),
                       .reach = run->members->len,
                       .promises = g_ptr_array_new()};
    Node *launch = renamed_copy(region->body->children[0]);
    g_autoptr(GPtrArray) inputs = inputs_of(launch);
    g_autoptr(GHashTable) known = meanings_of_inputs(region, meanings);
    FOR_EACH(Node, premise, region->premises)
        g_ptr_array_add(member->promises, node_copy(premise));
    FOR_EACH(Variable, input, inputs) {
        if (input == region->log || input == region->iteration)
            continue;
        Node *shared = run_input(run, keys, region, input, g_hash_table_lookup(known, input));
        launch = replace_equal(launch, make_variable(input), shared);
        carry_premises(member, launch, input, shared);
        add_unique(region->recorded, input);
        g_ptr_array_add(member->inputs, shared);
    }
    member->kernel = (Kernel){.name = region->nest->name, .launch = launch};
    launch->kernel = &member->kernel;
    g_ptr_array_add(run->members, member);
    Work work = member_work(run, member);
    normalise(&work);
    survey_clear(&member->kernel.survey);
}

Work member_work(const Run *run, Member *member) {
    run->scope->binding->promises = member->promises;
    Work work = {.region = run->scope, .kernel = &member->kernel, .pass = "merge"};
    resurvey(&work);
    return work;
}

Work survey_run(Run *run) {
    Kernel *all = &run->all;
    all->launch = all->launch ? all->launch : make_block();
    all->launch->count = 0;
    FOR_EACH(Member, member, run->members)
        if (!member->is_absorbed)
            node_append(all->launch, member->kernel.launch);
    Work work = {.region = run->scope, .kernel = all, .pass = "merge"};
    resurvey(&work);
    return work;
}

bool writes_to(const Work *work, const Member *member, const Variable *root) {
    g_autoptr(GPtrArray) accesses = accesses_within(work, member->kernel.launch);
    FOR_EACH(Access, access, accesses)
        if (access->is_write && access->address.root == root)
            return true;
    return false;
}
