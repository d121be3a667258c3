// Statements as indented text, each tied by #line to the user's line that it came from.
#include "ir/build.h"
#include "print/printer.h"

#include <string.h>

enum { INDENT = 4, PAGE_WIDTH = 110 };

Printer *printer_new(void) {
    Printer *printer = ARENA_NEW(Printer);
    *printer = (Printer){.text = g_string_new(NULL),
                         .names = g_hash_table_new(NULL, NULL),
                         .taken = g_hash_table_new(g_str_hash, g_str_equal),
                         .scope = g_ptr_array_new(),
                         .records = g_ptr_array_new()};
    return printer;
}

void printer_free(Printer *printer) {
    g_string_free(printer->text, true);
    g_hash_table_unref(printer->names);
    g_hash_table_unref(printer->taken);
    g_ptr_array_unref(printer->scope);
    g_ptr_array_unref(printer->records);
}

void print_line(Printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_string_append_printf(printer->text, "%*s%s\n", line[0] ? printer->depth * INDENT : 0, "", line);
    printer->next_line.line++;
}

void print_list(Printer *printer, const char *head, GPtrArray *items, const char *tail) {
    g_autoptr(GString) line = g_string_new(head);
    for (guint n = 0; n < items->len; n++) {
        const char *item = items->pdata[n];
        g_string_append(line, n > 0 ? "," : "");
        if (n > 0 && (gsize)printer->depth * INDENT + line->len + strlen(item) + strlen(tail) >= PAGE_WIDTH) {
            print_line(printer, "%s", line->str);
            g_string_printf(line, "%*s", 2 * INDENT - 1, "");
        }
        g_string_append_printf(line, "%s%s", n > 0 ? " " : "", item);
    }
    print_line(printer, "%s%s", line->str, tail);
}

// The generated file's own line numbers are not known until its parts are joined; see print/file.c.
void mark_line(Printer *printer, Location location) {
    bool is_same_file = g_strcmp0(location.file, printer->next_line.file) == 0;
    if (!printer->marks_lines ||
        (is_same_file && (!location.file || location.line == printer->next_line.line)))
        return;
    if (!location.file)
        g_string_append(printer->text, "#line\n");
    else if (is_same_file)
        g_string_append_printf(printer->text, "#line %d\n", location.line);
    else
        g_string_append_printf(printer->text, "#line %d %s\n", location.line, quoted(location.file));
    printer->next_line = location;
}

static void print_body(Printer *printer, Node *body) {
    guint scope = open_scope(printer);
    printer->depth++;
    print_statements(printer, make_block_of(body));
    printer->depth--;
    close_scope(printer, scope);
}

static const Node *assigned_value(const Node *value) {
    bool is_silent = value->kind == NODE_CAST && value->is_implicit && is_arithmetic(value->type) &&
                     is_arithmetic(value->children[0]->type);
    return is_silent ? value->children[0] : value;
}

static const char *declare_text(Printer *printer, const Node *declaration, bool may_split) {
    Variable *variable = declaration->variable;
    const char *name = declare_name(printer, variable, variable->name);
    const char *text = declaration_text(printer, variable->type, name);
    if (!declaration->children[0])
        return text;
    const char *value = expression_text(printer, assigned_value(declaration->children[0]));
    if (assigned_value(declaration->children[0])->kind == NODE_COMMA)
        value = arena_format("(%s)", value);
    return may_split && printer->splits_declarations ? arena_format("%s; %s = %s", text, name, value)
                                                     : arena_format("%s = %s", text, value);
}

static const char *start_text(Printer *printer, Node *start) {
    if (!start)
        return "";
    if (start->kind == NODE_DECLARE)
        return declare_text(printer, start, false);
    if (start->kind == NODE_EVALUATE)
        return expression_text(printer, start->children[0]);
    const char *text = "";
    for (int n = 0; n < start->count; n++)
        text = arena_format("%s%s%s", text, n > 0 ? ", " : "", start_text(printer, start->children[n]));
    return text;
}

static void print_for(Printer *printer, Node *loop, const char *keyword) {
    Node **parts = loop->children;
    guint scope = open_scope(printer);
    const char *start = start_text(printer, parts[FOR_START]);
    const char *condition = parts[FOR_CONDITION] ? expression_text(printer, parts[FOR_CONDITION]) : "";
    if (loop->text)
        print_line(printer, "#pragma %s", loop->text);
    if (parts[FOR_START] || parts[FOR_STEP])
        print_line(printer, "%s (%s; %s; %s) {", keyword, start, condition,
                   parts[FOR_STEP] ? expression_text(printer, parts[FOR_STEP]) : "");
    else
        print_line(printer, "while (%s) {", condition[0] ? condition : "true");
    print_body(printer, parts[FOR_BODY]);
    print_line(printer, "}");
    close_scope(printer, scope);
}

static void print_if(Printer *printer, Node *node) {
    print_line(printer, "if (%s) {", expression_text(printer, node->children[IF_CONDITION]));
    print_body(printer, node->children[IF_THEN]);
    if (node->children[IF_ELSE]) {
        print_line(printer, "} else {");
        print_body(printer, node->children[IF_ELSE]);
    }
    print_line(printer, "}");
}

static void print_braced(Printer *printer, const char *head, Node *body) {
    print_line(printer, "%s{", head);
    print_body(printer, body);
    print_line(printer, "}");
}

// These forms are not C; only dumps hold them.
static void print_marker(Printer *printer, Node *node) {
    switch (node->kind) {
    case NODE_PARALLEL:
        for (int n = 1; n < node->count; n++)
            print_marker(printer, node->children[n]);
        print_for(printer, node->children[0], "parallel for");
        break;
    case NODE_CLAUSE:
        print_line(printer, "clause(%s: %s)", node->op == OP_NONE ? "private" : operator_spelling(node->op),
                   expression_text(printer, node->children[0]));
        break;
    case NODE_COMBINE:
        print_line(printer, "combine(%s: %s, %s);", operator_spelling(node->op),
                   expression_text(printer, node->children[0]), expression_text(printer, node->children[1]));
        break;
    case NODE_DEPENDANT:
        print_line(printer, "domainDependant;");
        break;
    default:
        print_braced(printer, node->kind == NODE_LAUNCH ? "kernel " : "region ", node->children[0]);
    }
}

static void print_jump(Printer *printer, Node *node) {
    const char *value = node->count && node->children[0] ? expression_text(printer, node->children[0]) : NULL;
    switch (node->kind) {
    case NODE_CASE:
        print_line(printer, "%s%s:;", value ? "case " : "default", value ? value : "");
        break;
    case NODE_LABEL:
        print_line(printer, "%s:;", name_of(printer, node->label, node->label->name));
        break;
    case NODE_GOTO:
        print_line(printer, "goto %s;", name_of(printer, node->label, node->label->name));
        break;
    case NODE_RETURN:
        print_line(printer, "return%s%s;", value ? " " : "", value ? value : "");
        break;
    default:
        print_line(printer, "%s;", node->kind == NODE_BREAK ? "break" : "continue");
    }
}

void print_statement(Printer *printer, Node *statement) {
    Node **children = statement->children;
    if (statement->location.file && statement->kind != NODE_BLOCK && statement->kind != NODE_LAUNCH)
        mark_line(printer, statement->location);
    switch (statement->kind) {
    case NODE_BLOCK:
        print_line(printer, "{%s%s", statement->text ? " // " : "", statement->text ? statement->text : "");
        print_body(printer, statement);
        print_line(printer, "}");
        break;
    case NODE_EVALUATE:
        print_line(printer, "%s;", expression_text(printer, children[0]));
        break;
    case NODE_DECLARE:
        print_line(printer, "%s;", declare_text(printer, statement, true));
        break;
    case NODE_IF:
        print_if(printer, statement);
        break;
    case NODE_FOR:
        print_for(printer, statement, "for");
        break;
    case NODE_DO:
        print_line(printer, "do {");
        print_body(printer, children[DO_BODY]);
        print_line(printer, "} while (%s);", expression_text(printer, children[DO_CONDITION]));
        break;
    case NODE_SWITCH:
        print_braced(printer, arena_format("switch (%s) ", expression_text(printer, children[0])),
                     children[1]);
        break;
    default:
        if (statement->kind < NODE_REGION)
            print_jump(printer, statement);
        else if (statement->kind == NODE_LAUNCH && printer->print_launch)
            printer->print_launch(printer, statement);
        else
            print_marker(printer, statement);
    }
}

static bool may_fall_through(const Node *statement) {
    if (statement->kind == NODE_BLOCK && statement->count > 0)
        return may_fall_through(statement->children[statement->count - 1]);
    return statement->kind < NODE_GOTO || statement->kind > NODE_RETURN;
}

void print_statements(Printer *printer, Node *block) {
    for (int n = 0; n < block->count; n++) {
        Node *statement = block->children[n];
        if (statement->kind == NODE_CASE && n > 0 && may_fall_through(block->children[n - 1]))
            print_line(printer, "HYBRIDC_FALL_THROUGH;");
        print_statement(printer, statement);
    }
}
