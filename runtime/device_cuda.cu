// The CUDA device.
#include "device.h"
#include "hybridc_batches.h"
#include "ranks.h"
#include "strands.h"

#include <nvtx3/nvToolsExt.h>
#include <stdint.h>
#include <stdlib.h>

extern "C" {
cudaStream_t hybridc_stream;
static cudaDeviceProp properties;
}

enum { TILE = 32, TILE_PASSES = 4, TIMERS = 512 };

// The events around a launch, until its time has been read.
struct Timer {
    cudaEvent_t start, stop;
    double *milliseconds;
};

static int device_number;
static cudaEvent_t marks[DEVICE_MARKS + MIRROR_MARKS], overtaken;
static cudaStream_t overtaking_stream;
static bool is_overtaking;
static Timer timers[TIMERS];
static int finished_timers;
static Timer running_timer;

static void check(cudaError_t status, const char *action) {
    if (status != cudaSuccess)
        hybridc_device_failed(action, cudaGetErrorString(status));
}

// The current device is a property of each host thread. Copies and events follow their stream, but
// allocations, launches and new events do not.
void hybridc_attach_thread(void) {
    static thread_local bool is_attached;
    if (!is_attached)
        check(cudaSetDevice(device_number), "serve another host thread");
    is_attached = true;
}

static cudaStream_t queue() {
    if (is_overtaking)
        return overtaking_stream;
    hybridc_send_batch();
    return hybridc_stream;
}

// The ranks of a node take the visible GPUs in turn, unless the program has chosen another than the first.
static cudaError_t choose_device() {
    int count = 0;
    cudaError_t status = cudaGetDevice(&device_number);
    if (status == cudaSuccess)
        status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess && device_number == 0)
        device_number = hybridc_node_rank() % count;
    return status;
}

const char *hybridc_device_start(DeviceFacts *facts) {
    size_t total = 0;
    cudaError_t status = choose_device();
    if (status == cudaSuccess)
        status = cudaSetDevice(device_number); // creates the context
    if (status == cudaSuccess)
        status = cudaStreamCreateWithFlags(&hybridc_stream, cudaStreamNonBlocking);
    if (status != cudaSuccess)
        return cudaGetErrorString(status);
    check(cudaGetDeviceProperties(&properties, device_number), "describe itself");
    check(cudaMemGetInfo(&facts->memory, &total), "measure its memory");
    for (cudaEvent_t &mark : marks)
        check(cudaEventCreateWithFlags(&mark, cudaEventDisableTiming), "create an event");
    facts->name = properties.name;
    facts->is_gpu = facts->is_cuda = true;
    facts->threads = (long)properties.multiProcessorCount * properties.maxThreadsPerMultiProcessor;
    return nullptr;
}

extern "C" long hybridc_reserve_shared(HybridcSetAttribute *set_attribute, const void *kernel, long bytes,
                                       int block) {
    const long fewest_threads = 160, usual_limit = 48 << 10; // of a multiprocessor, and of a block
    long size = bytes * block;
    long blocks =
        (long)properties.sharedMemPerMultiprocessor / (size + (long)properties.reservedSharedMemPerBlock);
    if (blocks * block < fewest_threads || size > (long)properties.sharedMemPerBlockOptin)
        return 0;
    if (size > usual_limit)
        check(set_attribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)size),
              "reserve shared memory");
    return size;
}

void *hybridc_device_allocate(size_t size) {
    void *memory = nullptr;
    hybridc_attach_thread();
    cudaError_t status = cudaMalloc(&memory, size);
    if (status == cudaErrorMemoryAllocation) {
        cudaGetLastError(); // or the next launch would report it
        return nullptr;
    }
    check(status, "allocate memory");
    hybridc_device_zero(memory, size);
    return memory;
}

void hybridc_device_free(void *memory) {
    hybridc_send_batch();
    check(cudaFree(memory), "free memory");
}

void *hybridc_device_pin(size_t size) {
    void *memory = nullptr;
    hybridc_attach_thread();
    check(cudaMallocHost(&memory, size), "pin host memory");
    return memory;
}

void hybridc_device_upload(void *device, const void *pinned, size_t size) {
    check(cudaMemcpyAsync(device, pinned, size, cudaMemcpyHostToDevice, queue()), "upload");
}

void hybridc_device_download(void *pinned, const void *device, size_t size) {
    check(cudaMemcpyAsync(pinned, device, size, cudaMemcpyDeviceToHost, queue()), "download");
}

static __global__ void hybridc_copy_bytes(char *to, const char *from) {
    to[threadIdx.x] = from[threadIdx.x];
}

// A single element, such as the corner of a halo, joins the batch of the kernels around it.
void hybridc_device_copy(void *to, const void *from, size_t size) {
    hybridc_attach_thread();
    if (size > 0 && size <= TILE)
        hybridc_launch(hybridc_copy_bytes, {1, (unsigned)size, 0, true}, (char *)to, (const char *)from);
    else
        check(cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice, queue()), "copy");
}

void hybridc_device_zero(void *memory, size_t size) {
    check(cudaMemsetAsync(memory, 0, size, queue()), "clear memory");
}

// Where a word of a row is on one side of the copy, or null if the job leaves it out.
template <class Word>
static __device__ Word *place_of(const Transposition &job, size_t row, unsigned word, bool is_in_matrix) {
    size_t index = row * job.row_words + word - job.first;
    if (word >= job.row_words || index >= job.count)
        return nullptr;
    if (!is_in_matrix)
        return (Word *)job.linear + index;
    unsigned element_words = (unsigned)job.element_words;
    return (Word *)job.matrix + (word / element_words * job.pitch + row) * element_words +
           word % element_words;
}

// A block carries one tile through shared memory, so that a warp runs along a row on the linear side, and
// across rows in the matrix.
template <class Word>
static __global__ void hybridc_transpose(Transposition job, size_t first_row, unsigned tiles_across) {
    __shared__ Word tile[TILE][TILE + 1];
    size_t top = first_row + (size_t)(blockIdx.x / tiles_across) * TILE;
    unsigned left = blockIdx.x % tiles_across * TILE;
    for (int is_storing = 0; is_storing < 2; is_storing++) {
        bool is_in_matrix = job.is_toward_matrix == (is_storing == 1);
        for (int pass = 0; pass < TILE_PASSES; pass++) {
            unsigned line = pass * (TILE / TILE_PASSES) + threadIdx.y;
            unsigned row = is_in_matrix ? threadIdx.x : line, word = is_in_matrix ? line : threadIdx.x;
            Word *place = place_of<Word>(job, top + row, left + word, is_in_matrix);
            if (place && is_storing)
                *place = tile[row][word];
            else if (place)
                tile[row][word] = *place;
        }
        __syncthreads();
    }
}

template <class Word> static void launch_transposition(const Transposition &job) {
    size_t first_row = job.first / job.row_words, last_row = (job.first + job.count - 1) / job.row_words;
    size_t tiles_down = (last_row - first_row) / TILE + 1, tiles_across = (job.row_words + TILE - 1) / TILE;
    dim3 grid((unsigned)(tiles_down * tiles_across)), block(TILE, TILE / TILE_PASSES);
    hybridc_transpose<Word><<<grid, block, 0, queue()>>>(job, first_row, (unsigned)tiles_across);
    check(cudaGetLastError(), "start a transposition");
}

void hybridc_device_transpose(const Transposition *job) {
    hybridc_attach_thread();
    if (job->word == 8)
        launch_transposition<uint64_t>(*job);
    else if (job->word == 4)
        launch_transposition<uint32_t>(*job);
    else if (job->word == 2)
        launch_transposition<uint16_t>(*job);
    else
        launch_transposition<uint8_t>(*job);
}

template <class Word>
static __global__ void hybridc_copy_strands(Transposition job, const Strand *strands, size_t count) {
    size_t n = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (n >= job.count)
        return;
    Word *linear = (Word *)job.linear + n;
    Word *cell =
        (Word *)job.matrix + word_in_matrix(n, strands, count, job.row_words, job.element_words, job.pitch);
    *(job.is_toward_matrix ? cell : linear) = *(job.is_toward_matrix ? linear : cell);
}

void hybridc_device_copy_strands(const Transposition *job, const Strand *strands, size_t count) {
    const unsigned threads = 256, blocks = (unsigned)((job->count + threads - 1) / threads);
    auto kernel = job->word == 8   ? hybridc_copy_strands<uint64_t>
                  : job->word == 4 ? hybridc_copy_strands<uint32_t>
                  : job->word == 2 ? hybridc_copy_strands<uint16_t>
                                   : hybridc_copy_strands<uint8_t>;
    kernel<<<blocks, threads, 0, queue()>>>(*job, strands, count);
    check(cudaGetLastError(), "start a copy");
}

// With its priority, a kernel there need not wait for the last blocks of a running one to start.
static void create_overtaking_stream() {
    int lowest = 0, highest = 0;
    check(cudaDeviceGetStreamPriorityRange(&lowest, &highest), "describe itself");
    check(cudaStreamCreateWithPriority(&overtaking_stream, cudaStreamNonBlocking, highest),
          "create a stream");
    check(cudaEventCreateWithFlags(&overtaken, cudaEventDisableTiming), "create an event");
}

void hybridc_device_overtake(int mark) {
    hybridc_attach_thread();
    if (!overtaking_stream)
        create_overtaking_stream();
    check(cudaStreamWaitEvent(overtaking_stream, marks[mark]), "order its work");
    is_overtaking = true;
}

void hybridc_device_rejoin(void) {
    is_overtaking = false;
    check(cudaEventRecord(overtaken, overtaking_stream), "record an event");
    check(cudaStreamWaitEvent(queue(), overtaken), "order its work");
}

void hybridc_device_await_overtakers(void) {
    check(cudaStreamSynchronize(overtaking_stream), "finish its work");
}

void hybridc_device_flush(void) {
    hybridc_send_batch();
}

void hybridc_device_mark(int mark) {
    check(cudaEventRecord(marks[mark], queue()), "record an event");
}

// An event that was never recorded counts as done.
void hybridc_device_await(int mark) {
    check(cudaEventSynchronize(marks[mark]), "finish its work");
}

void hybridc_device_wait(void) {
    check(cudaStreamSynchronize(queue()), "finish its work");
    for (int n = 0; n < finished_timers; n++) {
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, timers[n].start, timers[n].stop), "time a kernel");
        *timers[n].milliseconds += milliseconds;
    }
    finished_timers = 0;
}

void hybridc_device_launching(double *milliseconds) {
    hybridc_attach_thread();
    running_timer.milliseconds = milliseconds;
    if (!milliseconds)
        return;
    if (!running_timer.start) {
        check(cudaEventCreate(&running_timer.start), "create an event");
        check(cudaEventCreate(&running_timer.stop), "create an event");
    }
    check(cudaEventRecord(running_timer.start, queue()), "record an event");
}

void hybridc_device_launched(void) {
    check(cudaGetLastError(), "start a kernel");
    if (!running_timer.milliseconds)
        return;
    check(cudaEventRecord(running_timer.stop, queue()), "record an event");
    Timer spare = timers[finished_timers];
    timers[finished_timers++] = running_timer;
    running_timer = spare;
    if (finished_timers == TIMERS)
        hybridc_device_wait();
}

// Nsight names its library for NVTX there.
static bool is_traced(void) {
    static const bool has_tool = getenv("NVTX_INJECTION64_PATH");
    return has_tool;
}

void hybridc_device_open_range(const char *name) {
    if (is_traced())
        nvtxRangePushA(name);
}

// A kernel that was held back would start in a later range.
void hybridc_device_close_range(void) {
    if (!is_traced())
        return;
    hybridc_send_batch();
    nvtxRangePop();
}

void hybridc_device_stream(void *to, const void *from, size_t size) {
    hybridc_device_copy(to, from, size);
}

// Only `emulate` spends time on that.
void hybridc_device_spoil(void *, size_t) {
}
