// Completes a directive with the expressions that Clang parsed in its marker, and checks their types.
#include "converter.h"

#include "support/diagnostics.h"

namespace frontend {
namespace {

using clang::Expr;

// The `a` and `b` of `sizeof((a), (b), sizeof(int))`.
std::vector<const Expr *> operands_of(const Expr *marker) {
    const Expr *list =
        llvm::cast<clang::UnaryExprOrTypeTraitExpr>(marker->IgnoreImpCasts())->getArgumentExpr();
    list = llvm::cast<clang::ParenExpr>(list)->getSubExpr();
    std::vector<const Expr *> operands;
    while (const auto *comma = llvm::dyn_cast<clang::BinaryOperator>(list->IgnoreImpCasts())) {
        operands.push_back(comma->getRHS());
        list = comma->getLHS();
    }
    operands.push_back(list);
    std::reverse(operands.begin(), operands.end());
    operands.pop_back();
    for (const Expr *&operand : operands)
        operand = llvm::cast<clang::ParenExpr>(operand->IgnoreImpCasts())->getSubExpr();
    return operands;
}

bool is_array_or_pointer(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER;
}

bool suits(Operator op, const Type *type) {
    if (op == OP_BIT_AND || op == OP_BIT_OR || op == OP_BIT_XOR)
        return is_integer(type);
    return is_arithmetic(type) || (type->kind == TYPE_OTHER && (op == OP_ADD || op == OP_MULTIPLY));
}

// What `reduction` and `private` both need: storage of a known size that can be written.
bool check_copyable(const ClauseItem *item, const char *clause) {
    Type *type = item->target->type;
    Location location = item->target->location;
    const char *name = item->target_text;
    bool has_unknown_length = type->kind == TYPE_ARRAY && type->length < 0 && !type->extent;
    if (item->length &&
        (!is_array_or_pointer(type) || (!type->element->size && !is_variable_length(type->element))))
        report_error(location, "'%s' in %s has no elements to take a section of; remove the brackets", name,
                     clause);
    else if (!item->length && (has_unknown_length || (item->op != OP_NONE && type->kind == TYPE_POINTER)))
        report_error(location, "the length of '%s' in %s is not known; give a section, as in %s[0:n]", name,
                     clause, name);
    else if (innermost_element(item->length ? type->element : type)->is_const)
        report_error(location, "'%s' in %s is const, so no iteration writes it; remove it", name, clause);
    else if (item->target->kind == NODE_MEMBER && item->target->field->bit_width >= 0)
        report_error(location, "'%s' in %s is a bit-field; use a whole variable", name, clause);
    else
        return true;
    return false;
}

void check_operator(const ClauseItem *item) {
    Type *type = innermost_element(item->length ? item->target->type->element : item->target->type);
    if (suits(item->op, type))
        return;
    const char *operation = operator_spelling(item->op);
    if (type->name)
        report_error(item->target->location, "the reduction operator '%s' does not suit '%s', of type '%s'",
                     operation, item->target_text, type->name);
    else
        report_error(item->target->location, "the reduction operator '%s' needs numbers, but '%s' holds %s",
                     operation, item->target_text,
                     type->kind == TYPE_RECORD ? "a struct or union; name its members" : "pointers");
}

void check_shaped(const Directive *directive, const ClauseItem *item) {
    // With autoDom, a scalar is column data too.
    if (!is_array_or_pointer(item->target->type) && directive->sizes->len > 0 &&
        !(directive->attributes & ATTRIBUTE_AUTO_DOM))
        report_error(
            item->target->location,
            "'%s' is not an array or pointer, so it can have no shape; remove it from domainDependant",
            item->target_text);
}

void check_named_once(const Directive *directive) {
    std::vector<const ClauseItem *> earlier;
    for (GPtrArray *items : {directive->arrays, directive->reductions, directive->privates})
        FOR_EACH(ClauseItem, item, items) {
            auto is_same = [&](const ClauseItem *other) { return nodes_equal(item->target, other->target); };
            if (llvm::any_of(earlier, is_same))
                report_error(item->target->location, "'%s' is named twice in this pragma; remove one",
                             item->target_text);
            earlier.push_back(item);
        }
}

// The serial program ignores the pragma, so its translation may not act on it either.
bool check_without_effects(const Node *value, const Phrase &phrase, const char *clause) {
    if (!contains_kind(value, NODE_ASSIGN) && !contains_kind(value, NODE_INCREMENT))
        return true;
    report_error(value->location, "'%s' in %s changes a variable; do that in a statement", phrase.text,
                 clause);
    return false;
}

} // namespace

// Null if the phrase was left out, or is in error.
Node *Converter::count(const Phrase &phrase, const Operands &operands, const char *clause) {
    if (phrase.operand < 0)
        return nullptr;
    Node *value = expression(operands[phrase.operand]);
    if (!is_integer(value->type)) {
        report_error(value->location, "expected an integer in %s, but '%s' is of type '%s'", clause,
                     phrase.text, operands[phrase.operand]->getType().getAsString().c_str());
        return nullptr;
    }
    return check_without_effects(value, phrase, clause) ? value : nullptr;
}

// Null if it is in error.
ClauseItem *Converter::clause_item(const ItemSyntax &syntax, const Operands &operands, const char *clause) {
    if (syntax.target.operand < 0)
        return nullptr;
    ClauseItem *item = ARENA_NEW(ClauseItem);
    *item = {syntax.op,
             expression(operands[syntax.target.operand]),
             count(syntax.start, operands, clause),
             count(syntax.length, operands, clause),
             syntax.target.text,
             syntax.start.text,
             syntax.length.text,
             nullptr,
             false,
             nullptr,
             false};
    if (!is_lvalue(item->target) || item->target->kind == NODE_STRING || item->target->kind == NODE_LITERAL) {
        report_error(item->target->location, "expected a variable or member in %s, found '%s'", clause,
                     item->target_text);
        return nullptr;
    }
    if (item->length && !item->start) {
        item->start = node_new(NODE_INTEGER, &type_int, item->target->location, 0);
        item->start_text = "0";
    }
    bool has_lost_length = !item->length && !syntax.length.tokens.empty();
    return check_without_effects(item->target, syntax.target, clause) && !has_lost_length ? item : nullptr;
}

void Converter::complete_openmp(const Pragma &pragma, const Operands &operands) {
    Directive *directive = pragma.directive;
    for (const ItemSyntax &syntax : pragma.copies)
        if (ClauseItem *item = clause_item(syntax, operands, "firstprivate or lastprivate"))
            g_ptr_array_add(directive->copied, item);
    directive->collapse = 1;
    const Node *value = count(pragma.collapse, operands, "collapse");
    if (!value)
        return;
    std::optional<llvm::APSInt> depth = operands[pragma.collapse.operand]->getIntegerConstantExpr(context);
    if (depth && depth->isStrictlyPositive())
        directive->collapse = static_cast<int>(depth->getLimitedValue(INT_MAX));
    else
        report_error(value->location, "collapse takes a positive constant, but has '%s'",
                     pragma.collapse.text);
}

Directive *Converter::directive_of(Pragma &pragma, const Expr *marker) {
    int earlier_errors = error_count();
    Directive *directive = pragma.directive;
    Operands operands = operands_of(marker);
    for (const Phrase &phrase : pragma.sizes) {
        DomainSize *size = ARENA_NEW(DomainSize);
        *size = {count(phrase, operands, "domSize"), phrase.text,
                 phrase.names ? phrase.names : g_ptr_array_new()};
        g_ptr_array_add(directive->sizes, size);
    }
    auto add_items = [&](const std::vector<ItemSyntax> &items, GPtrArray *list, const char *clause) {
        for (const ItemSyntax &syntax : items)
            if (ClauseItem *item = clause_item(syntax, operands, clause))
                g_ptr_array_add(list, item);
    };
    add_items(pragma.arrays, directive->arrays, "domainDependant");
    add_items(pragma.reductions, directive->reductions, "reduction");
    add_items(pragma.privates, directive->privates, "private");
    FOR_EACH(ClauseItem, item, directive->arrays)
        check_shaped(directive, item);
    FOR_EACH(ClauseItem, item, directive->reductions)
        if (check_copyable(item, "reduction"))
            check_operator(item);
    FOR_EACH(ClauseItem, item, directive->privates)
        check_copyable(item, "private");
    check_named_once(directive);
    if (directive->is_from_openmp)
        complete_openmp(pragma, operands);
    pragma.own_errors_since(earlier_errors);
    return directive;
}

} // namespace frontend
