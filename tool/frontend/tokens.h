// Records a unit's files and its expanded tokens while Clang parses. The host side edits the user's text
// through them, so each token knows the bytes that must be replaced if it is to change.
#pragma once

#include "linker.h"
#include "places.h"

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

namespace frontend {

class TokenRecorder : public clang::PPCallbacks {
  public:
    TokenRecorder(clang::Preprocessor &preprocessor, Places &places);

    // If set, it reads the line of each `omp` pragma, and returns it with macros expanded.
    std::function<std::string(clang::SourceLocation)> openmp_reader;

    // Takes each token that the parser gets, injected ones aside.
    void record(const clang::Token &token);
    // Call it after the last token, in the unit's turn. Until then the unit has files of its own.
    Unit *finish(Linker &linker);

    bool is_in_user_file(clang::SourceLocation location) const;
    // 0 for a token that was not recorded.
    int index_of(clang::SourceLocation location) const;
    Span span_of(clang::SourceRange range) const;
    // tok::unknown for a pragma, and tok::eof outside the stream.
    clang::tok::TokenKind kind_at(int index) const;
    // The nearest token before `index` that is not a pragma; 0 if there is none.
    int previous(int index) const;
    // The first semicolon from `index` on that is not in braces which open there or later.
    int semicolon_from(int index) const;

  private:
    void FileChanged(clang::SourceLocation location, FileChangeReason reason,
                     clang::SrcMgr::CharacteristicKind kind, clang::FileID left) override;
    void InclusionDirective(clang::SourceLocation hash, const clang::Token &keyword, llvm::StringRef name,
                            bool is_angled, clang::CharSourceRange name_range,
                            clang::OptionalFileEntryRef file, llvm::StringRef search_path,
                            llvm::StringRef relative_path, const clang::Module *module, bool is_imported,
                            clang::SrcMgr::CharacteristicKind kind) override;
    void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                      clang::SourceRange range, const clang::MacroArgs *arguments) override;
    void PragmaDirective(clang::SourceLocation location, clang::PragmaIntroducerKind introducer) override;

    SourceFile *own_file(clang::FileEntryRef entry, llvm::StringRef text);
    void share_files(Linker &linker);
    SourceFile *file_of(clang::SourceLocation location) const;
    int end_offset(clang::SourceLocation last_token) const;
    bool is_spelled_in_resource_header(clang::SourceLocation location) const;
    clang::SourceLocation outside_resource_macros(clang::SourceLocation location) const;
    const char *portable_spelling(const clang::Token &token) const;
    Token *append(clang::SourceLocation location, clang::tok::TokenKind kind, const char *text,
                  unsigned length);

    // Neighbouring locations share a page, as a table of single ones would not stay in the processor's cache.
    static constexpr unsigned locations_in_page = 32;
    using IndexPage = std::array<int, locations_in_page>;

    struct MacroUse {
        Span tokens;
        clang::SourceLocation start;
    };

    clang::Preprocessor &preprocessor;
    clang::SourceManager &sources;
    Places &places;
    Unit *unit;
    std::map<std::string, SourceFile> own_files;               // by path
    llvm::DenseMap<clang::SourceLocation, SourceFile *> files; // by where an inclusion starts
    llvm::DenseSet<clang::SourceLocation> resource_headers;    // likewise
    llvm::DenseMap<unsigned, std::unique_ptr<IndexPage>> indices;
    std::vector<clang::tok::TokenKind> kinds;
    std::array<llvm::StringRef, clang::tok::NUM_TOKENS> punctuators;
    llvm::DenseMap<clang::SourceLocation, int> macro_ends; // by where the use starts in its file
    std::vector<MacroUse> macro_uses;
    int pragma_operands = 0; // still to come, and not to record
};

} // namespace frontend
