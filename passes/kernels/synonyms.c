// A routine that says `Grid *g = &m->grid` or `double *t = m->t` before a region, and calls one that starts
// from `m` again, has two names for one value. Kept apart, two pointers would be overlapping arrays and two
// sizes would be different shapes. So values are compared as spelled out from where their names lead.
#include "analysis/facts.h"
#include "kernels/region.h"

typedef struct {
    const Region *region;
    Facts *facts; // of the user's function
} Speller;

static bool is_quiet(Node *statement) {
    FOR_EACH_NODE(node, statement)
        if (stored_lvalue(node) || node->kind == NODE_OPAQUE || node->kind == NODE_LABEL ||
            node->kind == NODE_CASE || (node->kind == NODE_CALL && !is_pure_call(node)) ||
            (node->type && node->type->is_volatile))
            return false;
    return true;
}

// Whether nothing can change from the start of the declaration to that of the nest.
static bool leads_quietly_to(const Nest *nest, const Node *declaration) {
    FOR_EACH_NODE(block, nest->function->body) {
        bool is_on_the_way = false;
        for (int n = 0; block->kind == NODE_BLOCK && n < block->count; n++) {
            Node *statement = block->children[n];
            if (is_on_the_way && statement->kind == NODE_REGION && statement->children[0] == nest->loop)
                return true;
            is_on_the_way = (is_on_the_way || statement == declaration) && is_quiet(statement);
        }
    }
    return false;
}

// Such as `m`, `&m->grid` or `&model.grid`, which load nothing that could change.
static bool is_fixed_address(const Facts *facts, Node *pointer) {
    pointer = without_casts(pointer);
    if (pointer->kind == NODE_VARIABLE)
        return pointer->variable->storage <= STORAGE_PARAMETER && is_unchanged(facts, pointer->variable);
    if (pointer->kind != NODE_ADDRESS)
        return false;
    Node *whole = pointer->children[0];
    while (whole->kind == NODE_MEMBER)
        whole = whole->children[0];
    return whole->kind == NODE_VARIABLE ||
           (whole->kind == NODE_DEREFERENCE && is_fixed_address(facts, whole->children[0]));
}

static Node *lasting_definition(const Speller *speller, const Variable *variable) {
    Node *definition =
        variable->storage == STORAGE_AUTOMATIC ? definition_of(speller->facts, variable) : NULL;
    if (!definition || mentions(definition, variable))
        return NULL;
    if (variable->type->kind == TYPE_POINTER && is_fixed_address(speller->facts, definition))
        return definition;
    const Node *declaration = facts_of(speller->facts, variable)->declaration;
    return is_scalar(variable->type) && leads_quietly_to(speller->region->nest, declaration) ? definition
                                                                                             : NULL;
}

// What a variable of the region or of the user's function stands for; NULL if only for itself.
static Node *meaning_of(const Speller *speller, const Variable *variable) {
    guint index = 0;
    const Outer *outer = find_outer(speller->region, variable);
    if (outer && (outer->part || !outer->origin))
        return NULL;
    if (outer && outer->held)
        return outer->held->kind == TYPE_ARRAY ? NULL : make_address(make_variable(outer->origin));
    if (outer)
        return make_variable(outer->origin);
    if (g_ptr_array_find(speller->region->hoisted_to, variable, &index))
        return speller->region->hoisted->pdata[index];
    return lasting_definition(speller, variable);
}

static Node *spell_out(Node *node, void *speller) {
    Node *meaning = node->kind == NODE_VARIABLE ? meaning_of(speller, node->variable) : NULL;
    return meaning ? rewrite(node_copy(meaning), spell_out, speller) : simplify_pointers(node, NULL);
}

static bool means(Speller *speller, Variable *variable, const Node *wanted) {
    return nodes_equal(spell_out(make_variable(variable), speller), wanted);
}

Variable *synonym_of(const Region *region, const Node *load) {
    g_autoptr(Facts) facts = gather_facts(region->nest->function->body);
    Speller speller = {region, facts};
    Node *wanted = rewrite(node_copy(load), spell_out, &speller);
    FOR_EACH(Outer, outer, region->outers)
        if (outer->origin && !outer->held && means(&speller, outer->variable, wanted))
            return outer->variable;
    FOR_EACH(Variable, earlier, region->hoisted_to)
        if (means(&speller, earlier, wanted))
            return earlier;
    return NULL;
}

void join_synonyms(Region *region) {
    FOR_EACH(Variable, hoisted, region->hoisted_to) {
        Variable *first =
            find_outer(region, hoisted) ? NULL : synonym_of(region, region->hoisted->pdata[hoisted_index]);
        if (first && first != hoisted && types_equal(first->type, hoisted->type))
            replace_equal(region->body, make_variable(hoisted), make_variable(first));
    }
}
