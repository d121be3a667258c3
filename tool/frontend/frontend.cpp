// Runs Clang on each source, and records. No Clang type leaves this folder.
//
//     preprocessor ─▶ tokens.h                 the user's files and expanded tokens
//                  ─▶ clauses.h ─▶ markers.h   each region or shape, as C that Clang can parse
//                  ─▶ guard.h                  the limits on input
//     parser       ─▶ converter.h              the syntax tree, as IR
//     both         ─▶ places.h                 where each token stands
//     all units    ─▶ linker.h                 one program, in the order of the command line
#include "frontend.h"

#include "arguments.h"
#include "constants.h"
#include "converter.h"
#include "fixes.h"
#include "guard.h"
#include "support/diagnostics.h"
#include "support/threads.h"
#include "versions.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Path.h>

#include <sys/stat.h>
#include <unistd.h>

namespace frontend {
namespace {

using llvm::StringRef;

// What the threads share. Only the unit whose turn it is may touch the linker and what follows it. So the
// program does not depend on which thread is faster, and a thread holds one syntax tree at most.
struct Job {
    const SourceToParse *sources = nullptr;
    std::vector<std::shared_ptr<clang::CompilerInvocation>> invocations;
    Linker linker;
    bool has_all_units = true;
    int clause_errors = 0;
};

// Gives Clang's errors the form of ours, and counts them with ours.
class Reporter : public clang::DiagnosticConsumer {
  public:
    // These are set while a unit is parsed.
    const clang::Preprocessor *preprocessor = nullptr;
    const Guard *guard = nullptr;
    Markers *markers = nullptr;

    std::vector<clang::SourceLocation> doubts; // see constants.h

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                          const clang::Diagnostic &diagnostic) override {
        if (diagnostic.getID() == clang::diag::err_init_element_not_constant) {
            doubts.push_back(diagnostic.getLocation());
            return;
        }
        if (guard)
            guard->check_errors();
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
        bool is_error = level >= clang::DiagnosticsEngine::Error;
        if (is_error && pragma)
            report_misplaced(*pragma);
        if (pragma || (!is_error && level != clang::DiagnosticsEngine::Note))
            return;
        (is_error ? report_error : report_note)(location, "%s", message.c_str());
        if (preprocessor)
            for (const clang::FixItHint &hint : diagnostic.getFixItHints())
                report_fix(*preprocessor, hint);
    }
};

class RecordAction : public clang::ASTFrontendAction {
  public:
    RecordAction(Job &job, size_t unit, Reporter &reporter) : job(job), unit(unit), reporter(reporter) {
    }

  private:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance & /*compiler*/,
                                                          StringRef /*file*/) override {
        return std::make_unique<clang::ASTConsumer>();
    }

    template <typename Callbacks> Callbacks &attach(std::unique_ptr<Callbacks> owner) {
        Callbacks &callbacks = *owner;
        getCompilerInstance().getPreprocessor().addPPCallbacks(std::move(owner));
        return callbacks;
    }

    void parse(Places &places, TokenRecorder &tokens, Markers &markers) {
        clang::Preprocessor &preprocessor = getCompilerInstance().getPreprocessor();
        Guard &guard = attach(std::make_unique<Guard>(getCompilerInstance(), places));
        preprocessor.AddPragmaHandler(&markers);
        preprocessor.setTokenWatcher([&](const clang::Token &token) {
            if (!guard.observe(token) || markers.observe(token))
                return;
            guard.follow(token);
            tokens.record(token);
        });
        reporter.preprocessor = &preprocessor;
        reporter.guard = &guard;
        reporter.markers = &markers;
        ASTFrontendAction::ExecuteAction();
        reporter.preprocessor = nullptr;
        reporter.guard = nullptr;
        reporter.markers = nullptr;
        preprocessor.setTokenWatcher(nullptr);
        preprocessor.RemovePragmaHandler(&markers);
    }

    void ExecuteAction() override {
        clang::CompilerInstance &compiler = getCompilerInstance();
        Places places(compiler.getSourceManager());
        TokenRecorder &tokens = attach(std::make_unique<TokenRecorder>(compiler.getPreprocessor(), places));
        Markers markers(compiler, tokens);
        if (job.sources[unit].reads_openmp)
            tokens.openmp_reader = [&](clang::SourceLocation location) {
                return markers.read_openmp(location);
            };
        parse(places, tokens, markers);
        if (reporter.getNumErrors() > 0 || !check_constants(compiler.getASTContext(), reporter.doubts))
            return;
        await_turn();
        markers.link_library_names(job.linker);
        Converter(compiler.getASTContext(), places, tokens, markers, job.linker, tokens.finish(job.linker))
            .convert_unit();
        job.clause_errors += markers.clause_errors();
    }

    Job &job;
    size_t unit;
    Reporter &reporter;
};

// For `-include model.h`, Clang takes a `model.h.pch` that lies beside it, which has no tokens to record.
void read_precompiled_header_as_text(clang::PreprocessorOptions &options) {
    std::string precompiled = std::exchange(options.ImplicitPCHInclude, "");
    if (!precompiled.empty())
        options.Includes.insert(options.Includes.begin(), precompiled.substr(0, precompiled.rfind('.')));
}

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
    read_precompiled_header_as_text(invocation->getPreprocessorOpts());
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
    struct stat status = {};
    if (stat(source, &status) != 0 || access(source, R_OK) != 0)
        report_error({}, "cannot read '%s': %s", source, g_strerror(errno));
    else if (S_ISDIR(status.st_mode))
        report_error({}, "'%s' is a folder; name the .c files in it", source);
    else if (is_one_of({".cc", ".cp", ".cpp", ".cxx", ".c++", ".cu", ".hpp"}))
        report_error(
            {}, "'%s' is C++, and hybridc translates C; compile it yourself and name its object after --",
            source);
    else if (is_one_of({".f", ".for", ".ftn", ".f77", ".f90", ".f95", ".f03", ".f08", ".h90"}))
        report_error(
            {}, "'%s' is Fortran, and hybridc translates C; compile it yourself and name its object after --",
            source);
    else if (lower != ".c")
        report_error(
            {}, "'%s' is not a .c file; headers need not be named, and objects and libraries go after --",
            source);
    else if (!S_ISREG(status.st_mode))
        report_error({}, "'%s' is not a plain file; save its text in one", source);
    else
        return check_size(source, status.st_size, {});
    return false;
}

// Returns whether it is valid C. Its pragmas may be in error all the same.
bool parse_unit(Job &job, size_t unit) {
    const char *path = job.sources[unit].path;
    auto invocation = std::make_shared<clang::CompilerInvocation>(*job.invocations[unit]);
    invocation->getFrontendOpts().Inputs = {clang::FrontendInputFile(path, clang::Language::C)};
    Reporter reporter;
    std::unique_ptr<clang::CompilerInstance> compiler = new_compiler(invocation, reporter);
    RecordAction action(job, unit, reporter);
    bool is_valid = compiler->ExecuteAction(action);
    // The capital means C++ to GCC, and C where names have no case.
    if (!is_valid && StringRef(path).ends_with(".C"))
        report_error(
            {}, "'%s' is not valid C; if it is C++, compile it yourself and name its object after --", path);
    return is_valid;
}

void add_unit(guint unit, void *context) {
    Job &job = *static_cast<Job *>(context);
    if (check_source(job.sources[unit].path) && parse_unit(job, unit))
        return;
    await_turn();
    job.has_all_units = false;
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
    Job job;
    job.sources = sources;
    job.invocations = invocations_for(sources);
    if (job.invocations.empty())
        return nullptr;
    run_side_by_side(add_unit, &job, job.invocations.size());
    if (job.has_all_units)
        job.linker.check_library_names();
    return error_count() == earlier_errors + job.clause_errors ? job.linker.finish() : nullptr;
}

} // namespace
} // namespace frontend

Program *parse_program(const SourceToParse *sources) {
    return frontend::parse_and_link(sources);
}
