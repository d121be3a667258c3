// The tokens of a pragma's line, and the ways to take them apart.
#pragma once

#include <clang/Lex/Preprocessor.h>

#include <vector>

namespace frontend {

using Tokens = llvm::ArrayRef<clang::Token>;
// Gets the tokens before the word, its depth in brackets, and the clause that it lies in.
using KeywordTest = bool(llvm::StringRef word, Tokens before, int depth, llvm::StringRef clause);

// Reads to the end of the line, and expands the macros that are no keywords.
std::vector<clang::Token> read_line(clang::Preprocessor &preprocessor, KeywordTest is_keyword);

// Empty unless the token is an identifier or a keyword of C.
llvm::StringRef word_of(const clang::Token &token);
// The index of the bracket that closes the first token, or the number of tokens.
size_t find_closing(Tokens tokens);
// Splits at the separators that are outside brackets and outside the middle of a `?:`.
std::vector<Tokens> split(Tokens tokens, clang::tok::TokenKind separator);
// The index of the first `[` that holds a colon, or the number of tokens.
size_t find_section(Tokens tokens);

} // namespace frontend
