// Prints IR as text that means the same in C11 and in CUDA C++.
#pragma once

#include "ir/ir.h"

typedef struct Printer Printer;
struct Printer {
    GString *text;
    int depth;
    bool marks_lines;         // whether statements carry #line
    bool splits_declarations; // `T x; x = 1;`, since C++ lets no jump pass an initializer
    Location next_line;       // what the compiler takes the next line for; no file while it is our own
    GHashTable *names;        // from each variable, label, record and function met so far to its name
    GHashTable *taken;        // the names in scope
    GPtrArray *scope;         // the same, in order
    GPtrArray *records;       // each Record that the text has named
    void (*print_launch)(Printer *printer, Node *launch);
    void *context;
};

Printer *printer_new(void);
void printer_free(Printer *printer);

// Prints one indented line.
void print_line(Printer *printer, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Prints `head(items)tail`, on as many lines as it takes.
void print_list(Printer *printer, const char *head, GPtrArray *items, const char *tail);
// Makes the next line count as the user's, or as the generated file's own if the location has no file.
void mark_line(Printer *printer, Location location);

// names.c
// Gives `owner` a name like `wish` that is legal and not in scope.
const char *declare_name(Printer *printer, const void *owner, const char *wish);
// The name that `owner` was given, or else `wish`.
const char *name_of(Printer *printer, const void *owner, const char *wish);
// Keeps the names of the library functions that a tree calls from being hidden.
void reserve_called_names(Printer *printer, Node *tree);
guint open_scope(Printer *printer);
void close_scope(Printer *printer, guint scope);
const char *field_name(const Record *record, const Field *field);
// The text as a C string literal.
const char *quoted(const char *text);
const char *quoted_bytes(const char *bytes, size_t length);

// types.c
// `declarator` with its type around it; the type alone if the declarator is empty.
const char *declaration_text(Printer *printer, Type *type, const char *declarator);
// Defines the records that `printer` has named, and asserts that their layout is the host's.
void print_records(Printer *printer, GString *text);

// expressions.c
const char *expression_text(Printer *printer, const Node *expression);
// The braced form, for an object with static storage.
const char *initializer_text(Printer *printer, const Node *initializer, Type *type);

// statements.c
void print_statement(Printer *printer, Node *statement);
// Prints a block's statements, without braces or a scope of their own.
void print_statements(Printer *printer, Node *block);
