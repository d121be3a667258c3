#include "places.h"

#include "spelling.h"

namespace frontend {
namespace {

using clang::SourceLocation;
using llvm::StringRef;

constexpr llvm::StringLiteral byte_order_mark = "\xef\xbb\xbf";

// Files and expansions lie end to end in one space of offsets. A location is an offset and this flag.
constexpr unsigned macro_flag = 1U << 31;
constexpr unsigned page_size = 64;
// How far we look for the end of a line, which a generated table can make megabytes long.
constexpr size_t line_reach = 256;

unsigned offset_in_unit(SourceLocation location) {
    return location.getRawEncoding() & ~macro_flag;
}

} // namespace

// Beside `main.c`, Clang finds `./model.h` and GCC finds `model.h`.
const char *file_name(const clang::SourceManager &sources, StringRef name) {
    clang::OptionalFileEntryRef main = sources.getFileEntryRefForID(sources.getMainFileID());
    if (main && !main->getName().starts_with("./"))
        name.consume_front("./");
    return intern(name);
}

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

void Places::catch_up() {
    for (unsigned index = stretches.size(), count = sources.local_sloc_entry_size(); index < count; index++) {
        const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(index);
        Stretch stretch;
        stretch.start = SourceLocation::getFromRawEncoding(entry.getOffset());
        // Clang's first entry only takes up the offset of an invalid location.
        if (index > 0 && entry.isExpansion()) {
            const clang::SrcMgr::ExpansionInfo &expansion = entry.getExpansion();
            SourceLocation parent = expansion.getExpansionLocStart();
            const Stretch &outer = indexed_stretch(parent);
            stretch = {SourceLocation::getFromRawEncoding(entry.getOffset() | macro_flag),
                       parent,
                       expansion.getSpellingLoc(),
                       parent.isMacroID() ? outer.use : parent,
                       outer.depth + 1,
                       expansion.isMacroArgExpansion()};
        }
        stretches.push_back(stretch);
        indexed_end = index + 1 < count ? sources.getLocalSLocEntry(index + 1).getOffset()
                                        : sources.getNextLocalOffset();
        while (first_stretches.size() * page_size < indexed_end)
            first_stretches.push_back(index);
    }
}

const Places::Stretch &Places::indexed_stretch(SourceLocation location) const {
    unsigned offset = offset_in_unit(location);
    size_t index = first_stretches[offset / page_size];
    while (index + 1 < stretches.size() && offset_in_unit(stretches[index + 1].start) <= offset)
        index++;
    return stretches[index];
}

const Places::Stretch &Places::stretch_of(SourceLocation location) {
    if (offset_in_unit(location) >= indexed_end)
        catch_up();
    return indexed_stretch(location);
}

SourceLocation Places::expansion_of(SourceLocation location) {
    return location.isMacroID() ? stretch_of(location).use : location;
}

SourceLocation Places::spelling_of(SourceLocation location) {
    while (location.isMacroID())
        location = stretch_of(location).spelling_of(location);
    return location;
}

Location Places::locate(SourceLocation location) {
    while (location.isMacroID()) {
        const Stretch &stretch = stretch_of(location);
        location = stretch.is_argument ? stretch.spelling_of(location) : stretch.parent;
    }
    if (location.isInvalid())
        return {};
    if (location < line_begin || !(location < line_end)) {
        auto [file, offset] = sources.getDecomposedLoc(location);
        line_place = frontend::locate(sources, location);
        int before = std::max(line_place.column - 1, 0);
        StringRef rest = sources.getBufferData(file).substr(offset, line_reach);
        rest = rest.take_until([](char byte) { return byte == '\n' || byte == '\r'; });
        line_begin = location.getLocWithOffset(-before);
        line_end = location.getLocWithOffset(static_cast<int>(rest.size()));
        line_place.column -= before;
    }
    Location place = line_place;
    place.column += static_cast<int>(location.getRawEncoding() - line_begin.getRawEncoding());
    return place;
}

} // namespace frontend
