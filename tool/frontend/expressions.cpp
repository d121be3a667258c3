// Expressions. What only the compiler can decide (sizeof, _Generic, builtins for constants) is folded,
// and the author's arithmetic is kept as written.
#include "converter.h"

namespace frontend {
namespace {

using clang::Expr;
using clang::Stmt;
using llvm::dyn_cast;

Operator operator_of(llvm::StringRef spelling) {
    for (int op = OP_ADD; op <= OP_OR; op++)
        if (spelling == operator_spelling(static_cast<Operator>(op)))
            return static_cast<Operator>(op);
    return OP_NONE;
}

bool is_null_pointer(const Node *node) {
    return node->kind == NODE_CAST && node->type->kind == TYPE_POINTER &&
           node->children[0]->kind == NODE_INTEGER && node->children[0]->integer == 0;
}

// Makes an operation on complex, vector, atomic or 128-bit values opaque.
Node *opaque_if_exotic(Node *node) {
    const Type *exotic = node->type;
    for (int n = 0; n < node->count && exotic->kind != TYPE_OTHER; n++)
        exotic = node->children[n]->type;
    if (exotic->kind == TYPE_OTHER) {
        node->kind = NODE_OPAQUE;
        node->op = OP_NONE;
        node->text = arena_format("an operation on '%s'", exotic->name);
    }
    return node;
}

Node *implicit(NodeKind kind, Type *type, Node *operand) {
    Node *node = node_new(kind, type, operand->location, 1, operand);
    node->span = operand->span;
    node->is_implicit = true;
    return node;
}

Node *constant(Type *type, Location location, int64_t value) {
    Node *node = node_new(NODE_INTEGER, type, location, 0);
    node->integer = value;
    return node;
}

} // namespace

Location Converter::locate(clang::SourceLocation location) const {
    return places.locate(location);
}

// Clang finds the start of a sum by a walk down all its terms, and each partial sum would repeat that.
clang::SourceLocation Converter::begin_of(const Expr *source) {
    const auto *operation = dyn_cast<clang::BinaryOperator>(source->IgnoreImpCasts());
    if (!operation)
        return source->getBeginLoc();
    clang::SourceLocation begin = beginnings.lookup(operation);
    if (begin.isInvalid()) {
        begin = begin_of(operation->getLHS());
        beginnings[operation] = begin;
    }
    return begin;
}

Node *Converter::make(NodeKind kind, const Expr *source, std::initializer_list<Node *> children) {
    Node *node = node_of(kind, type_of(source->getType()), locate(source->getExprLoc()), children.begin(),
                         static_cast<int>(children.size()));
    node->span = tokens.span_of({begin_of(source), source->getEndLoc()});
    return node;
}

Node *Converter::converted(Node *value, Type *type) {
    return types_equal(value->type, type) ? value : opaque_if_exotic(implicit(NODE_CAST, type, value));
}

Node *Converter::integer(const Expr *source, const llvm::APSInt &value) {
    Node *node = make(NODE_INTEGER, source);
    node->integer = value.isSigned() ? value.sextOrTrunc(64).getSExtValue()
                                     : static_cast<int64_t>(value.zextOrTrunc(64).getZExtValue());
    return opaque_if_exotic(node);
}

Node *Converter::floating(const Expr *source, llvm::APFloat value) {
    Node *node = make(NODE_FLOATING, source);
    bool is_rounded = false;
    value.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &is_rounded);
    node->floating = value.convertToDouble();
    return node;
}

Node *Converter::floating_literal(const clang::FloatingLiteral *source) {
    Node *node = floating(source, source->getValue());
    const clang::SourceManager &sources = context.getSourceManager();
    llvm::SmallString<32> buffer;
    // With that option, the spelling of a float would read as a double.
    if (!context.getLangOpts().SinglePrecisionConstants)
        node->text = intern(clang::Lexer::getSpelling(places.spelling_of(source->getLocation()), buffer,
                                                      sources, context.getLangOpts()));
    return opaque_if_exotic(node);
}

Node *Converter::text(const Expr *source, llvm::StringRef bytes, Type *type) {
    Node *node = make(NODE_STRING, source);
    node->type = type;
    if (static_cast<size_t>(type->length) == bytes.size() + 1 && !bytes.contains('\0')) {
        node->text = intern(bytes);
    } else {
        char *padded = static_cast<char *>(arena_allocate(type->length));
        llvm::copy(bytes, padded);
        node->text = padded;
    }
    return node;
}

// A wide string, or one whose array has no room for the final zero, becomes a list of characters.
Node *Converter::string_literal(const clang::StringLiteral *source) {
    Type *type = type_of(source->getType());
    if (source->getCharByteWidth() == 1 && source->getLength() < type->length)
        return text(source, source->getBytes(), type);
    Node *list = make(NODE_INITIALIZER, source);
    for (int64_t n = 0; n < std::min<int64_t>(source->getLength(), type->length); n++) {
        int64_t unit = source->getCodeUnit(n);
        int64_t value =
            type->element->is_signed ? llvm::SignExtend64(unit, source->getCharByteWidth() * 8) : unit;
        node_append(list, constant(type->element, list->location, value));
    }
    return list;
}

// GCC's __PRETTY_FUNCTION__ is the bare name too.
Node *Converter::predefined(const clang::PredefinedExpr *source) {
    llvm::StringRef name = function ? function->name : "";
    Type *character = type_of(source->getType())->element;
    return text(source, name, array_of(character, static_cast<int64_t>(name.size()) + 1));
}

Node *Converter::opaque(const Expr *source, const char *description) {
    Node *node = make(NODE_OPAQUE, source);
    node->text = description;
    for (const Stmt *child : source->children())
        if (const auto *operand = llvm::dyn_cast_or_null<Expr>(child))
            if (Node *value = element(operand))
                node_append(node, value);
    return node;
}

Node *Converter::other(const Expr *source) {
    Expr::EvalResult result;
    if (source->getType()->isIntegerType() && source->EvaluateAsInt(result, context))
        return integer(source, result.Val.getInt());
    switch (source->getStmtClass()) {
    case Stmt::VAArgExprClass:
        return opaque(source, "va_arg");
    case Stmt::AtomicExprClass:
        return opaque(source, "an atomic operation");
    case Stmt::AddrLabelExprClass:
        return opaque(source, "the address of a label");
    case Stmt::OffsetOfExprClass:
        return opaque(source, "offsetof with a variable subscript");
    case Stmt::ImaginaryLiteralClass:
        return opaque(source, "an imaginary constant");
    case Stmt::DesignatedInitUpdateExprClass:
        return opaque(source, "an initializer that overrides part of another");
    default:
        return opaque(source, "a compiler extension");
    }
}

Node *Converter::reference(const clang::DeclRefExpr *source) {
    if (const auto *enumerator = dyn_cast<clang::EnumConstantDecl>(source->getDecl())) {
        Node *node = integer(source, enumerator->getInitVal());
        node->text = intern(enumerator->getName());
        return node;
    }
    if (const auto *routine = dyn_cast<clang::FunctionDecl>(source->getDecl())) {
        Node *node = node_new(NODE_FUNCTION, pointer_to(type_of(routine->getType())),
                              locate(source->getLocation()), 0);
        node->span = tokens.span_of(source->getSourceRange());
        node->function = function_of(routine);
        linker.list(node->function);
        return node;
    }
    Node *node = make(NODE_VARIABLE, source);
    node->variable = variable_of(llvm::cast<clang::VarDecl>(source->getDecl()));
    if (node->variable->storage == STORAGE_FILE) {
        linker.list(node->variable);
        linker.add_use(node);
    }
    return node;
}

Node *Converter::member(const clang::MemberExpr *source) {
    Node *record = expression(source->getBase());
    if (source->isArrow()) {
        record = implicit(NODE_DEREFERENCE, record->type->element, record);
        record->span = {};
    }
    Node *node = make(NODE_MEMBER, source, {record});
    node->field = field_of(llvm::cast<clang::FieldDecl>(source->getMemberDecl()));
    linker.add_use(node);
    if (!node->field->name) {
        node->location = record->location;
        node->span = {};
        node->is_implicit = true;
    }
    return node;
}

Node *Converter::subscript(const clang::ArraySubscriptExpr *source) {
    if (!source->getBase()->getType()->isPointerType())
        return opaque(source, "an element of a vector");
    return make(NODE_INDEX, source, {expression(source->getBase()), expression(source->getIdx())});
}

Node *Converter::type_cast(const clang::CastExpr *source) {
    if (source->getCastKind() == clang::CK_ToUnion)
        return opaque(source, "a cast to a union");
    Node *operand = expression(source->getSubExpr());
    if (llvm::isa<clang::ExplicitCastExpr>(source)) {
        Node *node = make(NODE_CAST, source, {operand});
        return node->type->kind == TYPE_VOID ? node : opaque_if_exotic(node);
    }
    Type *type = type_of(source->getType());
    switch (source->getCastKind()) {
    case clang::CK_LValueToRValue:
    case clang::CK_NoOp:
    case clang::CK_FunctionToPointerDecay:
    case clang::CK_BuiltinFnToFnPtr:
        return operand;
    case clang::CK_ArrayToPointerDecay:
        if (operand->kind == NODE_INITIALIZER) {
            Node *node = make(NODE_OPAQUE, source);
            node->text = "a wide string";
            return node;
        }
        return implicit(NODE_DECAY, type, operand);
    default:
        if (!is_null_pointer(operand) || type->kind != TYPE_POINTER)
            return converted(operand, type);
        operand->type = type;
        return operand;
    }
}

Node *Converter::unary(const clang::UnaryOperator *source) {
    clang::UnaryOperatorKind kind = source->getOpcode();
    if (kind == clang::UO_Real || kind == clang::UO_Imag)
        return opaque(source, "a part of a complex number");
    Node *operand = expression(source->getSubExpr());
    bool is_function =
        source->getType()->isFunctionType() || source->getSubExpr()->getType()->isFunctionType();
    if (kind == clang::UO_Plus || kind == clang::UO_Extension || is_function)
        return operand;
    if (kind == clang::UO_AddrOf || kind == clang::UO_Deref)
        return make(kind == clang::UO_AddrOf ? NODE_ADDRESS : NODE_DEREFERENCE, source, {operand});
    if (source->isIncrementDecrementOp()) {
        Node *node = make(NODE_INCREMENT, source, {operand});
        node->op = source->isIncrementOp() ? OP_ADD : OP_SUBTRACT;
        node->is_postfix = source->isPostfix();
        return node;
    }
    Node *node = make(NODE_UNARY, source, {operand});
    if (kind == clang::UO_Minus)
        node->op = OP_NEGATE;
    else
        node->op = kind == clang::UO_LNot ? OP_NOT : OP_COMPLEMENT;
    return opaque_if_exotic(node);
}

Node *Converter::binary(const clang::BinaryOperator *source) {
    Node *left = expression(source->getLHS());
    bool is_sequenced = source->isLogicalOp() || source->isCommaOp();
    Node *right = is_sequenced ? guarded(source->getRHS(), left) : expression(source->getRHS());
    if (source->isCommaOp())
        return make(NODE_COMMA, source, {left, right});
    if (source->isAssignmentOp()) {
        Node *node = make(NODE_ASSIGN, source, {left, right});
        node->op = operator_of(source->getOpcodeStr().drop_back());
        if (const auto *compound = dyn_cast<clang::CompoundAssignOperator>(source))
            node->operand_type = type_of(compound->getComputationResultType());
        return node;
    }
    if (source->getOpcode() == clang::BO_Add && right->type->kind == TYPE_POINTER)
        std::swap(left, right);
    Node *node = make(NODE_BINARY, source, {left, right});
    node->op = operator_of(source->getOpcodeStr());
    return opaque_if_exotic(node);
}

Node *Converter::conditional(const clang::ConditionalOperator *source) {
    Node *condition = expression(source->getCond());
    return make(
        NODE_CONDITIONAL, source,
        {condition, guarded(source->getTrueExpr(), condition), guarded(source->getFalseExpr(), condition)});
}

Node *Converter::size_or_alignment(const clang::UnaryExprOrTypeTraitExpr *source) {
    clang::QualType operand = source->getTypeOfArgument();
    if (source->getKind() != clang::UETT_SizeOf || !operand->isVariableArrayType())
        return other(source);
    Node *node = make(NODE_SIZEOF, source);
    node->operand_type = type_of(operand);
    if (source->isArgumentType() || !source->getArgumentExpr()->HasSideEffects(context))
        return node;
    // C evaluates an operand of run-time size.
    Node *address = expression(source->getArgumentExpr());
    address = implicit(NODE_DECAY, pointer_to(address->type->element), address);
    Node *both = make(NODE_COMMA, source, {address, node});
    node->span = {};
    return both;
}

Node *Converter::element(const Expr *source) {
    return !source || llvm::isa<clang::ImplicitValueInitExpr, clang::NoInitExpr>(source) ? nullptr
                                                                                         : expression(source);
}

Node *Converter::initializer_list(const clang::InitListExpr *source) {
    if (const clang::InitListExpr *semantic = source->getSemanticForm())
        source = semantic;
    Type *type = type_of(source->getType());
    if (source->isStringLiteralInit() || (is_scalar(type) && source->getNumInits() > 0))
        return expression(source->getInit(0));
    if (is_scalar(type))
        return converted(constant(&type_int, locate(source->getBeginLoc()), 0), type);
    if (type->kind == TYPE_OTHER)
        return opaque(source, arena_format("an initializer of '%s'", type->name));
    Node *node = make(NODE_INITIALIZER, source);
    node->is_implicit = !source->getSyntacticForm();
    if (node->is_implicit)
        node->span = {};
    if (const clang::FieldDecl *chosen = source->getInitializedFieldInUnion()) {
        node->field = field_of(chosen);
        linker.add_use(node);
        node_append(node, source->getNumInits() > 0 ? element(source->getInit(0)) : nullptr);
        return node;
    }
    auto is_padding = [&](guint n) {
        if (!type->record || n >= type->record->fields->len)
            return false;
        const auto *field = static_cast<const Field *>(type->record->fields->pdata[n]);
        return !field->name && field->bit_width >= 0;
    };
    for (const Expr *value : source->inits()) {
        while (is_padding(node->count))
            node_append(node, nullptr);
        node_append(node, element(value));
    }
    while (node->count > 0 && !node->children[node->count - 1])
        node->count--;
    return node;
}

Node *Converter::expression(const Expr *source) {
    switch (source->getStmtClass()) {
    case Stmt::ParenExprClass: {
        Node *node = expression(llvm::cast<clang::ParenExpr>(source)->getSubExpr());
        node->is_parenthesized = true;
        return node;
    }
    case Stmt::ConstantExprClass:
    case Stmt::ExprWithCleanupsClass:
        return expression(llvm::cast<clang::FullExpr>(source)->getSubExpr());
    case Stmt::MaterializeTemporaryExprClass: // later versions of Clang put it under `f().member`
        return expression(llvm::cast<clang::MaterializeTemporaryExpr>(source)->getSubExpr());
    case Stmt::GenericSelectionExprClass:
        return expression(llvm::cast<clang::GenericSelectionExpr>(source)->getResultExpr());
    case Stmt::ChooseExprClass:
        return expression(llvm::cast<clang::ChooseExpr>(source)->getChosenSubExpr());
    case Stmt::FloatingLiteralClass:
        return floating_literal(llvm::cast<clang::FloatingLiteral>(source));
    case Stmt::StringLiteralClass:
        return string_literal(llvm::cast<clang::StringLiteral>(source));
    case Stmt::PredefinedExprClass:
        return predefined(llvm::cast<clang::PredefinedExpr>(source));
    case Stmt::CXXNullPtrLiteralExprClass:
        return make(NODE_CAST, source, {constant(&type_int, locate(source->getExprLoc()), 0)});
    case Stmt::DeclRefExprClass:
        return reference(llvm::cast<clang::DeclRefExpr>(source));
    case Stmt::MemberExprClass:
        return member(llvm::cast<clang::MemberExpr>(source));
    case Stmt::ArraySubscriptExprClass:
        return subscript(llvm::cast<clang::ArraySubscriptExpr>(source));
    case Stmt::ImplicitCastExprClass:
    case Stmt::CStyleCastExprClass:
        return type_cast(llvm::cast<clang::CastExpr>(source));
    case Stmt::UnaryOperatorClass:
        return unary(llvm::cast<clang::UnaryOperator>(source));
    case Stmt::BinaryOperatorClass:
    case Stmt::CompoundAssignOperatorClass:
        return binary(llvm::cast<clang::BinaryOperator>(source));
    case Stmt::ConditionalOperatorClass:
        return conditional(llvm::cast<clang::ConditionalOperator>(source));
    case Stmt::BinaryConditionalOperatorClass: {
        const auto *choice = llvm::cast<clang::BinaryConditionalOperator>(source);
        Node *first = expression(choice->getCommon());
        Node *node = make(NODE_OPAQUE, source, {first, guarded(choice->getFalseExpr(), first)});
        node->text = "'?:' without a middle operand";
        return node;
    }
    case Stmt::UnaryExprOrTypeTraitExprClass:
        return size_or_alignment(llvm::cast<clang::UnaryExprOrTypeTraitExpr>(source));
    case Stmt::CallExprClass:
        return call(llvm::cast<clang::CallExpr>(source));
    case Stmt::InitListExprClass:
        return initializer_list(llvm::cast<clang::InitListExpr>(source));
    case Stmt::CompoundLiteralExprClass:
        return make(NODE_LITERAL, source,
                    {expression(llvm::cast<clang::CompoundLiteralExpr>(source)->getInitializer())});
    case Stmt::StmtExprClass:
        return make(NODE_STATEMENTS, source, {compound(llvm::cast<clang::StmtExpr>(source)->getSubStmt())});
    default:
        return other(source);
    }
}

} // namespace frontend
