// Describes a store for the runtime: the scalars that it writes, and how the user spells its element.
#include "verify/hooks.h"

#include "host/accesses.h"
#include "host/edit.h"
#include "host/splice.h"
#include "host/tokens.h"

#include <inttypes.h>

enum { MOST_DETAILS = 32, MOST_PARTS = 256 }; // the first as in runtime/verify/verify.h

typedef struct {
    const char *pattern;
    GString *text;
    int count;
} Parts;

static int scale_number(const char *spelling) {
    static GHashTable *numbers;
    if (!numbers)
        numbers = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(numbers, spelling))
        g_hash_table_insert(numbers, (char *)spelling, GUINT_TO_POINTER(g_hash_table_size(numbers)));
    return GPOINTER_TO_INT(g_hash_table_lookup(numbers, spelling));
}

static void add_part_of(Parts *parts, const char *member, int64_t offset, int64_t count, int64_t size,
                        const char *kind) {
    g_string_append_printf(parts->text, "{%s, %" PRId64 ", %" PRId64 ", %" PRId64 ", HYBRIDC_%s, %d}, ",
                           string_literal(member), offset, count, size, kind,
                           scale_number(arena_format("%s%s", parts->pattern, member)));
    parts->count++;
}

static void add_parts(Parts *parts, Type *type, const char *member, int64_t offset);

// Padding is no part. A union counts as its first member.
static void add_members(Parts *parts, const Record *record, const char *member, int64_t offset) {
    FOR_EACH(Field, field, record->fields) {
        const char *name = field->name ? arena_format("%s.%s", member, field->name) : member;
        if (field->bit_width > 0 && field->name)
            add_part_of(parts, name, offset + field->offset, (field->bit_width + 7) / 8, 1, "BYTES");
        else if (field->bit_width < 0)
            add_parts(parts, field->type, name, offset + field->offset);
        if (record->is_union)
            break;
    }
}

static void add_parts(Parts *parts, Type *type, const char *member, int64_t offset) {
    Type *scalar = innermost_element(type);
    if (type->size == 0 || parts->count >= MOST_PARTS)
        return;
    if (is_scalar(scalar) && (type->kind != TYPE_ARRAY || type->element == scalar)) {
        const char *kind = scalar->kind == TYPE_FLOATING ? "FLOATING"
                           : scalar->is_signed           ? "SIGNED"
                                                         : "UNSIGNED";
        add_part_of(parts, member, offset, type->size / scalar->size, scalar->size, kind);
    } else if (type->kind == TYPE_ARRAY) {
        for (int64_t n = 0; n < type->length && parts->count < MOST_PARTS; n++)
            add_parts(parts, type->element, arena_format("%s[%" PRId64 "]", member, n),
                      offset + n * type->element->size);
    } else if (type->kind == TYPE_RECORD) {
        add_members(parts, type->record, member, offset);
    } else if (strstr(type->name, "_Complex")) {
        add_part_of(parts, member, offset, 2, type->size / 2, "FLOATING");
    } else {
        add_part_of(parts, member, offset, type->size, 1, "BYTES");
    }
}

typedef struct {
    Node *node;
    const char *text, *pattern, *variables;
    guint rank;
    bool is_update;
    Type *type;
} Store;

static void declare_store(const Hooking *hooking, int number, const Store *store) {
    g_autoptr(GString) text = g_string_new(NULL);
    Parts parts = {store->pattern, text, 0};
    add_parts(&parts, store->type, "", 0);
    int64_t stride = MAX(store->type->size, 1);
    if (parts.count == 0)
        add_part_of(&parts, "", 0, stride, 1, "BYTES");
    Location location = store->node->location;
    g_string_append_printf(hooking->tables, "static const HybridcPart hybridc_parts_%d[] = {%s};\n", number,
                           text->str);
    g_string_append_printf(
        hooking->tables,
        "static const HybridcStore hybridc_store_%d = {%d, %s, %d, %d, %s, %s, %s, %u, %d, %" PRId64
        ", %d, hybridc_parts_%d};\n",
        number, number, string_literal(location.file), location.line, location.column,
        string_literal(store->text), string_literal(store->pattern), string_literal(store->variables),
        store->rank, store->is_update, stride, parts.count, number);
}

static Node *as_written(Node *node) {
    while (node->kind == NODE_DECAY || (node->kind == NODE_CAST && node->is_implicit))
        node = node->children[0];
    return node;
}

static const char *operand_text(const Unit *unit, Node *node) {
    NodeKind kind = as_written(node)->kind;
    const char *text = source_text(unit, node->span);
    return kind == NODE_VARIABLE || kind == NODE_MEMBER || kind == NODE_INDEX || kind == NODE_CALL
               ? text
               : arena_format("(%s)", text);
}

// Lists each NODE_INDEX for which it leaves a line feed, from left to right.
static const char *pattern_of(const Unit *unit, Node *node, GPtrArray *indices, bool is_operand) {
    node = as_written(node);
    if (node->kind == NODE_VARIABLE)
        return node->variable->name;
    if (node->kind == NODE_INDEX && node->children[1]->span.first) {
        const char *array = pattern_of(unit, node->children[0], indices, true);
        if (indices->len == MOST_DETAILS)
            return arena_format("%s[%s]", array, source_text(unit, node->children[1]->span));
        g_ptr_array_add(indices, node);
        return arena_format("%s[\n]", array);
    }
    if (node->kind == NODE_MEMBER) {
        Node *holder = node->children[0];
        while (holder->kind == NODE_MEMBER && !holder->field->name)
            holder = holder->children[0];
        bool is_arrow = holder->kind == NODE_DEREFERENCE && holder->is_implicit;
        return arena_format("%s%s%s",
                            pattern_of(unit, is_arrow ? holder->children[0] : holder, indices, true),
                            is_arrow ? "->" : ".", node->field->name);
    }
    if (node->kind == NODE_DEREFERENCE && node->is_implicit)
        return arena_format("(*%s)", operand_text(unit, node->children[0]));
    return is_operand || node->type->kind == TYPE_RECORD ? operand_text(unit, node)
                                                         : source_text(unit, node->span);
}

static bool is_harmless(Node *expression) {
    FOR_EACH_NODE(node, expression)
        if (stored_lvalue(node) || node->kind == NODE_CALL || node->kind == NODE_STATEMENTS ||
            node->kind == NODE_OPAQUE)
            return false;
    return true;
}

// Only the last subscripts that run through one block of memory can carry into each other.
static const char *stride_text(const Unit *unit, GPtrArray *indices, guint position) {
    Node *index = indices->pdata[position];
    for (guint n = position + 1; n < indices->len; n++)
        if (as_written(((Node *)indices->pdata[n])->children[0]) != indices->pdata[n - 1] ||
            ((Node *)indices->pdata[n - 1])->type->kind != TYPE_ARRAY)
            return "0L";
    if (index->type->size > 0 || !is_harmless(index))
        return arena_format("%" PRId64 "L", index->type->size);
    return arena_format("(long)sizeof(%s)", span_text(unit, index->span));
}

// Whether the last subscript steps from one stored element to the next, with no pointer between.
static bool ends_in_subscript(Node *lvalue, GPtrArray *indices) {
    return indices->len > 0 && indices->pdata[indices->len - 1] == lvalue;
}

// The counters tell what a flat subscript such as `c` stands for.
static GPtrArray *integers_for(Node *lvalue, GPtrArray *counters) {
    GPtrArray *variables = g_ptr_array_new();
    FOR_EACH(Variable, counter, counters)
        if (counter && variables->len < MOST_DETAILS / 2)
            add_unique(variables, counter);
    bool declares = contains_kind(lvalue, NODE_STATEMENTS);
    FOR_EACH_NODE(node, declares ? NULL : lvalue)
        if (node != lvalue && node->kind == NODE_VARIABLE && is_integer(node->type) &&
            !node->variable->is_extent && !node->type->is_volatile && variables->len < MOST_DETAILS)
            add_unique(variables, node->variable);
    return variables;
}

const char *describe_store(const Hooking *hooking, int number, Node *lvalue, bool is_update,
                           GPtrArray *counters) {
    Unit *unit = hooking->unit;
    Node *part = addressable_part(lvalue);
    g_autoptr(GPtrArray) indices = g_ptr_array_new();
    g_autoptr(GPtrArray) variables = integers_for(part, counters);
    g_autoptr(GString) details = g_string_new(NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    const char *pattern = pattern_of(unit, part, indices, false);
    FOR_EACH(Node, index, indices) {
        wrap_expression(unit, index->children[1], arena_format("hybridc_subscripts[%u] = (", index_index),
                        ")");
        g_string_append_printf(details, "%s, ",
                               ends_in_subscript(part, indices) ? stride_text(unit, indices, index_index)
                                                                : "0L");
    }
    FOR_EACH(Variable, variable, variables) {
        g_string_append_printf(details, "(long)%s, ", variable->name);
        g_string_append_printf(names, "%s ", variable->name);
    }
    declare_store(hooking, number,
                  &(Store){lvalue, source_text(unit, lvalue->span), pattern, names->str, indices->len,
                           is_update, part->type});
    return arena_format("%d, %u, (%s0), ", number, indices->len, details->str);
}

void describe_library_store(const Hooking *hooking, int number, Node *pointer, Type *element) {
    const char *text = operand_text(hooking->unit, without_casts(pointer));
    declare_store(
        hooking, number,
        &(Store){pointer, arena_format("*%s", text), arena_format("%s[0]", text), "", 0, false, element});
}
