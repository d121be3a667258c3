#include "fixes.h"

#include "support/diagnostics.h"
#include "tokens.h"

namespace frontend {

bool is_editable(const clang::SourceManager &sources, clang::SourceLocation location) {
    if (location.isInvalid() || location.isMacroID() ||
        !sources.getFileEntryRefForID(sources.getFileID(location)))
        return false;
    clang::PresumedLoc named = sources.getPresumedLoc(location);
    clang::PresumedLoc real = sources.getPresumedLoc(location, /*UseLineDirectives=*/false);
    return named.getLine() == real.getLine() && llvm::StringRef(named.getFilename()) == real.getFilename();
}

void report_fix(const clang::Preprocessor &preprocessor, const clang::FixItHint &hint) {
    const clang::SourceManager &sources = preprocessor.getSourceManager();
    if (!is_editable(sources, hint.RemoveRange.getBegin()) ||
        !is_editable(sources, hint.RemoveRange.getEnd()) || hint.InsertFromRange.isValid() ||
        llvm::StringRef(hint.CodeToInsert).contains('\n'))
        return;
    clang::CharSourceRange range =
        clang::Lexer::getAsCharRange(hint.RemoveRange, sources, preprocessor.getLangOpts());
    Location begin = locate(sources, range.getBegin());
    Location end = locate(sources, range.getEnd());
    if (begin.line == end.line)
        ::report_fix(begin, end.column - begin.column, hint.CodeToInsert.c_str());
}

void report_guess(const clang::Preprocessor &preprocessor, const clang::Token &word, const char *guess) {
    if (guess)
        report_fix(preprocessor, clang::FixItHint::CreateReplacement(word.getLocation(), guess));
}

} // namespace frontend
