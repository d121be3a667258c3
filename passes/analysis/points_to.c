// Reads the whole program, solves it, and answers questions. Untranslated code is taken to have what it was
// given and all that this leads to. If part of the program is untranslated, that part may also use variables
// and functions with external linkage.
#include "analysis/points_to.h"

#include "analysis/points_to_rules.h"
#include "ir/node.h"
#include "ir/type.h"

#include <stdio.h>

static Rules rules;
static GPtrArray *all_objects, *escaped;

bool has_main(const Program *program) {
    FOR_EACH(Function, function, program->functions)
        if (function->body && g_str_equal(function->name, "main"))
            return true;
    return false;
}

static void make_objects(Program *program) {
    rules.foreign = new_object(&rules, OBJECT_FOREIGN, NULL);
    FOR_EACH(Variable, variable, program->variables)
        variable_object(&rules, variable);
    FOR_EACH(Function, function, program->functions) {
        function->object = new_object(&rules, OBJECT_FUNCTION, NULL);
        function->object->function = function;
        if (function->body)
            FOR_EACH(Variable, parameter, function->parameters)
                variable_object(&rules, parameter);
    }
}

static void read_program(Program *program) {
    FOR_EACH(Variable, variable, program->variables) {
        Cell *address = cell_pointing_to(variable->object);
        read_initializer(&rules, address, variable->type, NULL, variable->initializer);
        if (!variable->is_defined)
            flow(address, rules.escaped);
    }
    FOR_EACH(Unit, unit, program->units)
        FOR_EACH(Directive, directive, unit->directives)
            read_directive(&rules, directive);
    FOR_EACH(Function, function, program->functions) {
        rules.function = function;
        read_tree(&rules, function->body);
    }
    rules.function = NULL;
}

// In a program with its own `main`, a function that translated code calls is taken to be called by that
// alone.
static void find_entries(Program *program) {
    bool is_whole = has_main(program);
    FOR_EACH(Function, function, program->functions) {
        bool is_unused = !g_hash_table_contains(rules.mentioned, function);
        if (g_str_equal(function->name, "main"))
            FOR_EACH(Variable, parameter, function->parameters)
                assign_value(&rules, cell_pointing_to(variable_object(&rules, parameter)), parameter->type,
                             NULL,
                             parameter->type->kind == TYPE_POINTER ? cell_pointing_to(rules.foreign) : NULL);
        else if (function->body && !function->is_static &&
                 (!is_whole || (is_unused && rules.has_unseen_files)))
            flow(cell_pointing_to(function->object), rules.escaped);
    }
    rules.has_unseen_files |= !is_whole;
}

// A pointer that translated code never sets is set by the rest of the program.
static GPtrArray *share_external_variables(Program *program) {
    GPtrArray *shared = g_ptr_array_new();
    FOR_EACH(Variable, variable, program->variables) {
        if (!rules.has_unseen_files || variable->storage != STORAGE_FILE || variable->is_static)
            continue;
        g_ptr_array_add(shared, variable->object);
        if (contains_pointer(variable->type) && !held_objects(variable->object)->len)
            store_at(cell_pointing_to(variable->object), NULL, cell_pointing_to(rules.foreign));
    }
    return shared;
}

static void record_pointees(void *expression, void *cell, G_GNUC_UNUSED void *context) {
    Node *node = expression;
    if (node->type->kind == TYPE_POINTER && node->kind != NODE_LITERAL)
        node->pointees = cell_objects(cell);
}

void analyse_points_to(Program *program) {
    reset_cells();
    program->objects = g_ptr_array_new();
    rules = (Rules){.program = program,
                    .escaped = new_cell(),
                    .exposed = new_cell(),
                    .extra_arguments = new_cell(),
                    .values = g_hash_table_new(NULL, NULL),
                    .addressed = g_hash_table_new(NULL, NULL),
                    .mentioned = g_hash_table_new(NULL, NULL),
                    .entries = g_hash_table_new(NULL, NULL),
                    .heaps = g_hash_table_new(NULL, NULL)};
    make_objects(program);
    read_program(program);
    close_escapes(&rules);
    solve_cells();
    find_entries(program);
    solve_cells();
    g_autoptr(GPtrArray) shared = share_external_variables(program);
    solve_cells();

    // Later questions then change nothing, so any thread may ask them.
    FOR_EACH(Function, function, program->functions)
        is_allocation_wrapper(function);
    g_hash_table_foreach(rules.values, record_pointees, NULL);
    g_clear_pointer(&rules.values, g_hash_table_unref);
    all_objects = object_set_from(g_ptr_array_copy(program->objects, NULL, NULL));
    g_ptr_array_extend(shared, cell_objects(rules.escaped), NULL, NULL);
    escaped = reachable_objects(shared);
}

static Object *object_of(const Variable *variable) {
    while (variable && !variable->object && variable->origin != variable)
        variable = variable->origin;
    return variable ? variable->object : NULL;
}

static GPtrArray *union_of(GPtrArray *a, GPtrArray *b) {
    if (a == b || !a->len || !b->len)
        return a->len ? a : b;
    GPtrArray *both = g_ptr_array_copy(a, NULL, NULL);
    g_ptr_array_extend(both, b, NULL, NULL);
    return object_set_from(both);
}

// A variable that a pass made may hold anything, unless the pass says what.
static GPtrArray *held_by(const Node *lvalue) {
    const Variable *holder = holding_variable(lvalue);
    if (holder && holder->pointees)
        return holder->pointees;
    if (holder ? !object_of(holder) : !is_lvalue(lvalue))
        return all_objects;
    GPtrArray *held = empty_object_set(), *holders = objects_of_lvalue(lvalue);
    FOR_EACH(Object, object, holders)
        held = union_of(held, held_objects(object));
    return holders->len ? held : all_objects;
}

GPtrArray *objects_of_pointer(const Node *pointer) {
    if (pointer->pointees && pointer->kind != NODE_LITERAL)
        return pointer->pointees;
    switch (pointer->kind) {
    case NODE_ADDRESS:
    case NODE_DECAY:
        return objects_of_lvalue(pointer->children[0]);
    case NODE_INTEGER:
        return empty_object_set();
    case NODE_CAST:
    case NODE_BINARY:
    case NODE_INCREMENT:
        return is_integer(pointer->children[0]->type) && pointer->children[0]->kind != NODE_INTEGER
                   ? all_objects
                   : objects_of_pointer(pointer->children[0]);
    case NODE_ASSIGN:
    case NODE_COMMA:
        return objects_of_pointer(pointer->children[pointer->op == OP_NONE]);
    case NODE_CONDITIONAL:
        return union_of(objects_of_pointer(pointer->children[1]), objects_of_pointer(pointer->children[2]));
    case NODE_FUNCTION:
        return pointer->function->object ? object_set_of(pointer->function->object) : empty_object_set();
    case NODE_VARIABLE:
    case NODE_INDEX:
    case NODE_DEREFERENCE:
    case NODE_MEMBER:
        return held_by(pointer);
    default:
        return all_objects;
    }
}

GPtrArray *objects_of_lvalue(const Node *lvalue) {
    switch (lvalue->kind) {
    case NODE_VARIABLE:
        return object_of(lvalue->variable) ? object_set_of(object_of(lvalue->variable)) : empty_object_set();
    case NODE_MEMBER:
        return objects_of_lvalue(lvalue->children[0]);
    case NODE_INDEX:
    case NODE_DEREFERENCE:
        return objects_of_pointer(lvalue->children[0]);
    case NODE_STRING:
    case NODE_LITERAL:
        return lvalue->pointees ? lvalue->pointees : empty_object_set();
    default:
        return empty_object_set();
    }
}

bool objects_intersect(const GPtrArray *a, const GPtrArray *b) {
    for (guint i = 0, j = 0; i < a->len && j < b->len;) {
        int order = ((Object *)a->pdata[i])->id - ((Object *)b->pdata[j])->id;
        if (order == 0)
            return true;
        i += order < 0;
        j += order > 0;
    }
    return false;
}

bool is_pointed_to(const Variable *variable) {
    const Object *object = object_of(variable);
    return object && (g_hash_table_contains(rules.addressed, object->variable) ||
                      (object->variable->storage == STORAGE_FILE && !object->variable->is_defined));
}

GPtrArray *reachable_objects(const GPtrArray *objects) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *reached = g_ptr_array_copy((GPtrArray *)objects, NULL, NULL);
    FOR_EACH(Object, object, reached) {
        GPtrArray *held = held_objects(object);
        if (object->kind != OBJECT_FUNCTION && g_hash_table_add(seen, held))
            FOR_EACH(Object, next, held)
                if (g_hash_table_add(seen, next))
                    g_ptr_array_add(reached, next);
    }
    return object_set_from(reached);
}

GPtrArray *escaped_objects(void) {
    return escaped;
}

GPtrArray *variadic_objects(void) {
    return cell_objects(rules.extra_arguments);
}

bool is_entry_point(const Function *function) {
    return g_hash_table_contains(rules.entries, function);
}

bool is_mentioned(const Function *function) {
    return g_hash_table_contains(rules.mentioned, function);
}

Object *indirect_heap(const Function *allocator) {
    return g_hash_table_lookup(rules.heaps, allocator);
}

bool may_be_called_by(const Function *function, const Node *call) {
    int given = call->count - 1, taken = (int)function->parameters->len;
    if (called_function(call) || (!function->body && taken == 0))
        return true;
    bool loses_result = function->result->kind == TYPE_VOID && call->type->kind != TYPE_VOID;
    return !loses_result && (function->is_variadic ? given >= taken : given == taken);
}

const char *object_name(const Object *object) {
    switch (object->kind) {
    case OBJECT_VARIABLE:
        return object->variable->name ? object->variable->name : "(unnamed)";
    case OBJECT_FUNCTION:
        return object->function->name;
    case OBJECT_FOREIGN:
        return "foreign";
    case OBJECT_TAG:
        return arena_format("call@%d", object->node->location.line);
    default:
        return arena_format("%s@%d", object->kind == OBJECT_HEAP ? "heap" : "literal",
                            object->node->location.line);
    }
}

static const char *qualified_name(const Object *object) {
    if (object->kind != OBJECT_VARIABLE || !object->function)
        return object_name(object);
    return arena_format("%s::%s", object->function->name, object_name(object));
}

static void dump_set(const char *title, const GPtrArray *objects) {
    printf("%s -> {", title);
    FOR_EACH(Object, object, objects)
        printf("%s%s", object_index ? ", " : "", qualified_name(object));
    puts("}");
}

void dump_points_to(const Program *program) {
    FOR_EACH(Object, object, program->objects) {
        GPtrArray *held = held_objects(object);
        bool is_pointer = object->kind == OBJECT_VARIABLE && object->variable->type->kind == TYPE_POINTER;
        if (object->kind != OBJECT_FUNCTION && object->kind != OBJECT_FOREIGN && (held->len || is_pointer))
            dump_set(qualified_name(object), held);
    }
    dump_set("untranslated code", escaped);
}
