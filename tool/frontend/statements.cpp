// Statements. Clang nests a statement in its label and groups declarations; the IR has flat blocks. The
// markers of pragmas become regions and dependants here, and extents find their places.
#include "converter.h"

#include "support/diagnostics.h"

#include <clang/AST/DeclCXX.h>
#include <llvm/Support/SaveAndRestore.h>

namespace frontend {
namespace {

using clang::Expr;
using clang::Stmt;
using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

constexpr int64_t widest_expanded_case = 256;

Node *implicit_block(Location location) {
    Node *block = node_new(NODE_BLOCK, nullptr, location, 0);
    block->is_implicit = true;
    return block;
}

// Makes an implicit block span its statements.
Node *spanning(Node *block) {
    for (const Node *child : llvm::ArrayRef(block->children, block->count))
        if (child->span.first)
            block->span = {block->span.first ? std::min(block->span.first, child->span.first)
                                             : child->span.first,
                           child->span.last};
    return block;
}

// A single statement needs no block.
Node *unwrapped(Node *block) {
    return block->count == 1 ? block->children[0] : spanning(block);
}

bool is_label(const Stmt *step) {
    return isa<clang::LabelStmt, clang::SwitchCase>(step);
}

const clang::StaticAssertDecl *assertion_in(const Stmt *step) {
    const auto *declaration = dyn_cast<clang::DeclStmt>(step);
    return declaration && declaration->isSingleDecl()
               ? dyn_cast<clang::StaticAssertDecl>(declaration->getSingleDecl())
               : nullptr;
}

const Expr *marker_expression(const Stmt *marker) {
    const clang::StaticAssertDecl *assertion = assertion_in(marker);
    return assertion ? assertion->getAssertExpr() : cast<clang::IfStmt>(marker)->getCond();
}

bool any_node(Node *tree, llvm::function_ref<bool(Node *)> holds) {
    FOR_EACH_NODE(node, tree)
        if (holds(node))
            return true;
    return false;
}

bool has_effects(Node *size) {
    return any_node(size, [](Node *node) { return stored_lvalue(node) || node->kind == NODE_CALL; });
}

bool can_fault(Node *size) {
    return any_node(size, [](Node *node) {
        return node->kind == NODE_DEREFERENCE || node->kind == NODE_INDEX || node->op == OP_DIVIDE ||
               node->op == OP_REMAINDER;
    });
}

// Whether the code declares or visibly assigns something that the size reads.
bool changes(Node *code, Node *size) {
    return any_node(code, [&](Node *node) {
        if (node->kind == NODE_DECLARE)
            return mentions(size, node->variable);
        Node *target = stored_lvalue(node);
        return target && any_node(size, [&](Node *read) { return nodes_equal(read, target); });
    });
}

bool shares_variable(Node *guard, Node *size) {
    return any_node(
        guard, [&](Node *node) { return node->kind == NODE_VARIABLE && mentions(size, node->variable); });
}

} // namespace

// The extents from `first` on were made for `value`. If one may not move before the statement, they all
// stay with the value, in a statement expression.
Node *Converter::keep_extents(Node *value, size_t first, llvm::function_ref<bool(Node *size)> must_stay) {
    auto own = llvm::ArrayRef(pending_extents).drop_front(first);
    auto stays = [&](Node *extent) {
        return has_effects(extent->children[0]) || must_stay(extent->children[0]);
    };
    if (llvm::none_of(own, stays) || is_variably_modified(value->type))
        return value;
    Node *block = implicit_block(value->location);
    for (Node *extent : own)
        node_append(block, extent);
    pending_extents.resize(first);
    node_append(block, node_new(NODE_EVALUATE, nullptr, value->location, 1, value));
    Node *node = node_new(NODE_STATEMENTS, value->type, value->location, 1, block);
    node->span = value->span;
    node->is_implicit = true;
    return node;
}

// An operand that is evaluated after its guard, or not at all.
Node *Converter::guarded(const Expr *source, Node *guard) {
    size_t first = pending_extents.size();
    return keep_extents(expression(source), first, [&](Node *size) {
        return changes(guard, size) || (can_fault(size) && shares_variable(guard, size));
    });
}

// The condition or step of a loop with these other parts.
Node *Converter::repeated_expression(const Expr *source, std::initializer_list<Node *> parts) {
    if (!source)
        return nullptr;
    size_t first = pending_extents.size();
    Node *value = expression(source);
    return keep_extents(value, first, [&](Node *size) {
        return changes(value, size) || llvm::any_of(parts, [&](Node *part) { return changes(part, size); });
    });
}

// A statement that ends in a brace, or in its last child.
Node *Converter::make_statement(NodeKind kind, const Stmt *source, std::initializer_list<Node *> children) {
    Node *node = node_new(kind, nullptr, locate(source->getBeginLoc()), 0);
    node->span = tokens.span_of(source->getSourceRange());
    for (Node *child : children) {
        node_append(node, child);
        if (child && node->span.first)
            node->span.last = std::max(node->span.last, child->span.last);
    }
    return node;
}

// A statement that ends in a semicolon, which Clang leaves out of its range.
Node *Converter::simple_statement(NodeKind kind, const Stmt *source, std::initializer_list<Node *> children) {
    Node *node = make_statement(kind, source, children);
    if (node->span.first)
        node->span.last = tokens.semicolon_from(node->span.last + 1);
    return node;
}

Pragma *Converter::pragma_of(const Stmt *step) {
    if (const clang::StaticAssertDecl *assertion = assertion_in(step))
        return markers.pragma_at(assertion->getLocation());
    return isa<clang::IfStmt>(step) ? markers.pragma_at(step->getBeginLoc()) : nullptr;
}

void Converter::flatten(const Stmt *source, std::vector<const Stmt *> &steps) {
    const auto *attributed = dyn_cast<clang::AttributedStmt>(source);
    if (attributed && !isa<clang::NullStmt>(attributed->getSubStmt())) {
        flatten(attributed->getSubStmt(), steps);
        return;
    }
    // Clang gives a label before `}` a null statement, at its colon.
    if (isa<clang::NullStmt>(source) &&
        tokens.kind_at(tokens.index_of(source->getBeginLoc())) != clang::tok::semi)
        return;
    steps.push_back(source);
    if (const auto *label = dyn_cast<clang::LabelStmt>(source))
        flatten(label->getSubStmt(), steps);
    else if (const auto *choice = dyn_cast<clang::SwitchCase>(source))
        flatten(choice->getSubStmt(), steps);
    else if (isa<clang::IfStmt>(source) && pragma_of(source))
        flatten(cast<clang::IfStmt>(source)->getElse(), steps);
}

void Converter::append_extents(Node *block) {
    for (Node *extent : std::exchange(pending_extents, {}))
        node_append(block, extent);
}

void Converter::append(Node *block, Node *statement) {
    append_extents(block);
    node_append(block, statement);
}

void Converter::append_all(Node *block, llvm::ArrayRef<const Stmt *> statements) {
    llvm::SaveAndRestore of_enclosing_statement(pending_extents, {});
    std::vector<const Stmt *> steps;
    for (const Stmt *source : statements)
        flatten(source, steps);
    for (Steps rest = steps; !rest.empty();)
        append_step(block, rest);
}

void Converter::append_step(Node *block, Steps &steps) {
    const Stmt *step = steps.front();
    steps = steps.drop_front();
    const Pragma *pragma = pragma_of(step);
    if (pragma && pragma->kind == PragmaKind::Region)
        append_region(block, step, steps);
    else if (pragma)
        append_dependant(block, step);
    else if (const auto *declarations = dyn_cast<clang::DeclStmt>(step))
        append_declarations(block, declarations);
    else if (const auto *choice = dyn_cast<clang::SwitchCase>(step))
        append_case(block, choice);
    else
        append(block, statement(step));
}

void Converter::append_declarations(Node *block, const clang::DeclStmt *source) {
    Span span = tokens.span_of(source->getSourceRange());
    while (span.first && tokens.kind_at(span.first - 1) == clang::tok::kw___extension__)
        span.first--;
    for (const clang::Decl *declaration : source->decls()) {
        if (const auto *alias = dyn_cast<clang::TypedefNameDecl>(declaration))
            convert_typedef(alias);
        else if (const auto *routine = dyn_cast<clang::FunctionDecl>(declaration))
            linker.add_function_name(routine->getNameAsString());
        const auto *local = dyn_cast<clang::VarDecl>(declaration);
        if (local && local->hasGlobalStorage())
            declare_static(local, span);
        if (!local || local->hasExternalStorage())
            continue;
        Variable *variable = variable_of(local);
        Node *initializer =
            local->hasLocalStorage() && local->hasInit() ? expression(local->getInit()) : nullptr;
        Node *node = node_new(NODE_DECLARE, nullptr, variable->location, 1, initializer);
        node->variable = variable;
        node->span = span;
        append(block, node);
    }
    append_extents(block);
}

void Converter::append_case(Node *block, const clang::SwitchCase *source) {
    Location location = locate(source->getKeywordLoc());
    auto append_value = [&](Node *value) {
        Node *node = node_new(NODE_CASE, nullptr, location, 1, value);
        node->span = tokens.span_of({source->getKeywordLoc(), source->getColonLoc()});
        node_append(block, node);
    };
    const auto *choice = dyn_cast<clang::CaseStmt>(source);
    if (!choice) {
        append_value(nullptr);
        return;
    }
    llvm::APSInt value = choice->getLHS()->EvaluateKnownConstInt(context);
    llvm::APSInt last = choice->getRHS() ? choice->getRHS()->EvaluateKnownConstInt(context) : value;
    if (last < value)
        return;
    Node *first = integer(choice->getLHS(), value);
    if (const auto *name = dyn_cast<clang::DeclRefExpr>(choice->getLHS()->IgnoreParenImpCasts()))
        first->text = intern(name->getDecl()->getName());
    append_value(first);
    if ((last - value).uge(widest_expanded_case)) {
        Node *rest = node_new(NODE_OPAQUE, &type_void, location, 0);
        rest->text = "a wide case range";
        node_append(block, node_new(NODE_EVALUATE, nullptr, location, 1, rest));
        return;
    }
    while (value < last)
        append_value(integer(choice->getLHS(), ++value));
}

void Converter::append_dependant(Node *block, const Stmt *marker) {
    Directive *directive = directive_of(*pragma_of(marker), marker_expression(marker));
    Node *node = node_new(NODE_DEPENDANT, nullptr, directive->location, 0);
    node->directive = directive;
    node->span = {directive->token, directive->token};
    append(block, node);
}

void Converter::append_region(Node *block, const Stmt *marker, Steps &steps) {
    Pragma &pragma = *pragma_of(marker);
    // A domainDependant between the pragma and its loop trades places with the pragma.
    for (; !steps.empty(); steps = steps.drop_front()) {
        const Pragma *next = pragma_of(steps.front());
        if (!next || next->kind != PragmaKind::Dependant)
            break;
        std::swap(pragma.directive->token, next->directive->token);
        append_dependant(block, steps.front());
    }
    Directive *directive = directive_of(pragma, marker_expression(marker));
    Steps unlabelled = steps.drop_while(is_label);
    if (unlabelled.empty() || (isa<clang::DeclStmt>(unlabelled.front()) && !pragma_of(unlabelled.front()))) {
        report_error(directive->location, "%s stands before %s; move it before a loop%s", pragma.name(),
                     unlabelled.empty() ? "'}'" : "a declaration",
                     directive->is_from_openmp ? "" : " or block");
        append_extents(block);
        return;
    }
    // An OpenMP loop in or on another region is a part of that one.
    const Pragma *next = pragma_of(unlabelled.front());
    bool is_absorbed = directive->is_from_openmp && !directive->is_faulty && (is_in_region || next);
    llvm::SaveAndRestore inside(is_in_region, is_in_region || !is_absorbed);
    Node *parts = implicit_block(directive->location);
    while (steps.size() >= unlabelled.size())
        append_step(parts, steps);
    Node *inner = implicit_block(directive->location);
    for (Node *part : llvm::ArrayRef(parts->children, parts->count))
        node_append(part->kind == NODE_DECLARE ? block : inner, part); // extents must not hide the loop
    inner = unwrapped(inner);
    if (is_absorbed) {
        node_append(block, inner);
        return;
    }
    Node *node = node_new(NODE_REGION, nullptr, directive->location, 1, inner);
    node->directive = directive;
    node->span = {directive->token, inner->span.last};
    node_append(block, node);
}

Node *Converter::compound(const clang::CompoundStmt *source) {
    Node *block = make_statement(NODE_BLOCK, source);
    append_all(block, {source->body_begin(), source->body_end()});
    return block;
}

Node *Converter::body(const Stmt *source) {
    if (!source)
        return nullptr;
    Node *block = implicit_block(locate(source->getBeginLoc()));
    append_all(block, source);
    return block->count == 1 && block->children[0]->kind == NODE_LABEL ? spanning(block) : unwrapped(block);
}

Node *Converter::if_statement(const clang::IfStmt *source) {
    return make_statement(NODE_IF, source,
                          {expression(source->getCond()), body(source->getThen()), body(source->getElse())});
}

Node *Converter::loop(const Stmt *source, const Stmt *start, const Expr *condition, const Expr *step,
                      const Stmt *repeated) {
    Node *first = nullptr;
    if (start && isa<clang::DeclStmt>(start)) {
        first = implicit_block(locate(start->getBeginLoc()));
        append_all(first, start);
        first->span = tokens.span_of(start->getSourceRange());
    } else if (start) {
        first = statement(start);
    }
    Node *inner = body(repeated);
    Node *advance = repeated_expression(step, {first, inner});
    return make_statement(NODE_FOR, source,
                          {first, repeated_expression(condition, {first, advance, inner}), advance, inner});
}

Node *Converter::do_loop(const clang::DoStmt *source) {
    Node *inner = body(source->getBody());
    return simple_statement(NODE_DO, source, {inner, repeated_expression(source->getCond(), {inner})});
}

Node *Converter::opaque_statement(const Stmt *source, const char *description) {
    Node *node = node_new(NODE_OPAQUE, &type_void, locate(source->getBeginLoc()), 0);
    node->text = description;
    for (const Stmt *child : source->children())
        if (const auto *operand = llvm::dyn_cast_or_null<Expr>(child))
            node_append(node, expression(operand));
    return simple_statement(NODE_EVALUATE, source, {node});
}

Label *Converter::label_of(const clang::LabelDecl *declaration) {
    Label *&label = labels[declaration];
    if (!label) {
        label = ARENA_NEW(Label);
        label->name = intern(declaration->getName());
    }
    return label;
}

Node *Converter::statement(const Stmt *source) {
    if (const auto *value = dyn_cast<Expr>(source))
        return simple_statement(NODE_EVALUATE, source, {expression(value)});
    Node *node = nullptr;
    switch (source->getStmtClass()) {
    case Stmt::CompoundStmtClass:
        return compound(cast<clang::CompoundStmt>(source));
    case Stmt::NullStmtClass:
    case Stmt::AttributedStmtClass:
        node = make_statement(NODE_BLOCK, source);
        node->is_implicit = true;
        return node;
    case Stmt::IfStmtClass:
        return if_statement(cast<clang::IfStmt>(source));
    case Stmt::ForStmtClass: {
        const auto *parts = cast<clang::ForStmt>(source);
        return loop(source, parts->getInit(), parts->getCond(), parts->getInc(), parts->getBody());
    }
    case Stmt::WhileStmtClass: {
        const auto *parts = cast<clang::WhileStmt>(source);
        return loop(source, nullptr, parts->getCond(), nullptr, parts->getBody());
    }
    case Stmt::DoStmtClass:
        return do_loop(cast<clang::DoStmt>(source));
    case Stmt::SwitchStmtClass: {
        const auto *parts = cast<clang::SwitchStmt>(source);
        return make_statement(NODE_SWITCH, source, {expression(parts->getCond()), body(parts->getBody())});
    }
    case Stmt::LabelStmtClass:
        node = node_new(NODE_LABEL, nullptr, locate(source->getBeginLoc()), 0);
        node->label = label_of(cast<clang::LabelStmt>(source)->getDecl());
        if (int name = tokens.index_of(source->getBeginLoc()))
            node->span = {name, name + 1};
        return node;
    case Stmt::GotoStmtClass:
        node = simple_statement(NODE_GOTO, source);
        node->label = label_of(cast<clang::GotoStmt>(source)->getLabel());
        return node;
    case Stmt::BreakStmtClass:
        return simple_statement(NODE_BREAK, source);
    case Stmt::ContinueStmtClass:
        return simple_statement(NODE_CONTINUE, source);
    case Stmt::ReturnStmtClass:
        return simple_statement(NODE_RETURN, source,
                                {element(cast<clang::ReturnStmt>(source)->getRetValue())});
    case Stmt::IndirectGotoStmtClass:
        return opaque_statement(source, "a computed goto");
    default:
        return opaque_statement(source,
                                isa<clang::AsmStmt>(source) ? "inline assembly" : "a compiler extension");
    }
}

} // namespace frontend
