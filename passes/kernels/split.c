// Splits a region into kernels: at each inner named loop, and at each cut. Work that stands between them
// becomes a kernel too, and control flow that the host can follow stays there. A variable that crosses from
// one kernel to another is recomputed, or else extended by the loops around it.
#include "analysis/address.h"
#include "explain/explain.h"
#include "ir/jumps.h"
#include "kernels/kernel.h"
#include "support/diagnostics.h"

// What stands around a statement, and so around its kernel: a named loop or an `if` with an empty body, or
// a declaration.
typedef struct Frame {
    const struct Frame *outer;
    Node *node;
} Frame;

typedef struct {
    Region *region;
    Facts *facts;
    GHashTable *repeatable; // the variables whose declarations any kernel may repeat
    GPtrArray *host_counters;
    const char *routine; // that the statement at hand came from
} Splitter;

static void split_block(Splitter *splitter, const Frame *frame, Node *block, Node *host);

static const Frame *with_frame(const Frame *outer, Node *node) {
    Frame *frame = ARENA_NEW(Frame);
    *frame = (Frame){outer, node};
    return frame;
}

static Node **body_slot(Node *node) {
    return node->kind == NODE_IF ? &node->children[IF_THEN] : &node->children[0]->children[FOR_BODY];
}

GPtrArray *loops_of(Node *launch) {
    GPtrArray *loops = g_ptr_array_new();
    FOR_EACH_NODE(node, launch)
        if (node->kind == NODE_PARALLEL)
            g_ptr_array_add(loops, node);
    return loops;
}

static int depth_of(const Frame *frame) {
    return frame ? depth_of(frame->outer) + (frame->node->kind == NODE_PARALLEL) : 0;
}

// Whether it has the same value in every later kernel.
static bool is_repeatable(const Splitter *splitter, Node *expression) {
    const Facts *facts = splitter->facts;
    FOR_EACH_NODE(node, expression) {
        if (node->kind == NODE_VARIABLE) {
            if (!is_outer(facts, node->variable) && !facts_of(facts, node->variable)->loop &&
                !g_hash_table_contains(splitter->repeatable, node->variable))
                return false;
        } else if (node->type && is_lvalue(node)) {
            Address address = address_of(splitter->facts, node);
            if (!address.root || !is_host_memory(&address) || may_be_stored(facts, node))
                return false;
        }
    }
    return !has_effects(expression);
}

static bool repeats(const Splitter *splitter, const Node *statement) {
    return statement->kind == NODE_DECLARE &&
           g_hash_table_contains(splitter->repeatable, statement->variable);
}

static bool is_known_to_host(const Splitter *splitter, const Node *expression) {
    if (!is_stable(splitter->facts, expression))
        return false;
    FOR_EACH_NODE(node, expanded(splitter->facts, expression)) {
        bool is_local = node->kind == NODE_VARIABLE && !is_outer(splitter->facts, node->variable) &&
                        !g_ptr_array_find(splitter->host_counters, node->variable, NULL);
        if (is_local || (node->kind == NODE_CALL && !called_function(node)->is_system) ||
            (node->kind == NODE_VARIABLE && node->variable->is_device_pointer))
            return false;
    }
    return true;
}

static bool wants_split(const Node *statement) {
    if (!statement || !is_statement(statement))
        return false;
    bool is_wanted = statement->kind == NODE_PARALLEL || statement->kind == NODE_REGION;
    for (int n = 0; n < statement->count && !is_wanted; n++)
        is_wanted = wants_split(statement->children[n]);
    return is_wanted;
}

static bool is_host_loop(const Splitter *splitter, Node *loop) {
    LoopHeader header;
    return match_loop_header(loop, &header) && facts_of(splitter->facts, header.counter)->loop &&
           is_known_to_host(splitter, header.first) && is_known_to_host(splitter, header.limit) &&
           (!header.step || is_known_to_host(splitter, header.step)) && !has_exit(loop->children[FOR_BODY]);
}

static Node *without_markers(Node *node, G_GNUC_UNUSED void *context) {
    return node->kind == NODE_PARALLEL || node->kind == NODE_REGION ? node->children[0] : node;
}

static Node *without_regions(Node *node, G_GNUC_UNUSED void *context) {
    return node->kind == NODE_REGION ? node->children[0] : node;
}

static void keep_whole(const Splitter *splitter, Node *statement, const char *reason) {
    FOR_EACH_NODE(node, statement)
        if (node->kind == NODE_PARALLEL || node->kind == NODE_REGION) {
            const char *text =
                arena_format("this %s within the kernel of the code around it, since %s",
                             node->kind == NODE_PARALLEL ? "loop runs sequentially" : "region runs", reason);
            report_remark(node->location, "%s", text);
            note_finding(splitter->region->options, splitter->region->nest, "refused", node->location, "%s",
                         text);
        }
    *statement = *rewrite(node_moved(statement), without_markers, NULL);
}

// An arena lasts for one iteration of one kernel.
static bool may_keep_allocation(Node *block) {
    bool declares_pointer = false, allocates = false;
    for (int n = 0; n < block->count; n++)
        declares_pointer |=
            block->children[n]->kind == NODE_DECLARE && contains_pointer(block->children[n]->variable->type);
    FOR_EACH_NODE(node, block)
        allocates |= is_call_of(node, "hybridc_allocate");
    return declares_pointer && allocates;
}

static void settle_obstacles(Splitter *splitter, const Frame *frame, Node *block) {
    if (has_inner_jumps(splitter->region->body, block))
        keep_whole(splitter, block, "a jump crosses it");
    else if (may_keep_allocation(block))
        keep_whole(splitter, block, "memory whose size only the kernel knows lives across it");
    for (int n = 0; n < block->count; n++) {
        Node *statement = block->children[n];
        bool is_followed = statement->kind == NODE_FOR
                               ? is_host_loop(splitter, statement)
                               : statement->kind != NODE_DO && statement->kind != NODE_SWITCH;
        if (wants_split(statement) && !is_followed)
            keep_whole(splitter, statement, "the host cannot follow the loop or switch that holds it");
        else if (statement->kind == NODE_PARALLEL && depth_of(frame) == MAX_AXES)
            keep_whole(splitter, statement, "a kernel has at most six parallel loops");
    }
}

// A kernel may change what a condition reads, so its outcome is kept.
static void name_conditions(const Splitter *splitter, Node *block) {
    Node *statements = make_block();
    for (int n = 0; n < block->count; n++) {
        Node *statement = block->children[n], **condition = &statement->children[IF_CONDITION];
        if (statement->kind == NODE_IF && wants_split(statement) && !is_repeatable(splitter, *condition)) {
            Node *outcome = make_conditional(*condition, make_integer(&type_char, 1), make_int(0));
            *condition = make_variable(declare_in(statements, "is_taken", outcome));
        }
        node_append(statements, statement);
    }
    block->children = statements->children;
    block->count = statements->count;
}

// Moves a declaration without a value to its first use, so that it crosses fewer kernels.
static void sink_declaration(const Splitter *splitter, Node *block, int position) {
    Node *declaration = block->children[position], **statements = block->children;
    for (; position + 1 < block->count && !mentions(statements[position + 1], declaration->variable);
         position++)
        statements[position] = statements[position + 1];
    statements[position] = declaration;
    if (position + 1 == block->count || facts_of(splitter->facts, declaration->variable)->is_addressed)
        return;
    for (int n = position + 2; n < block->count; n++)
        if (mentions(statements[n], declaration->variable))
            return;
    Node *user = statements[position + 1];
    user = user->kind == NODE_REGION ? user->children[0] : user;
    if (user->kind == NODE_BLOCK) {
        prepend_all(user, make_block_of(declaration));
        statements[position] = make_block();
    }
}

static bool crosses_kernels(const Splitter *splitter, const Node *block, int position) {
    const Variable *variable = block->children[position]->variable;
    bool is_past_split = false;
    for (int n = position + 1; n < block->count; n++) {
        is_past_split |= wants_split(block->children[n]);
        if (is_past_split && mentions(block->children[n], variable))
            return true;
    }
    return is_past_split && facts_of(splitter->facts, variable)->is_addressed;
}

static Spread spread_over(const Splitter *splitter, const Frame *frame) {
    if (!frame)
        return (Spread){make_integer(&type_long, 1), make_integer(&type_long, 0), splitter->region->setup};
    Spread spread = spread_over(splitter, frame->outer);
    if (frame->node->kind != NODE_PARALLEL)
        return spread;
    LoopHeader header = parallel_header(frame->node);
    Node *count = for_host(splitter->facts, trip_count(&header));
    spread.copies = make_binary(OP_MULTIPLY, spread.copies, node_copy(count));
    if (!is_constant(spread.position, 0))
        spread.position = make_binary(OP_MULTIPLY, spread.position, count);
    spread.position = make_binary(OP_ADD, spread.position, trip_index(&header));
    return spread;
}

static void extend_variables(Splitter *splitter, const Frame *frame, Node *block) {
    Node *statements = make_block();
    for (int n = 0; n < block->count; n++) {
        Node *statement = block->children[n];
        if (statement->kind == NODE_DECLARE && !repeats(splitter, statement) &&
            crosses_kernels(splitter, block, n)) {
            Variable *local = statement->variable;
            note_finding(splitter->region->options, splitter->region->nest, "extended", local->location,
                         "'%s' has a copy for each column in device memory, since it lives from one kernel "
                         "to the next",
                         local->name);
            block->children[n] =
                statement->children[0]
                    ? located(make_assign(make_variable(local), statement->children[0]), statement->location)
                    : make_block();
            Node *pointer = spread_variable(splitter->region, splitter->facts, block, local,
                                            spread_over(splitter, frame));
            g_hash_table_add(splitter->repeatable, pointer->variable);
            node_append(statements, pointer);
        }
        node_append(statements, block->children[n]);
    }
    block->children = statements->children;
    block->count = statements->count;
}

static bool does_work(const Splitter *splitter, const Node *statement) {
    if (statement->kind == NODE_DECLARE)
        return has_effects(statement->children[0]);
    for (int n = 0; statement->kind == NODE_BLOCK && n < statement->count; n++)
        if (does_work(splitter, statement->children[n]))
            return true;
    return statement->kind != NODE_BLOCK;
}

static void add_launch(Splitter *splitter, const Frame *frame, Node *block, Node *host) {
    if (!does_work(splitter, block))
        return;
    for (; frame; frame = frame->outer) {
        Node *node = node_copy(frame->node);
        if (node->kind == NODE_DECLARE) {
            prepend_all(block, make_block_of(node));
        } else {
            *body_slot(node) = block;
            block = make_block_of(node);
        }
    }
    block = rewrite(renamed_copy(block), without_regions, NULL);
    tidy(block);
    Kernel *kernel = ARENA_NEW(Kernel);
    kernel->name = splitter->routine;
    kernel->launch = node_new(NODE_LAUNCH, NULL, splitter->region->nest->loop->location, 1, block);
    kernel->launch->kernel = kernel;
    g_ptr_array_add(splitter->region->kernels, kernel);
    node_append(host, kernel->launch);
}

// Nothing can be extended by a loop of unknown count, so only a loop that is all of its body stays parallel.
static void keep_chain(const Splitter *splitter, Node *block, int depth) {
    int first = 0;
    while (first < block->count && repeats(splitter, block->children[first]))
        first++;
    if (first + 1 == block->count && block->children[first]->kind == NODE_PARALLEL && depth < MAX_AXES)
        keep_chain(splitter, *body_slot(block->children[first]), depth + 1);
    else
        keep_whole(splitter, block, "the host cannot count the iterations of a named loop around it");
}

static void split_named_loop(Splitter *splitter, const Frame *frame, Node *parallel, Node *host) {
    LoopHeader header = parallel_header(parallel);
    Node *body = *body_slot(parallel);
    *body_slot(parallel) = make_block();
    Node *skeleton = node_copy(parallel);
    *body_slot(parallel) = body;
    frame = with_frame(frame, skeleton);
    if (has_uniform_trips(splitter->facts, &header)) {
        split_block(splitter, frame, body, host);
    } else {
        keep_chain(splitter, body, depth_of(frame));
        add_launch(splitter, frame, body, host);
    }
}

static void split_if(Splitter *splitter, const Frame *frame, Node *node, Node *host) {
    Node *condition = node->children[IF_CONDITION], *otherwise = node->children[IF_ELSE];
    if (is_known_to_host(splitter, condition)) {
        Node *choice =
            make_if(for_host(splitter->facts, condition), make_block(), otherwise ? make_block() : NULL);
        node_append(host, located(choice, node->location));
        for (int n = IF_THEN; n <= IF_ELSE && node->children[n]; n++)
            split_block(splitter, frame, node->children[n], choice->children[n]);
        return;
    }
    split_block(splitter, with_frame(frame, make_if(condition, make_block(), NULL)), node->children[IF_THEN],
                host);
    if (otherwise)
        split_block(splitter, with_frame(frame, make_if(make_not(condition), make_block(), NULL)), otherwise,
                    host);
}

static void split_host_loop(Splitter *splitter, const Frame *frame, Node *loop, Node *host) {
    LoopHeader header;
    match_loop_header(loop, &header);
    Node *copy = node_new(NODE_FOR, NULL, loop->location, 4,
                          make_declare(header.counter, for_host(splitter->facts, header.first)),
                          for_host(splitter->facts, loop->children[FOR_CONDITION]),
                          for_host(splitter->facts, loop->children[FOR_STEP]), make_block());
    node_append(host, copy);
    g_ptr_array_add(splitter->host_counters, header.counter);
    split_block(splitter, frame, loop->children[FOR_BODY], copy->children[FOR_BODY]);
}

static void split_statement(Splitter *splitter, const Frame *frame, Node *statement, Node *host) {
    if (statement->kind == NODE_PARALLEL)
        split_named_loop(splitter, frame, statement, host);
    else if (statement->kind == NODE_IF)
        split_if(splitter, frame, statement, host);
    else if (statement->kind == NODE_FOR)
        split_host_loop(splitter, frame, statement, host);
    else
        split_block(splitter, frame,
                    make_block_of(statement->kind == NODE_REGION ? statement->children[0] : statement), host);
}

static void prepare_block(Splitter *splitter, const Frame *frame, Node *block) {
    settle_obstacles(splitter, frame, block);
    if (!wants_split(block))
        return;
    name_conditions(splitter, block);
    for (int n = block->count; n-- > 0;)
        if (block->children[n]->kind == NODE_DECLARE && !block->children[n]->children[0])
            sink_declaration(splitter, block, n);
    extend_variables(splitter, frame, block);
}

static void split_block(Splitter *splitter, const Frame *frame, Node *block, Node *host) {
    const char *caller = splitter->routine;
    splitter->routine = block->text ? block->text : caller;
    prepare_block(splitter, frame, block);
    Node *group = make_block();
    const Frame *group_frame = frame;
    for (int n = 0; n < block->count; n++) {
        Node *statement = block->children[n];
        if (wants_split(statement)) {
            add_launch(splitter, group_frame, group, host);
            split_statement(splitter, frame, statement, host);
            group = make_block();
            group_frame = frame;
        } else {
            node_append(group, statement);
            frame = repeats(splitter, statement) ? with_frame(frame, statement) : frame;
        }
    }
    add_launch(splitter, group_frame, group, host);
    splitter->routine = caller;
}

static void name_kernels(Region *region) {
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(Kernel, kernel, region->kernels) {
        const char *stem = region->kernels->len > 1 && kernel->name
                               ? arena_format("%s_%s", region->nest->name, kernel->name)
                               : region->nest->name;
        kernel->name = stem;
        for (int part = 2; !g_hash_table_add(taken, (gpointer)kernel->name); part++)
            kernel->name = arena_format("%s_part%d", stem, part);
    }
}

void split(Region *region) {
    g_autoptr(GHashTable) repeatable = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) host_counters = g_ptr_array_new();
    g_autoptr(Facts) facts = gather_facts(region->body);
    Splitter splitter = {region, facts, repeatable, host_counters, NULL};
    FOR_EACH_NODE(node, region->body)
        if (node->kind == NODE_DECLARE && is_scalar(node->variable->type) &&
            definition_of(splitter.facts, node->variable) && is_repeatable(&splitter, node->children[0]))
            g_hash_table_add(repeatable, node->variable);
    Node *host = make_block();
    split_block(&splitter, NULL, region->body, host);
    region->body = host;
    name_kernels(region);
}
