// A kernel neither prints nor ends the program. It writes to a log, on which the host acts afterwards.
#include "analysis/address.h"
#include "analysis/library_effects.h"
#include "kernels/region.h"
#include "support/diagnostics.h"

// Arguments count from 1, and 0 is none.
typedef struct {
    const char *name;
    int stream, format;
    const char *fixed_format; // takes the first argument
} Writer;

static const Writer writers[] = {
    {"printf", 0, 1, NULL},        {"__printf_chk", 0, 2, NULL}, {"fprintf", 1, 2, NULL},
    {"__fprintf_chk", 1, 3, NULL}, {"puts", 0, 0, "%s\n"},       {"putchar", 0, 0, "%c"},
    {"fputs", 2, 0, "%s"},         {"fputc", 2, 0, "%c"},        {"putc", 2, 0, "%c"}};

typedef struct {
    Region *region;
    Facts *facts;
} Lowering;

static bool is_stream(Node *argument, const char *name) {
    const Node *stream = without_casts(argument);
    const Variable *origin = stream->kind == NODE_VARIABLE ? stream->variable->origin : NULL;
    return origin && origin->storage == STORAGE_FILE && g_str_equal(origin->name, name);
}

static bool is_standard_stream(Node *argument) {
    return is_stream(argument, "stdout") || is_stream(argument, "stderr");
}

static const char *literal_text(const Lowering *lowering, Node *pointer) {
    Address address = address_of(lowering->facts, make_dereference(pointer));
    const Outer *outer =
        address.is_exact && address.offset.count == 0 ? find_outer(lowering->region, address.root) : NULL;
    const Node *table = outer && outer->origin && innermost_element(outer->origin->type)->is_const
                            ? outer->origin->initializer
                        : outer ? outer->table
                                : NULL;
    return table && table->kind == NODE_STRING ? table->text : NULL;
}

// The host follows a %s later, when the thread's own memory is gone.
static void check_pointer(const Lowering *lowering, Node *pointer) {
    g_autoptr(GArray) addresses = addresses_of(lowering->facts, make_dereference(pointer));
    for (guint n = 0; n < addresses->len; n++)
        if (!is_host_memory(&g_array_index(addresses, Address, n)))
            report_error(pointer->location,
                         "a device cannot print the local array '%s'; print a literal, or numbers",
                         g_array_index(addresses, Address, n).root->name);
}

static Node *logged_value(const Lowering *lowering, Node *value, Type *type) {
    if (value->type->kind == TYPE_POINTER) {
        check_pointer(lowering, value);
        return make_call("hybridc_pointer", type, 1, value);
    }
    return make_call(value->type->kind == TYPE_FLOATING ? "hybridc_floating" : "hybridc_integer", type, 1,
                     value);
}

static Node *lower_writer(const Lowering *lowering, const Writer *writer, Node *call) {
    Region *region = lowering->region;
    const char *format =
        writer->format ? literal_text(lowering, call->children[writer->format]) : writer->fixed_format;
    if (!format) {
        report_error(call->location, "on a device the format of '%s' must be one string literal",
                     writer->name);
        return make_block();
    }
    int count = writer->format ? call->count - 1 - writer->format : 1;
    Type *type = runtime_type("HybridcValue");
    Variable *values = new_variable("values", array_of(type, count), call->location);
    Node *block = count > 0 ? make_block_of(make_declare(values, NULL)) : make_block();
    for (int n = 0; n < count; n++)
        node_append(block, make_assign(make_index(make_variable(values), make_int(n)),
                                       logged_value(lowering, call->children[writer->format + 1 + n], type)));
    bool is_error = writer->stream && is_stream(call->children[writer->stream], "stderr");
    Node *entry = make_call(is_error ? "hybridc_print_error" : "hybridc_print", &type_void, 5,
                            make_variable(region->log), add_site(region, call->location, format),
                            make_variable(region->iteration), make_int(count),
                            count > 0 ? make_decay(make_variable(values)) : make_int(0));
    node_append(block, make_evaluate(located(entry, call->location)));
    return block;
}

static Node *stopping_call(const Lowering *lowering, const char *name, Node *call) {
    Region *region = lowering->region;
    Node *log = make_variable(region->log), *iteration = make_variable(region->iteration);
    if (g_strv_contains((const char *[]){"exit", "_Exit", "_exit", NULL}, name) && call->count == 2)
        return make_call("hybridc_exit", &type_void, 3, log, iteration, call->children[1]);
    if (g_strv_contains((const char *[]){"abort", "trap", "unreachable", NULL}, name))
        return make_call("hybridc_abort", &type_void, 2, log, iteration);
    const char *condition = g_str_equal(name, "__assert_fail") && call->count > 1
                                ? literal_text(lowering, call->children[1])
                                : NULL;
    return condition ? make_call("hybridc_fail_assertion", &type_void, 3, log,
                                 add_site(region, call->location, condition), iteration)
                     : NULL;
}

// What stays a call is refused later.
static Node *lower_statement(Node *statement, void *context) {
    Node *call = statement->kind == NODE_EVALUATE ? call_in(statement) : NULL;
    if (!call || called_function(call)->body)
        return statement;
    const char *name = library_name(called_function(call));
    for (const Writer *writer = writers; writer < writers + G_N_ELEMENTS(writers); writer++)
        if (g_str_equal(writer->name, name) && call->count > MAX(MAX(writer->stream, writer->format), 1) &&
            (!writer->stream || is_standard_stream(call->children[writer->stream])))
            return lower_writer(context, writer, call);
    if (g_str_equal(name, "fflush") && call->count == 2 && is_standard_stream(call->children[1]))
        return make_block();
    Node *stop = stopping_call(context, name, call);
    return stop ? make_sequence(make_evaluate(located(stop, call->location)), make_stop(call->location))
                : statement;
}

void lower_output_calls(Region *region) {
    g_autoptr(Facts) facts = gather_facts(region->body);
    rewrite(region->body, lower_statement, &(Lowering){region, facts});
    tidy(region->body);
}
