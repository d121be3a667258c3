// Each line of the input follows a `#pragma hybrid`, at one of the places of the program below. So clauses
// meet variables of every kind and macros, and go all the way into the IR.
#include "frontend.h"
#include "harness.h"

static const char declarations[] =
    "#define SIZE (nx * ny)\n"
    "#define PAIR(a, b) a, b\n"
    "#define GLUE(a, b) a##b\n"
    "#define CLAUSE domName(i)\n"
    "#define NOTHING\n"
    "#define GPU 1\n"
    "enum { LEVELS = 8, BELOW = -1 };\n"
    "typedef double real;\n"
    "struct model { int nz; real *u, total[2]; unsigned flag : 1; struct model *next; union { int k; }; };\n"
    "extern real open[];\n"
    "real table[LEVELS][4];\n"
    "const int fixed = 3;\n"
    "int count(void);\n"
    "void step(int nx, int ny, real a[nx][ny], real *flux, struct model *m, void *any) {\n"
    "    real sum = 0, column[ny];\n"
    "    _Complex double wave;\n"
    "    int i, bits;\n";

// What follows each pragma: a loop, a sole body, a block, a label's statement, a block's end, and file scope.
static const char *const code_after[] = {
    "for (i = 0; i < nx; i++)\n",
    "for (int j = 0; j < ny; j++) sum += a[i][j];\n",
    "{ bits = 1; } switch (nx) { case 1 ? 2 : 3:\n",
    "bits++; } if (nx) bits++;\n",
    "}\n",
    "int last;\n",
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_auto(GStrv) lines = lines_of(data, size);
    g_autoptr(GString) text = g_string_new(declarations);
    for (size_t place = 0, count = g_strv_length(lines); place < G_N_ELEMENTS(code_after); place++) {
        if (place < count && *lines[place])
            g_string_append_printf(text, "#pragma hybrid %s\n", lines[place]);
        g_string_append(text, code_after[place]);
    }
    write_input("input.c", text->str, text->len);
    parse_program((SourceToParse[]){{"input.c", (const char *[]){NULL}, false}, {0}});
    return 0;
}
