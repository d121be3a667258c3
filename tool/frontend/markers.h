// Clang must parse a pragma's expressions in the pragma's scope, and its tree must show where the pragma
// stood. So each pragma is replaced by a marker that changes no meaning:
//
//     _Static_assert(sizeof((nx), (ny), sizeof(int)));     between statements or declarations
//     if (sizeof((nx), (ny), sizeof(int))) ; else          before the sole body of an `if` or a loop
//
// The parser looks ahead, so it may be in another scope when it meets a pragma. The marker therefore comes
// in two halves, and names are looked up when the parser asks for the last token of the first.
#pragma once

#include "clauses.h"
#include "tokens.h"

#include <clang/Lex/Pragma.h>

namespace clang {
class CompilerInstance;
class NamedDecl;
} // namespace clang

namespace frontend {

class Markers : public clang::PragmaHandler {
  public:
    Markers(clang::CompilerInstance &compiler, const TokenRecorder &tokens);

    // Takes each token that the parser gets. Returns whether it belongs to a marker.
    bool observe(const clang::Token &token);
    // Reads the `omp` pragma that starts there, and marks it if it makes a region.
    std::string read_openmp(clang::SourceLocation location);
    // The pragma whose marker starts there, or null.
    Pragma *pragma_at(clang::SourceLocation location);
    void link_library_names(Linker &linker) const;
    int clause_errors() const;

  private:
    enum class Position { Between, SoleBody, Misplaced };

    void HandlePragma(clang::Preprocessor &preprocessor, clang::PragmaIntroducer introducer,
                      clang::Token &hybrid) override;
    void mark(Pragma pragma);
    int label_start(int colon) const;
    Position position_of(int index) const;
    void add(llvm::StringRef keyword, clang::SourceLocation location);
    void add(std::initializer_list<clang::tok::TokenKind> punctuation, clang::SourceLocation location);
    void inject();
    void check_scope(const Pragma &pragma) const;
    const clang::NamedDecl *look_up(const clang::Token &name) const;
    const clang::Token *first_unknown_name(const Phrase &phrase) const;
    void report_unknown(const clang::Token &name, const char *clause) const;
    void add_operand(Phrase &phrase, const char *clause);
    void add_borrowed_size(Phrase &phrase);
    void add_operands(Pragma &pragma);

    clang::CompilerInstance &compiler;
    clang::Preprocessor &preprocessor;
    const TokenRecorder &tokens;
    std::vector<clang::Token> library_names;
    std::map<clang::SourceLocation, Pragma> pragmas;
    std::vector<clang::Token> marker; // the half being made
    Pragma *half_marked = nullptr;
    Pragma *just_marked = nullptr;
    int operand_count = 0;
};

void report_misplaced(const Pragma &pragma);

} // namespace frontend
