#include "markers.h"

#include "fixes.h"
#include "spelling.h"
#include "support/arena.h"
#include "support/diagnostics.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>

namespace frontend {
namespace {

namespace tok = clang::tok;
using clang::SourceLocation;

// The identifiers that are looked up in the scope: not members, tags or builtins.
std::vector<const clang::Token *> ordinary_names(const Phrase &phrase) {
    std::vector<const clang::Token *> names;
    const clang::Token *before = nullptr;
    bool is_in_offsetof = false;
    for (const clang::Token &token : phrase.tokens) {
        is_in_offsetof =
            token.is(tok::kw___builtin_offsetof) || (is_in_offsetof && token.isNot(tok::r_paren));
        bool is_qualified =
            before && before->isOneOf(tok::period, tok::arrow, tok::kw_struct, tok::kw_union, tok::kw_enum);
        if (token.is(tok::identifier) && !is_qualified && !is_in_offsetof &&
            !token.getIdentifierInfo()->getName().starts_with("__builtin_"))
            names.push_back(&token);
        before = &token;
    }
    return names;
}

} // namespace

void report_misplaced(const Pragma &pragma) {
    report_error(pragma.directive->location, "%s stands inside a statement or declaration; move it %s",
                 pragma.name(),
                 pragma.kind == PragmaKind::Region ? "before a loop or block" : "between two of them");
}

Markers::Markers(clang::CompilerInstance &compiler, const TokenRecorder &tokens)
    : PragmaHandler("hybrid"), compiler(compiler), preprocessor(compiler.getPreprocessor()), tokens(tokens) {
}

Pragma *Markers::pragma_at(SourceLocation location) {
    auto place = pragmas.find(location);
    return place == pragmas.end() ? nullptr : &place->second;
}

void Markers::link_library_names(Linker &linker) const {
    const clang::SourceManager &sources = compiler.getSourceManager();
    for (const clang::Token &name : library_names)
        linker.add_library_name({preprocessor.getSpelling(name), locate(sources, name.getLocation()),
                                 is_editable(sources, name.getLocation())});
}

int Markers::clause_errors() const {
    int count = 0;
    for (const auto &[location, pragma] : pragmas)
        count += pragma.own_errors;
    return count;
}

// The first token of the label, `case` or `default` that ends at this colon.
int Markers::label_start(int colon) const {
    int open_colons = 0; // of `?:` in the value of a case, or of earlier labels
    for (int n = colon - 1; n > 0 && tokens.kind_at(n) != tok::semi; n--) {
        if (tokens.kind_at(n) == tok::kw_case && open_colons == 0)
            return n;
        open_colons += (tokens.kind_at(n) == tok::colon) - (tokens.kind_at(n) == tok::question);
    }
    return tokens.previous(colon);
}

Markers::Position Markers::position_of(int index) const {
    int before = tokens.previous(index);
    switch (tokens.kind_at(before)) {
    case tok::eof:
    case tok::semi:
    case tok::l_brace:
    case tok::r_brace:
        return Position::Between;
    case tok::r_paren:
    case tok::kw_else:
    case tok::kw_do:
        return Position::SoleBody;
    case tok::colon:
        return position_of(label_start(before));
    default:
        return Position::Misplaced;
    }
}

void Markers::add(llvm::StringRef keyword, SourceLocation location) {
    clang::IdentifierInfo *identifier = preprocessor.getIdentifierInfo(keyword);
    add({identifier->getTokenID()}, location);
    marker.back().setIdentifierInfo(identifier);
}

void Markers::add(std::initializer_list<tok::TokenKind> punctuation, SourceLocation location) {
    for (tok::TokenKind kind : punctuation) {
        clang::Token &token = marker.emplace_back();
        token.startToken();
        token.setKind(kind);
        token.setLocation(location);
    }
}

// Reinjected tokens bypass `observe`.
void Markers::inject() {
    auto stream = std::make_unique<clang::Token[]>(marker.size());
    for (auto [n, token] : llvm::enumerate(marker)) {
        stream[n] = token;
        stream[n].setFlagValue(clang::Token::IsReinjected, !half_marked || n + 1 < marker.size());
    }
    preprocessor.EnterTokenStream(std::move(stream), marker.size(), /*DisableMacroExpansion=*/true,
                                  /*IsReinject=*/!half_marked);
    marker.clear();
}

void Markers::HandlePragma(clang::Preprocessor & /*preprocessor*/, clang::PragmaIntroducer introducer,
                           clang::Token & /*hybrid*/) {
    std::optional<Pragma> pragma = read_pragma(preprocessor, introducer.Loc);
    if (!pragma)
        return;
    llvm::append_range(library_names, pragma->functions);
    if (pragma->kind != PragmaKind::Library)
        mark(std::move(*pragma));
}

std::string Markers::read_openmp(SourceLocation location) {
    OpenmpLine line = read_openmp_pragma(preprocessor, location);
    if (line.loop)
        mark(std::move(*line.loop));
    return line.text;
}

void Markers::mark(Pragma pragma) {
    SourceLocation location = pragma.location;
    pragma.directive->token = tokens.index_of(location);
    Position position = position_of(pragma.directive->token);
    if (!pragma.directive->token) {
        report_error(pragma.directive->location,
                     "%s stands in a system header, which is not translated; name its folder with -I",
                     pragma.name());
    } else if (position == Position::Misplaced) {
        report_misplaced(pragma);
    } else {
        half_marked = &(pragmas[location] = std::move(pragma));
        add(position == Position::Between ? "_Static_assert" : "if", location);
        add({tok::l_paren}, location);
        add("sizeof", location);
        add({tok::l_paren}, location);
        inject();
    }
}

bool Markers::observe(const clang::Token &token) {
    if (!half_marked) {
        if (just_marked && token.is(tok::kw_else))
            report_misplaced(*just_marked);
        just_marked = nullptr;
        return false;
    }
    Pragma &pragma = *(just_marked = std::exchange(half_marked, nullptr));
    check_scope(pragma);
    add_operands(pragma);
    add("sizeof", pragma.location);
    add({tok::l_paren}, pragma.location);
    add("int", pragma.location);
    add({tok::r_paren, tok::r_paren, tok::r_paren, tok::semi}, pragma.location);
    if (position_of(pragma.directive->token) == Position::SoleBody)
        add("else", pragma.location);
    inject();
    return true;
}

void Markers::check_scope(const Pragma &pragma) const {
    const clang::DeclContext *context = compiler.getSema().CurContext;
    if (context->isRecord())
        report_misplaced(pragma);
    else if (pragma.kind == PragmaKind::Region && !context->isFunctionOrMethod())
        report_error(pragma.directive->location,
                     "%s stands outside a function; move it before a loop or block in one", pragma.name());
}

const clang::NamedDecl *Markers::look_up(const clang::Token &name) const {
    clang::Sema &sema = compiler.getSema();
    return sema.LookupSingleName(sema.getCurScope(), name.getIdentifierInfo(), name.getLocation(),
                                 clang::Sema::LookupOrdinaryName);
}

const clang::Token *Markers::first_unknown_name(const Phrase &phrase) const {
    for (const clang::Token *name : ordinary_names(phrase))
        if (!look_up(*name))
            return name;
    return nullptr;
}

void Markers::report_unknown(const clang::Token &name, const char *clause) const {
    std::vector<llvm::StringRef> known;
    for (const clang::Scope *scope = compiler.getSema().getCurScope(); scope; scope = scope->getParent()) {
        size_t inner = known.size();
        for (const clang::Decl *declaration : scope->decls())
            if (llvm::isa<clang::VarDecl, clang::EnumConstantDecl>(declaration) &&
                tokens.is_in_user_file(declaration->getLocation()))
                known.push_back(llvm::cast<clang::NamedDecl>(declaration)->getName());
        std::sort(known.begin() + static_cast<ptrdiff_t>(inner), known.end()); // a scope is a hash table
    }
    std::string word = preprocessor.getSpelling(name);
    const char *guess = nearest(word, known);
    report_error(locate(compiler.getSourceManager(), name.getLocation()), "unknown variable '%s' in %s%s",
                 word.c_str(), clause, did_you_mean(guess, "; declare it before the pragma"));
    report_guess(preprocessor, name, guess);
}

void Markers::add_operand(Phrase &phrase, const char *clause) {
    if (phrase.tokens.empty())
        return;
    if (const clang::Token *name = first_unknown_name(phrase)) {
        report_unknown(*name, clause);
        return;
    }
    phrase.operand = operand_count++;
    phrase.text = intern(text_of(preprocessor, phrase.tokens));
    add({tok::l_paren}, phrase.tokens.front().getLocation());
    llvm::append_range(marker, phrase.tokens);
    add({tok::r_paren, tok::comma}, phrase.tokens.back().getLocation());
}

// The enclosing region may be in another file, where this one's enumerators are not known.
void Markers::add_borrowed_size(Phrase &phrase) {
    std::vector<const clang::Token *> names = ordinary_names(phrase);
    phrase.names = g_ptr_array_new();
    phrase.text = intern(text_of(preprocessor, phrase.tokens, [&](const clang::Token &token) {
        std::string word = preprocessor.getSpelling(token);
        if (!llvm::is_contained(names, &token))
            return word;
        if (const auto *enumerator = llvm::dyn_cast_or_null<clang::EnumConstantDecl>(look_up(token))) {
            int64_t value = enumerator->getInitVal().getExtValue();
            return value < 0 ? "(" + std::to_string(value) + ")" : std::to_string(value);
        }
        add_unique(phrase.names, const_cast<char *>(intern(word)));
        return word;
    }));
}

void Markers::add_operands(Pragma &pragma) {
    int earlier_errors = error_count();
    operand_count = 0;
    for (auto [items, clause] : {std::pair{&pragma.arrays, "domainDependant"},
                                 {&pragma.reductions, "reduction"},
                                 {&pragma.privates, "private"},
                                 {&pragma.copies, "firstprivate or lastprivate"}})
        for (ItemSyntax &item : *items)
            for (Phrase *phrase : {&item.target, &item.start, &item.length})
                add_operand(*phrase, clause);
    add_operand(pragma.collapse, "collapse");
    for (Phrase &size : pragma.sizes) {
        if (pragma.may_borrow_sizes() && first_unknown_name(size))
            add_borrowed_size(size);
        else
            add_operand(size, "domSize");
    }
    pragma.own_errors_since(earlier_errors);
}

} // namespace frontend
