#include "analysis/facts.h"

#include "analysis/math_library.h"
#include "analysis/nest.h"
#include "analysis/points_to.h"
#include "ir/build.h"

enum { RECENT_VARIABLES = 512 };

typedef enum { STABLE, UNIFORM } Constancy;

VariableFacts *facts_of(const Facts *facts, const Variable *variable) {
    VariableFacts **recent = &facts->recent[(uintptr_t)variable / sizeof(Variable) % RECENT_VARIABLES];
    if (*recent && (*recent)->variable == variable)
        return *recent;
    VariableFacts *known = g_hash_table_lookup(facts->variables, variable);
    if (!known) {
        known = POOL_NEW(facts->pool, VariableFacts);
        known->variable = variable;
        g_hash_table_insert(facts->variables, (gpointer)variable, known);
    }
    return *recent = known;
}

bool is_pure_call(const Node *call) {
    Function *function = called_function(call);
    return function && (function->is_pure || (function->is_system && is_math_function(function->name)));
}

bool has_effects(const Node *expression) {
    if (!expression)
        return false;
    for (int n = 0; n < expression->count; n++)
        if (has_effects(expression->children[n]))
            return true;
    return stored_lvalue(expression) || expression->kind == NODE_OPAQUE || is_statement(expression) ||
           (expression->kind == NODE_CALL && !is_pure_call(expression));
}

static void note_type(Facts *facts, const Type *type) {
    for (; type && (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER); type = type->element)
        if (type->extent)
            facts_of(facts, type->extent)->mentions++;
}

static void note_value(Facts *facts, const Variable *variable, Node *node) {
    VariableFacts *known = facts_of(facts, variable);
    Value *value = POOL_NEW(facts->pool, Value);
    value->node = node;
    *(known->values ? &known->last_value->next : &known->values) = value;
    known->last_value = value;
}

static void note_store(Facts *facts, Node *lvalue, Node *value) {
    g_ptr_array_add(facts->stores, lvalue);
    Variable *holder = holding_variable(lvalue);
    if (!holder)
        return;
    facts_of(facts, holder)->stores++;
    if (value)
        note_value(facts, holder, value);
}

static void note_node(Facts *facts, Node *node, const Node *parent, const Nesting *nesting,
                      GPtrArray *loops) {
    note_type(facts, node->kind == NODE_SIZEOF ? node->operand_type : node->type);
    if (node->kind == NODE_DECLARE) {
        facts_of(facts, node->variable)->declaration = node;
        facts_of(facts, node->variable)->nesting = nesting;
        note_type(facts, node->variable->type);
        if (node->children[0])
            note_value(facts, node->variable, node->children[0]);
    } else if (node->kind == NODE_VARIABLE) {
        facts_of(facts, node->variable)->mentions++;
    } else if (stored_lvalue(node) || node->kind == NODE_COMBINE) {
        note_store(facts, node->children[0], node->count > 1 ? node->children[1] : NULL);
    } else if (node->kind == NODE_ADDRESS || node->kind == NODE_DECAY) {
        bool is_subscripted = node->kind == NODE_DECAY && parent &&
                              (parent->kind == NODE_INDEX || parent->kind == NODE_DEREFERENCE);
        if (!is_subscripted && holding_variable(node->children[0]))
            facts_of(facts, holding_variable(node->children[0]))->is_addressed = true;
    } else if (node->kind == NODE_LABEL || node->kind == NODE_CASE) {
        facts->has_labels = true;
    } else if (node->kind == NODE_FOR) {
        g_ptr_array_add(loops, node);
    } else if (node->kind == NODE_CALL && called_function(node) && called_function(node)->body) {
        facts->has_unseen_stores |= !is_pure_call(node);
    }
    if (is_loop(node)) {
        Nesting *inner = POOL_NEW(facts->pool, Nesting);
        *inner = (Nesting){node, nesting};
        nesting = inner;
    }
    for (int n = 0; n < node->count; n++)
        if (node->children[n])
            note_node(facts, node->children[n], node, nesting, loops);
}

void facts_free(Facts *facts) {
    g_hash_table_unref(facts->variables);
    g_free((void *)facts->recent);
    g_ptr_array_unref(facts->stores);
    g_ptr_array_unref(facts->atoms);
    pool_clear(facts->pool);
    g_free(facts->pool);
    g_free(facts);
}

Facts *gather_facts(Node *tree) {
    Facts *facts = g_new(Facts, 1);
    *facts = (Facts){.variables = g_hash_table_new(NULL, NULL),
                     .recent = g_new0(VariableFacts *, RECENT_VARIABLES),
                     .stores = g_ptr_array_new(),
                     .atoms = g_ptr_array_new(),
                     .pool = g_new0(Pool, 1)};
    g_autoptr(GPtrArray) loops = g_ptr_array_new();
    note_node(facts, tree, NULL, NULL, loops);
    FOR_EACH(Node, node, loops) {
        LoopHeader header;
        if (!match_counted_loop(node, &header) || !header.declares_counter)
            continue;
        VariableFacts *known = facts_of(facts, header.counter);
        if (known->stores == 1 && !known->is_addressed)
            known->loop = node;
    }
    return facts;
}

bool is_outer(const Facts *facts, const Variable *variable) {
    return !facts_of(facts, variable)->declaration;
}

bool is_declared_by(const Facts *facts, const Variable *variable, const Node *loop) {
    const Nesting *nesting = facts_of(facts, variable)->nesting;
    while (nesting && nesting->loop != loop)
        nesting = nesting->outer;
    return nesting != NULL;
}

bool is_unchanged(const Facts *facts, const Variable *variable) {
    VariableFacts *known = facts_of(facts, variable);
    return known->stores == 0 && !known->is_addressed;
}

Node *definition_of(const Facts *facts, const Variable *variable) {
    VariableFacts *known = facts_of(facts, variable);
    return known->declaration && is_unchanged(facts, variable) ? known->declaration->children[0] : NULL;
}

static bool is_constant_value(const Facts *facts, const Node *node, Constancy constancy);
static bool is_constant_variable(const Facts *facts, const Variable *variable, Constancy constancy);

static int expanded_size(const Facts *facts, const Node *node) {
    if (expansion_of(facts, node))
        return facts_of(facts, node->variable)->expanded_size;
    int size = 1;
    for (int n = 0; n < node->count && size <= MOST_EXPANDED_NODES; n++)
        size += expanded_size(facts, node->children[n]);
    return size;
}

static Node *expandable_definition(const Facts *facts, const Variable *variable) {
    Node *definition = definition_of(facts, variable);
    if (!definition || mentions(definition, variable) || !is_stable(facts, definition))
        return NULL;
    VariableFacts *known = facts_of(facts, variable);
    if (known->expanded_size == 0)
        known->expanded_size = expanded_size(facts, definition);
    return known->expanded_size <= MOST_EXPANDED_NODES ? definition : NULL;
}

static bool is_constant_type(const Facts *facts, const Type *type, Constancy constancy) {
    for (; is_variably_modified(type); type = type->element)
        if (type->extent && !is_constant_variable(facts, type->extent, constancy))
            return false;
    return true;
}

static bool is_constant_address(const Facts *facts, const Node *lvalue, Constancy constancy) {
    switch (lvalue->kind) {
    case NODE_VARIABLE:
        return constancy == STABLE || is_outer(facts, lvalue->variable);
    case NODE_MEMBER:
        return is_constant_address(facts, lvalue->children[0], constancy);
    case NODE_INDEX:
        return is_constant_value(facts, lvalue->children[0], constancy) &&
               is_constant_value(facts, lvalue->children[1], constancy);
    case NODE_DEREFERENCE:
        return is_constant_value(facts, lvalue->children[0], constancy);
    default:
        return false;
    }
}

static bool is_constant_variable(const Facts *facts, const Variable *variable, Constancy constancy) {
    VariableFacts *known = facts_of(facts, variable);
    if (known->loop)
        return constancy == STABLE;
    if (!is_unchanged(facts, variable) || !is_scalar(variable->type))
        return false;
    if (constancy == STABLE || !known->declaration)
        return true;
    Node *definition = expandable_definition(facts, variable);
    return definition && is_constant_value(facts, definition, UNIFORM);
}

static bool is_constant_value(const Facts *facts, const Node *node, Constancy constancy) {
    switch (node->kind) {
    case NODE_INTEGER:
    case NODE_FLOATING:
    case NODE_FUNCTION:
        return true;
    case NODE_VARIABLE:
        return is_constant_variable(facts, node->variable, constancy);
    case NODE_ADDRESS:
    case NODE_DECAY:
        return is_constant_address(facts, node->children[0], constancy);
    case NODE_SIZEOF:
        return is_constant_type(facts, node->operand_type, constancy);
    case NODE_CALL:
        if (!is_pure_call(node) || (constancy == UNIFORM && !called_function(node)->is_system))
            return false;
        break;
    case NODE_CAST:
        if (!is_constant_type(facts, node->type, constancy))
            return false;
        break;
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_CONDITIONAL:
        break;
    default:
        return false;
    }
    for (int n = 0; n < node->count; n++)
        if (!is_constant_value(facts, node->children[n], constancy))
            return false;
    return true;
}

bool is_stable(const Facts *facts, const Node *expression) {
    return is_constant_value(facts, expression, STABLE);
}

bool is_uniform(const Facts *facts, const Node *expression) {
    return is_constant_value(facts, expression, UNIFORM);
}

bool has_uniform_address(const Facts *facts, const Node *lvalue) {
    return is_constant_address(facts, lvalue, UNIFORM);
}

Node *expansion_of(const Facts *facts, const Node *node) {
    return node->kind == NODE_VARIABLE ? expandable_definition(facts, node->variable) : NULL;
}

Node *expanded(const Facts *facts, const Node *expression) {
    if (!expression)
        return NULL;
    const Node *definition = expansion_of(facts, expression);
    if (definition)
        return expanded(facts, definition);
    Node *copy = node_shallow_copy(expression);
    for (int n = 0; n < copy->count; n++)
        copy->children[n] = expanded(facts, copy->children[n]);
    return copy;
}

static Node *guard_division(Node *node, G_GNUC_UNUSED void *context) {
    bool may_trap = node->kind == NODE_BINARY && (node->op == OP_DIVIDE || node->op == OP_REMAINDER) &&
                    is_integer(node->type) && without_casts(node->children[1])->kind != NODE_INTEGER;
    if (!may_trap)
        return node;
    return make_conditional(make_binary(OP_NOT_EQUAL, node_copy(node->children[1]), make_int(0)), node,
                            make_int(0));
}

Node *for_host(const Facts *facts, const Node *expression) {
    return rewrite(expanded(facts, expression), guard_division, NULL);
}

// The member, of a struct and not of a union, that an lvalue is or is an element of.
static const Node *enclosing_member(const Node *lvalue) {
    while (lvalue->kind == NODE_INDEX && lvalue->children[0]->kind == NODE_DECAY)
        lvalue = lvalue->children[0]->children[0];
    return lvalue->kind == NODE_MEMBER ? lvalue : NULL;
}

static bool passes_union(const Node *lvalue) {
    const Node *member = enclosing_member(lvalue);
    return member && (member->children[0]->type->record->is_union || passes_union(member->children[0]));
}

// C lets an object be accessed only as its own type, its signed or unsigned twin, or characters.
static bool types_may_alias(const Node *a, const Node *b) {
    if (!is_scalar(a->type) || !is_scalar(b->type) || a->type->size == 1 || b->type->size == 1 ||
        passes_union(a) || passes_union(b))
        return true;
    const Node *a_member = enclosing_member(a), *b_member = enclosing_member(b);
    if (a_member && b_member && a_member->field != b_member->field &&
        a_member->children[0]->type->record == b_member->children[0]->type->record)
        return false;
    return a->type->kind == b->type->kind && a->type->size == b->type->size;
}

bool lvalues_may_alias(const Facts *facts, const Node *a, const Node *b) {
    Variable *a_holder = holding_variable(a), *b_holder = holding_variable(b);
    if (!types_may_alias(a, b))
        return false;
    if (a_holder && b_holder)
        return a_holder == b_holder;
    if ((a_holder && !is_outer(facts, a_holder)) || (b_holder && !is_outer(facts, b_holder)))
        return false;
    return may_share_memory(objects_of_lvalue(a), objects_of_lvalue(b));
}

bool may_be_stored(const Facts *facts, const Node *lvalue) {
    FOR_EACH(Node, store, facts->stores)
        if (lvalues_may_alias(facts, lvalue, store))
            return true;
    return facts->has_unseen_stores;
}

static bool depends_through(const Facts *facts, const Node *node, const Variable *source, GHashTable *seen) {
    if (!node)
        return false;
    for (int n = 0; n < node->count; n++)
        if (depends_through(facts, node->children[n], source, seen))
            return true;
    if (node->kind != NODE_VARIABLE || node->variable == source || !g_hash_table_add(seen, node->variable))
        return is_variable(node, source);
    VariableFacts *known = facts_of(facts, node->variable);
    LoopHeader header;
    // A loop from a column's own start to a common end, as over its wet levels, sweeps what all share.
    if (known->loop && match_counted_loop(known->loop, &header) && header.limit &&
        is_uniform(facts, header.limit) && !header.step)
        return false;
    for (const Value *value = known->values; value; value = value->next)
        if (depends_through(facts, value->node, source, seen))
            return true;
    return known->is_addressed && known->declaration;
}

bool depends_on(const Facts *facts, const Node *expression, const Variable *variable) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return depends_through(facts, expression, variable, seen);
}

static bool pointer_depends_on(const Facts *facts, const Node *pointer, const Variable *variable) {
    if (pointer->kind == NODE_DECAY || pointer->kind == NODE_ADDRESS)
        return address_depends_on(facts, pointer->children[0], variable);
    if (pointer->type->kind != TYPE_POINTER || (pointer->kind != NODE_CAST && pointer->kind != NODE_BINARY))
        return depends_on(facts, pointer, variable);
    return pointer_depends_on(facts, pointer->children[0], variable) ||
           (pointer->count > 1 && depends_on(facts, pointer->children[1], variable));
}

bool address_depends_on(const Facts *facts, const Node *lvalue, const Variable *variable) {
    if (lvalue->kind == NODE_MEMBER)
        return address_depends_on(facts, lvalue->children[0], variable);
    for (int n = 0; n < lvalue->count; n++)
        if (pointer_depends_on(facts, lvalue->children[n], variable))
            return true;
    return false;
}
