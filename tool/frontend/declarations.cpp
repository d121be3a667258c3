// Types, variables and functions. C fixes a run-time array length where its type is written, so each such
// length becomes a variable of its own, an extent, which no later assignment can change.
#include "converter.h"
#include "versions.h"

extern "C" {
#include "host/edit.h"
}

#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/Support/SaveAndRestore.h>

namespace frontend {
namespace {

using clang::QualType;
using llvm::dyn_cast;

TypeKind kind_of(QualType type) {
    if (type->isVoidType())
        return TYPE_VOID;
    if (type->isBooleanType())
        return TYPE_BOOL;
    if (type->isPointerType() || type->isNullPtrType())
        return TYPE_POINTER;
    if (type->isArrayType())
        return TYPE_ARRAY;
    if (type->isRecordType())
        return TYPE_RECORD;
    if (type->isFunctionType())
        return TYPE_FUNCTION;
    const auto *builtin = type->getAs<clang::BuiltinType>();
    switch (builtin ? builtin->getKind() : clang::BuiltinType::Void) {
    case clang::BuiltinType::Float:
    case clang::BuiltinType::Double:
    case clang::BuiltinType::LongDouble:
        return TYPE_FLOATING;
    case clang::BuiltinType::Int128:
    case clang::BuiltinType::UInt128:
        return TYPE_OTHER;
    default:
        return builtin && builtin->isInteger() ? TYPE_INTEGER : TYPE_OTHER;
    }
}

bool is_packed(const clang::RecordDecl *record, const clang::LangOptions &options) {
    auto is_packed_field = [](const clang::FieldDecl *field) { return field->hasAttr<clang::PackedAttr>(); };
    return options.PackStruct || record->hasAttr<clang::PackedAttr>() ||
           record->hasAttr<clang::MaxFieldAlignmentAttr>() || llvm::any_of(record->fields(), is_packed_field);
}

const char *name_of(const clang::NamedDecl *declaration) {
    return declaration && declaration->getIdentifier() ? intern(declaration->getName()) : nullptr;
}

Storage storage_of(const clang::VarDecl *declaration) {
    if (llvm::isa<clang::ParmVarDecl>(declaration))
        return STORAGE_PARAMETER;
    if (declaration->isStaticLocal())
        return STORAGE_STATIC_LOCAL;
    return declaration->hasLocalStorage() ? STORAGE_AUTOMATIC : STORAGE_FILE;
}

Strength strength_of(const clang::VarDecl *definition) {
    if (definition->getMostRecentDecl()->hasAttr<clang::WeakAttr>())
        return Strength::Weak;
    return definition->hasInit() ? Strength::Strong : Strength::Tentative;
}

Strength strength_of(const clang::FunctionDecl *definition) {
    if (definition->isExternallyVisible() && definition->isInlined() &&
        !definition->isInlineDefinitionExternallyVisible())
        return Strength::Inline;
    return definition->getMostRecentDecl()->hasAttr<clang::WeakAttr>() ? Strength::Weak : Strength::Strong;
}

} // namespace

Type *Converter::type_of(QualType type) {
    type = type.getCanonicalType();
    if (type->isVariablyModifiedType())
        return new_type(type);
    if (Type *known = types.lookup(type))
        return known;
    Type *result = new_type(type);
    types[type] = result;
    return result;
}

Type *Converter::new_type(QualType type) {
    Type *result = ARENA_NEW(Type);
    result->is_const = type.isConstQualified();
    result->is_volatile = type.isVolatileQualified();
    if (const auto *enumeration = type->getAs<clang::EnumType>()) {
        QualType underlying = enumeration->getDecl()->getIntegerType();
        type = underlying.isNull() ? context.UnsignedIntTy : underlying.getCanonicalType();
    }
    result->kind = kind_of(type);
    if (!type->isFunctionType() && !type->isIncompleteType() && type->isConstantSizeType())
        result->size = context.getTypeSizeInChars(type).getQuantity();
    switch (result->kind) {
    case TYPE_POINTER:
        result->element = type->isNullPtrType() ? &type_void : type_of(type->getPointeeType());
        break;
    case TYPE_ARRAY:
        fill_array(result, context.getAsArrayType(type));
        break;
    case TYPE_FUNCTION:
        result->element = type_of(type->castAs<clang::FunctionType>()->getReturnType());
        break;
    case TYPE_RECORD:
        result->record = record_of(type->getAsRecordDecl());
        linker.add_record_type(result);
        break;
    default:
        result->name = result->kind == TYPE_BOOL ? "_Bool" : intern(type.getUnqualifiedType().getAsString());
        result->is_signed = type->isSignedIntegerType() || result->kind == TYPE_FLOATING;
    }
    return result;
}

void Converter::fill_array(Type *result, const clang::ArrayType *array) {
    result->length = -1;
    if (const auto *constant = dyn_cast<clang::ConstantArrayType>(array)) {
        result->length = constant->getSExtSize();
    } else if (const auto *variable = dyn_cast<clang::VariableArrayType>(array)) {
        // Clang makes `double [3][n]` an array of run-time length in both dimensions.
        const clang::Expr *size = variable->getSizeExpr();
        std::optional<llvm::APSInt> length = size ? size->getIntegerConstantExpr(context) : std::nullopt;
        if (length)
            result->length = length->getExtValue();
        else if (size && function)
            result->extent = extent_of(size);
    }
    result->element = type_of(array->getElementType());
}

Type *Converter::declared_type(const clang::NamedDecl *declaration, QualType type) {
    llvm::SaveAndRestore owner(extent_owner,
                               declaration->getIdentifier() ? declaration->getNameAsString() : "array");
    return type_of(type);
}

Variable *Converter::extent_of(const clang::Expr *size) {
    if (Variable *known = extents.lookup(size))
        return known;
    std::string name = extent_owner + "_extent";
    auto is_taken = [&] {
        return extent_names.count(name) || context.Idents.find(name) != context.Idents.end();
    };
    for (int number = 2; is_taken(); number++)
        name = extent_owner + "_extent" + std::to_string(number);
    extent_names.insert(name);

    Variable *extent = ARENA_NEW(Variable);
    extent->name = intern(name);
    extent->type = &type_long;
    extent->location = locate(size->getBeginLoc());
    extent->is_defined = extent->is_extent = true;
    extent->unit = unit;
    extent->function = function;
    extents[size] = extent;
    Node *declaration =
        node_new(NODE_DECLARE, nullptr, extent->location, 1, converted(expression(size), &type_long));
    declaration->variable = extent;
    pending_extents.push_back(declaration);
    return extent;
}

void Converter::convert_typedef(const clang::TypedefNameDecl *declaration) {
    size_t first_new = pending_extents.size();
    Type *type = declared_type(declaration, declaration->getUnderlyingType());
    auto is_new = [&](const Variable *extent) {
        return llvm::any_of(llvm::drop_begin(pending_extents, first_new),
                            [&](const Node *pending) { return pending->variable == extent; });
    };
    // The lengths are read off null pointers, through lvalues of array type, which loads nothing.
    for (std::string name = declaration->getNameAsString(); is_variably_modified(type);
         type = type->element) {
        std::string lvalue = type->kind == TYPE_POINTER ? "*(" + name + ")0" : "**(" + name + " *)0";
        if (is_new(type->extent))
            type->extent->extent_text =
                arena_format("(long)(sizeof(%s) / sizeof(%s))", name.c_str(), lvalue.c_str());
        name = "__typeof__(" + lvalue + ")";
    }
}

Record *Converter::record_of(const clang::RecordDecl *declaration) {
    const clang::Decl *first = declaration->getCanonicalDecl();
    if (Record *known = records.lookup(first))
        return known;
    Record *record = records[first] = ARENA_NEW(Record);
    const clang::RecordDecl *definition = declaration->getDefinition();
    record->name = declaration->getIdentifier() ? name_of(declaration)
                                                : name_of(declaration->getTypedefNameForAnonDecl());
    record->fields = g_ptr_array_new();
    record->is_union = declaration->isUnion();
    linker.add_record(record, locate(first->getLocation()), definition != nullptr);
    if (!definition)
        return record;
    const clang::ASTRecordLayout &layout = context.getASTRecordLayout(definition);
    record->size = layout.getSize().getQuantity();
    record->alignment = layout.getAlignment().getQuantity();
    record->is_packed = is_packed(definition, context.getLangOpts());
    for (const clang::FieldDecl *member : definition->fields()) {
        Field *field = ARENA_NEW(Field);
        auto bits = static_cast<int64_t>(layout.getFieldOffset(member->getFieldIndex()));
        *field = {name_of(member), type_of(member->getType()),
                  context.toCharUnitsFromBits(bits).getQuantity(),
                  member->isBitField() ? bit_width(*member) : -1};
        g_ptr_array_add(record->fields, field);
    }
    return record;
}

Field *Converter::field_of(const clang::FieldDecl *declaration) {
    return static_cast<Field *>(
        record_of(declaration->getParent())->fields->pdata[declaration->getFieldIndex()]);
}

void Converter::describe(Variable *variable, const clang::VarDecl *declaration) {
    variable->name = name_of(declaration);
    variable->type = declared_type(declaration, declaration->getType());
    variable->location = locate(declaration->getLocation());
    variable->storage = storage_of(declaration);
    variable->is_static = variable->storage == STORAGE_FILE && !declaration->hasExternalFormalLinkage();
    variable->is_defined = declaration->isThisDeclarationADefinition() != clang::VarDecl::DeclarationOnly;
    variable->is_register = declaration->getStorageClass() == clang::SC_Register;
    variable->is_thread_local = declaration->getTLSKind() != clang::VarDecl::TLS_None;
    variable->unit = unit;
    variable->function = variable->storage == STORAGE_FILE ? nullptr : function;
    if (declaration->hasGlobalStorage() && !variable->declarations)
        variable->declarations = g_array_new(FALSE, TRUE, sizeof(Declaration));
}

Variable *Converter::variable_of(const clang::VarDecl *declaration) {
    declaration = declaration->getCanonicalDecl();
    if (Variable *known = variables.lookup(declaration))
        return known;
    bool is_external = storage_of(declaration) == STORAGE_FILE && declaration->hasExternalFormalLinkage();
    Variable *variable =
        is_external ? linker.external_variable(declaration->getNameAsString()) : ARENA_NEW(Variable);
    variables[declaration] = variable;
    if (!variable->name)
        describe(variable, declaration);
    return variable;
}

void Converter::declare_static(const clang::VarDecl *declaration, Span span) {
    Variable *variable = variable_of(declaration);
    Declaration place = {unit, span};
    if (span.first)
        g_array_append_val(variable->declarations, place);
    bool is_definition = declaration->isThisDeclarationADefinition() != clang::VarDecl::DeclarationOnly;
    if (is_definition &&
        linker.define(variable, strength_of(declaration), locate(declaration->getLocation()))) {
        describe(variable, declaration);
        variable->initializer = element(declaration->getInit());
    }
    if (variable->type->kind == TYPE_ARRAY && variable->type->length < 0)
        variable->type = type_of(declaration->getType());
}

// The C compiler may call either a unit's `inline` definition or the external one, yet edits go to just one
// body. So each such definition becomes `static`, here and in the text, which C allows as it is.
bool Converter::is_unit_local(const clang::FunctionDecl *declaration) const {
    if (!declaration->hasExternalFormalLinkage())
        return true;
    const clang::FunctionDecl *definition = declaration->getDefinition();
    if (!definition || strength_of(definition) != Strength::Inline || context.getLangOpts().GNUInline ||
        definition->hasAttr<clang::GNUInlineAttr>())
        return false;
    return llvm::all_of(definition->redecls(), [&](const clang::FunctionDecl *other) {
        const Token &start = g_array_index(unit->tokens, Token, tokens.index_of(other->getBeginLoc()));
        return other->isImplicit() || (start.file && !start.file->is_included_absolutely);
    });
}

void Converter::make_static(const clang::FunctionDecl *declaration) {
    int start = tokens.index_of(declaration->getBeginLoc());
    edit_wrap(unit, {start, start}, "static ", "");
}

void Converter::describe(Function *target, const clang::FunctionDecl *declaration) {
    target->name = name_of(declaration);
    target->result = type_of(declaration->getReturnType());
    target->location = locate(declaration->getLocation());
    target->unit = unit;
    target->is_static = is_unit_local(declaration);
    target->is_variadic = declaration->isVariadic();
    target->parameters = g_ptr_array_new();
    for (const clang::ParmVarDecl *source : declaration->parameters()) {
        Variable *parameter = variables[source] = ARENA_NEW(Variable);
        describe(parameter, source);
        parameter->function = target;
        g_ptr_array_add(target->parameters, parameter);
    }
}

Function *Converter::function_of(const clang::FunctionDecl *declaration) {
    const clang::FunctionDecl *first = declaration->getCanonicalDecl();
    if (Function *known = functions.lookup(first))
        return known;
    auto is_outside = [&](const clang::FunctionDecl *other) {
        return !tokens.is_in_user_file(other->getLocation());
    };
    bool is_system = first->getBuiltinID() != 0 || llvm::any_of(first->redecls(), is_outside);
    Function *target =
        is_unit_local(first) ? ARENA_NEW(Function) : linker.external_function(first->getNameAsString());
    functions[first] = target;
    const clang::FunctionDecl *latest = first->getMostRecentDecl();
    if (!target->name || (!target->body && target->parameters->len < latest->getNumParams())) {
        llvm::SaveAndRestore<Function *> without_extents(function, nullptr);
        describe(target, latest);
    }
    target->is_system |= is_system && !target->body;
    linker.add_function_name(target->name);
    return target;
}

bool Converter::is_wanted(const clang::FunctionDecl *definition) const {
    const clang::SourceManager &sources = context.getSourceManager();
    return !is_unit_local(definition) || definition->isReferenced() || definition->isUsed() ||
           definition->hasAttr<clang::ConstructorAttr>() || definition->hasAttr<clang::DestructorAttr>() ||
           sources.getFileID(sources.getExpansionLoc(definition->getLocation())) == sources.getMainFileID();
}

void Converter::define_function(const clang::FunctionDecl *definition) {
    Function *target = function_of(definition);
    if (!linker.define(target, strength_of(definition), locate(definition->getLocation())))
        return;
    llvm::SaveAndRestore current(function, target);
    extent_names.clear();
    beginnings.clear();
    describe(target, definition);
    target->is_system = false;
    const auto *source = llvm::cast<clang::CompoundStmt>(definition->getBody());
    target->body = make_statement(NODE_BLOCK, source);
    append_extents(target->body);
    append_all(target->body, {source->body_begin(), source->body_end()});
}

Span Converter::declaration_span(const clang::VarDecl *declaration) const {
    Span span = tokens.span_of({declaration->getBeginLoc(), declaration->getLocation()});
    if (!span.first)
        return span;
    while (tokens.kind_at(span.first - 1) == clang::tok::kw___extension__)
        span.first--;
    return {span.first, tokens.semicolon_from(span.last)};
}

void Converter::convert_unit() {
    linker.list(unit);
    for (const clang::Decl *declaration : context.getTranslationUnitDecl()->decls()) {
        const auto *routine = dyn_cast<clang::FunctionDecl>(declaration);
        if (routine)
            linker.add_function_name(routine->getNameAsString());
        if (!tokens.is_in_user_file(declaration->getLocation()))
            continue;
        if (routine && !routine->isImplicit() && routine->hasExternalFormalLinkage() &&
            is_unit_local(routine))
            make_static(routine);
        if (routine && routine->doesThisDeclarationHaveABody() && is_wanted(routine))
            define_function(routine);
        else if (const auto *variable = dyn_cast<clang::VarDecl>(declaration))
            declare_static(variable, declaration_span(variable));
        else if (const auto *assertion = dyn_cast<clang::StaticAssertDecl>(declaration))
            if (Pragma *pragma = markers.pragma_at(assertion->getLocation()))
                g_ptr_array_add(unit->directives, directive_of(*pragma, assertion->getAssertExpr()));
    }
}

} // namespace frontend
