"""What this machine can build and run."""

import shutil
from functools import cache
from pathlib import Path

from .commands import must, run

TARGETS = ("emulate", "openmp", "openacc", "cuda")

# Stands for `cuda` where the output is to be compiled and linked, but not run.
CUDA_BUILD = "cuda-build"


@cache
def has_gpu() -> bool:
    return shutil.which("nvidia-smi") is not None and run(["nvidia-smi", "-L"]).stdout.startswith("GPU")


def has_offload_compiler() -> bool:
    return Path(must(["gcc", "-print-prog-name=accel/nvptx-none/mkoffload"]).strip()).is_absolute()


def features() -> set[str]:
    """The name of a target means that its programs can run here; OpenACC falls back to the host."""
    has_nvcc = shutil.which("nvcc") is not None
    present = {
        "emulate": True,
        "openmp": True,
        "openacc": has_offload_compiler(),
        "cuda": has_nvcc and has_gpu(),
        CUDA_BUILD: has_nvcc,
        "nvcc": has_nvcc,
        "gpu": has_gpu(),
        "mpi": shutil.which("ompi_info") is not None and shutil.which("mpicc") is not None,
    }
    return {name for name, is_present in present.items() if is_present}
