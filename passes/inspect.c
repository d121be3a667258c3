#include "inspect.h"

#include "ir/check.h"
#include "ir/dump.h"

bool dumps(const Options *options, const char *pass) {
    return g_strcmp0(options->dump_after, pass) == 0;
}

static void inspect(const Options *options, const char *pass, const char *title, Node *tree) {
    if (options->check_ir)
        check_tree(tree, pass);
    if (dumps(options, pass))
        dump_tree(title, tree);
}

void inspect_region(const Region *region, const char *pass) {
    if (!region->options->check_ir && !dumps(region->options, pass))
        return;
    Node *whole = make_block();
    append_all(whole, region->prologue);
    append_all(whole, region->setup);
    append_all(whole, region->body);
    append_all(whole, region->epilogue);
    inspect(region->options, pass, arena_format("region %s", region->nest->name), whole);
}

void inspect_form(const Region *region, const Kernel *form, const char *pass) {
    inspect(region->options, pass, arena_format("%s form of %s", form_name(form), form->name),
            form->work ? form->work : form->launch);
}
