// Launches kernels. Starting a brief one costs the host more than running it costs the device, so those are
// held back and sent as a batch. A time step repeats its batches, and one that has been seen often enough
// becomes a CUDA graph, which starts for the price of a single kernel.
#include "device.h"
#include "hybridc_batches.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTEST_GRAPH = 4, SHORTEST_CUT = 12, LONGEST_BATCH = 64, CUT_ODDS = 16 };
enum { MOST_ARGUMENTS = 64, MOST_WORDS = 128, KNOWN_BATCHES = 1024, SIGHTINGS_FOR_GRAPH = 3 };

// Its arguments follow it, each in whole words.
struct Launch {
    HybridcStart *start;
    const void *kernel;
    unsigned blocks, threads, shared_bytes, count;
    unsigned char words[MOST_ARGUMENTS];
};

struct Known {
    uint64_t hash;
    int sightings;
    cudaGraphExec_t graph;
    uint64_t *batch; // what the graph was made from
    size_t length;
};

static const size_t LAUNCH_WORDS = sizeof(Launch) / sizeof(uint64_t);
static uint64_t batch[LONGEST_BATCH * (LAUNCH_WORDS + MOST_WORDS)], batch_hash;
static size_t length, launches;
static Known known_batches[KNOWN_BATCHES];

static void check(cudaError_t status, const char *action) {
    if (status != cudaSuccess)
        hybridc_device_failed(action, cudaGetErrorString(status));
}

static void start_one(const Launch &launch, void **arguments) {
    check(launch.start(launch.kernel, launch.blocks, launch.threads, arguments, launch.shared_bytes,
                       hybridc_stream),
          "start a kernel");
}

static void start_each(void) {
    for (size_t position = 0; position < length;) {
        Launch launch;
        memcpy(&launch, batch + position, sizeof launch);
        position += LAUNCH_WORDS;
        void *arguments[MOST_ARGUMENTS];
        for (unsigned n = 0; n < launch.count; position += launch.words[n++])
            arguments[n] = batch + position;
        start_one(launch, arguments);
    }
}

static void make_graph(Known *known) {
    known->batch = (uint64_t *)malloc(length * sizeof *batch);
    if (!known->batch)
        return;
    memcpy(known->batch, batch, length * sizeof *batch);
    known->length = length;
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(hybridc_stream, cudaStreamCaptureModeThreadLocal), "record a graph");
    start_each();
    check(cudaStreamEndCapture(hybridc_stream, &graph), "record a graph");
    if (cudaGraphInstantiate(&known->graph, graph, 0) != cudaSuccess) {
        cudaGetLastError(); // the device is full, and the kernels start one by one
        known->graph = nullptr;
    }
    check(cudaGraphDestroy(graph), "drop a graph");
}

// Null if the batch is not worth one yet. A batch that keeps its place gains weight against newcomers.
static cudaGraphExec_t graph_of_batch(void) {
    Known *known = &known_batches[batch_hash % KNOWN_BATCHES];
    if (known->hash != batch_hash) {
        if (--known->sightings > 0)
            return nullptr;
        if (known->graph)
            check(cudaGraphExecDestroy(known->graph), "drop a graph");
        free(known->batch);
        *known = {batch_hash, 0, nullptr, nullptr, 0};
    }
    known->sightings += known->sightings < 4 * SIGHTINGS_FOR_GRAPH;
    if (!known->batch && known->sightings >= SIGHTINGS_FOR_GRAPH)
        make_graph(known);
    return known->graph && known->length == length && memcmp(known->batch, batch, length * sizeof *batch) == 0
               ? known->graph
               : nullptr;
}

void hybridc_send_batch(void) {
    if (launches == 0)
        return;
    hybridc_attach_thread();
    cudaGraphExec_t graph = launches >= SHORTEST_GRAPH ? graph_of_batch() : nullptr;
    if (graph)
        check(cudaGraphLaunch(graph, hybridc_stream), "start a graph");
    else
        start_each();
    length = launches = batch_hash = 0;
}

static uint64_t mixed(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

static bool are_batches_allowed(void) {
    static const char *const setting = getenv("HYBRIDC_GRAPHS");
    return !setting || strcmp(setting, "0") != 0;
}

// Returns false if it has too many arguments.
static bool append(Launch launch, void **arguments, const size_t *sizes) {
    size_t end = length + LAUNCH_WORDS;
    for (unsigned n = 0; n < launch.count; n++) {
        size_t words = (sizes[n] + sizeof *batch - 1) / sizeof *batch;
        if (n == MOST_ARGUMENTS || end + words > length + LAUNCH_WORDS + MOST_WORDS)
            return false;
        batch[end + words - 1] = 0;
        memcpy(batch + end, arguments[n], sizes[n]);
        launch.words[n] = (unsigned char)words;
        end += words;
    }
    memcpy(batch + length, &launch, sizeof launch);
    uint64_t hash = 0;
    for (; length < end; length++)
        hash = mixed(hash, batch[length]);
    batch_hash = mixed(batch_hash, hash);
    // A cut that depends on the launch alone falls at the same place in each time step.
    if (++launches == LONGEST_BATCH || (launches >= SHORTEST_CUT && hash % CUT_ODDS == 0))
        hybridc_send_batch();
    return true;
}

void hybridc_enqueue(HybridcStart *start, const void *kernel, HybridcLaunch shape, unsigned count,
                     void **arguments, const size_t *sizes) {
    const Launch launch = {start, kernel, shape.blocks, shape.threads, shape.shared_bytes, count, {0}};
    if (shape.is_brief && are_batches_allowed() && append(launch, arguments, sizes))
        return;
    hybridc_send_batch();
    start_one(launch, arguments);
}
