// All that differs between the supported versions of Clang.
#pragma once

#include <clang/AST/Decl.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#if CLANG_VERSION_MAJOR >= 22
#include <clang/Driver/CreateInvocationFromArgs.h>
#else
#include <clang/Frontend/Utils.h>
#endif

namespace frontend {

inline int bit_width(const clang::FieldDecl &field) {
#if CLANG_VERSION_MAJOR >= 20
    return static_cast<int>(field.getBitWidthValue());
#else
    return static_cast<int>(field.getBitWidthValue(field.getASTContext()));
#endif
}

// `options` must outlive the engine.
inline llvm::IntrusiveRefCntPtr<clang::DiagnosticsEngine> new_engine(clang::DiagnosticOptions &options,
                                                                     clang::DiagnosticConsumer &consumer) {
#if CLANG_VERSION_MAJOR >= 21
    clang::DiagnosticOptions &held = options;
#else
    auto held = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>(options);
#endif
    return llvm::makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
        llvm::makeIntrusiveRefCnt<clang::DiagnosticIDs>(), held, &consumer, /*ShouldOwnClient=*/false);
}

inline llvm::IntrusiveRefCntPtr<clang::TargetInfo> new_target(clang::DiagnosticsEngine &engine,
                                                              clang::CompilerInvocation &invocation) {
#if CLANG_VERSION_MAJOR >= 21
    return clang::TargetInfo::CreateTargetInfo(engine, invocation.getTargetOpts());
#else
    return clang::TargetInfo::CreateTargetInfo(engine, invocation.TargetOpts);
#endif
}

inline std::unique_ptr<clang::CompilerInstance>
new_compiler(std::shared_ptr<clang::CompilerInvocation> invocation, clang::DiagnosticConsumer &consumer) {
#if CLANG_VERSION_MAJOR >= 21
    auto compiler = std::make_unique<clang::CompilerInstance>(std::move(invocation));
#else
    auto compiler = std::make_unique<clang::CompilerInstance>();
    compiler->setInvocation(std::move(invocation));
#endif
#if CLANG_VERSION_MAJOR >= 22
    compiler->createVirtualFileSystem();
#endif
#if CLANG_VERSION_MAJOR == 20 || CLANG_VERSION_MAJOR == 21
    compiler->createDiagnostics(*llvm::vfs::getRealFileSystem(), &consumer, /*ShouldOwnClient=*/false);
#else
    compiler->createDiagnostics(&consumer, /*ShouldOwnClient=*/false);
#endif
    return compiler;
}

} // namespace frontend
