// Calls. Those of builtins for constants are folded, and those of <tgmath.h> go to the function that they
// choose.
#include "converter.h"

#include <clang/Basic/Builtins.h>

namespace frontend {
namespace {

using clang::Expr;
using llvm::dyn_cast;

// Each overload in Clang's <tgmath.h> is `return sqrtf(x);` or the like. Returns that function.
const clang::FunctionDecl *forwarded_function(const clang::FunctionDecl *overload) {
    const auto *block = llvm::dyn_cast_or_null<clang::CompoundStmt>(overload->getBody());
    const auto *last = block ? llvm::dyn_cast_or_null<clang::ReturnStmt>(block->body_back()) : nullptr;
    const auto *call = last ? dyn_cast<clang::CallExpr>(last->getRetValue()->IgnoreImpCasts()) : nullptr;
    return call && call->getNumArgs() == overload->getNumParams() ? call->getDirectCallee() : nullptr;
}

} // namespace

// The run-time lengths in a parameter's type are the callee's, and mean nothing to the caller.
Node *Converter::argument(const Expr *source) {
    const auto *conversion = dyn_cast<clang::ImplicitCastExpr>(source);
    if (!conversion || !source->getType()->isVariablyModifiedType() ||
        conversion->getCastKind() == clang::CK_ArrayToPointerDecay ||
        conversion->getCastKind() == clang::CK_LValueToRValue)
        return expression(source);
    Node *value = expression(conversion->getSubExpr());
    return value->type->kind == TYPE_POINTER ? value : converted(value, pointer_to(&type_void));
}

Node *Converter::folded_builtin(const clang::CallExpr *source) {
    llvm::APFloat value(0.0);
    Expr::EvalResult result;
    switch (source->getBuiltinCallee()) {
    case clang::Builtin::BI__builtin_expect:
    case clang::Builtin::BI__builtin_expect_with_probability:
        return source->getArg(1)->HasSideEffects(context) ? nullptr : expression(source->getArg(0));
    case clang::Builtin::BI__builtin_constant_p:
        return integer(source,
                       source->EvaluateAsInt(result, context) ? result.Val.getInt() : llvm::APSInt::get(0));
    case clang::Builtin::BI__builtin_inf:
    case clang::Builtin::BI__builtin_inff:
    case clang::Builtin::BI__builtin_infl:
    case clang::Builtin::BI__builtin_huge_val:
    case clang::Builtin::BI__builtin_huge_valf:
    case clang::Builtin::BI__builtin_huge_vall:
    case clang::Builtin::BI__builtin_nan:
    case clang::Builtin::BI__builtin_nanf:
    case clang::Builtin::BI__builtin_nanl:
        return source->EvaluateAsFloat(value, context) ? floating(source, value) : nullptr;
    default:
        return nullptr;
    }
}

// The macro wraps each argument in parentheses, and most in a cast, that the author did not write.
Node *Converter::type_generic_call(const clang::CallExpr *source) {
    const clang::FunctionDecl *overload = source->getDirectCallee();
    const clang::SourceManager &sources = context.getSourceManager();
    auto is_the_macros = [&](const Expr *part) {
        return sources.isInSystemHeader(sources.getSpellingLoc(part->getBeginLoc()));
    };
    Node *node = make(NODE_OPAQUE, source);
    if (const clang::FunctionDecl *forwarded = forwarded_function(overload)) {
        Node *callee = node_new(NODE_FUNCTION, pointer_to(type_of(forwarded->getType())), node->location, 0);
        callee->span = tokens.span_of(source->getCallee()->getSourceRange());
        callee->function = function_of(forwarded);
        linker.list(callee->function);
        node->kind = NODE_CALL;
        node_append(node, callee);
    } else {
        node->text = "a part of a complex number";
    }
    for (auto [value, parameter] : llvm::zip(source->arguments(), overload->parameters())) {
        const auto *promotion = dyn_cast<clang::CStyleCastExpr>(value->IgnoreImpCasts());
        const auto *group =
            promotion ? dyn_cast<clang::ParenExpr>(promotion->getSubExprAsWritten()) : nullptr;
        const Expr *written = group && is_the_macros(group) ? group->getSubExpr() : value;
        node_append(node, converted(expression(written), type_of(parameter->getType())));
    }
    return node;
}

Node *Converter::call(const clang::CallExpr *source) {
    if (Node *folded = folded_builtin(source))
        return folded;
    const clang::FunctionDecl *callee = source->getDirectCallee();
    if (callee && callee->getName().starts_with("__tg_") && !tokens.is_in_user_file(callee->getLocation()))
        return type_generic_call(source);
    Node *node = make(NODE_CALL, source, {expression(source->getCallee())});
    for (const Expr *value : source->arguments())
        node_append(node, argument(value));
    return node;
}

} // namespace frontend
