// The whole program as plain C data. The front end fills it from Clang's syntax trees, and every pass
// reads it. The trees of the user's functions never change: host code is edited as text, through the
// tokens that each node spans, and kernels are built from copies.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

G_BEGIN_DECLS

typedef struct Function Function;
typedef struct Node Node;
typedef struct Object Object;
typedef struct Type Type;
typedef struct Unit Unit;
typedef struct Variable Variable;

// Where the user would look: the use of a macro, or the place of a macro's argument.
typedef struct {
    const char *file;
    int line, column;
    const struct InlinedCall *call; // in a copied tree: the call that brought the code there
} Location;

typedef struct InlinedCall {
    Location location;
    Function *callee;
} InlinedCall;

// A source file or header of the user's. System headers have none. Units share them.
typedef struct {
    const char *name; // as diagnostics and __FILE__ spell it
    const char *path; // absolute, without `.` or `..`
    const char *text;
    size_t length;
    bool is_included_absolutely; // by an #include that would miss a copy of the file
} SourceFile;

typedef enum { TOKEN_PLAIN, TOKEN_HYBRID_PRAGMA, TOKEN_OMP_PRAGMA, TOKEN_OTHER_PRAGMA } TokenKind;

// A token after macro expansion. A whole pragma is one token, whose text is its `_Pragma("...")` form.
// A large model has millions, hence the bit-fields.
typedef struct {
    const char *text;
    SourceFile *file;
    int begin, end : 28; // its bytes in the file, or those of the outermost macro use that made it
    TokenKind kind : 3;
    bool is_from_macro : 1;
} Token;

// Indices into Unit.tokens, both inclusive. Token 0 is a placeholder, so {0, 0} means no text.
typedef struct {
    int first, last;
} Span;

typedef enum {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER, // enumerations too
    TYPE_FLOATING,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_FUNCTION,
    TYPE_OTHER, // complex, vector, atomic, __int128: fine on the host, refused on a device
} TypeKind;

typedef struct {
    const char *name; // NULL for an anonymous struct or union, or an unnamed bit-field
    Type *type;
    int64_t offset; // in bytes
    int bit_width;  // -1 unless it is a bit-field
} Field;

// Structs of the same name and members are one Record in all units.
typedef struct {
    const char *name;  // the tag, else the typedef name, else NULL
    GPtrArray *fields; // of Field; empty if no unit completes it
    int64_t size, alignment;
    bool is_union, is_packed;
} Record;

// Typedefs are resolved.
struct Type {
    TypeKind kind;
    const char *name; // C's spelling of void, an arithmetic or an other type: "unsigned long"
    int64_t size;     // in bytes; 0 if incomplete or of run-time size
    bool is_signed, is_const, is_volatile;
    Type *element;    // what a pointer points to, an array holds or a function returns
    int64_t length;   // of an array; -1 if unknown or of run-time length
    Variable *extent; // holds the run-time length of an array, as fixed where the type was written
    Record *record;
};

typedef enum { STORAGE_AUTOMATIC, STORAGE_PARAMETER, STORAGE_STATIC_LOCAL, STORAGE_FILE } Storage;

// One declaration of a variable with static storage.
typedef struct {
    Unit *unit;
    Span span; // the whole declaration, with its semicolon
} Declaration;

// A variable with external linkage is one Variable in all units.
struct Variable {
    const char *name;
    Type *type; // array parameters have decayed to pointers
    Location location;
    Storage storage;
    bool is_static;   // has internal linkage
    bool is_defined;  // false if it is only declared `extern`
    bool is_register; // has no address
    bool is_thread_local;
    bool is_extent;          // made by the front end for Type.extent; not a name in the source
    const char *extent_text; // for an extent that a typedef fixed: C that gives it wherever that is in scope
    Unit *unit;              // that defines it, or else the first that declares it
    Function *function;      // that declares it; NULL at file scope
    Node *initializer;       // with static storage only, and may call libm; otherwise see NODE_DECLARE
    GArray *declarations;    // of Declaration, in the user's files; with static storage only
    Object *object;          // set by the points-to analysis
    Variable *origin;        // in a copied tree: the user's variable that this one stands for
    GPtrArray *pointees;     // in a copied tree: as Node.pointees, for a pointer from outside the tree
    bool is_device_pointer;  // in a copied tree: it holds a device address, where others hold host ones
    bool is_restricted;      // and a kernel reaches that memory in no other way
    bool is_positive;        // in a copied tree: a count that is at least 1 wherever a kernel uses it
    int64_t elements; // in a copied tree: how many there are in the variable that it points to; 0 if unknown
    bool is_table;    // in a copied tree: it points to a string literal or another constant
    bool is_predeclared; // in a copied tree: the generated file or the runtime declares it
};

typedef struct {
    const char *name;
} Label;

typedef enum {
    OP_NONE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_AND,
    OP_OR,
    OP_NEGATE,
    OP_NOT,
    OP_COMPLEMENT,
    OP_MIN, // in reductions only
    OP_MAX,
} Operator;

// An item of `reduction` or `private`, or an array of `domainDependant`.
typedef struct {
    Operator op;
    Node *target;         // `sum`, `budget->energy`, or the `flux` of `flux[1:nz]`
    Node *start, *length; // of a section; else NULL
    const char *target_text, *start_text, *length_text; // the same as C, with macros expanded
    // For a reduction that --from-openmp found; see from_openmp/updates.c.
    const char *cause;   // for messages
    bool is_scattered;   // `target` is one update, and stands for the `member` of all elements of its array
    const Field *member; // NULL for whole elements
    bool needs_no_copy;  // on the CPU, where its updates stay as they are
} ClauseItem;

// An item of `domSize`.
typedef struct {
    Node *value;      // NULL if the names are those of an enclosing region, as in column code
    const char *text; // as C, with macros expanded; if there is no value, enumerators too
    GPtrArray *names; // the identifiers in `text`, if there is no value
} DomainSize;

enum { APPLIES_TO_CPU = 1, APPLIES_TO_GPU = 2 };
enum { ATTRIBUTE_AUTO_DOM = 1, ATTRIBUTE_TRANSFER_HERE = 2, ATTRIBUTE_PRESENT = 4, ATTRIBUTE_HOST = 8 };

// A `parallelRegion` or a `domainDependant`. The lists are never NULL.
typedef struct {
    Location location;
    Location end;          // where a clause can be added; without a file if a macro made the pragma
    int token;             // of the pragma
    GPtrArray *names;      // of char: domName
    GPtrArray *sizes;      // of DomainSize
    GPtrArray *reductions; // of ClauseItem
    GPtrArray *privates;   // of ClauseItem
    GPtrArray *arrays;     // of ClauseItem: what a domainDependant describes
    const char *template_name;
    unsigned applies_to, attributes;
    bool is_faulty; // an error was reported in it or in its loops

    // For an `omp for` under --from-openmp; see from_openmp/from_openmp.h.
    bool is_from_openmp;
    const char *doubt; // the clause, such as `if(safe)`, that may guard against dependences; else NULL
    int collapse;
    GPtrArray *copied;      // of ClauseItem: firstprivate and lastprivate
    GPtrArray *own_objects; // of Object, by id: the memory of which each thread may have had its own
} Directive;

// Each kind lists its children; a child in brackets may be NULL. Conversions are explicit NODE_CAST and
// NODE_DECAY nodes. Loads are not: an lvalue is read wherever a value is needed.
typedef enum {
    NODE_INTEGER,     // `integer`; also characters, enumerators (named by `text`), sizeof and offsetof
    NODE_FLOATING,    // `floating`; also INFINITY and NAN
    NODE_STRING,      // `text`, of type->length bytes with the final zero; also __func__
    NODE_VARIABLE,    // `variable`
    NODE_FUNCTION,    // `function`, as a pointer to it: `f`, `&f` and `*f` are the same node
    NODE_DEREFERENCE, // pointer. `*` on a function pointer leaves no node
    NODE_INDEX,       // pointer, integer; in that order even for `2[a]`
    NODE_MEMBER,      // record; `field`. `p->x` is the member of an implicit dereference
    NODE_ADDRESS,     // lvalue
    NODE_DECAY,       // array; a pointer to its first element
    NODE_CAST,        // value
    NODE_UNARY,       // value; `op`
    NODE_BINARY,      // left, right; `op`. In pointer + integer the pointer is on the left
    NODE_ASSIGN,      // lvalue, value; `op` is OP_NONE, or that of `+=` computed in `operand_type`
    NODE_INCREMENT,   // lvalue; `op` is OP_ADD or OP_SUBTRACT; `is_postfix`
    NODE_CONDITIONAL, // condition, value, value
    NODE_COMMA,       // first, second
    NODE_CALL,        // function pointer, arguments...
    NODE_SIZEOF,      // none; the size of `operand_type`, which is of run-time size
    NODE_INITIALIZER, // [value]..., by element or by field, NULL or missing where zero. A union has one
                      // child, for `field`
    NODE_LITERAL,     // initializer: a compound literal, which is an lvalue
    NODE_STATEMENTS,  // block: a GNU statement expression
    NODE_OPAQUE,      // operands...: anything else (asm, va_arg, a computed goto), described by `text`

    NODE_BLOCK,     // statements...; an empty statement is an empty implicit block
    NODE_EVALUATE,  // expression
    NODE_DECLARE,   // [initializer]; `variable`. Spans the whole declaration, other declarators too
    NODE_IF,        // condition, statement, [statement]
    NODE_FOR,       // [statement], [condition], [expression], statement. `while` is one too
    NODE_DO,        // statement, condition
    NODE_SWITCH,    // value, statement
    NODE_CASE,      // [NODE_INTEGER], NULL for `default`. Like a label, it stands alone in a block
    NODE_LABEL,     // none; `label`
    NODE_GOTO,      // none; `label`
    NODE_BREAK,     // none
    NODE_CONTINUE,  // none
    NODE_RETURN,    // [value]
    NODE_REGION,    // statement; `directive`. Spans the pragma and the statement
    NODE_DEPENDANT, // none; `directive`

    // Only in the copies from which kernels are made. There a NODE_REGION is column code, a
    // NODE_RETURN stops the thread, and the `text` of a NODE_BLOCK names the function that it was. That of a
    // NODE_FOR is a pragma to print before it.
    NODE_PARALLEL, // NODE_FOR, NODE_CLAUSE...; `directive`: a loop whose iterations are independent.
                   // It is implicit if no pragma names it
    NODE_CLAUSE,   // target, [start], [length]; `item`. `op` reduces, OP_NONE privatizes
    NODE_COMBINE,  // lvalue, value; `op`: an update that other threads may make at the same time
    NODE_LAUNCH,   // block; `kernel`
} NodeKind;

enum { IF_CONDITION, IF_THEN, IF_ELSE };
enum { FOR_START, FOR_CONDITION, FOR_STEP, FOR_BODY };
enum { DO_BODY, DO_CONDITION };

// An expression or a statement. One struct serves both, so one walk and one copy do.
struct Node {
    NodeKind kind : 8;
    Operator op : 8;
    bool is_implicit : 1; // a conversion, dereference or block that the author did not write
    bool is_parenthesized : 1;
    bool is_postfix : 1;
    bool is_only_fast : 1; // a NODE_PARALLEL that relies on what the launch of a fast form checks
    // Set by `flatten`, so that a dimension shows after pointers are substituted: on the subscripting of an
    // array, and on the sum and the product that select a row of run-time length.
    bool is_declared_row : 1;
    int count;  // of children
    Type *type; // NULL for a statement
    Location location;
    Span span; // without parentheses around it; with a statement's semicolon
    Node **children;
    const char *text;
    union {
        int64_t integer; // the bits, sign- or zero-extended as the type says
        double floating;
        Variable *variable;
        Function *function;
        Field *field;
        Label *label;
        Type *operand_type;
        Directive *directive;
        const ClauseItem *item;
        struct Kernel *kernel;
    };
    GPtrArray *pointees; // of Object, for a pointer: set by the points-to analysis
};

// A function with external linkage is one Function in all units.
struct Function {
    const char *name;
    Type *result;
    GPtrArray *parameters; // of Variable; from the prototype, maybe unnamed, if there is no body
    Node *body;            // NULL without source. Starts by declaring the extents of the parameters
    Location location;
    Unit *unit; // that defines it, or else the first that declares it
    bool is_static, is_variadic;
    bool is_system;   // a builtin, or declared in a system header; its body is not recorded
    bool is_library;  // named in `#pragma hybrid library`
    bool is_pure;     // a device clone: it only computes its result from the values of its arguments
    Object *object;   // set by the points-to analysis
    Function *origin; // of a device clone
};

// One translation unit.
struct Unit {
    SourceFile *file;
    GPtrArray *files;      // of SourceFile: `file` and each header of the user's that it includes
    GArray *tokens;        // of Token, from those files
    GPtrArray *directives; // of Directive: each domainDependant at file scope
    GPtrArray *edits;      // see host/edit.h
};

// All lists are in source order, so that the same input gives the same output.
typedef struct {
    GPtrArray *units;
    GPtrArray *functions; // those defined in the user's files, and those that they mention
    GPtrArray *variables; // with static storage, likewise
    GPtrArray *objects;   // set by the points-to analysis
    bool has_one_thread;  // in all its teams; see from_openmp/one_thread.c
} Program;

G_END_DECLS
