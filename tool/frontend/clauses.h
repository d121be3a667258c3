// The syntax of `#pragma hybrid`. C expressions in clauses stay tokens here: Clang parses them later,
// in the scope of the pragma (see markers.h).
#pragma once

#include "ir/ir.h"

#include <clang/Lex/Preprocessor.h>

#include <vector>

namespace frontend {

// A C expression in a clause, with macros expanded.
struct Phrase {
    std::vector<clang::Token> tokens; // none if it was left out
    int operand = -1;                 // its place in the pragma's marker; -1 if its names are not in scope
    const char *text = nullptr;       // set with the marker
    GPtrArray *names = nullptr;       // likewise, for a size whose names are those of an enclosing region
};

constexpr Operator reduction_operators[] = {OP_ADD,    OP_MULTIPLY, OP_MIN, OP_MAX, OP_BIT_AND,
                                            OP_BIT_OR, OP_BIT_XOR,  OP_AND, OP_OR};

struct ItemSyntax {
    Operator op = OP_NONE;
    Phrase target, start, length;
};

enum class PragmaKind { Region, Dependant, Library };

struct Pragma {
    PragmaKind kind = PragmaKind::Region;
    clang::SourceLocation location;
    Directive *directive = nullptr; // holds the clauses that have no expressions
    std::vector<Phrase> sizes;
    std::vector<ItemSyntax> reductions, privates, arrays;
    std::vector<clang::Token> functions;
    std::vector<ItemSyntax> copies; // OpenMP's firstprivate and lastprivate
    Phrase collapse;

    // Errors in a region's clauses concern no other region, so the passes can go on to look for more.
    int own_errors = 0;

    const char *name() const;
    // Takes the blame for the errors since there were that many.
    void own_errors_since(int earlier_errors);
    // Whether `domSize` may name the variables of an enclosing region.
    bool may_borrow_sizes() const;
};

Directive *new_directive(Location location);

// Reads from after `hybrid` to the end of the line. Malformed clauses are reported and left out.
std::optional<Pragma> read_pragma(clang::Preprocessor &preprocessor, clang::SourceLocation location);

struct OpenmpLine {
    std::string text;           // with macros expanded
    std::optional<Pragma> loop; // if it divides one
};

// openmp.cpp: the same from `omp` on.
OpenmpLine read_openmp_pragma(clang::Preprocessor &preprocessor, clang::SourceLocation location);

// The tokens as C, with each spelled by `spell`.
std::string text_of(const clang::Preprocessor &preprocessor, llvm::ArrayRef<clang::Token> tokens,
                    llvm::function_ref<std::string(const clang::Token &)> spell = nullptr);

} // namespace frontend
