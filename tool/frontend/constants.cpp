#include "constants.h"

#include "places.h"
#include "support/diagnostics.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

namespace frontend {
namespace {

using llvm::dyn_cast;

bool is_constant_to_gcc(const clang::Expr *value, const clang::VarDecl *owner) {
    if (value->containsErrors())
        return false;
    if (value->isConstantInitializer(owner->getASTContext(), /*ForRef=*/false))
        return true;
    auto is_constant = [&](const clang::Stmt *part) {
        const auto *operand = llvm::dyn_cast_or_null<clang::Expr>(part);
        return !part || (operand && is_constant_to_gcc(operand, owner));
    };
    if (const auto *call = dyn_cast<clang::CallExpr>(value))
        return call->getBuiltinCallee() && call->getType()->isArithmeticType() &&
               llvm::all_of(call->arguments(), is_constant);
    const auto *name = dyn_cast<clang::DeclRefExpr>(value);
    if (!name)
        return llvm::all_of(value->children(), is_constant);
    const auto *variable = dyn_cast<clang::VarDecl>(name->getDecl());
    return variable && variable != owner && variable->hasGlobalStorage() &&
           variable->getType().isConstQualified() && variable->getAnyInitializer();
}

// A doubt stays if Clang has dropped the initializer, as it does for one with a compound literal.
void lift_doubts(const clang::DeclContext *scope, std::vector<clang::SourceLocation> &doubts) {
    const clang::SourceManager &sources = scope->getParentASTContext().getSourceManager();
    for (const clang::Decl *declaration : scope->decls()) {
        if (const auto *function = dyn_cast<clang::FunctionDecl>(declaration))
            lift_doubts(function, doubts);
        const auto *variable = dyn_cast<clang::VarDecl>(declaration);
        const clang::Expr *value = variable && variable->hasGlobalStorage() ? variable->getInit() : nullptr;
        if (value && is_constant_to_gcc(value, variable))
            llvm::erase_if(doubts, [&](clang::SourceLocation doubt) {
                return sources.isPointWithin(doubt, value->getBeginLoc(), value->getEndLoc());
            });
    }
}

} // namespace

bool check_constants(clang::ASTContext &context, std::vector<clang::SourceLocation> doubts) {
    if (!doubts.empty())
        lift_doubts(context.getTranslationUnitDecl(), doubts);
    for (clang::SourceLocation doubt : doubts)
        report_error(
            locate(context.getSourceManager(), doubt),
            "the initializer of a static variable must be constant; assign the value in a statement");
    return doubts.empty();
}

} // namespace frontend
