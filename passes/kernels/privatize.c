// Gives each iteration a local copy of the scratch that it shares with the others. The copy starts with the
// old values if some read may need them, and offers its values to the host if they may be read afterwards.
// A loop whose scratch cannot be copied becomes sequential.
#include "analysis/dependence.h"
#include "analysis/points_to.h"
#include "explain/explain.h"
#include "kernels/sharing.h"
#include "support/diagnostics.h"

// How the values of the last iterations get back to the original.
typedef enum {
    ENDING_NONE,
    ENDING_STORED,      // the last iteration stores them in the kernel
    ENDING_LAST_OFFERS, // it offers them to the host
    ENDING_ALL_OFFER,   // the host takes each from the last iteration that offers it
} Ending;

// The elements [low, low + count) of a root, in a local variable.
typedef struct {
    Region *region;
    const Usage *usage;
    Node *low, *count;
    Variable *local;
    Node *before, *after; // statements around the iteration
} Copy;

static Node *body_of(const Context *loop) {
    return loop->node->children[FOR_BODY];
}

static Type *whole_type(const Region *region, const Address *address) {
    const Outer *outer = find_outer(region, address->root);
    return !address->is_pointee ? address->root->type : outer ? outer->held : NULL;
}

static bool measure_whole(Copy *copy) {
    const Address *address = &copy->usage->address;
    Type *type = whole_type(copy->region, address), *element = element_type(address);
    const Outer *outer = find_outer(copy->region, address->root);
    copy->low = make_integer(&type_long, 0);
    if (type && (type->size > 0 || type->extent))
        copy->count = make_count(type, element);
    else if (type && outer && outer->text)
        copy->count =
            make_variable(add_outer(copy->region, arena_format("%s_length", address->root->name), &type_long,
                                    arena_format("(long)(sizeof %s / %ld)", outer->text, element->size)));
    return copy->count != NULL;
}

static bool take_extent(Copy *copy, Extent extent) {
    copy->low = extent.low;
    copy->count = extent.count;
    return extent.count != NULL;
}

static bool measure(Copy *copy, Ending ending) {
    const Usage *usage = copy->usage;
    if (ending == ENDING_STORED && take_extent(copy, subscript_extent(usage, usage->loop->outer)) &&
        is_uniform(usage->facts, copy->count))
        return true;
    copy->count = NULL;
    return measure_whole(copy) || take_extent(copy, section_extent(usage)) ||
           take_extent(copy, subscript_extent(usage, NULL));
}

// A scalar if the count is 1.
static Variable *declare_local(Copy *copy, const char *name, Type *element) {
    Location location = copy->usage->loop->node->location;
    Type *type = is_constant(copy->count, 1) ? element : array_of(element, MAX(copy->count->integer, 1));
    if (copy->count->kind != NODE_INTEGER)
        type = array_of_extent(
            element, declare_in(copy->before, arena_format("%s_length", name), node_copy(copy->count)));
    Variable *local = new_variable(name, type, location);
    node_append(copy->before, make_declare(local, NULL));
    return local;
}

static Node *element_of(Variable *local, Node *index) {
    return local->type->kind == TYPE_ARRAY ? make_index(make_variable(local), index) : make_variable(local);
}

static Node *first_element_pointer(Variable *variable, Type *element) {
    Node *pointer = variable->type->kind == TYPE_ARRAY ? make_decay(make_variable(variable))
                                                       : make_address(make_variable(variable));
    return make_cast(pointer_to(element), pointer);
}

static Node *shared_pointer(const Copy *copy) {
    const Address *address = &copy->usage->address;
    Type *element = element_type(address);
    Node *pointer = address->is_pointee ? make_cast(pointer_to(element), make_variable(address->root))
                                        : first_element_pointer(address->root, element);
    return make_binary(OP_ADD, pointer, node_copy(copy->low));
}

// The statement, which uses the counter as the index, for each element.
static Node *for_each_element(const Copy *copy, Variable *counter, Node *statement) {
    if (is_constant(copy->count, 1))
        return replace_equal(statement, make_variable(counter), make_int(0));
    return make_counting_loop(counter, node_copy(copy->count), statement);
}

static Variable *new_counter(const Copy *copy) {
    return new_variable("n", &type_long, copy->local->location);
}

static Node *index_of(const Copy *copy, const Access *access) {
    return make_binary(OP_SUBTRACT, polynomial_node(access->address.offset, &type_long),
                       node_copy(copy->low));
}

static void put_before(Node *node, Node *effect) {
    *node = *make_comma(effect, node_moved(node));
}

static Node *watch_call(const Copy *copy, const Access *access, const char *use) {
    int64_t size = access->lvalue->type->size;
    Node *number = add_site(copy->region, copy->local->location, copy->local->name);
    return make_call("hybridc_check_private", &type_void, 5, number,
                     make_binary(OP_MULTIPLY, index_of(copy, access), make_int(size)), make_int(size),
                     make_variable(runtime_constant(use)),
                     site_address(copy->region, access->node->location, copy->local->name));
}

static bool are_whole_elements(const Usage *usage) {
    FOR_EACH(Access, access, usage->accesses)
        if (!access->address.is_exact || access->address.element != access->lvalue)
            return false;
    return true;
}

// `emulate` checks what could not be proved: that no iteration reads an old value that another replaces.
static void watch(const Copy *copy) {
    Node *body = body_of(copy->usage->loop);
    if (copy->region->options->target != TARGET_EMULATE || !are_whole_elements(copy->usage) ||
        contains_kind(body, NODE_PARALLEL) || contains_kind(body, NODE_REGION))
        return;
    FOR_EACH(Access, access, copy->usage->accesses) {
        if (access->is_write)
            *access->node = *make_comma(node_moved(access->node), watch_call(copy, access, "HYBRIDC_WRITES"));
        if (access->is_read)
            put_before(access->node, watch_call(copy, access, "HYBRIDC_READS"));
    }
}

static Variable *flag_writes(Copy *copy) {
    Variable *flags =
                 declare_local(copy, arena_format("%s_is_written", copy->local->name), &type_unsigned_char),
             *counter = new_counter(copy);
    node_append(
        copy->before,
        for_each_element(copy, counter, make_assign(element_of(flags, make_variable(counter)), make_int(0))));
    FOR_EACH(Access, access, copy->usage->accesses)
        if (access->is_write)
            put_before(access->node,
                       make_assign(element_of(flags, index_of(copy, access)), make_int(1))->children[0]);
    return flags;
}

// The iteration's place in serial order, and how many there are.
static Node *serial_position(const Context *loop, Node **total) {
    if (!loop) {
        *total = make_integer(&type_long, 1);
        return make_integer(&type_long, 0);
    }
    Node *position = serial_position(loop->outer, total);
    if (!loop->parallel)
        return position;
    LoopHeader header = parallel_header(loop->parallel);
    *total = make_binary(OP_MULTIPLY, *total, trip_count(&header));
    return make_binary(
        OP_ADD, is_constant(position, 0) ? position : make_binary(OP_MULTIPLY, position, trip_count(&header)),
        trip_index(&header));
}

static void offer_last_values(Copy *copy, bool is_last_enough) {
    const Facts *facts = copy->usage->facts;
    Type *element = element_type(&copy->usage->address);
    Variable *cells = new_variable(arena_format("%s_last", copy->local->name),
                                   pointer_to(runtime_type("HybridcCell")), copy->local->location);
    cells->is_device_pointer = true;
    Node *bytes = make_binary(OP_MULTIPLY, make_extreme(OP_MAX, for_host(facts, copy->count), make_int(0)),
                              make_int(element->size));
    node_append(copy->region->setup,
                make_declare(cells, make_call("hybridc_last_values", cells->type, 2,
                                              for_host(facts, shared_pointer(copy)), bytes)));

    Variable *flags = flag_writes(copy), *counter = new_counter(copy);
    Node *total = NULL, *position = serial_position(copy->usage->loop, &total), *offer = make_block();
    Variable *value = declare_in(offer, "value", element_of(copy->local, make_variable(counter)));
    Node *own_cells = make_binary(OP_ADD, make_variable(cells),
                                  make_binary(OP_MULTIPLY, make_variable(counter), make_int(element->size)));
    node_append(offer, make_evaluate(make_call("hybridc_offer", &type_void, 5, own_cells, node_copy(position),
                                               make_address(make_variable(value)), make_int(0),
                                               make_int(element->size))));
    Node *offers =
        for_each_element(copy, counter, make_if(element_of(flags, make_variable(counter)), offer, NULL));
    node_append(copy->after,
                is_last_enough
                    ? make_if(make_binary(OP_EQUAL, position, make_binary(OP_SUBTRACT, total, make_int(1))),
                              offers, NULL)
                    : offers);
}

static Node *is_last_iteration(const Context *loop) {
    LoopHeader header = parallel_header(loop->parallel);
    return make_binary(OP_EQUAL, trip_index(&header),
                       make_binary(OP_SUBTRACT, trip_count(&header), make_int(1)));
}

// All iterations from `outermost` inward write the same elements, and none reads the original.
static void store_last_values(Copy *copy, const Context *outermost) {
    Node *is_last = is_last_iteration(outermost);
    for (const Context *loop = copy->usage->loop; loop != outermost; loop = loop->outer)
        if (loop->parallel)
            is_last = make_binary(OP_AND, is_last, is_last_iteration(loop));
    Variable *flags = flag_writes(copy), *counter = new_counter(copy);
    Node *original = located(make_index(shared_pointer(copy), make_variable(counter)), copy->local->location);
    Node *store = make_assign(original, element_of(copy->local, make_variable(counter)));
    Node *stores =
        for_each_element(copy, counter, make_if(element_of(flags, make_variable(counter)), store, NULL));
    node_append(copy->after, make_if(is_last, stores, NULL));
}

// What lies beside the section of a clause stays shared. Returns the name that its reads have meanwhile.
static Variable *spare_neighbours(const Copy *copy) {
    const Usage *usage = copy->usage;
    Variable *root = usage->address.root, *original = new_variable(root->name, root->type, root->location);
    g_autoptr(GPtrArray) reads = g_ptr_array_new();
    FOR_EACH(Access, access, usage->accesses)
        if (may_lie_beside_section(usage, access))
            g_ptr_array_add(reads, access);
    Extent section = section_extent(usage);
    Section named = reads->len > 0 ? section_of(usage->facts, usage->clause) : (Section){0};
    FOR_EACH(Access, read, reads) {
        bool is_surely_beside = !may_lie_in(read, usage->clause, &named);
        if (read->is_write && is_surely_beside)
            report_error(read->node->location,
                         "this writes '%s' outside its section in private(...); widen the section",
                         root->name);
        if (read->is_write)
            continue;
        Node *index = make_binary(OP_SUBTRACT, polynomial_node(read->address.offset, &type_long),
                                  node_copy(section.low));
        Node *is_inside = make_binary(OP_AND, make_binary(OP_GREATER_EQUAL, node_copy(index), make_int(0)),
                                      make_binary(OP_LESS, index, node_copy(section.count)));
        Node *shared = replace_equal(node_copy(read->node), make_variable(root), make_variable(original));

        *read->node =
            is_surely_beside ? *shared : *make_conditional(is_inside, node_moved(read->node), shared);
    }
    return original;
}

static void redirect(const Copy *copy) {
    const Address *address = &copy->usage->address;
    Node *body = body_of(copy->usage->loop);
    Variable *original = spare_neighbours(copy);
    Node *pointer = make_binary(OP_SUBTRACT, first_element_pointer(copy->local, element_type(address)),
                                node_copy(copy->low));
    Node *replacement = address->is_pointee
                            ? make_cast(address->root->type, pointer)
                            : make_dereference(make_cast(pointer_to(address->root->type), pointer));
    replace_equal(body, make_variable(address->root), replacement);
    replace_equal(body, make_variable(original), make_variable(address->root));
    prepend_all(body, copy->before);
    append_all(body, copy->after);
    rewrite(body, simplify_pointers, NULL);
}

// Returns why it cannot, or NULL.
static const char *make_private(Region *region, const Usage *usage, const Context *outermost, Ending ending) {
    Copy copy = {.region = region, .usage = usage, .before = make_block(), .after = make_block()};
    Type *element = element_type(&usage->address);
    if (element->size == 0 || !measure(&copy, ending))
        return "has no known length";
    if (ending != ENDING_NONE && !are_whole_elements(usage))
        return "is read afterwards and is written in a way that cannot be followed";
    bool needs_first_value = !usage->clause && !are_reads_covered(usage);
    copy.local = declare_local(&copy, usage->address.root->name, element);
    // A compiler cannot see that only the elements that were written are passed on, and would warn.
    if (needs_first_value || ending != ENDING_NONE) {
        Variable *counter = new_counter(&copy);
        Node *value = needs_first_value ? located(make_index(shared_pointer(&copy), make_variable(counter)),
                                                  copy.local->location)
                                        : make_zero(element);
        node_append(copy.before,
                    for_each_element(&copy, counter,
                                     make_assign(element_of(copy.local, make_variable(counter)), value)));
    }
    if (needs_first_value)
        watch(&copy);
    if (ending == ENDING_STORED)
        store_last_values(&copy, outermost);
    else if (ending != ENDING_NONE)
        offer_last_values(&copy, ending == ENDING_LAST_OFFERS);
    redirect(&copy);
    return NULL;
}

// Whether the loop may run more than once within an iteration of `outer`.
static bool is_repeated_within(const Context *loop, const Context *outer) {
    for (const Context *context = loop->outer; context && context != outer; context = context->outer)
        if ((is_loop(context->node) && !context->parallel) || context->has_jumps)
            return true;
    return false;
}

static int mentions_in(Node *tree, const Variable *variable) {
    int count = 0;
    FOR_EACH_NODE(node, tree)
        count += is_variable(node, variable);
    return count;
}

// The deeper the copy is made, the fewer kernels it has to cross.
static Usage *deepest_usage(const Region *region, const Survey *survey, Usage *usage, bool needs_last_value) {
    Variable *root = usage->address.root;
    FOR_EACH(Context, loop, survey->contexts) {
        if (!loop->parallel || loop == usage->loop || !lies_in(loop, usage->loop) ||
            mentions_in(body_of(loop), root) != mentions_in(body_of(usage->loop), root))
            continue;
        Usage *inner = usage_in(survey, loop, &usage->address);
        LoopHeader header = parallel_header(loop->parallel);
        bool is_repeated = is_repeated_within(loop, usage->loop);
        if (inner->accesses->len < usage->accesses->len || !is_scratch(region, inner) ||
            (is_repeated && !inner->clause && !are_reads_covered(inner)) ||
            (needs_last_value && (is_repeated || !is_uniform(survey->facts, trip_count(&header)))))
            break;
        usage = inner;
    }
    return usage;
}

// Whether a value that the loop leaves in a local variable may be read.
static bool is_read_later(const Survey *survey, const Usage *usage) {
    if (is_repeated_within(usage->loop, NULL) && !are_reads_covered(usage))
        return true;
    FOR_EACH(Access, access, survey->accesses) {
        if (!access->is_read || access->address.root != usage->address.root ||
            lies_in(access->context, usage->loop))
            continue;
        Context *loop = access->context;
        while (loop && !loop->parallel)
            loop = loop->outer;
        if (!loop || lies_in(usage->loop, loop) ||
            !is_covered(survey->facts, loop, access, usage_in(survey, loop, &usage->address)->accesses))
            return true;
    }
    return false;
}

static const Scratch *scratch_of(const Region *region, const Usage *usage) {
    FOR_EACH(Scratch, scratch, region->scratches)
        if (scratch->usage->address.root == usage->address.root &&
            scratch->usage->loop->parallel == usage->loop->parallel)
            return scratch;
    return NULL;
}

// Such a pointer would end up leading to an iteration's copy.
static bool may_point_to_scratch(const Region *region, const Usage *usage) {
    if (!contains_pointer(element_type(&usage->address)))
        return false;
    GPtrArray *targets = objects_of_pointer(make_dereference(make_variable(usage->address.root)));
    FOR_EACH(Scratch, scratch, region->scratches)
        if (may_share_memory(targets, objects_of_pointer(make_variable(scratch->usage->address.root))))
            return true;
    return false;
}

// `ended` gets a Usage for each loop whose last iteration now stores to the original.
static const char *privatize_usage(Region *region, const Survey *survey, Usage *usage, GPtrArray *ended) {
    const Scratch *scratch = scratch_of(region, usage);
    if (!usage->clause && may_have_alias(region, survey, usage))
        return "the region may also reach in another way";
    if (scratch && scratch->needs_last_value && may_point_to_scratch(region, usage))
        return "may be read afterwards";
    Ending ending = ENDING_NONE;
    if (scratch && scratch->needs_last_value)
        ending = is_written_alike(usage) ? ENDING_LAST_OFFERS : ENDING_ALL_OFFER;
    if (!usage->clause && !scratch && (usage->address.is_pointee || is_read_later(survey, usage))) {
        if (!is_written_alike(usage) || !are_reads_covered(usage))
            return "may be read afterwards";
        ending = ENDING_STORED;
    }
    const Usage *deepest = deepest_usage(region, survey, usage, ending != ENDING_NONE);
    for (Context *loop = deepest->loop; ending == ENDING_STORED && loop != usage->loop->outer;
         loop = loop->outer)
        g_ptr_array_add(ended, usage_in(survey, loop, &usage->address));
    return make_private(region, deepest, usage->loop, ending);
}

static bool has_ended(GPtrArray *ended, const Usage *usage) {
    FOR_EACH(Usage, known, ended)
        if (known->loop->parallel == usage->loop->parallel && known->address.root == usage->address.root)
            return true;
    return false;
}

// Returns whether it changed the tree, which ends the survey's use.
static bool privatize_first(Region *region, GPtrArray *ended, GArray *surveys) {
    Survey survey = survey_tree(region->body);
    g_array_append_val(surveys, survey);
    FOR_EACH(Context, loop, survey.contexts) {
        if (!loop->parallel)
            continue;
        g_autoptr(GPtrArray) usages = written_roots(&survey, loop);
        FOR_EACH(Usage, usage, usages) {
            if (has_ended(ended, usage) || !is_scratch(region, usage))
                continue;
            const Access *first = usage->accesses->pdata[0];
            const char *name = access_name(first);
            Location location = first->node->location;
            const char *obstacle = privatize_usage(region, &survey, usage, ended);
            if (obstacle) {
                report_serial(region, usage, obstacle);
                make_sequential(loop->parallel);
            } else {
                note_finding(region->options, region->nest, "privatized", location,
                             "'%s' has a copy in each iteration, since %s", name,
                             usage->clause ? "a clause says so"
                                           : "all write it, and none reads what another wrote");
            }
            return true;
        }
    }
    return false;
}

void privatize(Region *region) {
    g_autoptr(GPtrArray) ended = g_ptr_array_new();
    g_autoptr(GArray) surveys = g_array_new(false, false, sizeof(Survey)); // `ended` points into them
    g_array_set_clear_func(surveys, (GDestroyNotify)survey_clear);
    while (privatize_first(region, ended, surveys))
        continue;
}
