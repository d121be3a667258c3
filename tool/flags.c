// Sorts the flags after `--`. The user wrote them for one command in the current folder, and the Makefile
// runs several in another, so each flag goes only where it has a meaning, and its paths are made to hold.
// A flag that we do not know goes to both the user's files and the link, as it would in that one command.
#include "flags.h"

#include <stdlib.h>
#include <string.h>

#include "command_line.h"
#include "support/arena.h"

enum { DEEPEST_RESPONSE_FILE = 16 };

// In these lists, a final `*` matches any ending.
#define PATTERNS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const *const folder_options = PATTERNS("-I", "-iquote", "-isystem", "-idirafter");
static const char *const *const file_options = PATTERNS("-include", "-imacros");
static const char *const *const joinable_options =
    PATTERNS("-D", "-U", "-L", "-l", "-x", "-B", "-o", "-MF", "-MT", "-MQ");
static const char *const *const paired_options =
    PATTERNS("-Xlinker", "-Xpreprocessor", "-Xassembler", "-T", "-u", "-z", "--param", "-isysroot",
             "--sysroot", "-Xclang", "-mllvm", "-aux-info", "-dumpbase", "-dumpbase-ext", "-dumpdir",
             "-imultilib", "-iprefix", "-iwithprefix", "-iwithprefixbefore", "-wrapper", "-target", "-e");
static const char *const *const refused_flags = PATTERNS("-o*", "-c", "-S", "-E", "-M", "-MM");
static const char *const *const dependency_flags =
    PATTERNS("-MD", "-MMD", "-MP", "-MF*", "-MT*", "-MQ*", "-Wp,-MD,*", "-Wp,-MMD,*");
static const char *const *const compile_only_flags =
    PATTERNS("-D*", "-U*", "-W*", "-x*", "-std=*", "-ansi", "-pedantic*", "-w", "-nostdinc", "-Xpreprocessor",
             "-Xassembler", "-isysroot", "-Xclang", "-mllvm", "-aux-info", "-iprefix", "-iwithprefix*");
static const char *const *const link_only_flags =
    PATTERNS("-l*", "-L*", "-Wl,*", "-Xlinker", "-T", "-u", "-z", "-e", "-s", "-static*", "-shared*",
             "-rdynamic", "-pie", "-no-pie", "-fuse-ld=*");
static const char *const *const arithmetic_flags =
    PATTERNS("-ffp-contract=*", "-fwrapv", "-fno-wrapv", "-fno-strict-overflow", "-fno-strict-aliasing",
             "-fsigned-char", "-funsigned-char", "-fno-signed-char", "-fno-unsigned-char");
static const char *const *const instrumentation_flags =
    PATTERNS("-g*", "-fsanitize*", "-fno-sanitize*", "-fno-omit-frame-pointer", "--coverage", "-pg", "-fPIC",
             "-fpic", "-fPIE", "-fpie", "-m32", "-m64", "-mcmodel=*");

// A kernel holds code of many files, and must not take these from one if another forbids them.
static const char *const *const permissive_flags =
    PATTERNS("-ffp-contract=fast", "-ffp-contract=on", "-fno-wrapv");
// Those of one file's flags that its objects need at the link.
static const char *const *const linked_flags =
    PATTERNS("-l?*", "-L?*", "-pthread", "-fopenmp", "-fopenmp=*", "-fsanitize=*", "--coverage",
             "-fprofile-arcs", "-fprofile-generate*", "-pg", "-flto*", "-m32", "-m64", "--sysroot=*");

static bool matches(const char *word, const char *const *patterns) {
    for (; *patterns; patterns++)
        if (g_pattern_match_simple(*patterns, word))
            return true;
    return false;
}

static const char *option_of(const char *word, const char *const *options) {
    for (; *options; options++)
        if (g_str_has_prefix(word, *options))
            return *options;
    return NULL;
}

bool is_object_or_library(const char *path) {
    return matches(path, PATTERNS("*.o", "*.a", "*.so", "*.so.?", "*.so.??", "*.so.*.?", "*.so.*.??")) &&
           !g_str_has_suffix(path, ".c");
}

static void add(GPtrArray *list, const char *word) {
    g_ptr_array_add(list, (char *)word);
}

static const char *absolute(const char *path) {
    g_autofree char *here = g_get_current_dir();
    return g_path_is_absolute(path) ? path : arena_format("%s/%s", here, path);
}

const char *real_path(const char *name) {
    g_autofree char *real = realpath(name, NULL);
    return real ? arena_format("%s", real) : name;
}

// Returns NULL for an empty one.
static char **read_response_file(const char *path) {
    g_autofree char *bytes = NULL;
    g_autoptr(GError) error = NULL;
    char **words = NULL;
    if (g_file_get_contents(path, &bytes, NULL, &error)) {
        char *text = bytes + (g_str_has_prefix(bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
        if (*g_strstrip(g_strdelimit(text, "\r", ' ')))
            g_shell_parse_argv(text, NULL, &words, &error);
    }
    if (error)
        wrong_call("cannot read the response file '%s': %s", path, error->message);
    return words;
}

static void add_words(GPtrArray *all, char **words, GPtrArray *read_files, int depth) {
    for (; *words; words++) {
        if (**words != '@') {
            add(all, arena_format("%s", *words));
            continue;
        }
        if (depth == DEEPEST_RESPONSE_FILE)
            wrong_call("the response file '%s' includes itself", *words + 1);
        g_auto(GStrv) inner = read_response_file(*words + 1);
        add(read_files, absolute(arena_format("%s", *words + 1)));
        if (inner)
            add_words(all, inner, read_files, depth + 1);
    }
}

GPtrArray *expand_response_files(char **words, GPtrArray *read_files) {
    GPtrArray *all = g_ptr_array_new();
    add_words(all, words, read_files, 0);
    return all;
}

// Anchors `-Lfolder`, `file` and `-option=file`.
static const char *anchored(const char *word) {
    if (matches(word, PATTERNS("-L?*", "-B?*")))
        return arena_format("%.2s%s", word, absolute(word + 2));
    const char *equals = strchr(word, '=');
    const char *path = word[0] == '-' && equals ? equals + 1 : word;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return word;
    return arena_format("%.*s%s", (int)(path - word), word, absolute(path));
}

static const char *anchored_linker_words(const char *word) {
    g_auto(GStrv) parts = g_strsplit(word, ",", -1);
    const char *result = parts[0];
    for (char **part = parts + 1; *part; part++)
        result =
            arena_format("%s,%s", result, g_str_equal(part[-1], "-L") ? absolute(*part) : anchored(*part));
    return result;
}

// A thin archive only names its members, so a copy of it is of no use.
static bool is_worth_carrying(const char *path) {
    if (g_path_is_absolute(path) || !matches(path, PATTERNS("*.o", "*.a")))
        return false;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    const char thin[] = "!<thin>";
    return file && g_mapped_file_get_length(file) >= strlen(thin) &&
           memcmp(g_mapped_file_get_contents(file), thin, strlen(thin)) != 0;
}

static void add_link_input(Flags *flags, const char *path) {
    if (g_str_has_suffix(path, ".c"))
        wrong_call("'%s' is a C file; sources go before '--'", path);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        wrong_call("'%s' after '--' is neither a flag nor a file to link", path);
    bool is_carried = is_worth_carrying(path);
    add(flags->link, is_carried ? path : absolute(path));
    if (is_carried)
        add(flags->link_files, path);
}

// nvcc reads a comma in a host compiler's flag as the start of another, so lists are taken apart.
static void add_instrumentation(Flags *flags, const char *word) {
    const char *equals = strchr(word, '=');
    if (!equals) {
        add(flags->instrumentation, word);
        return;
    }
    g_auto(GStrv) items = g_strsplit(equals + 1, ",", -1);
    for (char **item = items; *item; item++)
        add(flags->instrumentation, arena_format("%.*s=%s", (int)(equals - word), word, *item));
}

// `value` is the second word of a flag that has two, and otherwise NULL.
static void add_flag(Flags *flags, const char *word, const char *value) {
    bool is_link_only = matches(word, link_only_flags);
    bool is_compile_only = !is_link_only && matches(word, compile_only_flags);
    if (g_str_has_prefix(word, "-Wl,"))
        word = anchored_linker_words(word);
    else if (matches(word,
                     PATTERNS("-L*", "-B*", "-specs=*", "-fplugin=*", "-fprofile-*", "-fsanitize-*list=*")))
        word = anchored(word);
    GPtrArray *lists[] = {is_link_only ? NULL : flags->compile, is_compile_only ? NULL : flags->link};
    for (size_t index = 0; index < G_N_ELEMENTS(lists); index++) {
        if (lists[index])
            add(lists[index], word);
        if (lists[index] && value)
            add(lists[index], is_link_only ? anchored(value) : value);
    }
    if (matches(word, arithmetic_flags))
        add(flags->arithmetic, word);
    if (matches(word, instrumentation_flags))
        add_instrumentation(flags, word);
    if (matches(word, PATTERNS("-fopenmp", "-fopenmp=*", "-fno-openmp")))
        flags->has_openmp = !g_str_equal(word, "-fno-openmp");
}

static void add_include(Flags *flags, const char *word) {
    const char *folder_option = option_of(word, folder_options);
    IncludeFlag *include = ARENA_NEW(IncludeFlag);
    include->is_folder = folder_option != NULL;
    include->option = folder_option ? folder_option : option_of(word, file_options);
    include->path = word + strlen(include->option);
    g_ptr_array_add(flags->includes, include);
}

static void add_dependency_flag(Dependencies *dependencies, const char *word) {
    if (g_str_has_prefix(word, "-MF"))
        dependencies->file = word + strlen("-MF");
    else if (matches(word, PATTERNS("-MT*", "-MQ*")))
        add(dependencies->targets, word);
    dependencies->has_empty_rules |= g_str_equal(word, "-MP");
}

static void sort_flag(Flags *flags, const char *word, const char *value) {
    if (matches(word, refused_flags))
        wrong_call("'%s' cannot stand after '--': hybridc compiles and links a whole program",
                   word[1] == 'o' ? "-o" : word);
    if (word[0] != '-')
        add_link_input(flags, word);
    else if (option_of(word, folder_options) || option_of(word, file_options))
        add_include(flags, word);
    else if (matches(word, dependency_flags))
        add_dependency_flag(&flags->dependencies, word);
    else
        add_flag(flags, word, value);
}

void require_exact_arithmetic(Flags *flags) {
    const char *const *inexact_flags = PATTERNS(
        "-ffast-math", "-Ofast", "-funsafe-math-optimizations", "-fassociative-math", "-freciprocal-math",
        "-ffinite-math-only", "-fno-signed-zeros", "-fsingle-precision-constant", "-ffp-contract=fast",
        "-ffp-contract=on", "-mfpmath=*387*", "-mfpmath=both");
    FOR_EACH(char, word, flags->compile)
        if (matches(word, inexact_flags))
            wrong_call(
                "'%s' does not go with --reproducible, since it lets the compiler change results; drop it",
                word);
    add(flags->compile, "-ffp-contract=off");
    add(flags->arithmetic, "-ffp-contract=off");
}

static Flags sort_flags(char **given, bool is_recorded) {
    Flags flags = {.compile = g_ptr_array_new(),
                   .includes = g_ptr_array_new(),
                   .arithmetic = g_ptr_array_new(),
                   .instrumentation = g_ptr_array_new(),
                   .link = g_ptr_array_new(),
                   .link_files = g_ptr_array_new(),
                   .read_files = g_ptr_array_new(),
                   .dependencies.targets = g_ptr_array_new()};
    g_autoptr(GPtrArray) words = expand_response_files(given, flags.read_files);
    FOR_EACH(char, word, words)
        if (strpbrk(word, "\r\n"))
            wrong_call("the flag '%s' holds a line break, which a Makefile cannot", word);
    for (guint index = 0; index < words->len; index++) {
        const char *word = words->pdata[index], *value = NULL;
        bool is_joinable =
            matches(word, joinable_options) || matches(word, folder_options) || matches(word, file_options);
        if ((is_joinable || matches(word, paired_options)) && ++index == words->len)
            wrong_call("the flag '%s' needs a value", word);
        if (is_joinable)
            word = arena_format("%s%s", word, (char *)words->pdata[index]);
        else if (matches(word, paired_options))
            value = words->pdata[index];
        if (!is_recorded || (word[0] == '-' && !g_str_equal(word, "--") && !matches(word, refused_flags)))
            sort_flag(&flags, word, value);
    }
    return flags;
}

Flags read_flags(char **words) {
    return sort_flags(words, false);
}

Flags read_recorded_flags(char **words) {
    return sort_flags(words, true);
}

// Adds each word once, if its being among the patterns is as wanted.
static void gather(GPtrArray *gathered, GPtrArray *words, const char *const *patterns, bool is_among) {
    FOR_EACH(char, word, words)
        if (matches(word, patterns) == is_among)
            add_unique(gathered, (char *)g_intern_string(word));
}

static void put_first(GPtrArray **list, GPtrArray *first) {
    g_ptr_array_extend_and_steal(first, *list);
    *list = first;
}

void share_flags(Flags *all, GPtrArray *own_flags) {
    GPtrArray *arithmetic = g_ptr_array_new(), *instrumentation = g_ptr_array_new();
    g_autoptr(GPtrArray) link = g_ptr_array_new();
    FOR_EACH(Flags, own, own_flags) {
        gather(arithmetic, own->arithmetic, permissive_flags, false);
        gather(instrumentation, own->instrumentation, PATTERNS("-fno-sanitize=*"), false);
        gather(link, own->link, linked_flags, true);
        g_ptr_array_extend(all->read_files, own->read_files, NULL, NULL);
    }
    put_first(&all->arithmetic, arithmetic);
    put_first(&all->instrumentation, instrumentation);
    g_ptr_array_extend(all->link, link, NULL, NULL);
}

// The wrappers of Open MPI, MPICH and Intel MPI all print their command for `-show`.
GPtrArray *wrapper_flags(const char *compiler) {
    GPtrArray *words = g_ptr_array_new();
    g_auto(GStrv) given = NULL;
    if (g_shell_parse_argv(compiler, NULL, &given, NULL))
        for (char **word = given + 1; *word; word++)
            add(words, arena_format("%s", *word));
    g_autofree char *shown = NULL;
    g_autofree char *complaints = NULL;
    g_auto(GStrv) command = NULL;
    int status = 0;
    if (!strstr(compiler, "mpi") ||
        !g_spawn_command_line_sync(arena_format("%s -show", compiler), &shown, &complaints, &status, NULL) ||
        status != 0 || !g_shell_parse_argv(shown, NULL, &command, NULL))
        return words;
    for (char **word = command; *word; word++) {
        if (g_pattern_match_simple("-I?*", *word))
            add(words, arena_format("-isystem%s", *word + 2));
        else if (g_pattern_match_simple("-D?*", *word))
            add(words, arena_format("%s", *word));
    }
    return words;
}

static void add_for_parser(GPtrArray *words, const Flags *flags) {
    g_ptr_array_extend(words, flags->compile, NULL, NULL);
    FOR_EACH(IncludeFlag, flag, flags->includes) {
        add(words, flag->option);
        add(words, flag->path);
    }
}

const char *const *parser_flags(const Flags *own, const Flags *flags, GPtrArray *of_wrapper) {
    GPtrArray *words = g_ptr_array_copy(of_wrapper, NULL, NULL);
    if (own)
        add_for_parser(words, own);
    add_for_parser(words, flags);
    add(words, NULL);
    return (const char *const *)g_ptr_array_free(words, FALSE);
}
