// How CUDA kernels are started. device_cuda_batches.cu says why it is not by `<<< >>>`.
#ifndef HYBRIDC_BATCHES_H
#define HYBRIDC_BATCHES_H

#include <cuda_runtime.h>

// Each shared library has a CUDA runtime of its own, which alone knows its kernels. So these come with a
// kernel.
typedef cudaError_t HybridcStart(const void *, dim3, dim3, void **, size_t, cudaStream_t);
typedef cudaError_t HybridcSetAttribute(const void *, cudaFuncAttribute, int);

struct HybridcLaunch {
    unsigned blocks, threads, shared_bytes;
    bool is_brief; // it may wait for the next launches
};

extern "C" {
// The stream of all launches and copies. Call hybridc_send_batch before putting anything else on it.
extern cudaStream_t hybridc_stream;

void hybridc_send_batch(void);
void hybridc_enqueue(HybridcStart *start, const void *kernel, HybridcLaunch shape, unsigned count,
                     void **arguments, const size_t *sizes);
// Makes the device current for this host thread.
void hybridc_attach_thread(void);
}

// Keeps a template from deducing a type.
template <class T> struct HybridcAs {
    typedef T Type;
};

template <class... T>
static void hybridc_launch(void (*kernel)(T...), HybridcLaunch shape,
                           typename HybridcAs<T>::Type... arguments) {
    void *places[] = {(void *)&arguments...};
    const size_t sizes[] = {sizeof(T)...};
    hybridc_enqueue(cudaLaunchKernel, (const void *)kernel, shape, sizeof...(T), places, sizes);
}

#endif
