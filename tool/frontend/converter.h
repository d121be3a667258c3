// Copies one unit's syntax tree into the IR. The methods are grouped by the file that defines them.
#pragma once

#include "ir/node.h"
#include "ir/type.h"
#include "markers.h"
#include "spelling.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/AST/TypeOrdering.h>

#include <set>

namespace frontend {

class Converter {
  public:
    Converter(clang::ASTContext &context, Places &places, const TokenRecorder &tokens, Markers &markers,
              Linker &linker, Unit *unit)
        : context(context), places(places), tokens(tokens), markers(markers), linker(linker), unit(unit) {
    }
    void convert_unit();

  private:
    // Labels, cases and markers are steps of their own, before the statement that Clang nests in them.
    using Steps = llvm::ArrayRef<const clang::Stmt *>;
    using Operands = std::vector<const clang::Expr *>;

    // declarations.cpp
    Type *type_of(clang::QualType type);
    Type *new_type(clang::QualType type);
    void fill_array(Type *result, const clang::ArrayType *array);
    Type *declared_type(const clang::NamedDecl *declaration, clang::QualType type);
    Variable *extent_of(const clang::Expr *size);
    void convert_typedef(const clang::TypedefNameDecl *declaration);
    Record *record_of(const clang::RecordDecl *declaration);
    Field *field_of(const clang::FieldDecl *declaration);
    void describe(Variable *variable, const clang::VarDecl *declaration);
    Variable *variable_of(const clang::VarDecl *declaration);
    void declare_static(const clang::VarDecl *declaration, Span span);
    bool is_unit_local(const clang::FunctionDecl *declaration) const;
    void make_static(const clang::FunctionDecl *declaration);
    void describe(Function *target, const clang::FunctionDecl *declaration);
    Function *function_of(const clang::FunctionDecl *declaration);
    bool is_wanted(const clang::FunctionDecl *definition) const;
    void define_function(const clang::FunctionDecl *definition);
    Span declaration_span(const clang::VarDecl *declaration) const;

    // expressions.cpp
    Location locate(clang::SourceLocation location) const;
    clang::SourceLocation begin_of(const clang::Expr *source);
    Node *make(NodeKind kind, const clang::Expr *source, std::initializer_list<Node *> children = {});
    Node *expression(const clang::Expr *source);
    Node *guarded(const clang::Expr *source, Node *guard);
    Node *converted(Node *value, Type *type);
    Node *integer(const clang::Expr *source, const llvm::APSInt &value);
    Node *floating(const clang::Expr *source, llvm::APFloat value);
    Node *floating_literal(const clang::FloatingLiteral *source);
    Node *text(const clang::Expr *source, llvm::StringRef bytes, Type *type);
    Node *string_literal(const clang::StringLiteral *source);
    Node *predefined(const clang::PredefinedExpr *source);
    Node *opaque(const clang::Expr *source, const char *description);
    Node *other(const clang::Expr *source);
    Node *reference(const clang::DeclRefExpr *source);
    Node *member(const clang::MemberExpr *source);
    Node *subscript(const clang::ArraySubscriptExpr *source);
    Node *type_cast(const clang::CastExpr *source);
    Node *unary(const clang::UnaryOperator *source);
    Node *binary(const clang::BinaryOperator *source);
    Node *conditional(const clang::ConditionalOperator *source);
    Node *size_or_alignment(const clang::UnaryExprOrTypeTraitExpr *source);
    Node *element(const clang::Expr *source);
    Node *initializer_list(const clang::InitListExpr *source);

    // calls.cpp
    Node *argument(const clang::Expr *source);
    Node *folded_builtin(const clang::CallExpr *source);
    Node *type_generic_call(const clang::CallExpr *source);
    Node *call(const clang::CallExpr *source);

    // statements.cpp
    Node *make_statement(NodeKind kind, const clang::Stmt *source,
                         std::initializer_list<Node *> children = {});
    Node *simple_statement(NodeKind kind, const clang::Stmt *source,
                           std::initializer_list<Node *> children = {});
    Pragma *pragma_of(const clang::Stmt *step);
    void flatten(const clang::Stmt *source, std::vector<const clang::Stmt *> &steps);
    void append(Node *block, Node *statement);
    void append_extents(Node *block);
    void append_all(Node *block, llvm::ArrayRef<const clang::Stmt *> statements);
    void append_step(Node *block, Steps &steps);
    void append_declarations(Node *block, const clang::DeclStmt *source);
    void append_case(Node *block, const clang::SwitchCase *source);
    void append_dependant(Node *block, const clang::Stmt *marker);
    void append_region(Node *block, const clang::Stmt *marker, Steps &steps);
    Node *compound(const clang::CompoundStmt *source);
    Node *body(const clang::Stmt *source);
    Node *if_statement(const clang::IfStmt *source);
    Node *loop(const clang::Stmt *source, const clang::Stmt *start, const clang::Expr *condition,
               const clang::Expr *step, const clang::Stmt *repeated);
    Node *do_loop(const clang::DoStmt *source);
    Node *repeated_expression(const clang::Expr *source, std::initializer_list<Node *> parts);
    Node *keep_extents(Node *value, size_t first, llvm::function_ref<bool(Node *size)> must_stay);
    Node *opaque_statement(const clang::Stmt *source, const char *description);
    Node *statement(const clang::Stmt *source);
    Label *label_of(const clang::LabelDecl *declaration);

    // directives.cpp
    Directive *directive_of(Pragma &pragma, const clang::Expr *marker);
    void complete_openmp(const Pragma &pragma, const Operands &operands);
    Node *count(const Phrase &phrase, const Operands &operands, const char *clause);
    ClauseItem *clause_item(const ItemSyntax &syntax, const Operands &operands, const char *clause);

    clang::ASTContext &context;
    Places &places;
    const TokenRecorder &tokens;
    Markers &markers;
    Linker &linker;
    Unit *unit;

    llvm::DenseMap<clang::QualType, Type *> types;
    llvm::DenseMap<const clang::Decl *, Record *> records;
    llvm::DenseMap<const clang::Decl *, Variable *> variables;
    llvm::DenseMap<const clang::Decl *, Function *> functions;
    llvm::DenseMap<const clang::Decl *, Label *> labels;
    llvm::DenseMap<const clang::Expr *, clang::SourceLocation> beginnings;
    llvm::DenseMap<const clang::Expr *, Variable *> extents; // by size, which copies of a type share

    Function *function = nullptr; // being defined
    bool is_in_region = false;
    std::string extent_owner = "array";  // what new extents are named after
    std::set<std::string> extent_names;  // those that the function has used
    std::vector<Node *> pending_extents; // declarations that go before the statement being converted
};

} // namespace frontend
