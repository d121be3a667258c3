// Fix-its: the text that would mend the message before it.
#pragma once

#include <clang/Basic/Diagnostic.h>
#include <clang/Lex/Preprocessor.h>

namespace frontend {

// These say nothing of text that a macro made, that `#line` renumbered, or that spans lines.
void report_fix(const clang::Preprocessor &preprocessor, const clang::FixItHint &hint);
// The guess may be null.
void report_guess(const clang::Preprocessor &preprocessor, const clang::Token &word, const char *guess);

// Whether `locate` gives the very place in a file, so that an editor can change the text there.
bool is_editable(const clang::SourceManager &sources, clang::SourceLocation location);

} // namespace frontend
