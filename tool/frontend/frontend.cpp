// Runs Clang on each source, and records. No Clang type leaves this folder.
//
//     preprocessor ─▶ tokens.h                 the user's files and expanded tokens
//                  ─▶ clauses.h ─▶ markers.h   each hybrid pragma, as C that Clang can parse
//     parser       ─▶ converter.h              the syntax tree, as IR
//     all units    ─▶ linker.h                 one program
#include "frontend.h"

#include "arguments.h"
#include "constants.h"
#include "converter.h"
#include "support/diagnostics.h"
#include "versions.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/FrontendAction.h>
#include <llvm/Support/Path.h>

namespace frontend {
namespace {

using llvm::StringRef;

constexpr unsigned most_errors_in_unit = 20;

// Gives Clang's errors the form of ours, and counts them with ours.
class Reporter : public clang::DiagnosticConsumer {
  public:
    Markers *markers = nullptr;
    std::vector<clang::SourceLocation> doubts; // see constants.h

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                          const clang::Diagnostic &diagnostic) override {
        if (diagnostic.getID() == clang::diag::err_init_element_not_constant) {
            doubts.push_back(diagnostic.getLocation());
            return;
        }
        if (getNumErrors() >= most_errors_in_unit)
            return;
        DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
        llvm::SmallString<128> message;
        diagnostic.FormatDiagnostic(message);
        Location location = {};
        if (diagnostic.hasSourceManager() && diagnostic.getLocation().isValid())
            location = locate(diagnostic.getSourceManager(), diagnostic.getLocation());
        if (location.file && llvm::is_contained({"<built-in>", "<command line>"}, StringRef(location.file)))
            location = {};
        // The user wrote no marker, so a complaint about one can only mean that its place is wrong.
        const Pragma *pragma = markers ? markers->pragma_at(diagnostic.getLocation()) : nullptr;
        if (level >= clang::DiagnosticsEngine::Error && pragma)
            report_misplaced(*pragma);
        else if (level >= clang::DiagnosticsEngine::Error)
            report_error(location, "%s", message.c_str());
        else if (level == clang::DiagnosticsEngine::Note && !pragma)
            report_note(location, "%s", message.c_str());
    }
};

class RecordAction : public clang::ASTFrontendAction {
  public:
    RecordAction(Linker &linker, Reporter &reporter) : linker(linker), reporter(reporter) {
    }

  private:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance & /*compiler*/,
                                                          StringRef /*file*/) override {
        return std::make_unique<clang::ASTConsumer>();
    }

    void ExecuteAction() override {
        clang::CompilerInstance &compiler = getCompilerInstance();
        clang::Preprocessor &preprocessor = compiler.getPreprocessor();
        auto recorder = std::make_unique<TokenRecorder>(preprocessor, linker);
        TokenRecorder &tokens = *recorder;
        preprocessor.addPPCallbacks(std::move(recorder));
        Markers markers(compiler, tokens, linker);
        preprocessor.AddPragmaHandler(&markers);
        preprocessor.setTokenWatcher([&](const clang::Token &token) {
            if (!markers.observe(token))
                tokens.record(token);
        });
        reporter.markers = &markers;
        ASTFrontendAction::ExecuteAction();
        reporter.markers = nullptr;
        preprocessor.setTokenWatcher(nullptr);
        preprocessor.RemovePragmaHandler(&markers);
        if (reporter.getNumErrors() == 0 && check_constants(compiler.getASTContext(), reporter.doubts))
            Converter(compiler.getASTContext(), tokens, markers, linker, tokens.finish()).convert_unit();
    }

    Linker &linker;
    Reporter &reporter;
};

// Null if Clang refuses the arguments. The input is named later, as its name could read as a flag.
std::unique_ptr<clang::CompilerInvocation> invocation_for(llvm::ArrayRef<std::string> arguments,
                                                          clang::DiagnosticConsumer &consumer) {
    std::vector<const char *> command = {"clang", "-fsyntax-only", "-xc", "-"};
    for (const std::string &argument : arguments)
        command.push_back(argument.c_str());
    clang::DiagnosticOptions options;
    clang::CreateInvocationOptions setting;
    setting.Diags = new_engine(options, consumer);
    setting.Diags->setIgnoreAllWarnings(true);
    std::unique_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(command, setting);
    if (!invocation)
        return nullptr;
    if (!new_target(*setting.Diags, *invocation) || setting.Diags->hasErrorOccurred())
        return nullptr;
    invocation->getFrontendOpts().DisableFree = false;
    invocation->getDiagnosticOpts().ErrorLimit = 0;
    invocation->getDiagnosticOpts().ShowCarets = false; // or Clang prints its own count of errors
    return invocation;
}

// Machine flags define macros such as __AVX2__, but GCC has many that Clang has not.
bool is_foreign_machine_flag(const std::string &argument) {
    clang::IgnoringDiagConsumer silent;
    return StringRef(argument).starts_with("-m") && !invocation_for(argument, silent);
}

bool check_source(const char *source) {
    StringRef extension = llvm::sys::path::extension(source);
    std::string lower = extension.lower();
    auto is_one_of = [&](std::initializer_list<StringRef> list) { return llvm::is_contained(list, lower); };
    if (!g_file_test(source, G_FILE_TEST_EXISTS))
        report_error({}, "cannot read '%s': no such file", source);
    else if (g_file_test(source, G_FILE_TEST_IS_DIR))
        report_error({}, "'%s' is a folder; name the .c files in it", source);
    else if (extension == ".C" || is_one_of({".cc", ".cp", ".cpp", ".cxx", ".c++", ".cu", ".hpp"}))
        report_error(
            {}, "'%s' is C++, and hybridc translates C; compile it yourself and name its object after --",
            source);
    else if (is_one_of({".f", ".for", ".ftn", ".f77", ".f90", ".f95", ".f03", ".f08", ".h90"}))
        report_error(
            {}, "'%s' is Fortran, and hybridc translates C; compile it yourself and name its object after --",
            source);
    else if (extension != ".c")
        report_error(
            {}, "'%s' is not a .c file; headers need not be named, and objects and libraries go after --",
            source);
    else
        return true;
    return false;
}

// Returns whether it is valid C. Its pragmas may be in error all the same.
bool parse_unit(const char *source, const clang::CompilerInvocation &common, Linker &linker) {
    auto invocation = std::make_shared<clang::CompilerInvocation>(common);
    invocation->getFrontendOpts().Inputs = {clang::FrontendInputFile(source, clang::Language::C)};
    Reporter reporter;
    std::unique_ptr<clang::CompilerInstance> compiler = new_compiler(invocation, reporter);
    RecordAction action(linker, reporter);
    return compiler->ExecuteAction(action);
}

// One for each source, shared among neighbours with the same flags. Empty if Clang refuses any.
std::vector<std::shared_ptr<clang::CompilerInvocation>> invocations_for(const SourceToParse *sources) {
    std::vector<std::shared_ptr<clang::CompilerInvocation>> invocations;
    std::vector<std::string> previous;
    for (; sources->path; sources++) {
        std::vector<std::string> arguments = parsing_arguments(sources->flags, sources->has_openmp);
        if (arguments == previous) {
            invocations.push_back(invocations.back());
            continue;
        }
        previous = arguments;
        llvm::erase_if(arguments, is_foreign_machine_flag);
        Reporter reporter;
        invocations.push_back(invocation_for(arguments, reporter));
        if (!invocations.back())
            return {};
    }
    return invocations;
}

Program *parse_and_link(const SourceToParse *sources) {
    int earlier_errors = error_count();
    auto invocations = invocations_for(sources);
    if (invocations.empty())
        return nullptr;
    Linker linker;
    bool has_all_units = true;
    for (size_t n = 0; n < invocations.size(); n++)
        has_all_units &=
            check_source(sources[n].path) && parse_unit(sources[n].path, *invocations[n], linker);
    if (has_all_units)
        linker.check_library_names();
    return error_count() == earlier_errors ? linker.finish() : nullptr;
}

} // namespace
} // namespace frontend

Program *parse_program(const SourceToParse *sources) {
    return frontend::parse_and_link(sources);
}
