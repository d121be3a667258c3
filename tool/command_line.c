// Reads the command line. All before `--` is ours, and all after it is for the user's compiler.
#include "command_line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "choices.h"
#include "compile_commands.h"
#include "explain.h"
#include "output.h"
#include "pipeline.h"
#include "support/arena.h"
#include "support/suggestions.h"
#include "verify.h"

enum { WARP_THREADS = 32, MOST_BLOCK_THREADS = 1024 };

static const char *const target_names[] = {
    [TARGET_OPENMP] = "openmp",
    [TARGET_OPENACC] = "openacc",
    [TARGET_CUDA] = "cuda",
    [TARGET_EMULATE] = "emulate",
    NULL,
};

static const char summary[] =
    "Translates C with `#pragma hybrid` to OpenMP, OpenACC or CUDA.\n"
    "\n"
    "  hybridc translate --target=T -o DIR     FILE... [-- compiler and linker flags]\n"
    "  hybridc build     --target=T -o PROGRAM FILE... [-- compiler and linker flags]\n"
    "  hybridc tune      --target=T -o TUNING  FILE... [-- compiler and linker flags]\n"
    "  hybridc verify    --target=T            FILE... [-- compiler and linker flags]\n"
    "  hybridc explain  [--target=T]           FILE... [-- compiler flags]\n"
    "\n"
    "`translate` writes a self-contained folder, in which `make` builds DIR/program.\n"
    "`build` does both, and keeps only the program, or a library named *.a or *.so.\n"
    "`tune` times variants of each kernel.\n"
    "`verify` runs each region both as serial code and on the target, and compares.\n"
    "`explain` shows kernels, the host lines that move data, and loops that lack a pragma.";

static const char description[] =
    "CC names the host compiler (default: gcc). Run a translated program with\n"
    "HYBRIDC_PROFILE=1 to see its kernels and transfers.\n"
    "\n"
    "Exit status: 0, 1 for errors in the input or a difference, 2 for a wrong call, 3 for a fault of ours.";

// The options as they were typed.
typedef struct {
    char *target, *output, *dump_after, *tuning, *run, *tolerance, *format, *database;
    char **blocks, **disabled, **settings, **known_values, **operands;
    gboolean from_openmp, keep_regions, relaxed, reproducible, remarks, check_ir, parseable_fixits, exports,
        verifies, help, version;
} Arguments;

const char *target_name(Target target) {
    return target_names[target];
}

void wrong_call(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report_error((Location){0}, "%s", text);
    fputs("Try 'hybridc --help'.\n", stderr);
    exit(STATUS_WRONG_CALL);
}

const char *listed(const char *const *names) {
    g_autofree char *text = g_strjoinv(", ", (char **)names);
    return arena_format("%s", text);
}

void require_known(const char *noun, const char *word, const char *const *known, const char *list_heading) {
    if (!g_strv_contains(known, word))
        wrong_call(
            "unknown %s '%s'%s", noun, word,
            did_you_mean(nearest_word(word, known), arena_format("; %s %s", list_heading, listed(known))));
}

// GLib's message ends with the option. Ours all have two dashes, where most of a compiler's have one.
static const char *remedy_for_unknown(const char *message, const GOptionEntry *entries) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; entries->long_name; entries++)
        g_ptr_array_add(names, (char *)arena_format("--%s", entries->long_name));
    g_ptr_array_add(names, NULL);
    const char *option = strchr(message, '-');
    const char *name = option ? arena_format("%.*s", (int)strcspn(option, "="), option) : "";
    return did_you_mean(nearest_word(name, (const char *const *)names->pdata),
                        "; flags for the compiler go after '--'");
}

// GLib's first paragraph is a usage line that lacks the commands, and is garbled in an ASCII locale.
static void print_help(GOptionContext *context) {
    g_autofree char *text = g_option_context_get_help(context, TRUE, NULL);
    fputs(strstr(text, summary), stdout);
    exit(EXIT_SUCCESS);
}

// Values are declared as file names because GLib passes those on unconverted, whatever the locale.
static Arguments read_arguments(int count, char **words) {
    Arguments given = {0};
    const GOptionEntry entries[] = {
        {"target", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.target,
         "openmp, openacc, cuda, or emulate (the GPU form, checked, on the CPU)", "T"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&given.output,
         "The folder, program, library or tuning file to write", "PATH"},
        {"compile-commands", 'p', 0, G_OPTION_ARG_FILENAME, (void *)&given.database,
         "Take each file's flags from DIR/compile_commands.json", "DIR"},
        {"from-openmp", 0, 0, G_OPTION_ARG_NONE, &given.from_openmp,
         "Make a region of each `omp parallel for` and `omp for`", NULL},
        {"keep-regions", 0, 0, G_OPTION_ARG_NONE, &given.keep_regions,
         "Keep a kernel for each region; fuse none", NULL},
        {"block", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&given.blocks,
         "Set the thread block of the region with template(NAME); repeatable", "NAME=64x4"},
        {"relaxed", 0, 0, G_OPTION_ARG_NONE, &given.relaxed,
         "Allow algebra that is exact only on real numbers", NULL},
        {"reproducible", 0, 0, G_OPTION_ARG_NONE, &given.reproducible,
         "Give the same bits on all targets and thread counts", NULL},
        {"remarks", 0, 0, G_OPTION_ARG_NONE, &given.remarks,
         "Say what each optimisation did, or why it could not", NULL},
        {"disable", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&given.disabled,
         "Switch these optimisations off, or all; repeatable", "A,B"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&given.settings,
         "Override a choice of the optimiser's; repeatable", "[NAME:]KEY=N"},
        {"specialise", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&given.known_values,
         "Add kernels for this value of a size; repeatable", "nz=64"},
        {"tuning", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.tuning, "Take the choices that `tune` wrote",
         "FILE"},
        {"run", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.run,
         "For `tune` and `verify`: the program's arguments", "'WORDS'"},
        {"verify", 0, 0, G_OPTION_ARG_NONE, &given.verifies, "Make the program check itself as `verify` does",
         NULL},
        {"tolerance", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.tolerance,
         "The error that `verify` allows (default: 1e-9; for floats, 1e-4)", "REL[,ABS]"},
        {"export", 0, 0, G_OPTION_ARG_NONE, &given.exports,
         "For `tune`: write a folder that tunes on another machine", NULL},
        {"parseable-fixits", 0, 0, G_OPTION_ARG_NONE, &given.parseable_fixits,
         "Also print each fix-it in the form that editors read", NULL},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.format,
         "For `explain`: text, json, or dot (a call graph for Graphviz)", "F"},
        {"dump-after", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.dump_after, "Print what a pass made",
         "PASS"},
        {"check-ir", 0, 0, G_OPTION_ARG_NONE, &given.check_ir, "Check the translator's data after each pass",
         NULL},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &given.help, "Print this text", NULL},
        {"version", 0, 0, G_OPTION_ARG_NONE, &given.version, "Print the version", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&given.operands, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_set_prgname("hybridc");
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context,
                                     arena_format("Passes: %s.\n\n%s", listed(pass_names()), description));
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &count, &words, &error)) {
        bool is_unknown = g_error_matches(error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION);
        wrong_call("%s%s", error->message, is_unknown ? remedy_for_unknown(error->message, entries) : "");
    }
    if (given.parseable_fixits)
        use_parseable_fixes();
    if (given.help)
        print_help(context);
    return given;
}

static Action read_action(char **operands) {
    if (!operands)
        wrong_call("expected a command: translate, build, verify, explain or tune");
    if (g_str_equal(operands[0], "translate"))
        return ACTION_TRANSLATE;
    if (g_str_equal(operands[0], "build"))
        return ACTION_BUILD;
    if (g_str_equal(operands[0], "tune"))
        return ACTION_TUNE;
    if (g_str_equal(operands[0], "verify"))
        return ACTION_VERIFY;
    if (g_str_equal(operands[0], "explain"))
        return ACTION_EXPLAIN;
    wrong_call("expected the command translate, build, verify, explain or tune, but found '%s'", operands[0]);
}

static Target read_target(const char *name) {
    if (!name)
        wrong_call("--target is missing; the targets are %s", listed(target_names));
    require_known("target", name, target_names, "the targets are");
    int target = 0;
    while (!g_str_equal(name, target_names[target]))
        target++;
    return (Target)target;
}

static bool read_extent(const char *text, int *extent) {
    guint64 number = 0;
    bool is_number = g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &number, NULL);
    *extent = (int)number;
    return is_number;
}

static BlockShape *read_block(const char *text) {
    int name_length = (int)strcspn(text, "=");
    g_auto(GStrv) extents = g_strsplit(text[name_length] ? text + name_length + 1 : "", "x", 2);
    BlockShape *block = ARENA_NEW(BlockShape);
    block->y = 1;
    if (name_length == 0 || !extents[0] || !read_extent(extents[0], &block->x) ||
        (extents[1] && !read_extent(extents[1], &block->y)))
        wrong_call("--block expects a region's name and a shape, as in 'diffuse=64x4', but found '%s'", text);
    long threads = (long)block->x * block->y;
    if (threads % WARP_THREADS != 0 || threads > MOST_BLOCK_THREADS)
        wrong_call("--block %s has %ld threads; a block needs a multiple of %d, and at most %d", text,
                   threads, WARP_THREADS, MOST_BLOCK_THREADS);
    block->region = arena_format("%.*s", name_length, text);
    return block;
}

static GPtrArray *read_blocks(char **texts) {
    GPtrArray *blocks = g_ptr_array_new();
    for (char **text = texts; text && *text; text++) {
        BlockShape *block = read_block(*text);
        FOR_EACH(BlockShape, earlier, blocks)
            if (g_str_equal(earlier->region, block->region))
                wrong_call("--block is given twice for '%s'", block->region);
        g_ptr_array_add(blocks, block);
    }
    return blocks;
}

static Options read_options(const Arguments *given) {
    if (given->dump_after)
        require_known("pass", given->dump_after, pass_names(), "the passes are");
    if (given->relaxed && given->reproducible)
        wrong_call("--relaxed does not go with --reproducible, since it rounds differently on each target; "
                   "drop one");
    return (Options){
        .target = read_target(given->target),
        .reads_openmp = given->from_openmp,
        .keep_regions = given->keep_regions,
        .is_relaxed = given->relaxed,
        .is_reproducible = given->reproducible,
        .wants_remarks = given->remarks,
        .disabled = read_disabled(given->disabled),
        .settings = read_settings(given->tuning, given->settings),
        .known_values = read_known_values(given->known_values),
        .check_ir = given->check_ir || g_strcmp0(g_getenv("HYBRIDC_CHECK_IR"), "1") == 0,
        .dump_after = given->dump_after,
        .blocks = read_blocks(given->blocks),
    };
}

static char **read_sources(char **sources, bool has_database) {
    if (!*sources && !has_database)
        wrong_call("expected at least one C file");
    for (char **source = sources; *source; source++)
        if (is_object_or_library(*source))
            wrong_call("'%s' is not a C file; objects and libraries go after '--'", *source);
    return sources;
}

// NULL if CC is not set.
static const char *read_compiler(void) {
    const char *compiler = g_getenv("CC");
    if (compiler && strpbrk(compiler, "\r\n"))
        wrong_call("CC holds a line break");
    if (!compiler || !*compiler)
        return NULL;
    // make runs in another folder.
    bool is_relative_path = compiler[strcspn(compiler, "/ \t=$'\"~")] == '/' && *compiler != '/';
    g_autofree char *here = g_get_current_dir();
    g_autofree char *quoted = g_shell_quote(here);
    return is_relative_path ? arena_format("%s/%s", quoted, compiler) : compiler;
}

static void add_each(GStrvBuilder *words, const char *option, char **values) {
    for (char **value = values; value && *value; value++)
        g_strv_builder_add(words, arena_format("%s%s", option, *value));
}

static char **translation_words(const Arguments *given, char **flags) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, arena_format("--target=%s", given->target));
    if (given->from_openmp)
        g_strv_builder_add(words, "--from-openmp");
    if (given->keep_regions)
        g_strv_builder_add(words, "--keep-regions");
    if (given->relaxed)
        g_strv_builder_add(words, "--relaxed");
    if (given->reproducible)
        g_strv_builder_add(words, "--reproducible");
    add_each(words, "--tuning=", (char *[]){given->tuning, NULL});
    add_each(words, "--compile-commands=", (char *[]){given->database, NULL});
    add_each(words, "--block=", given->blocks);
    add_each(words, "--disable=", given->disabled);
    add_each(words, "--set=", given->settings);
    add_each(words, "--specialise=", given->known_values);
    add_each(words, "", given->operands + 1);
    g_strv_builder_add(words, "--");
    add_each(words, "", flags);
    g_strv_builder_add_many(words, "-MQ", given->output, NULL);
    return g_strv_builder_end(words);
}

static void read_tuning_options(Request *request, const Arguments *given, char **flags) {
    if (request->action != ACTION_TUNE && request->action != ACTION_VERIFY && given->run)
        wrong_call("--run is an option of 'hybridc tune' and 'hybridc verify'");
    if (request->action != ACTION_TUNE && given->exports)
        wrong_call("--export is an option of 'hybridc tune'");
    if (request->action == ACTION_TUNE && request->options.target == TARGET_OPENMP)
        wrong_call("the openmp target has no choices to tune");
    if (given->run && given->exports)
        wrong_call("--run does not go with --export; give the arguments to the folder's script");
    g_autoptr(GError) error = NULL;
    if (given->run && *given->run && !g_shell_parse_argv(given->run, NULL, &request->run, &error))
        wrong_call("cannot read --run: %s", error->message);
    request->exports = given->exports;
    request->translation = translation_words(given, flags);
}

static void read_verify_options(Request *request, const Arguments *given) {
    request->options.verifies = given->verifies || request->action == ACTION_VERIFY;
    request->tolerance = given->tolerance;
    if (request->action == ACTION_VERIFY && given->output)
        wrong_call("'hybridc verify' writes nothing; 'hybridc translate --verify' writes a folder");
    if (request->action == ACTION_TUNE && given->verifies)
        wrong_call("--verify would spoil the times of 'hybridc tune'");
    if (given->tolerance && !request->options.verifies)
        wrong_call("--tolerance goes with 'hybridc verify' or --verify");
    if (given->tolerance && !is_tolerance(given->tolerance))
        wrong_call("--tolerance expects a relative error, and perhaps an absolute one, as in '1e-12' or "
                   "'1e-12,1e-20', but found '%s'",
                   given->tolerance);
}

static void read_explain_options(Request *request, Arguments *given) {
    if (request->action != ACTION_EXPLAIN) {
        if (given->format)
            wrong_call("--format is an option of 'hybridc explain'");
        return;
    }
    if (given->output)
        wrong_call("'hybridc explain' writes to its standard output, and takes no -o");
    request->format = given->format ? given->format : explanation_formats[0];
    require_known("format", request->format, explanation_formats, "the formats are");
    given->target = given->target ? given->target : (char *)target_names[TARGET_CUDA];
}

// Adds the words before `--`, and returns those after it. As for GCC, `@name` is a plain word without such a
// file.
static char **split_words(char **words, GPtrArray *ours, GPtrArray *read_files) {
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    GPtrArray *list = ours;
    for (; *words; words++) {
        bool is_file = list == ours && **words == '@' && g_file_test(*words + 1, G_FILE_TEST_IS_REGULAR);
        g_autoptr(GPtrArray) inner =
            is_file ? expand_response_files((char *[]){*words, NULL}, read_files) : g_ptr_array_new();
        if (!is_file)
            g_ptr_array_add(inner, *words);
        FOR_EACH(char, word, inner)
            if (list == ours && g_str_equal(word, "--"))
                list = rest;
            else
                g_ptr_array_add(list, word);
    }
    g_ptr_array_add(rest, NULL);
    return (char **)g_ptr_array_steal(rest, NULL);
}

// Such a program may call OpenMP's library, or hide its pragmas behind `#ifdef _OPENMP`.
static char **with_openmp(char **flags) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, "-fopenmp");
    g_strv_builder_addv(words, (const char **)flags);
    return g_strv_builder_end(words);
}

Request read_command_line(char **words) {
    g_autoptr(GPtrArray) ours = g_ptr_array_new();
    g_autoptr(GPtrArray) read_files = g_ptr_array_new();
    char **flags = split_words(words, ours, read_files);
    g_ptr_array_add(ours, NULL);
    Arguments given = read_arguments((int)ours->len - 1, (char **)ours->pdata);
    if (given.version) {
        puts("hybridc " HYBRIDC_VERSION);
        exit(EXIT_SUCCESS);
    }
    Request request = {.action = read_action(given.operands)};
    read_explain_options(&request, &given);
    request.options = read_options(&given);
    read_verify_options(&request, &given);
    request.output = request.action == ACTION_VERIFY ? PROGRAM_NAME : given.output;
    if (request.action != ACTION_EXPLAIN && (!request.output || !*request.output))
        wrong_call("-o is missing; it names the %s to write",
                   request.action == ACTION_BUILD                    ? "program"
                   : request.action == ACTION_TUNE && !given.exports ? "tuning file"
                                                                     : "folder");
    request.sources = read_sources(given.operands + 1, given.database != NULL);
    request.compiler = read_compiler();
    read_tuning_options(&request, &given, flags);
    request.flags = read_flags(given.from_openmp ? with_openmp(flags) : flags);
    if (given.tuning)
        g_ptr_array_add(read_files, given.tuning);
    g_ptr_array_extend(request.flags.read_files, read_files, NULL, NULL);
    if (given.database)
        apply_compile_commands(&request, given.database);
    if (!request.compiler)
        request.compiler = "gcc";
    if (request.options.is_reproducible)
        require_exact_arithmetic(&request.flags);
    for (guint n = 0; request.options.is_reproducible && request.own_flags && n < request.own_flags->len; n++)
        require_exact_arithmetic(request.own_flags->pdata[n]);
    return request;
}
