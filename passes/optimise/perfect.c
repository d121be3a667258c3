// Nests with nothing between their named loops, whose bodies can be repeated or joined.
#include "optimise/tiling.h"

static void expand_headers(const Work *work, GPtrArray *loops) {
    FOR_EACH(Node, parallel, loops) {
        Node **parts = parallel->children[0]->children;
        parts[FOR_START]->children[0] = for_host(work->facts, parts[FOR_START]->children[0]);
        parts[FOR_CONDITION] = for_host(work->facts, parts[FOR_CONDITION]);
        parts[FOR_STEP] = for_host(work->facts, parts[FOR_STEP]);
    }
}

Node *make_perfect(const Work *work) {
    Kernel *kernel = work->kernel;
    g_autoptr(GPtrArray) loops = loops_of(kernel->launch);
    expand_headers(work, loops);
    Node *body = kernel->launch->children[0];
    for (guint n = loops->len; n-- > 0;) {
        Node *parallel = loops->pdata[n], *skeleton = node_moved(parallel);
        *parallel = *parallel->children[0]->children[FOR_BODY];
        loops->pdata[n] = skeleton;
    }
    Node *nest = body;
    for (guint n = loops->len; n-- > 0;) {
        ((Node *)loops->pdata[n])->children[0]->children[FOR_BODY] = nest;
        nest = make_block_of(loops->pdata[n]);
    }
    kernel->launch->children[0] = nest;
    return body;
}

bool is_rectangular(const Work *work) {
    FOR_EACH(Context, loop, work->survey.contexts) {
        LoopHeader header = loop->parallel ? parallel_header(loop->parallel) : (LoopHeader){0};
        if (loop->parallel && !has_uniform_trips(work->facts, &header))
            return false;
    }
    return true;
}
