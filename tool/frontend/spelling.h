// Strings that pass from C++ to the IR, and help with words that the user misspelt.
#pragma once

#include "support/suggestions.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringMap.h>

#include <string>
#include <vector>

namespace frontend {

// GLib's table has one lock, so each thread remembers its answers.
inline const char *intern(llvm::StringRef text) {
    thread_local llvm::StringMap<const char *> known;
    const char *&interned = known[text];
    if (!interned)
        interned = g_intern_string(text.str().c_str());
    return interned;
}

// The nearest of the known words, or null if none is near.
template <typename Words> const char *nearest(llvm::StringRef word, const Words &known) {
    auto list = llvm::map_to_vector(known, intern);
    list.push_back(nullptr);
    return nearest_word(intern(word), list.data());
}

} // namespace frontend
