// What lock step cannot express. The loop then stays as it is.
#include "analysis/address.h"
#include "lanes/lanes.h"

// Analysis and compilers both take more than linear time in this.
enum { LARGEST_BODY = 40000 };

static bool holds_union(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return holds_union(type->element);
    if (type->kind != TYPE_RECORD)
        return false;
    FOR_EACH(Field, field, type->record->fields)
        if (holds_union(field->type))
            return true;
    return type->record->is_union || type->record->is_packed;
}

// `later` holds the labels that stand further down in the blocks around the statement.
static bool has_odd_jump(Node *statement, GPtrArray *later) {
    if (!statement || !is_statement(statement))
        return false;
    if (statement->kind == NODE_GOTO)
        return !g_ptr_array_find(later, statement->label, NULL);
    guint outer = later->len;
    bool is_odd = false;
    for (int n = statement->count; n-- > 0 && !is_odd;) {
        Node *child = statement->children[n];
        if (child && child->kind == NODE_LABEL)
            g_ptr_array_add(later, child->label);
        is_odd = has_odd_jump(child, later);
    }
    g_ptr_array_set_size(later, (gint)outer);
    return is_odd;
}

static bool is_effect(const Node *parent, int position) {
    return parent->kind == NODE_EVALUATE || (parent->kind == NODE_FOR && position == FOR_STEP) ||
           (parent->kind == NODE_COMMA && position == 0);
}

static const char *form_obstacle(Node *tree);

static const char *own_obstacle(Node *node) {
    const Function *callee = node->kind == NODE_CALL ? called_function(node) : NULL;
    if (callee && callee->body)
        return form_obstacle(callee->body);
    if (node->kind == NODE_SWITCH)
        return "a switch";
    if (node->kind == NODE_MEMBER && node->field->bit_width >= 0)
        return "a bit-field";
    if (node->kind == NODE_DECLARE && holds_union(node->variable->type))
        return "a local union or packed struct";
    Node *value = node->kind == NODE_DECLARE ? node->children[0] : stored_lvalue(node);
    if ((value && !is_scalar(value->type)) || node->kind == NODE_INITIALIZER ||
        (node->kind == NODE_CONDITIONAL && !is_scalar(node->type)))
        return "a copy of a whole struct";
    return NULL;
}

static const char *node_obstacle(Node *node, bool may_store) {
    const char *obstacle =
        stored_lvalue(node) && !may_store ? "an assignment inside an expression" : own_obstacle(node);
    for (int n = 0; !obstacle && n < node->count; n++) {
        Node *child = node->children[n];
        if (child)
            obstacle = node_obstacle(child, is_effect(node, n) || (node->kind == NODE_COMMA && may_store));
    }
    return obstacle;
}

static const char *form_obstacle(Node *tree) {
    g_autoptr(GPtrArray) later = g_ptr_array_new();
    return has_odd_jump(tree, later) ? "a jump backward or into a block" : node_obstacle(tree, false);
}

static bool is_own(const Facts *facts, const Address *address) {
    return address->root && !address->is_pointee && !is_outer(facts, address->root);
}

static bool is_recast(Node *tree, Facts *facts) {
    FOR_EACH_NODE(cast, tree) {
        Node *pointer = cast->kind == NODE_CAST ? cast->children[0] : NULL;
        if (!pointer || pointer->type->kind != TYPE_POINTER || cast->type->kind == TYPE_BOOL ||
            (cast->type->kind == TYPE_POINTER &&
             types_equal(innermost_element(cast->type->element), innermost_element(pointer->type->element))))
            continue;
        g_autoptr(GArray) addresses = addresses_of(facts, make_index(pointer, make_int(0)));
        for (guint n = 0; n < addresses->len; n++)
            if (is_own(facts, &g_array_index(addresses, Address, n)))
                return true;
    }
    return false;
}

// The lanes' own memory is interleaved, so each access must be known to lie in it or outside it.
static bool may_mix_memory(Node *tree, Facts *facts) {
    bool is_any_addressed = false, has_unknown = false;
    FOR_EACH_NODE(node, tree) {
        is_any_addressed |= node->kind == NODE_DECLARE && facts_of(facts, node->variable)->is_addressed;
        if (!node->type || !is_lvalue(node) || holding_variable(node))
            continue;
        g_autoptr(GArray) addresses = addresses_of(facts, node);
        guint own = 0;
        for (guint n = 0; n < addresses->len; n++) {
            own += is_own(facts, &g_array_index(addresses, Address, n));
            has_unknown |= !g_array_index(addresses, Address, n).root;
        }
        if (own > 0 && own < addresses->len)
            return true;
    }
    return is_any_addressed && has_unknown;
}

// Such a pointer could no longer be traced once its holder has moved to memory.
static bool holds_pointers_in_memory(Node *tree, const Facts *facts) {
    bool is_any_addressed = false, holds_pointers = false;
    FOR_EACH_NODE(node, tree)
        if (node->kind == NODE_DECLARE) {
            bool is_addressed = facts_of(facts, node->variable)->is_addressed;
            is_any_addressed |= is_addressed;
            holds_pointers |=
                contains_pointer(node->variable->type) && (is_addressed || !is_scalar(node->variable->type));
        }
    return is_any_addressed && holds_pointers;
}

int inlined_size(Node *tree, int limit) {
    int size = 0;
    FOR_EACH_NODE(node, tree) {
        const Function *callee = node->kind == NODE_CALL && size <= limit ? called_function(node) : NULL;
        size += 1 + (callee && callee->body ? inlined_size(callee->body, limit - size) : 0);
    }
    return size;
}

const char *lock_step_obstacle(Node *loop) {
    Node *body = loop->children[FOR_BODY];
    if (inlined_size(body, LARGEST_BODY) > LARGEST_BODY)
        return "more code than a compiler would take in good time";
    const char *obstacle = form_obstacle(body);
    if (obstacle)
        return obstacle;
    g_autoptr(Facts) facts = gather_facts(loop);
    LoopHeader header;
    if (!match_loop_header(loop, &header) || !header.declares_counter ||
        facts_of(facts, header.counter)->loop != loop)
        return "a counter that is changed or used outside the loop";
    FOR_EACH_NODE(node, body) {
        const Node *stored = stored_lvalue(node);
        if (stored && stored->kind == NODE_VARIABLE && is_outer(facts, stored->variable))
            return arena_format("a store to '%s', which all iterations share", stored->variable->name);
    }
    if (is_recast(body, facts) || may_mix_memory(body, facts) || holds_pointers_in_memory(body, facts))
        return "a pointer to a local variable that cannot be followed";
    return NULL;
}
