// Ends the run when a unit passes one of the limits in support/input_limits.h. It counts while Clang reads,
// since a few lines of macros can fill any memory, and Clang cannot be stopped in another way.
#pragma once

#include "places.h"

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace frontend {

class Guard : public clang::PPCallbacks {
  public:
    Guard(clang::CompilerInstance &compiler, Places &places);

    // Takes each token that the preprocessor reads. Returns whether the parser gets it.
    bool observe(const clang::Token &token);
    // Takes those of them that the user wrote, as a marker shows the watcher only a part of its brackets.
    void follow(const clang::Token &token);
    void check_errors() const;

  private:
    void InclusionDirective(clang::SourceLocation hash, const clang::Token &keyword, llvm::StringRef name,
                            bool is_angled, clang::CharSourceRange name_range,
                            clang::OptionalFileEntryRef file, llvm::StringRef search_path,
                            llvm::StringRef relative_path, const clang::Module *module, bool is_imported,
                            clang::SrcMgr::CharacteristicKind kind) override;
    void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                      clang::SourceRange range, const clang::MacroArgs *arguments) override;

    void refuse(clang::SourceLocation location, const llvm::Twine &message) const;
    void add_steps(const clang::Token &token);
    void follow_brackets(const clang::Token &token);
    void check_nesting(const clang::Token &token) const;

    // The items of a list stand side by side, where the operands of a comma would nest.
    enum class Bracket { Round, Block, List };

    clang::CompilerInstance &compiler;
    Places &places;
    size_t steps = 0;
    unsigned tokens = 0, inclusions = 0, expression_tokens = 0;
    std::vector<Bracket> open;
    clang::tok::TokenKind last = clang::tok::eof, before_last = clang::tok::eof;
};

// Reports a file that is too large.
bool check_size(const char *name, uint64_t bytes, Location location);

} // namespace frontend
