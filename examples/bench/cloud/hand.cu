// A thread takes one column through column.h, so each field is read once and written once.
#include "../common/bench.cuh"
#include "column.h"

static __global__ void __launch_bounds__(BLOCK_LENGTH)
    microphysics(int columns, int nz, const double *p, double *t, double *vapour, double *condensate,
                 double *fallen) {
    const int column = blockIdx.x * BLOCK_LENGTH + threadIdx.x;
    const size_t start = (size_t)blockIdx.x * nz * BLOCK_LENGTH, top = start + threadIdx.x;
    if (column < columns)
        fallen[column] +=
            cloud_column(nz, p + top, t + top, vapour + top, condensate + SPECIES * start + threadIdx.x);
}

static void download(double *host, const DeviceArray &device, size_t count) {
    cuda_check(cudaMemcpy(host, device.data(), count * sizeof(double), cudaMemcpyDeviceToHost));
}

int main(int argc, char **argv) {
    const Size size = bench_size(argc, argv, DEFAULT_SIZE);
    const Fields f = new_fields(size);
    const size_t columns = (size_t)f.blocks * BLOCK_LENGTH, cells = columns * f.nz;
    const DeviceArray p(f.p, cells), t(f.t, cells), vapour(f.vapour, cells), condensate(SPECIES * cells),
        fallen(columns);
    double elapsed = time_steps(size.steps, [&](int) {
        microphysics<<<f.blocks, BLOCK_LENGTH>>>(f.columns, f.nz, p.data(), t.data(), vapour.data(),
                                                 condensate.data(), fallen.data());
    });
    download(f.t, t, cells);
    download(f.vapour, vapour, cells);
    download(f.condensate, condensate, SPECIES * cells);
    download(f.fallen, fallen, columns);
    check_and_free(size, f);
    bench_report(elapsed, size.steps);
    return 0;
}
