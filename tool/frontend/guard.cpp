#include "guard.h"

#include "support/diagnostics.h"
#include "support/input_limits.h"
#include "support/threads.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>

namespace frontend {
namespace {

namespace tok = clang::tok;
using clang::SourceLocation;
using llvm::StringRef;
using llvm::Twine;

// Clang opens one for an `if` or a loop, and another for its body.
constexpr unsigned scopes_in_statement = 2;
constexpr unsigned bytes_in_step = 8;

} // namespace

bool check_size(const char *name, uint64_t bytes, Location location) {
    bool fits = bytes <= static_cast<uint64_t>(MOST_FILE_MEGABYTES) << 20;
    if (!fits)
        report_error(location,
                     "'%s' is larger than the limit of %d MB; divide it, or read its data at run time", name,
                     MOST_FILE_MEGABYTES);
    return fits;
}

Guard::Guard(clang::CompilerInstance &compiler, Places &places) : compiler(compiler), places(places) {
    compiler.getPreprocessor().setPreprocessToken(true);
}

void Guard::refuse(SourceLocation location, const Twine &message) const {
    const clang::SourceManager &sources = compiler.getSourceManager();
    report_error(locate(sources, sources.getExpansionLoc(location)), "%s", message.str().c_str());
    give_up();
}

void Guard::check_errors() const {
    if (error_count() >= MOST_ERRORS)
        refuse({}, "stopping at the limit of " + Twine(MOST_ERRORS) + " errors in one file");
}

void Guard::InclusionDirective(SourceLocation hash, const clang::Token & /*keyword*/, StringRef name,
                               bool /*is_angled*/, clang::CharSourceRange /*name_range*/,
                               clang::OptionalFileEntryRef file, StringRef /*search_path*/,
                               StringRef /*relative_path*/, const clang::Module * /*module*/,
                               bool /*is_imported*/, clang::SrcMgr::CharacteristicKind /*kind*/) {
    if (++inclusions > MOST_INCLUSIONS)
        refuse(hash, "this passes the limit of " + Twine(MOST_INCLUSIONS) +
                         " inclusions for one source file; give the headers include guards");
    if (file && !check_size(name.str().c_str(), file->getSize(), locate(compiler.getSourceManager(), hash)))
        give_up();
}

// A token takes time for each level of macros that it stands in, and `##` can double its length at each.
void Guard::add_steps(const clang::Token &token) {
    steps += 1 + (token.isAnnotation() ? 0 : token.getLength() / bytes_in_step);
    steps += places.stretch_of(token.getLocation()).depth;
    if (steps > MOST_PREPROCESSOR_STEPS)
        refuse(token.getLocation(), "the preprocessor passes the limit of " + Twine(MOST_PREPROCESSOR_STEPS) +
                                        " steps here; write functions for macros that multiply their text");
}

// A macro may expand to nothing, and still take time.
void Guard::MacroExpands(const clang::Token &name, const clang::MacroDefinition & /*definition*/,
                         clang::SourceRange /*range*/, const clang::MacroArgs * /*arguments*/) {
    add_steps(name);
}

void Guard::follow_brackets(const clang::Token &token) {
    tok::TokenKind kind = token.getKind();
    bool is_in_list = !open.empty() && open.back() == Bracket::List;
    if (kind == tok::l_paren || kind == tok::l_square) {
        open.push_back(Bracket::Round);
    } else if (kind == tok::l_brace) {
        bool is_array_literal = before_last == tok::r_square && last == tok::r_paren;
        open.push_back(is_in_list || last == tok::equal || is_array_literal ? Bracket::List : Bracket::Block);
    } else if ((kind == tok::r_paren || kind == tok::r_square || kind == tok::r_brace) && !open.empty()) {
        open.pop_back();
    }
    bool ends_expression = kind == tok::semi || kind == tok::l_brace || kind == tok::r_brace ||
                           (is_in_list && kind == tok::comma);
    expression_tokens = ends_expression ? 0 : expression_tokens + 1;
    before_last = last;
    last = kind;
}

void Guard::check_nesting(const clang::Token &token) const {
    const clang::Scope *scope = compiler.hasSema() ? compiler.getSema().getCurScope() : nullptr;
    if (open.size() > DEEPEST_BRACKETS)
        refuse(token.getLocation(), "brackets nest deeper than the limit of " + Twine(DEEPEST_BRACKETS) +
                                        "; move inner parts to variables or functions");
    if (scope && scope->getDepth() > scopes_in_statement * (DEEPEST_STATEMENTS + 1))
        refuse(token.getLocation(), "statements nest deeper than the limit of " + Twine(DEEPEST_STATEMENTS) +
                                        "; use a switch or a table, or move inner parts to functions");
    if (expression_tokens > MOST_EXPRESSION_TOKENS)
        refuse(token.getLocation(), "this expression is longer than the limit of " +
                                        Twine(MOST_EXPRESSION_TOKENS) + " tokens; divide it into statements");
}

bool Guard::observe(const clang::Token &token) {
    add_steps(token);
    if (is_stack_low())
        refuse(token.getLocation(), "this nests deeper than the limit of the parser's stack; divide it");
    unsigned parsed = compiler.getPreprocessor().getTokenCount();
    if (parsed == tokens)
        return false;
    tokens = parsed;
    if (tokens > MOST_TOKENS)
        refuse(token.getLocation(), "with its headers and macros, the file passes the limit of " +
                                        Twine(MOST_TOKENS) + " tokens here; divide it");
    check_errors();
    return true;
}

void Guard::follow(const clang::Token &token) {
    // Clang 19 never returns from this.
    if (last == tok::l_paren && token.is(tok::coloncolon))
        refuse(token.getLocation(),
               "'::' is not an operator of C; remove it, or compile this file yourself as C++");
    follow_brackets(token);
    check_nesting(token);
}

} // namespace frontend
