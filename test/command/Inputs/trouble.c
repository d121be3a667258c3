// Preloaded, this brings trouble to the third call of a function that writes the output. TROUBLE names the
// function, and then a signal's number, or "full" for a full disk.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool fails(const char *function) {
    static int calls;
    const char *trouble = getenv("TROUBLE");
    if (strncmp(trouble, function, strlen(function)) != 0 || ++calls != 3)
        return false;
    int number = atoi(trouble + strlen(function));
    if (number)
        raise(number);
    else
        errno = ENOSPC;
    return !number;
}

size_t fwrite(const void *bytes, size_t size, size_t count, FILE *stream) {
    __typeof__(fwrite) *real = dlsym(RTLD_NEXT, "fwrite");
    return fails("fwrite") ? 0 : real(bytes, size, count, stream);
}

int rename(const char *from, const char *to) {
    __typeof__(rename) *real = dlsym(RTLD_NEXT, "rename");
    return fails("rename") ? -1 : real(from, to);
}
