// The syntax of OpenMP's loop directives, for --from-openmp. The passes read all other `omp` pragmas as text.
#include "clauses.h"

#include "fixes.h"
#include "ir/node.h"
#include "lines.h"
#include "spelling.h"
#include "support/diagnostics.h"
#include "support/input_limits.h"

namespace frontend {
namespace {

namespace tok = clang::tok;
using llvm::StringRef;

// In the order in which a combined directive has them.
constexpr StringRef construct_names[] = {"target", "teams", "distribute", "parallel", "for", "loop", "simd"};
constexpr StringRef read_clauses[] = {"collapse", "reduction", "private", "firstprivate", "lastprivate"};
// These say where and when iterations run, or what the translator finds by itself. The passes read `if`.
constexpr StringRef idle_clauses[] = {
    "schedule",    "nowait",        "shared",          "default",    "num_threads", "proc_bind",
    "order",       "allocate",      "copyin",          "aligned",    "safelen",     "simdlen",
    "nontemporal", "bind",          "dist_schedule",   "num_teams",  "device",      "thread_limit",
    "map",         "is_device_ptr", "has_device_addr", "defaultmap", "depend",      "uses_allocators",
    "if"};

bool is_openmp_keyword(StringRef word, Tokens before, int depth, StringRef clause) {
    if (depth == 0)
        return word == "omp" || llvm::is_contained(construct_names, word) ||
               llvm::is_contained(read_clauses, word);
    return clause == "reduction" && before.back().is(tok::l_paren) && (word == "min" || word == "max");
}

class OpenmpReader {
  public:
    OpenmpReader(clang::Preprocessor &preprocessor, clang::SourceLocation location)
        : preprocessor(preprocessor), line(read_line(preprocessor, is_openmp_keyword)), rest(line) {
        pragma.location = location;
    }
    std::optional<Pragma> read();
    std::string text() const {
        return text_of(preprocessor, line);
    }

  private:
    void error(const clang::Token &token, const llvm::Twine &message) const;
    bool take_loop_directive();
    void take_clause();
    void report_unknown(const clang::Token &word) const;
    void read_clause(const clang::Token &word, Tokens arguments);
    void read_reduction(const clang::Token &word, Tokens arguments);
    void read_items(const clang::Token &word, Tokens list, Operator op, std::vector<ItemSyntax> &items) const;

    clang::Preprocessor &preprocessor;
    std::vector<clang::Token> line;
    Tokens rest;
    Pragma pragma;
};

void OpenmpReader::error(const clang::Token &token, const llvm::Twine &message) const {
    report_error(locate(preprocessor.getSourceManager(), token.getLocation()), "%s", message.str().c_str());
}

bool OpenmpReader::take_loop_directive() {
    bool divides_loop = false;
    rest = rest.drop_front();
    for (StringRef name : construct_names)
        if (!rest.empty() && word_of(rest.front()) == name) {
            divides_loop |= name == "for" || name == "loop" || name == "distribute";
            rest = rest.drop_front();
        }
    return divides_loop;
}

// A section is contiguous, so its first dimension covers the others. One without a length ends with its
// array.
void OpenmpReader::read_items(const clang::Token &word, Tokens list, Operator op,
                              std::vector<ItemSyntax> &items) const {
    for (Tokens tokens : split(list, tok::comma)) {
        size_t start = find_section(tokens);
        if (start == 0) {
            error(word, "expected a variable in " + word_of(word));
            continue;
        }
        ItemSyntax &item = items.emplace_back(ItemSyntax{op, {tokens.take_front(start)}, {}, {}});
        Tokens section = tokens.drop_front(start);
        if (section.empty())
            continue;
        std::vector<Tokens> parts = split(section.take_front(find_closing(section)).drop_front(), tok::colon);
        if (!parts[1].empty()) {
            item.start.tokens = parts[0];
            item.length.tokens = parts[1];
        }
    }
}

void OpenmpReader::read_reduction(const clang::Token &word, Tokens arguments) {
    std::vector<Tokens> parts = split(arguments, tok::colon);
    if (parts.size() != 2 || parts[0].empty()) {
        error(word, "expected an operator, a colon and variables, as in reduction(+: sum)");
        return;
    }
    std::vector<Tokens> heads = split(parts[0], tok::comma);
    if (heads.size() > 1 && word_of(parts[0].front()) != "default") {
        error(parts[0].front(), "a region has no '" + text_of(preprocessor, heads[0]) +
                                    "' reduction; compute the terms here, and combine them in a serial loop");
        return;
    }
    std::string spelling = text_of(preprocessor, heads.back());
    for (Operator op : reduction_operators)
        if (spelling == operator_spelling(op) || (spelling == "-" && op == OP_ADD)) {
            read_items(word, parts[1], op, pragma.reductions);
            return;
        }
    error(parts[0].front(), "a region cannot use the declared reduction '" + spelling +
                                "'; reduce each number with one of + * min max & | ^ && ||");
}

void OpenmpReader::read_clause(const clang::Token &word, Tokens arguments) {
    StringRef name = word_of(word);
    Tokens unmodified = split(arguments, tok::colon).back();
    if (arguments.empty())
        error(word, "expected '(', arguments and ')' after " + name);
    else if (name == "collapse")
        pragma.collapse.tokens = arguments;
    else if (name == "reduction")
        read_reduction(word, arguments);
    else
        read_items(word, unmodified, OP_NONE, name == "private" ? pragma.privates : pragma.copies);
}

void OpenmpReader::report_unknown(const clang::Token &word) const {
    std::vector<StringRef> known(std::begin(read_clauses), std::end(read_clauses));
    llvm::append_range(known, idle_clauses);
    std::string spelling = text_of(preprocessor, word);
    const char *guess = nearest(spelling, known);
    error(word, "unknown OpenMP clause '" + spelling + "'" + did_you_mean(guess, "; remove it"));
    report_guess(preprocessor, word, guess);
}

void OpenmpReader::take_clause() {
    clang::Token word = rest.front();
    StringRef name = word_of(word);
    rest = rest.drop_front();
    Tokens arguments;
    if (!rest.empty() && rest.front().is(tok::l_paren) && word.isNot(tok::comma)) {
        size_t closing = find_closing(rest);
        if (closing == rest.size()) {
            error(word, "expected ')' to close " + name +
                            "; a pragma goes on to the next line only after a backslash");
            rest = {};
            return;
        }
        arguments = rest.slice(1, closing - 1);
        rest = rest.drop_front(closing + 1);
    }
    if (llvm::is_contained(read_clauses, name))
        read_clause(word, arguments);
    else if (name == "ordered")
        error(word, "the iterations of a region cannot be 'ordered'; move the ordered part to a serial loop "
                    "after this one");
    else if (name == "linear")
        error(word, "a region has no 'linear' variables; compute each from the loop's variable, in the loop");
    else if (word.isNot(tok::comma) && !llvm::is_contained(idle_clauses, name))
        report_unknown(word);
}

std::optional<Pragma> OpenmpReader::read() {
    if (!take_loop_directive())
        return std::nullopt;
    int earlier_errors = error_count();
    const clang::SourceManager &sources = preprocessor.getSourceManager();
    pragma.directive = new_directive(locate(sources, pragma.location));
    pragma.directive->is_from_openmp = true;
    if (is_editable(sources, line.back().getLocation()))
        pragma.directive->end = locate(sources, line.back().getEndLoc());
    if (rest.size() > MOST_PRAGMA_TOKENS) {
        report_error(pragma.directive->location,
                     "this pragma is longer than the limit of %d tokens; shorten it", MOST_PRAGMA_TOKENS);
        return std::nullopt;
    }
    while (!rest.empty())
        take_clause();
    pragma.own_errors_since(earlier_errors);
    return std::move(pragma);
}

} // namespace

OpenmpLine read_openmp_pragma(clang::Preprocessor &preprocessor, clang::SourceLocation location) {
    OpenmpReader reader(preprocessor, location);
    return {reader.text(), reader.read()};
}

} // namespace frontend
