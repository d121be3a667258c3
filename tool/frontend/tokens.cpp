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

// The pragmas that Clang gets to see. It would refuse others, such as `unroll`, where GCC takes them.
constexpr llvm::StringLiteral parsed_pragmas[] = {"hybrid",     "once",      "pack",
                                                  "push_macro", "pop_macro", "weak"};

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

TokenRecorder::TokenRecorder(clang::Preprocessor &preprocessor, Places &places)
    : preprocessor(preprocessor), sources(preprocessor.getSourceManager()), places(places),
      unit(ARENA_NEW(Unit)), kinds{tok::eof} {
    for (auto [kind, text] : llvm::enumerate(punctuators))
        if (const char *spelling = tok::getPunctuatorSpelling(static_cast<tok::TokenKind>(kind)))
            text = intern(spelling);
    unit->files = g_ptr_array_new();
    unit->tokens = g_array_new(FALSE, TRUE, sizeof(Token));
    unit->directives = g_ptr_array_new();
    unit->edits = g_ptr_array_new();
    Token placeholder = {"", nullptr, 0, 0, TOKEN_PLAIN, false};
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
    if (reason != EnterFile || !entry)
        return;
    SourceLocation start = sources.getLocForStartOfFile(id);
    if (entry->getName().starts_with(RESOURCE_DIRECTORY "/"))
        resource_headers.insert(start);
    if (clang::SrcMgr::isSystem(kind) || files.contains(start))
        return;
    files[start] = own_file(*entry, sources.getBufferData(id));
    add_unique(unit->files, files[start]);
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
    SourceLocation start = places.expansion_of(range.getBegin());
    if (!file_of(start))
        return;
    int &end = macro_ends[start];
    end = std::max(end, end_offset(sources.getExpansionRange(range.getEnd()).getEnd()));
}

void TokenRecorder::PragmaDirective(SourceLocation location, clang::PragmaIntroducerKind introducer) {
    preprocessor.setPragmasEnabled(true);
    if (introducer == clang::PIK___pragma || !is_in_user_file(location))
        return;
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-static-cast-downcast): Clang has no other kind of lexer
    auto &lexer = *static_cast<clang::Lexer *>(preprocessor.getCurrentLexer());
    PragmaText text = peek_pragma(preprocessor, lexer);
    Token *token = append(location, tok::unknown, intern(pragma_operator(text.words)), 0);
    check_not_misspelt(text.words, locate(sources, location));
    token->kind = pragma_kind(text.first_word);
    token->end = introducer == clang::PIK_HashPragma
                     ? text.end
                     : end_offset(sources.getExpansionRange(lexer.getSourceLocation()).getEnd());
    if (llvm::is_contained(parsed_pragmas, text.first_word))
        return;
    if (token->kind == TOKEN_OMP_PRAGMA && openmp_reader) {
        guint index = unit->tokens->len - 1;
        const char *expanded = intern(pragma_operator(openmp_reader(location)));
        g_array_index(unit->tokens, Token, index).text = expanded;
    } else {
        preprocessor.DiscardUntilEndOfDirective();
    }
    preprocessor.setPragmasEnabled(false);
}

SourceFile *TokenRecorder::file_of(SourceLocation location) const {
    return files.lookup(places.stretch_of(places.expansion_of(location)).start);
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
    return resource_headers.contains(places.stretch_of(places.spelling_of(location)).start);
}

// Only Clang can compile what its own macros expand to, so their arguments are edited where they stand.
SourceLocation TokenRecorder::outside_resource_macros(SourceLocation location) const {
    while (location.isMacroID()) {
        Places::Stretch stretch = places.stretch_of(location);
        if (!stretch.is_argument || !is_spelled_in_resource_header(stretch.parent))
            break;
        location = stretch.spelling_of(location);
    }
    return location;
}

// A macro of the user's may have to be written out with Clang's <tgmath.h> expanded in it. Its helpers
// get names that any <tgmath.h> knows; `sqrt` promotes its argument just as `__tg_promote` does.
const char *TokenRecorder::portable_spelling(const clang::Token &token) const {
    // A digraph, or a token that a line break divides, is longer.
    if (StringRef usual = punctuators[token.getKind()]; !usual.empty() && usual.size() == token.getLength())
        return usual.begin();
    llvm::SmallString<64> buffer;
    StringRef text = preprocessor.getSpelling(token, buffer);
    if (StringRef name = text;
        name.consume_front("__tg_") && is_spelled_in_resource_header(token.getLocation()))
        text = name == "promote" ? "sqrt" : name;
    return intern(text);
}

// The end of a token from a macro is settled by `finish`.
Token *TokenRecorder::append(SourceLocation location, tok::TokenKind kind, const char *text,
                             unsigned length) {
    SourceLocation written = outside_resource_macros(location);
    SourceLocation start = places.expansion_of(written);
    const Places::Stretch &inclusion = places.stretch_of(start);
    int index = static_cast<int>(kinds.size());
    int begin = inclusion.offset_of(start);
    Token token = {text, files.lookup(inclusion.start), begin, begin, TOKEN_PLAIN, written.isMacroID()};
    if (!token.is_from_macro)
        token.end += static_cast<int>(length);
    else if (!macro_uses.empty() && macro_uses.back().start == start &&
             macro_uses.back().tokens.last + 1 == index)
        macro_uses.back().tokens.last = index;
    else
        macro_uses.push_back({{index, index}, start});
    g_array_append_val(unit->tokens, token);
    kinds.push_back(kind);
    std::unique_ptr<IndexPage> &page = indices[location.getRawEncoding() / locations_in_page];
    if (!page)
        page = std::make_unique<IndexPage>();
    (*page)[location.getRawEncoding() % locations_in_page] = index;
    return &g_array_index(unit->tokens, Token, index);
}

void TokenRecorder::record(const clang::Token &token) {
    if (token.isOneOf(tok::annot_pragma_weak, tok::annot_pragma_weakalias))
        pragma_operands = token.is(tok::annot_pragma_weak) ? 1 : 2;
    else if (pragma_operands > 0)
        pragma_operands--;
    else if (!token.isAnnotation() && token.isNot(tok::eof) && is_in_user_file(token.getLocation()))
        append(token.getLocation(), token.getKind(), portable_spelling(token), token.getLength());
}

void TokenRecorder::share_files(Linker &linker) {
    llvm::DenseMap<const void *, SourceFile *> shared;
    for (const auto &[path, file] : own_files)
        shared[&file] = linker.share(file);
    for (auto &[start, file] : files)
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
    unit->file = files.lookup(sources.getLocForStartOfFile(sources.getMainFileID()));
    for (auto [tokens, start] : macro_uses) {
        int end = macro_ends.lookup(start);
        end = end ? end : end_offset(start);
        for (int index = tokens.first; index <= tokens.last; index++) {
            Token &token = g_array_index(unit->tokens, Token, index);
            token.end = std::max(token.end, end);
        }
    }
    return unit;
}

int TokenRecorder::index_of(SourceLocation location) const {
    auto page = indices.find(location.getRawEncoding() / locations_in_page);
    return page == indices.end() ? 0 : (*page->second)[location.getRawEncoding() % locations_in_page];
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
