#include "clauses.h"

#include "fixes.h"
#include "ir/node.h"
#include "lines.h"
#include "spelling.h"
#include "support/diagnostics.h"
#include "support/input_limits.h"
#include "tokens.h"

#include <clang/Lex/TokenConcatenation.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace frontend {
namespace {

namespace tok = clang::tok;
using llvm::StringRef;
using Words = llvm::ArrayRef<StringRef>;

// In the order of PragmaKind, of the APPLIES_TO bits and of the ATTRIBUTE bits.
constexpr StringRef directive_names[] = {"parallelRegion", "domainDependant", "library"};
constexpr StringRef target_names[] = {"CPU", "GPU"};
constexpr StringRef attribute_names[] = {"autoDom", "transferHere", "present", "host"};

constexpr StringRef region_clauses[] = {"domName",   "domSize", "appliesTo",
                                        "reduction", "private", "template"};
constexpr StringRef dependant_clauses[] = {"domName", "domSize", "attribute"};

// Whether the language expects this word here. It is then no macro: `-DGPU` leaves `appliesTo(GPU)` alone.
bool is_keyword(StringRef word, Tokens before, int depth, StringRef clause) {
    if (depth == 0)
        return llvm::is_contained(directive_names, word) || llvm::is_contained(region_clauses, word) ||
               llvm::is_contained(dependant_clauses, word);
    if (clause == "reduction")
        return depth == 1 && before.back().is(tok::l_paren) && (word == "min" || word == "max");
    return (clause == "appliesTo" && llvm::is_contained(target_names, word)) ||
           (clause == "attribute" && llvm::is_contained(attribute_names, word));
}

// A word, and what stands in the parentheses after it.
struct Clause {
    clang::Token word;
    Tokens arguments;

    std::string name() const {
        return word_of(word).str();
    }
};

class Reader {
  public:
    Reader(clang::Preprocessor &preprocessor, clang::SourceLocation location)
        : preprocessor(preprocessor), line(read_line(preprocessor, is_keyword)), rest(line) {
        pragma.location = location;
    }
    std::optional<Pragma> read();

  private:
    void error(const clang::Token &token, const llvm::Twine &message) const;
    std::string quoted(Tokens tokens) const;
    void report_unknown(const char *noun, Tokens word, Words known) const;
    std::optional<Clause> take_clause();
    bool is_allowed(const clang::Token &word);
    void read_clause(const Clause &clause);
    std::vector<Tokens> list(const Clause &clause) const;
    std::vector<clang::Token> names(const Clause &clause) const;
    unsigned flags(const Clause &clause, Words known, const char *noun) const;
    void read_sizes(const Clause &clause);
    void read_template(const Clause &clause);
    void read_reduction(const Clause &clause);
    void read_items(const Clause &clause, Operator op, std::vector<ItemSyntax> &items) const;
    bool read_section(const Clause &clause, Tokens section, ItemSyntax &item) const;
    void check_clauses_agree() const;

    clang::Preprocessor &preprocessor;
    std::vector<clang::Token> line;
    Tokens rest;
    Pragma pragma;
    llvm::StringMap<clang::Token> seen;
};

void Reader::error(const clang::Token &token, const llvm::Twine &message) const {
    report_error(locate(preprocessor.getSourceManager(), token.getLocation()), "%s", message.str().c_str());
}

std::string Reader::quoted(Tokens tokens) const {
    return "'" + text_of(preprocessor, tokens) + "'";
}

void Reader::report_unknown(const char *noun, Tokens word, Words known) const {
    const char *guess = nearest(text_of(preprocessor, word), known);
    std::string choices = "; expected one of: " + llvm::join(known, " ");
    error(word.front(),
          llvm::Twine("unknown ") + noun + " " + quoted(word) + did_you_mean(guess, choices.c_str()));
    report_guess(preprocessor, word.front(), word.size() == 1 ? guess : nullptr);
}

std::optional<Clause> Reader::take_clause() {
    clang::Token word = rest.front();
    rest = rest.drop_front();
    if (rest.empty() || rest.front().isNot(tok::l_paren)) {
        error(word, "expected '(' after " + word_of(word));
        return std::nullopt;
    }
    size_t closing = find_closing(rest);
    if (closing == rest.size() || rest[closing].isNot(tok::r_paren)) {
        error(word, "expected ')' to close " + word_of(word) +
                        "; a pragma goes on to the next line only after a backslash");
        rest = {};
        return std::nullopt;
    }
    Clause clause = {word, rest.slice(1, closing - 1)};
    rest = rest.drop_front(closing + 1);
    return clause;
}

bool Reader::is_allowed(const clang::Token &word) {
    StringRef name = word_of(word);
    bool is_region = pragma.kind == PragmaKind::Region;
    Words known = is_region ? Words(region_clauses) : Words(dependant_clauses);
    Words foreign = is_region ? Words(dependant_clauses) : Words(region_clauses);
    if (name == "startAt" || name == "endAt")
        error(word, name + " is not needed: the loops carry the bounds; remove the clause");
    else if (name.empty())
        error(word, "expected a clause, found " + quoted(word));
    else if (!llvm::is_contained(known, name) && llvm::is_contained(foreign, name))
        error(word,
              name + " is a clause of " + directive_names[is_region ? 1 : 0] + ", not of " + pragma.name());
    else if (!llvm::is_contained(known, name))
        report_unknown("clause", word, known);
    else if (!seen.try_emplace(name, word).second && name != "reduction" && name != "private")
        error(word, name + " is given twice; keep one such clause");
    else
        return true;
    return false;
}

std::vector<Tokens> Reader::list(const Clause &clause) const {
    std::vector<Tokens> items = split(clause.arguments, tok::comma);
    auto is_empty = [](Tokens item) { return item.empty(); };
    if (llvm::any_of(items, is_empty))
        error(clause.word, clause.name() + (items.size() == 1 ? " lists nothing" : " has an empty item"));
    llvm::erase_if(items, is_empty);
    return items;
}

std::vector<clang::Token> Reader::names(const Clause &clause) const {
    std::vector<clang::Token> names;
    llvm::StringSet<> earlier;
    for (Tokens item : list(clause)) {
        if (item.size() > 1 || item.front().isNot(tok::identifier))
            error(item.front(), "expected a name in " + clause.name() + ", found " + quoted(item));
        else if (!earlier.insert(word_of(item.front())).second)
            error(item.front(), quoted(item) + " is named twice in " + clause.name());
        else
            names.push_back(item.front());
    }
    return names;
}

unsigned Reader::flags(const Clause &clause, Words known, const char *noun) const {
    unsigned bits = 0;
    for (const clang::Token &name : names(clause)) {
        const StringRef *place = llvm::find(known, word_of(name));
        if (place == known.end())
            report_unknown(noun, name, known);
        else
            bits |= 1U << (place - known.begin());
    }
    return bits;
}

void Reader::read_sizes(const Clause &clause) {
    for (Tokens item : list(clause)) {
        if (split(item, tok::colon).size() > 1)
            error(item.front(),
                  "domSize takes counts, not ranges such as " + quoted(item) + "; give the number of points");
        else
            pragma.sizes.push_back({item});
    }
}

void Reader::read_template(const Clause &clause) {
    if (clause.arguments.size() == 1 && clause.arguments.front().is(tok::identifier))
        pragma.directive->template_name = intern(word_of(clause.arguments.front()));
    else
        error(clause.word, "template takes one identifier, as in template(diffusion), but has " +
                               quoted(clause.arguments));
}

void Reader::read_reduction(const Clause &clause) {
    std::vector<Tokens> parts = split(clause.arguments, tok::colon);
    if (parts.size() != 2 || parts[0].empty()) {
        error(clause.word, "expected an operator, a colon and variables, as in reduction(+: sum)");
        return;
    }
    std::string spelling = text_of(preprocessor, parts[0]);
    std::vector<StringRef> known;
    for (Operator op : reduction_operators) {
        known.emplace_back(operator_spelling(op));
        if (spelling == known.back()) {
            read_items({clause.word, parts[1]}, op, pragma.reductions);
            return;
        }
    }
    if (spelling != "-") {
        report_unknown("reduction operator", parts[0], known);
        return;
    }
    error(parts[0].front(), "unknown reduction operator '-'; did you mean '+'? It covers '-=' too");
    report_guess(preprocessor, parts[0].front(), "+");
}

bool Reader::read_section(const Clause &clause, Tokens section, ItemSyntax &item) const {
    if (clause.name() == "domainDependant") {
        error(section.front(), "domainDependant takes whole arrays; give their lengths in domSize");
        return false;
    }
    size_t closing = find_closing(section);
    std::vector<Tokens> parts = split(section.take_front(closing).drop_front(), tok::colon);
    if (closing + 1 != section.size() || parts.size() != 2 || parts[1].empty() ||
        item.target.tokens.empty()) {
        error(section.front(), "malformed section " + quoted(section) + " in " + clause.name() +
                                   "; write one [start:length] at the end, as in flux[0:nz]");
        return false;
    }
    item.start.tokens = parts[0];
    item.length.tokens = parts[1];
    return true;
}

void Reader::read_items(const Clause &clause, Operator op, std::vector<ItemSyntax> &items) const {
    for (Tokens tokens : list(clause)) {
        size_t section = find_section(tokens);
        ItemSyntax item = {op, {tokens.take_front(section)}, {}, {}};
        if (section == tokens.size() || read_section(clause, tokens.drop_front(section), item))
            items.push_back(std::move(item));
    }
}

void Reader::read_clause(const Clause &clause) {
    std::string name = clause.name();
    if (name == "domName")
        for (const clang::Token &loop : names(clause))
            g_ptr_array_add(pragma.directive->names, const_cast<char *>(intern(word_of(loop))));
    else if (name == "domSize")
        read_sizes(clause);
    else if (name == "appliesTo")
        pragma.directive->applies_to = flags(clause, target_names, "appliesTo target");
    else if (name == "attribute")
        pragma.directive->attributes = flags(clause, attribute_names, "attribute");
    else if (name == "template")
        read_template(clause);
    else if (name == "reduction")
        read_reduction(clause);
    else if (name == "private")
        read_items(clause, OP_NONE, pragma.privates);
    else if (name == "domainDependant")
        read_items(clause, OP_NONE, pragma.arrays);
    else
        pragma.functions = names(clause);
}

void Reader::check_clauses_agree() const {
    unsigned attributes = pragma.directive->attributes;
    size_t names = pragma.directive->names->len;
    size_t sizes = pragma.sizes.size();
    bool is_region = pragma.kind == PragmaKind::Region;
    bool sizes_outermost_loop = is_region && names == 0 && sizes == 1;
    if (sizes > 0 && sizes != names && !sizes_outermost_loop)
        error(seen.lookup("domSize"), "domSize has " + llvm::Twine(sizes) +
                                          (sizes == 1 ? " size" : " sizes") + ", but domName has " +
                                          llvm::Twine(names) + "; give one for each name");
    if (!is_region && names > 0 && sizes == 0 && !(attributes & ATTRIBUTE_AUTO_DOM))
        error(seen.lookup("domName"),
              "domName states no shape by itself; add domSize, or attribute(autoDom)");
    if ((attributes & ATTRIBUTE_HOST) && (attributes & (ATTRIBUTE_PRESENT | ATTRIBUTE_TRANSFER_HERE)))
        error(seen.lookup("attribute"),
              "the attribute host contradicts present and transferHere; remove one");
}

std::optional<Pragma> Reader::read() {
    int earlier_errors = error_count();
    pragma.directive = new_directive(locate(preprocessor.getSourceManager(), pragma.location));
    if (rest.empty()) {
        report_error(pragma.directive->location,
                     "expected parallelRegion, domainDependant or library after 'hybrid'");
        return std::nullopt;
    }
    if (rest.size() > MOST_PRAGMA_TOKENS) {
        report_error(pragma.directive->location,
                     "this pragma is longer than the limit of %d tokens; shorten it", MOST_PRAGMA_TOKENS);
        return std::nullopt;
    }
    const StringRef *name = llvm::find(directive_names, word_of(rest.front()));
    if (name == std::end(directive_names)) {
        report_unknown("directive", rest.front(), directive_names);
        return std::nullopt;
    }
    const clang::SourceManager &sources = preprocessor.getSourceManager();
    if (is_editable(sources, line.back().getLocation()))
        pragma.directive->end = locate(sources, line.back().getEndLoc());
    pragma.kind = static_cast<PragmaKind>(name - directive_names);
    // In a marker it could follow a parenthesis, out of sight of `Guard::follow`.
    const auto *scope =
        llvm::find_if(rest, [](const clang::Token &token) { return token.is(tok::coloncolon); });
    if (scope != rest.end()) {
        error(*scope, "'::' has no meaning in a pragma; write one colon, or none");
        return std::nullopt;
    }
    if (pragma.kind == PragmaKind::Region)
        rest = rest.drop_front();
    else if (std::optional<Clause> subjects = take_clause())
        read_clause(*subjects);
    if (pragma.kind == PragmaKind::Library && !rest.empty() && error_count() == earlier_errors)
        error(rest.front(), "library takes no clauses, but is followed by " + quoted(rest));
    while (pragma.kind != PragmaKind::Library && !rest.empty()) {
        if (rest.front().is(tok::comma)) {
            rest = rest.drop_front();
        } else if (!is_allowed(rest.front())) {
            size_t length =
                rest.size() > 1 && rest[1].is(tok::l_paren) ? find_closing(rest.drop_front()) + 2 : 1;
            rest = rest.drop_front(std::min(length, rest.size()));
        } else if (std::optional<Clause> clause = take_clause()) {
            read_clause(*clause);
        }
    }
    if (error_count() == earlier_errors)
        check_clauses_agree();
    pragma.own_errors_since(earlier_errors);
    return std::move(pragma);
}

} // namespace

Directive *new_directive(Location location) {
    Directive *directive = ARENA_NEW(Directive);
    directive->location = location;
    for (GPtrArray **list :
         {&directive->names, &directive->sizes, &directive->reductions, &directive->privates,
          &directive->arrays, &directive->own_objects, &directive->copied})
        *list = g_ptr_array_new();
    directive->applies_to = APPLIES_TO_CPU | APPLIES_TO_GPU;
    return directive;
}

const char *Pragma::name() const {
    return directive->is_from_openmp ? "this OpenMP loop pragma"
                                     : intern(directive_names[static_cast<int>(kind)]);
}

void Pragma::own_errors_since(int earlier_errors) {
    if (kind == PragmaKind::Region)
        own_errors += error_count() - earlier_errors;
    directive->is_faulty = own_errors > 0;
}

bool Pragma::may_borrow_sizes() const {
    return !(directive->applies_to & APPLIES_TO_CPU) || (directive->attributes & ATTRIBUTE_AUTO_DOM);
}

std::optional<Pragma> read_pragma(clang::Preprocessor &preprocessor, clang::SourceLocation location) {
    return Reader(preprocessor, location).read();
}

std::string text_of(const clang::Preprocessor &preprocessor, Tokens tokens,
                    llvm::function_ref<std::string(const clang::Token &)> spell) {
    clang::TokenConcatenation concatenation(preprocessor);
    std::string text;
    for (size_t n = 0; n < tokens.size(); n++) {
        if (n > 0 && (tokens[n].hasLeadingSpace() ||
                      concatenation.AvoidConcat(tokens[n > 1 ? n - 2 : 0], tokens[n - 1], tokens[n])))
            text += ' ';
        text += spell ? spell(tokens[n]) : preprocessor.getSpelling(tokens[n]);
    }
    return text;
}

} // namespace frontend
