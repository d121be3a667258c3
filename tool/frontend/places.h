// Tells where a token stands. Clang's source manager searches all macro expansions for each answer, and we
// ask about every token and every node, so this keeps an index that answers at once.
#pragma once

#include "ir/ir.h"

#include <clang/Basic/SourceManager.h>

namespace frontend {

// For the occasional question.
Location locate(const clang::SourceManager &sources, clang::SourceLocation location);
const char *file_name(const clang::SourceManager &sources, llvm::StringRef name);

class Places {
  public:
    explicit Places(const clang::SourceManager &sources) : sources(sources) {
    }

    // One inclusion of a file, or one expansion of a macro or of its argument.
    struct Stretch {
        clang::SourceLocation start;
        clang::SourceLocation parent;   // where the macro's name or the parameter stood
        clang::SourceLocation spelling; // of the start
        clang::SourceLocation use;      // of the outermost macro
        int depth = 0;                  // in expansions
        bool is_argument = false;

        int offset_of(clang::SourceLocation location) const {
            return static_cast<int>(location.getRawEncoding() - start.getRawEncoding());
        }
        clang::SourceLocation spelling_of(clang::SourceLocation location) const {
            return spelling.getLocWithOffset(offset_of(location));
        }
    };

    // The reference lasts until the next call.
    const Stretch &stretch_of(clang::SourceLocation location);
    // As Clang's getExpansionLoc and getSpellingLoc.
    clang::SourceLocation expansion_of(clang::SourceLocation location);
    clang::SourceLocation spelling_of(clang::SourceLocation location);
    Location locate(clang::SourceLocation location);

  private:
    void catch_up();
    const Stretch &indexed_stretch(clang::SourceLocation location) const;

    const clang::SourceManager &sources;
    std::vector<Stretch> stretches;
    std::vector<unsigned> first_stretches; // for each page of offsets: the stretch in which it starts
    unsigned indexed_end = 0;

    // The line that was last asked for, and the place of its first byte.
    Location line_place = {};
    clang::SourceLocation line_begin, line_end;
};

} // namespace frontend
