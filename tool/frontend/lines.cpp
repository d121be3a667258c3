#include "lines.h"

namespace frontend {
namespace {

namespace tok = clang::tok;
using llvm::StringRef;

int depth_change(const clang::Token &token) {
    return token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace) -
           token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
}

std::vector<clang::Token> lex_line(clang::Preprocessor &preprocessor, KeywordTest is_keyword) {
    std::vector<clang::Token> line;
    StringRef clause;
    for (int depth = 0;;) {
        clang::Token token{};
        preprocessor.LexUnexpandedToken(token);
        if (token.getIdentifierInfo() && !is_keyword(word_of(token), line, depth, clause)) {
            auto again = std::make_unique<clang::Token[]>(1);
            again[0] = token;
            preprocessor.EnterTokenStream(std::move(again), 1, /*DisableMacroExpansion=*/false,
                                          /*IsReinject=*/false);
            preprocessor.Lex(token);
        }
        if (token.isOneOf(tok::eod, tok::eof))
            return line;
        if (depth == 0 && token.getIdentifierInfo())
            clause = word_of(token);
        depth += depth_change(token);
        line.push_back(token);
    }
}

} // namespace

StringRef word_of(const clang::Token &token) {
    return token.getIdentifierInfo() ? token.getIdentifierInfo()->getName() : "";
}

// A pragma operator within the line would start a second pragma, or read past the line's end if it is
// malformed.
std::vector<clang::Token> read_line(clang::Preprocessor &preprocessor, KeywordTest is_keyword) {
    std::vector<clang::IdentifierInfo *> hidden;
    for (const char *name : {"_Pragma", "__pragma"})
        if (preprocessor.isMacroDefined(name))
            hidden.emplace_back(preprocessor.getIdentifierInfo(name))->setHasMacroDefinition(false);
    std::vector<clang::Token> line = lex_line(preprocessor, is_keyword);
    for (clang::IdentifierInfo *name : hidden)
        name->setHasMacroDefinition(true);
    return line;
}

size_t find_closing(Tokens tokens) {
    size_t n = 0;
    for (int depth = 0; n < tokens.size() && (depth += depth_change(tokens[n])) > 0;)
        n++;
    return n;
}

std::vector<Tokens> split(Tokens tokens, tok::TokenKind separator) {
    std::vector<Tokens> parts;
    size_t start = 0;
    int depth = 0;
    int open_questions = 0;
    for (size_t n = 0; n < tokens.size(); n++) {
        depth += depth_change(tokens[n]);
        if (depth != 0)
            continue;
        if (open_questions == 0 && tokens[n].is(separator)) {
            parts.push_back(tokens.slice(start, n - start));
            start = n + 1;
        } else if (tokens[n].is(tok::question)) {
            open_questions++;
        } else if (tokens[n].is(tok::colon) && open_questions > 0) {
            open_questions--;
        }
    }
    parts.push_back(tokens.drop_front(start));
    return parts;
}

size_t find_section(Tokens tokens) {
    for (size_t n = 0; n < tokens.size(); n++) {
        Tokens rest = tokens.drop_front(n);
        if (rest.front().is(tok::l_square) &&
            split(rest.take_front(find_closing(rest)).drop_front(), tok::colon).size() > 1)
            return n;
    }
    return tokens.size();
}

} // namespace frontend
