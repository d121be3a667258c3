// Registers variables and literals where they come to life. Automatic ones belong to a guard at the start
// of their block, whose cleanup releases them however the block is left. What cannot be registered, or is
// jumped over, stays unknown to the runtime, which is slower and still right.
#include "host/coherence_checks.h"
#include "host/edit.h"
#include "host/identity.h"
#include "host/shapes.h"
#include "host/splice.h"
#include "host/tokens.h"
#include "ir/build.h"

#include <string.h>

static bool is_written_block(const Node *node) {
    return node->kind == NODE_BLOCK && !node->is_implicit;
}

// The token after which declarations may start.
static int opening_of(const Place *block) {
    int index = block->node->span.first;
    while (token_is(block->unit, index + 1, "__label__"))
        while (!token_is(block->unit, ++index, ";"))
            continue;
    return index;
}

void declare_first(const Place *body, const char *declaration) {
    edit_wrap(body->unit, (Span){opening_of(body) + 1, body->node->span.last},
              arena_format("%s ", declaration), "");
}

static int open_scope(const Place *statement) {
    const char *guard = arena_format(" HYBRIDC_SCOPE(%d);", statement->depth);
    if (is_written_block(statement->node))
        edit_wrap(statement->unit, (Span){opening_of(statement), opening_of(statement)}, "", guard);
    else
        edit_wrap(statement->unit, span_with_loop_pragmas(statement->unit, statement->node),
                  arena_format("{%s ", guard), " }");
    return statement->depth;
}

// A selection or a loop is a scope, and so is each statement that it controls.
int enclosing_scope(const Place *place) {
    for (; place->outer; place = place->outer) {
        const Node *outer = place->outer->node;
        if (is_written_block(outer))
            return open_scope(place->outer);
        if (is_loop(outer) || outer->kind == NODE_IF || outer->kind == NODE_SWITCH) {
            bool is_start = outer->kind == NODE_FOR && outer->children[FOR_START] == place->node;
            return open_scope(is_statement(place->node) && !is_start ? place : place->outer);
        }
    }
    return open_scope(place);
}

void register_parameters(const Place *body) {
    FOR_EACH(Variable, parameter, body->function->parameters)
        if (is_registered(parameter->object))
            declare_first(body, arena_format("HYBRIDC_ENTER(%d, %s, %ld);", enclosing_scope(body),
                                             parameter->name, object_number(parameter->object)));
}

static void add_registration(GPtrArray *calls, const char *address, const char *size, const Object *object) {
    const char *name = object->variable ? string_literal(object->variable->name) : "0";
    g_ptr_array_add(calls, (char *)arena_format("hybridc_register(%s, %s, %ld, %s);", address, size,
                                                object_number(object), name));
}

// A literal in a static initializer has no name, but the part that `path` names still points to it.
static void register_pointees(GPtrArray *calls, const char *path, Type *type, Node *value) {
    if (value && value->kind == NODE_INITIALIZER) {
        for (int n = 0; n < value->count; n++) {
            const Field *field = !type->record            ? NULL
                                 : type->record->is_union ? value->field
                                                          : type->record->fields->pdata[n];
            const char *part = !field        ? arena_format("%s[%d]", path, n)
                               : field->name ? arena_format("%s.%s", path, field->name)
                                             : path;
            register_pointees(calls, part, field ? field->type : type->element, value->children[n]);
        }
        return;
    }
    Node *address = value && type->kind == TYPE_POINTER ? without_casts(value) : NULL;
    Node *literal = address && (address->kind == NODE_DECAY || address->kind == NODE_ADDRESS)
                        ? address->children[0]
                        : NULL;
    if (!literal || (literal->kind != NODE_LITERAL && literal->kind != NODE_STRING))
        return;
    FOR_EACH(Object, object, objects_of_lvalue(literal))
        if (is_registered(object))
            add_registration(calls, path, arena_format("%" G_GINT64_FORMAT, literal->type->size), object);
    if (literal->kind == NODE_LITERAL && types_equal(address->type, type))
        register_pointees(calls, address->kind == NODE_DECAY ? path : arena_format("(*%s)", path),
                          literal->type, literal->children[0]);
}

// An initializer may give a flexible array member elements that the size leaves out.
static bool has_known_size(const Variable *variable) {
    const Record *record = variable->type->record;
    const Field *last = record && record->fields->len ? record->fields->pdata[record->fields->len - 1] : NULL;
    return variable->type->size > 0 && !(last && last->type->kind == TYPE_ARRAY && last->type->length < 0);
}

static void register_static(GPtrArray *calls, const Variable *variable) {
    const char *name = variable->name;
    if (is_registered(variable->object) && has_known_size(variable))
        add_registration(calls, arena_format("&%s", name),
                         variable->is_defined ? arena_format("sizeof %s", name)
                                              : arena_format("%" G_GINT64_FORMAT, variable->type->size),
                         variable->object);
    register_pointees(calls, name, variable->type, variable->initializer);
}

static bool lies_in_function(const Program *program, const Declaration *declaration) {
    FOR_EACH(Function, function, program->functions)
        if (function->body && function->unit == declaration->unit &&
            span_contains(function->body->span, declaration->span))
            return true;
    return false;
}

// The unit at whose end a global is in scope; NULL if there is none.
static Unit *registering_unit(const Program *program, const Variable *variable) {
    if (variable->is_defined)
        return variable->unit;
    for (guint n = 0; n < variable->declarations->len; n++)
        if (!lies_in_function(program, &g_array_index(variable->declarations, Declaration, n)))
            return g_array_index(variable->declarations, Declaration, n).unit;
    return NULL;
}

void register_globals(Program *program) {
    FOR_EACH(Unit, unit, program->units) {
        g_autoptr(GPtrArray) calls = g_ptr_array_new();
        FOR_EACH(Variable, variable, program->variables)
            if (variable->storage == STORAGE_FILE && registering_unit(program, variable) == unit)
                register_static(calls, variable);
        g_autoptr(GString) text = g_string_new("\nHYBRIDC_AT_START {\n");
        FOR_EACH(char, call, calls)
            g_string_append_printf(text, "    %s\n", call);
        if (calls->len)
            edit_append(unit, arena_format("%s}", text->str));
    }
}

static int nesting_change(const Unit *unit, int index, const char *openers, const char *closers) {
    const char *text = token_at(unit, index)->text;
    return text[0] && !text[1] ? (strchr(openers, text[0]) != NULL) - (strchr(closers, text[0]) != NULL) : 0;
}

// The comma or semicolon after a variable's declarator and initializer.
static int end_of_declarator(const Unit *unit, const Node *declaration) {
    const Node *initializer = declaration->children[0];
    int depth = 0, brackets = 0;
    bool is_named = false, is_in_initializer = false;
    for (int index = declaration->span.first; index < declaration->span.last; index++) {
        depth += nesting_change(unit, index, "([{", ")]}");
        brackets += nesting_change(unit, index, "[{", "]}");
        is_in_initializer |= depth == 0 && token_is(unit, index, "=");
        is_named |= !brackets && !is_in_initializer && token_is(unit, index, declaration->variable->name) &&
                    !token_is(unit, index - 1, "struct") && !token_is(unit, index - 1, "union");
        if (depth > 0 || !token_is(unit, index, ","))
            continue;
        if (is_named && (!initializer || index > initializer->span.last))
            return index;
        is_in_initializer = false;
    }
    return declaration->span.last;
}

static bool takes_another_declarator(const Unit *unit, const Node *declaration) {
    for (int index = declaration->span.first; index < declaration->span.last; index++)
        if (token_is(unit, index, "__auto_type") || token_is(unit, index, "cleanup") ||
            token_is(unit, index, "__cleanup__"))
            return false;
    return true;
}

static bool is_used_in_own_declaration(const Place *place) {
    const Node *block = place->outer->node;
    for (int n = 0; n < block->count; n++) {
        const Node *other = block->children[n];
        if (other && other->kind == NODE_DECLARE && other != place->node &&
            other->span.first == place->node->span.first && mentions(other, place->node->variable))
            return true;
    }
    return false;
}

static bool starts_loop(const Place *declaration) {
    const Place *outer = declaration->outer;
    if (outer->node->kind == NODE_BLOCK && outer->node->is_implicit && outer->outer)
        return outer->outer->node->kind == NODE_FOR && outer->outer->node->children[FOR_START] == outer->node;
    return outer->node->kind == NODE_FOR;
}

// What stands before the first label of a switch never runs.
static bool is_jumped_over(const Place *place) {
    const Place *block = place->outer;
    if (!block->outer || block->outer->node->kind != NODE_SWITCH)
        return false;
    for (int n = 0; block->node->children[n] != place->node; n++)
        if (block->node->children[n]->kind == NODE_CASE || block->node->children[n]->kind == NODE_LABEL)
            return false;
    return true;
}

static void follow_declaration(const Place *place, const char *text) {
    edit_wrap(place->unit, (Span){place->node->span.last, place->node->span.last}, "",
              arena_format(" %s;", text));
}

static void register_automatic(const Place *place) {
    const Node *node = place->node;
    const char *arguments = arena_format("(%d, %s, %ld)", enclosing_scope(place), node->variable->name,
                                         object_number(node->variable->object));
    bool is_urgent = starts_loop(place) || is_used_in_own_declaration(place);
    if (is_urgent && takes_another_declarator(place->unit, node)) {
        int end = end_of_declarator(place->unit, node);
        edit_wrap(place->unit, (Span){end, end}, arena_format(", HYBRIDC_ENTER_HERE%s", arguments), "");
    } else if (!starts_loop(place)) {
        bool is_unset = !node->children[0] && !is_urgent;
        follow_declaration(place, arena_format("HYBRIDC_ENTER%s%s", is_unset ? "_UNSET" : "", arguments));
    }
}

void register_variable(const Place *place) {
    const Variable *variable = place->node->variable;
    if (variable->is_extent || is_jumped_over(place))
        return;
    if (variable->storage == STORAGE_AUTOMATIC) {
        if (is_registered(variable->object))
            register_automatic(place);
        return;
    }
    // Nothing would release a thread's own variable when the thread ends.
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    if (!variable->is_thread_local)
        register_static(calls, variable);
    if (calls->len)
        follow_declaration(place, arena_format("HYBRIDC_ONCE(%ld, %s)", object_number(variable->object),
                                               each_followed_by(calls, "")));
}

static bool is_given_to_library(const Place *place) {
    while (place->outer->node->kind == NODE_CAST || place->outer->node->kind == NODE_DECAY)
        place = place->outer;
    const Node *user = place->outer->node;
    return user->kind == NODE_CALL && called_function(user) && !called_function(user)->body;
}

void register_literal(const Place *place) {
    const Node *literal = place->node;
    FOR_EACH(Object, object, objects_of_lvalue(literal)) {
        if (!is_registered(object) || !literal->span.first)
            continue;
        if (literal->kind == NODE_LITERAL)
            edit_wrap(
                place->unit, literal->span,
                arena_format("HYBRIDC_LITERAL(%d, %ld, ", enclosing_scope(place), object_number(object)),
                ")");
        else if (!is_given_to_library(place))
            edit_wrap(place->unit, literal->span, arena_format("HYBRIDC_STRING(%ld, ", object_number(object)),
                      ")");
    }
}

// Each attribute has a guard of its own, so that it ends while an array of run-time length still exists.
static void add_attribute(GString *text, const Place *place, const ClauseItem *item, const char *call) {
    Node *target = item->target;
    bool is_pointer = target->type->kind == TYPE_POINTER;
    if (!any_registered(is_pointer ? objects_of_pointer(target) : objects_of_lvalue(target)) &&
        g_str_equal(call, "transfer_here"))
        return;
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    acquire_loads(loads, is_pointer ? target : make_address(target));
    const char *guard = arena_format("hybridc_%s_%d_%zu", call, place->node->location.line, text->len);
    g_string_append_printf(text, "HYBRIDC_GUARD(%s) = (%shybridc_%s(&%s, %s(%s), %s)); ", guard,
                           each_followed_by(loads, ", "), call, guard, is_pointer ? "" : "&",
                           item->target_text, string_literal(item->target_text));
}

void carry_out_attributes(const Place *place) {
    const Directive *directive = place->node->directive;
    if (is_jumped_over(place))
        return;
    g_autoptr(GString) text =
        g_string_new(state_shapes(place->unit, place->function, place->outer->node, place->node));
    FOR_EACH(ClauseItem, item, directive->arrays) {
        if (directive->attributes & ATTRIBUTE_TRANSFER_HERE)
            add_attribute(text, place, item, "transfer_here");
        if (directive->attributes & ATTRIBUTE_PRESENT)
            add_attribute(text, place, item, "present");
    }
    if (!text->len)
        return;
    if (!is_written_block(place->outer->node))
        edit_wrap(place->unit, place->outer->node->span, "{ ", " }");
    // A label cannot stand before a declaration.
    bool follows_label = token_is(place->unit, first_pragma_before(place->unit, directive->token) - 1, ":");
    edit_wrap(place->unit, place->node->span, arena_format("%s%s", follows_label ? "; " : "", text->str), "");
}
