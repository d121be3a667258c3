// One table for libc, MPI, NetCDF and HDF5. These libraries mark what they only read as `const`, and touch
// their arguments only during the call, so the table lists the exceptions, and the calls whose extent is
// known.
#include "analysis/library_effects.h"

#include "analysis/math_library.h"
#include "ir/node.h"
#include "ir/type.h"

#include <string.h>

typedef struct {
    const char *names; // with spaces between them; `*` matches any text
    LibraryEffects effects;
} Row;

// The first row that matches counts.
static const Row rows[] = {
    {"malloc valloc pvalloc _mm_malloc fftw_malloc fftwf_malloc", {".", "0", EFFECT_ALLOCATES}},
    {"calloc", {".", "01", EFFECT_ALLOCATES}},
    {"aligned_alloc memalign", {".", "1", EFFECT_ALLOCATES}},
    {"mmap mmap64", {".", "1", EFFECT_ALLOCATES}},
    {"realloc", {"f.", "1", EFFECT_ALLOCATES | EFFECT_COPIES}},
    {"reallocarray", {"f.", "12", EFFECT_ALLOCATES | EFFECT_COPIES}},
    {"posix_memalign", {"n.", "2", EFFECT_ALLOCATES}},
    {"MPI_Alloc_mem", {"..n", "0", EFFECT_ALLOCATES}},
    {"strdup strndup", {"r.", "", EFFECT_ALLOCATES}},
    {"alloca", {".", "0", EFFECT_ALLOCATES | EFFECT_ON_STACK}},
    {"free _mm_free fftw_free fftwf_free MPI_Free_mem", {"f", "", 0}},
    {"munmap", {"f.", "", EFFECT_COPIES}}, // to its file

    {"memcpy memmove mempcpy", {"WR.", "2", EFFECT_COPIES | EFFECT_FILLS}},
    {"bcopy", {"RW.", "2", EFFECT_COPIES | EFFECT_FILLS}},
    {"memset", {"W.", "2", EFFECT_FILLS}},
    {"bzero explicit_bzero", {"W.", "1", EFFECT_FILLS}},
    {"memcmp", {"RR.", "2", 0}},
    {"fread", {"W.", "12", 0}},
    {"fwrite", {"R.", "12", 0}},
    {"read pread", {".W.", "2", 0}},
    {"write pwrite", {".R.", "2", 0}},
    {"qsort", {"W..c", "12", EFFECT_COPIES}},
    {"qsort_r", {"W..ct", "12", EFFECT_COPIES}},
    {"bsearch", {"rr..c", "", 0}},
    {"strtod strtof strtold strtol strtoll strtoul strtoull strtoimax strtoumax", {"re.", "", 0}},
    {"printf fprintf dprintf warn warnx", {"r", "", 0}},
    {"sprintf snprintf", {"wr", "", 0}},
    {"vprintf vfprintf vdprintf vscanf vfscanf vsscanf", {"r", "", EFFECT_TAKES_LIST}},
    {"vsprintf vsnprintf vasprintf", {"wr", "", EFFECT_TAKES_LIST}},
    {"va_start va_end va_copy prefetch object_size dynamic_object_size assume_aligned madvise", {".", "", 0}},
    {"exit _Exit _exit quick_exit abort __assert_fail trap unreachable", {"r", "", EFFECT_STOPS}},
    {"setjmp _setjmp sigsetjmp __sigsetjmp", {"w.", "", EFFECT_MARKS}},
    {"longjmp _longjmp siglongjmp", {"r.", "", EFFECT_STOPS | EFFECT_UNWINDS}},
    {"atexit at_quick_exit on_exit", {"k", "", EFFECT_RUNS_AT_EXIT}},
    {"strtok strtok_r strsep setbuf setvbuf putenv initstate setstate fmemopen open_memstream getline "
     "getdelim signal sigaction pthread_create pthread_join pthread_exit "
     "pthread_setspecific pthread_getspecific thrd_create tss_set tss_get",
     {"k", "", 0}},

    {"clock clock_gettime gettimeofday time times timespec_get getrusage omp_get_wtime MPI_Wtime __rdtsc "
     "ia32_rdtsc readcyclecounter",
     {"t", "", EFFECT_READS_CLOCK}},

    {"MPI_Init MPI_Init_thread", {"w", "", 0}},
    {"MPI_Abort", {".", "", EFFECT_STOPS}},
    {"MPI_Init* MPI_Info_* MPI_Iprobe MPI_Improbe MPI_Ibarrier MPI_Is_thread_main MPI_Intercomm_* "
     "MPI_Session_init MPI_T_*",
     {"t", "", 0}},
    {"MPI_Win_* MPI_Put* MPI_Rput* MPI_Get MPI_Get_c MPI_Rget* MPI_*ccumulate* MPI_Fetch_and_op "
     "MPI_Compare_and_swap",
     {"k", "", EFFECT_UNKNOWN | EFFECT_ONE_SIDED}},
    {"MPI_Buffer_* MPI_*_attr", {"k", "", EFFECT_UNKNOWN}},
    // The requests of MPI 4 have no wrappers.
    {"MPI_I*_c MPI_File_i*_c MPI_*_init_c MPI_*_begin_c MPI_Isendrecv* MPI_P*_init", {"t", "", EFFECT_POSTS}},
    {"MPI_I* MPI_*end_init MPI_Recv_init MPI_File_i* MPI_File_*_begin",
     {"t", "", EFFECT_HAS_WRAPPER | EFFECT_POSTS}},
    {"MPI_*_init MPIX_*_init", {"t", "", EFFECT_POSTS}},
    {"MPI_Wait* MPI_Test MPI_Testall MPI_Testany MPI_Testsome MPI_Start MPI_Startall MPI_Request_free "
     "MPI_Request_get_status MPI_File_*_end",
     {"t", "", EFFECT_HAS_WRAPPER | EFFECT_COMPLETES}},
    {"MPI_*_c", {"t", "", 0}},
    {"MPI_Send MPI_Ssend MPI_Rsend MPI_Bsend MPI_Recv MPI_Mrecv MPI_Sendrecv MPI_Sendrecv_replace MPI_Pack "
     "MPI_Unpack MPI_Get_address MPI_Barrier MPI_Finalize MPI_Bcast MPI_Gather* MPI_Scatter* MPI_Allgather* "
     "MPI_Alltoall* MPI_Neighbor_* MPI_Allreduce MPI_Reduce MPI_Reduce_scatter* MPI_Scan MPI_Exscan "
     "MPI_File_read* MPI_File_write*",
     {"t", "", EFFECT_HAS_WRAPPER}},
    {"MPI_* nc_* H5* omp_* pthread_*", {"t", "", 0}},
};

// Any other function that one of these declares follows its prototype.
static const char *const libc_headers[] = {
    "assert.h",  "cmathcalls.h", "complex.h",     "ctype.h",      "dirent.h",   "errno.h",
    "fcntl.h",   "fenv.h",       "getopt_core.h", "getopt_ext.h", "inttypes.h", "libgen.h",
    "locale.h",  "malloc.h",     "math.h",        "mathcalls.h",  "resource.h", "sched.h",
    "setjmp.h",  "stat.h",       "stdio.h",       "stdlib.h",     "string.h",   "strings.h",
    "threads.h", "time.h",       "unistd.h",      "utsname.h",    "wchar.h",    "wctype.h",
    NULL};

static const LibraryEffects by_prototype = {"t", "", 0}, promised = {"t", "", 0},
                            unknown = {"k", "", EFFECT_UNKNOWN};

const char *library_name(const Function *function) {
    return function->name + (g_str_has_prefix(function->name, "__builtin_") ? strlen("__builtin_") : 0);
}

static const LibraryEffects *find_row(const char *name) {
    for (size_t n = 0; n < G_N_ELEMENTS(rows); n++) {
        g_auto(GStrv) patterns = g_strsplit(rows[n].names, " ", -1);
        for (char **pattern = patterns; *pattern; pattern++)
            if (g_pattern_match_simple(*pattern, name))
                return &rows[n].effects;
    }
    return NULL;
}

static bool is_from_libc(const Function *function) {
    g_autofree char *header = g_path_get_basename(function->location.file ? function->location.file : "");
    return function->is_system && (g_str_has_prefix(function->name, "_") ||
                                   is_math_function(function->name) || g_strv_contains(libc_headers, header));
}

static const LibraryEffects *find_effects(const Function *function) {
    const LibraryEffects *row = find_row(library_name(function));
    // The user may vouch for a call of unknown effects, but not for a one-sided one.
    if (row && !(function->is_library && row->flags == EFFECT_UNKNOWN))
        return row;
    if (function->is_library)
        return &promised;
    return is_from_libc(function) ? &by_prototype : &unknown;
}

const LibraryEffects *library_effects(const Function *function) {
    static _Thread_local GHashTable *known;
    if (!function)
        return &unknown;
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(known, function))
        g_hash_table_insert(known, (void *)function, (void *)find_effects(function));
    return g_hash_table_lookup(known, function);
}

// Whether it is a library's own, like FILE or what an MPI_Comm points to.
static bool is_handle(const Type *type) {
    return type->kind == TYPE_RECORD &&
           (type->record->fields->len == 0 || g_strcmp0(type->record->name, "_IO_FILE") == 0);
}

static bool leads_further(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return leads_further(type->element);
    if (type->kind == TYPE_RECORD)
        FOR_EACH(Field, field, type->record->fields)
            if (leads_further(field->type))
                return true;
    return type->kind == TYPE_POINTER && !is_handle(type->element);
}

static ArgumentUse use_by_type(const Function *function, Node *argument, int position) {
    Type *given = without_casts(argument)->type, *taken = argument->type;
    if (position < (int)function->parameters->len)
        taken = ((Variable *)function->parameters->pdata[position])->type;
    if (taken->kind != TYPE_POINTER)
        return leads_further(taken) ? USE_DEEP : USE_NONE;
    if (taken->element->kind == TYPE_FUNCTION)
        return USE_CALLBACK;
    Type *target = given->kind == TYPE_POINTER ? given->element : taken->element;
    if (leads_further(target) || (function->is_library && target->kind == TYPE_VOID))
        return USE_DEEP;
    return innermost_element(taken->element)->is_const ? USE_READ : USE_WRITE;
}

ArgumentUse argument_use(const Function *function, const Node *call, int position) {
    Node *argument = call->children[position + 1];
    const char *uses = library_effects(function)->uses;
    ArgumentUse use = (ArgumentUse)uses[MIN(position, (int)strlen(uses) - 1)];
    if (argument->type->kind == TYPE_POINTER && is_handle(argument->type->element) && use != USE_KEEP &&
        without_casts(argument)->type == argument->type)
        return USE_NONE;
    if (use == USE_BY_TYPE)
        return use_by_type(function, argument, position);
    return argument->type->kind == TYPE_POINTER || use == USE_KEEP ? use : USE_NONE;
}
