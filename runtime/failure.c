#include "failure.h"

#include "hybridc.h"
#include "ranks.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const HybridcSite *hybridc_running_site;
void (*hybridc_on_stop)(bool is_reported);
void (*hybridc_end_job)(void);

// Keeps what goes to stderr until it is flushed, so that the lines of ranks do not mix.
static void hold_messages(void) {
    static char buffer[1 << 16];
    if (hybridc_job_rank() >= 0)
        setvbuf(stderr, buffer, _IOFBF, sizeof buffer);
}

void hybridc_start_report(const char *title) {
    hold_messages();
    fprintf(stderr, "hybridc %s", title);
    if (hybridc_job_rank() >= 0)
        fprintf(stderr, " of rank %d", hybridc_job_rank());
}

static void print_place(const HybridcSite *site, const char *kind) {
    if (site && site->file)
        fprintf(stderr, "%s:%d:%d: %s: ", site->file, site->line, site->column, kind);
    else
        fprintf(stderr, "hybridc: %s: ", kind);
}

static void print_error(const HybridcSite *site, const char *format, va_list arguments) {
    if (hybridc_on_stop)
        hybridc_on_stop(false);
    fflush(NULL);
    hold_messages();
    print_place(site, "error");
    if (hybridc_job_rank() >= 0)
        fprintf(stderr, "rank %d: ", hybridc_job_rank());
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

static _Noreturn void end_program(void) {
    if (hybridc_on_stop)
        hybridc_on_stop(true);
    fflush(stderr);
    if (hybridc_end_job)
        hybridc_end_job();
    _Exit(1);
}

void hybridc_stop(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(hybridc_running_site, format, arguments);
    va_end(arguments);
    end_program();
}

void hybridc_stop_at(const HybridcSite *site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(site, format, arguments);
    va_end(arguments);
    end_program();
}

void hybridc_stop_with_note(const HybridcSite *site, const HybridcSite *other, const char *note,
                            const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(site, format, arguments);
    va_end(arguments);
    print_place(other, "note");
    fprintf(stderr, "%s\n", note);
    end_program();
}

void hybridc_claim_runtime(const char *target) {
    static char first[sizeof "openacc"]; // a copy, as its library may be unloaded
    if (!*first)
        snprintf(first, sizeof first, "%s", target);
    else if (strcmp(first, target) != 0)
        hybridc_stop_at(NULL,
                        "parts of this program were translated for %s and for %s; give all the same target",
                        first, target);
}

static void *checked(void *memory, size_t size) {
    if (!memory)
        hybridc_stop("out of host memory: the runtime needs %zu more bytes", size);
    return memory;
}

void *hybridc_new(size_t size) {
    return checked(calloc(1, size ? size : 1), size);
}

void *hybridc_resize(void *memory, size_t size) {
    return checked(realloc(memory, size ? size : 1), size);
}

size_t hybridc_size_setting(const char *name, size_t usual) {
    static const char units[] = "KMG";
    const char *text = getenv(name);
    if (!text || !*text)
        return usual;
    char *end;
    unsigned long long number = strtoull(text, &end, 10);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (!isdigit((unsigned char)*text) || end[unit ? 1 : 0] || number >= 1ull << (40 - shift))
        hybridc_stop_at(NULL, "%s is '%s'; expected a size below 1024G, such as 4096, 64K, 16M or 2G", name,
                        text);
    return (size_t)number << shift;
}
