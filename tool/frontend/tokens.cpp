#include "tokens.h"

#include "spelling.h"
#include "support/arena.h"
#include "support/diagnostics.h"

#include <llvm/Support/Path.h>

namespace frontend {
namespace {

namespace tok = clang::tok;
using clang::SourceLocation;
using llvm::StringRef;

constexpr llvm::StringLiteral byte_order_mark = "\xef\xbb\xbf";

// The pragmas that Clang gets to see. It would refuse others, such as `unroll`, where GCC takes them.
constexpr llvm::StringLiteral parsed_pragmas[] = {"hybrid",     "once",      "pack",
                                                  "push_macro", "pop_macro", "weak"};

// Beside `main.c`, Clang finds `./model.h` and GCC finds `model.h`.
const char *file_name(const clang::SourceManager &sources, StringRef name) {
    clang::OptionalFileEntryRef main = sources.getFileEntryRefForID(sources.getMainFileID());
    if (main && !main->getName().starts_with("./"))
        name.consume_front("./");
    return intern(name);
}

struct PragmaText {
    std::string first_word, words;
    int end; // in the lexer's buffer, before the line end
};

// Reads the rest of a pragma, without comments or continuations, and leaves the lexer where it was.
PragmaText peek_pragma(const clang::Preprocessor &preprocessor, clang::Lexer &source) {
    StringRef buffer = source.getBuffer();
    SourceLocation here = preprocessor.getSourceManager().getSpellingLoc(source.getSourceLocation());
    clang::Lexer lexer(here.getLocWithOffset(-static_cast<int>(source.getCurrentBufferOffset())),
                       preprocessor.getLangOpts(), buffer.begin(), source.getBufferLocation(), buffer.end());
    lexer.setParsingPreprocessorDirective(true);
    PragmaText text;
    clang::Token token{};
    for (lexer.LexFromRawLexer(token); !token.isOneOf(tok::eod, tok::eof); lexer.LexFromRawLexer(token)) {
        std::string word = preprocessor.getSpelling(token);
        if (text.words.empty())
            text.first_word = word;
        else if (token.hasLeadingSpace())
            text.words += ' ';
        text.words += word;
    }
    StringRef read = buffer.take_front(lexer.getCurrentBufferOffset());
    read.consume_back("\n");
    read.consume_back("\r");
    text.end = static_cast<int>(read.size());
    return text;
}

std::string pragma_operator(StringRef words) {
    std::string text = "_Pragma(\"";
    for (char character : words) {
        if (character == '"' || character == '\\')
            text += '\\';
        text += character;
    }
    return text + "\")";
}

TokenKind pragma_kind(StringRef first_word) {
    if (first_word == "hybrid")
        return TOKEN_HYBRID_PRAGMA;
    return first_word == "omp" ? TOKEN_OMP_PRAGMA : TOKEN_OTHER_PRAGMA;
}

// Any compiler would ignore `#pragma hybird parallelRegion`, and the loop would silently stay serial.
void check_not_misspelt(StringRef words, Location location) {
    auto [first, rest] = words.split(' ');
    for (const char *name : {"parallelRegion", "domainDependant"})
        if (first != "hybrid" && (first.starts_with(name) || rest.starts_with(name)))
            report_error(location, "unknown pragma '%s'; did you mean '#pragma hybrid %s'?",
                         first.str().c_str(), name);
}

} // namespace

Location locate(const clang::SourceManager &sources, SourceLocation location) {
    location = sources.getFileLoc(location);
    clang::PresumedLoc place = sources.getPresumedLoc(location);
    if (place.isInvalid())
        return {};
    unsigned column = place.getColumn();
    auto [file, offset] = sources.getDecomposedLoc(location);
    bool is_on_first_line = offset + 1 == column;
    if (is_on_first_line && offset >= byte_order_mark.size() &&
        sources.getBufferData(file).starts_with(byte_order_mark))
        column -= byte_order_mark.size();
    return {file_name(sources, place.getFilename()), static_cast<int>(place.getLine()),
            static_cast<int>(column), nullptr};
}

TokenRecorder::TokenRecorder(clang::Preprocessor &preprocessor)
    : preprocessor(preprocessor), sources(preprocessor.getSourceManager()), unit(ARENA_NEW(Unit)),
      kinds{tok::eof} {
    unit->files = g_ptr_array_new();
    unit->tokens = g_array_new(FALSE, TRUE, sizeof(Token));
    unit->directives = g_ptr_array_new();
    unit->edits = g_ptr_array_new();
    Token placeholder = {TOKEN_PLAIN, "", nullptr, 0, 0, false};
    g_array_append_val(unit->tokens, placeholder);
}

SourceFile *TokenRecorder::own_file(clang::FileEntryRef entry, StringRef text) {
    const char *name = file_name(sources, entry.getName());
    g_autofree char *path = g_canonicalize_filename(name, nullptr);
    SourceFile file = {name, intern(path), text.begin(), text.size(), false};
    return &own_files.emplace(path, file).first->second;
}

void TokenRecorder::FileChanged(SourceLocation location, FileChangeReason reason,
                                clang::SrcMgr::CharacteristicKind kind, clang::FileID /*left*/) {
    clang::FileID id = sources.getFileID(location);
    clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(id);
    if (reason != EnterFile || clang::SrcMgr::isSystem(kind) || !entry || files.contains(id))
        return;
    files[id] = own_file(*entry, sources.getBufferData(id));
    add_unique(unit->files, files[id]);
}

void TokenRecorder::InclusionDirective(SourceLocation hash, const clang::Token & /*keyword*/, StringRef name,
                                       bool is_angled, clang::CharSourceRange /*name_range*/,
                                       clang::OptionalFileEntryRef file, StringRef search_path,
                                       StringRef /*relative_path*/, const clang::Module * /*module*/,
                                       bool /*is_imported*/, clang::SrcMgr::CharacteristicKind kind) {
    const SourceFile *includer = file_of(hash);
    if (!includer || !file || clang::SrcMgr::isSystem(kind))
        return;
    // The original of a file finds the originals of its neighbours.
    bool is_beside_original = includer->is_included_absolutely && !is_angled &&
                              search_path == llvm::sys::path::parent_path(includer->name);
    if (!llvm::sys::path::is_absolute(name) && !is_beside_original)
        return;
    if (std::optional<llvm::MemoryBufferRef> text = sources.getMemoryBufferForFileOrNone(*file))
        own_file(*file, text->getBuffer())->is_included_absolutely = true;
}

// A use grows when its expansion ends in the name of a macro that takes arguments from the file.
void TokenRecorder::MacroExpands(const clang::Token & /*name*/, const clang::MacroDefinition & /*definition*/,
                                 clang::SourceRange range, const clang::MacroArgs * /*arguments*/) {
    clang::CharSourceRange use = sources.getExpansionRange(range);
    if (!file_of(use.getBegin()))
        return;
    int &end = macro_ends[use.getBegin()];
    end = std::max(end, end_offset(use.getEnd()));
}

void TokenRecorder::PragmaDirective(SourceLocation location, clang::PragmaIntroducerKind introducer) {
    preprocessor.setPragmasEnabled(true);
    if (introducer == clang::PIK___pragma || !is_in_user_file(location))
        return;
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-static-cast-downcast): Clang has no other kind of lexer
    auto &lexer = *static_cast<clang::Lexer *>(preprocessor.getCurrentLexer());
    PragmaText text = peek_pragma(preprocessor, lexer);
    Token *token = append(location, tok::unknown, pragma_operator(text.words));
    check_not_misspelt(text.words, locate(sources, location));
    token->kind = pragma_kind(text.first_word);
    token->end = introducer == clang::PIK_HashPragma
                     ? text.end
                     : end_offset(sources.getExpansionRange(lexer.getSourceLocation()).getEnd());
    if (!llvm::is_contained(parsed_pragmas, text.first_word)) {
        preprocessor.setPragmasEnabled(false);
        preprocessor.DiscardUntilEndOfDirective();
    }
}

SourceFile *TokenRecorder::file_of(SourceLocation location) const {
    return files.lookup(sources.getFileID(sources.getExpansionLoc(location)));
}

bool TokenRecorder::is_in_user_file(SourceLocation location) const {
    return location.isValid() && file_of(location);
}

int TokenRecorder::end_offset(SourceLocation last_token) const {
    return static_cast<int>(
        sources.getFileOffset(last_token) +
        clang::Lexer::MeasureTokenLength(last_token, sources, preprocessor.getLangOpts()));
}

bool TokenRecorder::is_spelled_in_resource_header(SourceLocation location) const {
    return sources.getFilename(sources.getSpellingLoc(location)).starts_with(RESOURCE_DIRECTORY "/");
}

// Only Clang can compile what its own macros expand to, so their arguments are edited where they stand.
SourceLocation TokenRecorder::outside_resource_macros(SourceLocation location) const {
    while (sources.isMacroArgExpansion(location) &&
           is_spelled_in_resource_header(sources.getImmediateExpansionRange(location).getBegin()))
        location = sources.getImmediateSpellingLoc(location);
    return location;
}

// A macro of the user's may have to be written out with Clang's <tgmath.h> expanded in it. Its helpers
// get names that any <tgmath.h> knows; `sqrt` promotes its argument just as `__tg_promote` does.
std::string TokenRecorder::portable_spelling(const clang::Token &token) const {
    std::string text = preprocessor.getSpelling(token);
    StringRef name = text;
    if (name.consume_front("__tg_") && is_spelled_in_resource_header(token.getLocation()))
        return name == "promote" ? "sqrt" : name.str();
    return text;
}

Token *TokenRecorder::append(SourceLocation location, tok::TokenKind kind, StringRef text) {
    SourceLocation written = outside_resource_macros(location);
    SourceLocation start = sources.getExpansionLoc(written);
    int index = static_cast<int>(kinds.size());
    Token token = {TOKEN_PLAIN,       intern(text),
                   file_of(start),    static_cast<int>(sources.getFileOffset(start)),
                   end_offset(start), written.isMacroID()};
    g_array_append_val(unit->tokens, token);
    kinds.push_back(kind);
    indices[location] = index;
    if (token.is_from_macro)
        macro_tokens.emplace_back(index, start);
    return &g_array_index(unit->tokens, Token, index);
}

void TokenRecorder::record(const clang::Token &token) {
    if (token.isOneOf(tok::annot_pragma_weak, tok::annot_pragma_weakalias))
        pragma_operands = token.is(tok::annot_pragma_weak) ? 1 : 2;
    else if (pragma_operands > 0)
        pragma_operands--;
    else if (!token.isAnnotation() && token.isNot(tok::eof) && is_in_user_file(token.getLocation()))
        append(token.getLocation(), token.getKind(), portable_spelling(token));
}

void TokenRecorder::share_files(Linker &linker) {
    llvm::DenseMap<const void *, SourceFile *> shared;
    for (const auto &[path, file] : own_files)
        shared[&file] = linker.share(file);
    for (auto &[id, file] : files)
        file = shared[file];
    for (void *&file : llvm::MutableArrayRef(unit->files->pdata, unit->files->len))
        file = shared[file];
    const SourceFile *own = nullptr;
    SourceFile *common = nullptr;
    for (Token &token : llvm::MutableArrayRef(&g_array_index(unit->tokens, Token, 0), unit->tokens->len)) {
        if (token.file != own)
            common = shared[own = token.file];
        token.file = common;
    }
}

Unit *TokenRecorder::finish(Linker &linker) {
    share_files(linker);
    unit->file = files.lookup(sources.getMainFileID());
    for (auto [index, start] : macro_tokens) {
        int &end = g_array_index(unit->tokens, Token, index).end;
        end = std::max(end, macro_ends.lookup(start));
    }
    return unit;
}

int TokenRecorder::index_of(SourceLocation location) const {
    return indices.lookup(location);
}

Span TokenRecorder::span_of(clang::SourceRange range) const {
    Span span = {index_of(range.getBegin()), index_of(range.getEnd())};
    return span.first && span.first <= span.last ? span : Span{};
}

tok::TokenKind TokenRecorder::kind_at(int index) const {
    return static_cast<size_t>(index) < kinds.size() ? kinds[index] : tok::eof;
}

int TokenRecorder::previous(int index) const {
    do
        index--;
    while (kind_at(index) == tok::unknown);
    return std::max(index, 0);
}

int TokenRecorder::semicolon_from(int index) const {
    for (int depth = 0; kind_at(index + 1) != tok::eof && (depth > 0 || kind_at(index) != tok::semi); index++)
        depth += (kind_at(index) == tok::l_brace) - (kind_at(index) == tok::r_brace);
    return index;
}

} // namespace frontend
