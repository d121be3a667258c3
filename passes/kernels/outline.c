// What a region takes from outside: the user's variables, constant tables and addresses of functions.
#include "kernels/region.h"

#include "analysis/points_to.h"

Type *runtime_type(const char *name) {
    Record *record = ARENA_NEW(Record);
    *record = (Record){.name = name, .fields = g_ptr_array_new()};
    Type *type = ARENA_NEW(Type);
    *type = (Type){.kind = TYPE_RECORD, .record = record, .size = type_long.size};
    return type;
}

Variable *runtime_constant(const char *name) {
    Variable *constant = new_variable(name, &type_unsigned, (Location){0});
    constant->is_predeclared = true;
    return constant;
}

Region *new_region(Nest *nest, const Options *options) {
    Region *region = ARENA_NEW(Region);
    Location location = nest->loop->location;
    *region = (Region){.nest = nest,
                       .options = options,
                       .outers = g_ptr_array_new(),
                       .outer_copies = g_hash_table_new(NULL, NULL),
                       .clones = g_ptr_array_new(),
                       .sites = g_ptr_array_new(),
                       .site_numbers = g_hash_table_new(g_str_hash, g_str_equal),
                       .hoisted = g_ptr_array_new(),
                       .hoisted_to = g_ptr_array_new(),
                       .prologue = make_block(),
                       .setup = make_block(),
                       .epilogue = make_block(),
                       .scratches = g_ptr_array_new(),
                       .own_roots = g_ptr_array_new(),
                       .premises = g_ptr_array_new(),
                       .totals = g_ptr_array_new(),
                       .kernels = g_ptr_array_new(),
                       .used = g_hash_table_new(NULL, NULL),
                       .recorded = g_ptr_array_new(),
                       .log = new_variable("journal", pointer_to(runtime_type("HybridcLog")), location),
                       .iteration = new_variable("iteration", &type_long, location),
                       .arena = new_variable("arena", runtime_type("HybridcArena"), location)};
    region->site_table =
        new_variable(arena_format("%s_sites", nest->name), pointer_to(runtime_type("HybridcSite")), location);
    region->site_table->is_predeclared = true;
    region->site_table->is_device_pointer = region->log->is_device_pointer = true;
    return region;
}

bool is_on_device(const Region *region) {
    return region->options->target != TARGET_OPENMP;
}

Outer *find_outer(const Region *region, const Variable *variable) {
    FOR_EACH(Outer, outer, region->outers)
        if (outer->variable == variable)
            return outer;
    return NULL;
}

static Outer *new_outer(Region *region, Variable *variable) {
    Outer *outer = ARENA_NEW(Outer);
    outer->variable = variable;
    g_ptr_array_add(region->outers, outer);
    return outer;
}

Variable *add_outer(Region *region, const char *name, Type *type, const char *text) {
    Outer *outer = new_outer(region, new_variable(name, type, region->nest->loop->location));
    outer->text = text;
    return outer->variable;
}

Variable *add_part(Region *region, Node *member, Variable *origin) {
    Node *address = member->type->kind == TYPE_ARRAY ? make_decay(member) : make_address(member);
    Variable *pointer =
        declare_in(region->prologue, member->field->name ? member->field->name : "member", address);
    pointer->pointees = objects_of_lvalue(member);
    pointer->elements = member->type->length == 1 ? 0 : element_count(member->type); // [1] may be flexible
    Outer *outer = new_outer(region, pointer);
    *outer = (Outer){.variable = pointer, .origin = origin, .held = member->type, .part = node_copy(member)};
    return pointer;
}

Variable *add_table(Region *region, const char *name, Node *initializer) {
    Outer *outer = new_outer(region, new_variable(name, initializer->type, initializer->location));
    outer->table = initializer;
    return outer->variable;
}

Variable *function_address(Region *region, Function *function) {
    Outer *outer = g_hash_table_lookup(region->outer_copies, function);
    if (!outer) {
        const char *name = arena_format("%s_address", function->name);
        outer = new_outer(region, new_variable(name, pointer_to(&type_void), function->location));
        outer->function = function;
        g_hash_table_insert(region->outer_copies, function, outer);
    }
    return outer->variable;
}

static bool clauses_mention(GPtrArray *items, const Variable *variable) {
    FOR_EACH(ClauseItem, item, items)
        if (mentions(item->target, variable) || mentions(item->start, variable) ||
            mentions(item->length, variable))
            return true;
    return false;
}

static bool is_named_at_nest(const Nest *nest, const Variable *variable) {
    if (variable->is_extent)
        return false;
    if (variable->storage == STORAGE_AUTOMATIC || variable->storage == STORAGE_PARAMETER)
        return true;
    FOR_EACH_NODE(node, nest->loop)
        if (node->kind == NODE_DECLARE && node->variable == variable)
            return false;
    return mentions(nest->loop, variable) || clauses_mention(nest->directive->reductions, variable) ||
           clauses_mention(nest->directive->privates, variable);
}

// Whether its function only ever loads from it.
static bool is_only_read(const Variable *variable) {
    int pointers = 0;
    FOR_EACH_NODE(node, variable->function->body) {
        if (stored_lvalue(node) && holding_variable(stored_lvalue(node)) == variable)
            return false;
        bool takes_address = node->kind == NODE_DECAY || node->kind == NODE_ADDRESS;
        pointers += takes_address && holding_variable(node->children[0]) == variable;
        pointers -= node->kind == NODE_INDEX && holding_variable(node) == variable;
    }
    return pointers == 0;
}

// A static local has no name outside its function, but one that never changes can be repeated.
static Node *table_of(const Variable *variable) {
    if (variable->storage != STORAGE_STATIC_LOCAL || contains_pointer(variable->type))
        return NULL;
    if (!innermost_element(variable->type)->is_const && !is_only_read(variable))
        return NULL;
    return variable->initializer ? variable->initializer : make_zero(variable->type);
}

static Variable *outer_copy(Variable *variable, void *context) {
    Region *region = context;
    Outer *outer = g_hash_table_lookup(region->outer_copies, variable);
    if (outer)
        return outer->variable;
    Copier copier = outer_copier(region);
    outer = new_outer(region, copy_declared_variable(&copier, variable));
    g_hash_table_unref(copier.renamed);
    outer->origin = outer->variable->origin = variable;
    if (is_named_at_nest(region->nest, variable))
        outer->text = variable->name;
    else
        outer->table = table_of(variable);
    g_hash_table_insert(region->outer_copies, variable, outer);
    return outer->variable;
}

Copier outer_copier(Region *region) {
    Copier copier = copier_new();
    copier.outer_variable = outer_copy;
    copier.context = region;
    return copier;
}

Node *add_site(Region *region, Location location, const char *text) {
    g_autofree char *key = g_strdup_printf("%s\n%d:%d %s", location.file ? location.file : "", location.line,
                                           location.column, text);
    gpointer number = NULL;
    if (g_hash_table_lookup_extended(region->site_numbers, key, NULL, &number))
        return make_int(GPOINTER_TO_UINT(number));
    g_hash_table_insert(region->site_numbers, g_steal_pointer(&key), GUINT_TO_POINTER(region->sites->len));
    Site *site = ARENA_NEW(Site);
    *site = (Site){.location = location.file ? location : region->nest->loop->location, .text = text};
    g_ptr_array_add(region->sites, site);
    return make_int(region->sites->len - 1);
}

Node *site_address(Region *region, Location location, const char *text) {
    return make_address(make_index(make_variable(region->site_table), add_site(region, location, text)));
}

Node *outermost_loop(const Region *region) {
    for (int n = 0; n < region->body->count; n++)
        if (region->body->children[n]->kind == NODE_PARALLEL)
            return region->body->children[n];
    return NULL;
}

LoopHeader parallel_header(const Node *parallel) {
    LoopHeader header;
    match_loop_header(parallel->children[0], &header);
    return header;
}

void make_sequential(Node *parallel) {
    FOR_EACH_NODE(inner, parallel->count > 1 || parallel->is_implicit ? parallel->children[0] : NULL)
        if (inner->kind == NODE_PARALLEL)
            *inner = *inner->children[0];
    *parallel = *parallel->children[0];
}

Node *call_in(const Node *statement) {
    Node *value =
        statement->kind == NODE_EVALUATE || statement->kind == NODE_DECLARE ? statement->children[0] : NULL;
    return value && value->kind == NODE_CALL && called_function(value) ? value : NULL;
}

Node *make_failure(Region *region, Location location, const char *message) {
    Node *call = make_call("hybridc_fail", &type_void, 3, make_variable(region->log),
                           add_site(region, location, message), make_variable(region->iteration));
    return make_sequence(make_evaluate(located(call, location)), make_stop(location));
}
