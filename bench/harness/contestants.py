"""How each contestant is started, at its best and on equal terms."""

import os
from dataclasses import dataclass
from pathlib import Path

from .results import OURS
from .work import Work


@dataclass(frozen=True)
class Contestant:
    """`program` is a C++ worker or, with a conda `environment`, a module of bench/peers."""

    program: str
    variant: str = ""
    environment: str = ""
    one_thread: bool = False


PEERS = {
    "openblas": Contestant("openblas"),
    "openblas-gemv": Contestant("openblas", "gemv"),
    "onednn-sgemm": Contestant("onednn", "sgemm"),
    "onednn-matmul": Contestant("onednn"),
    "onednn-packed": Contestant("onednn", "packed"),
    "libxsmm": Contestant("libxsmm"),
    "eigen": Contestant("eigen-gemm"),
    "eigen-fixed": Contestant("eigen-inference", "fixed"),
    "eigen-fixed-rows": Contestant("eigen-inference", "fixed-rows"),
    "eigen-dynamic": Contestant("eigen-inference", "dynamic"),
    "eigen-dynamic-rows": Contestant("eigen-inference", "dynamic-rows"),
    "jax": Contestant("on_jax", environment="jax"),
    "jax-1-thread": Contestant("on_jax", environment="jax", one_thread=True),
    "jax-0.9": Contestant("on_jax", environment="jax-0.9"),
    "jax-0.9-1-thread": Contestant("on_jax", environment="jax-0.9", one_thread=True),
    "jax-one-kernel": Contestant("on_jax", "one-kernel", "jax-0.9", one_thread=True),
    "torch": Contestant("on_torch", environment="openblas"),
    "torch-mkl": Contestant("on_torch", environment="mkl"),
    "numpy": Contestant("on_numpy", environment="openblas"),
    "sklearn": Contestant("on_sklearn", environment="openblas"),
    "pandas": Contestant("on_pandas", environment="openblas"),
}


HELD_TO_AVX2 = {
    "SIMDNN_ISA": "avx2",
    "OPENBLAS_CORETYPE": "Haswell",
    "OPENBLAS_L2_SIZE": "512",  # These kernels crash when sized for a larger cache.
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "LIBXSMM_TARGET": "hsw",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}

XLA_FLAGS = "--xla_cpu_prefer_vector_width=512"
# Compiles a whole `lax.scan` into one function, which is several times faster for tiny networks.
XLA_ONE_KERNEL = " --xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=1000000000"
# Freed temporaries stay in the process, on huge pages, so that no step pays for page faults.
KEEP_MEMORY = ":".join(
    f"glibc.malloc.{setting}"
    for setting in ("hugetlb=1", "mmap_max=0", "arena_max=1", f"trim_threshold={2**34}")
)


def contestant(name: str, work: Work) -> Contestant:
    if not name.startswith(OURS):
        return PEERS[name]
    one_thread = name == "simdnn-1-thread"
    if work.kind == "command":
        return Contestant("on_command_line", environment="openblas", one_thread=one_thread)
    program = "simdnn-network" if work.sizes else "simdnn-kernels"
    return Contestant(program, work.variant, one_thread=one_thread)


def build_target(entry: Contestant, isa: str) -> str | None:
    if entry.environment:
        return "tools/cli/simdnn" if entry.program == "on_command_line" else None
    recompiled = isa == "avx2" and entry.program.startswith("eigen")
    return f"bench/workers/{entry.program}{'-avx2' if recompiled else ''}"


def command(entry: Contestant, threads: int, isa: str, build: Path) -> list[str]:
    """Some libraries size their pools by the affinity mask alone, so every worker gets one."""
    cores = sorted(os.sched_getaffinity(0))[:threads]
    program = [str(build / (build_target(entry, isa) or ""))]
    if entry.environment:
        python = Path(os.environ["SIMDNN_PEERS"], entry.environment, "bin/python")
        program = [str(python), "-m", "peers.worker", entry.program]
    return ["taskset", "--cpu-list", ",".join(map(str, cores)), *program]


def environment(entry: Contestant, threads: int, isa: str, build: Path) -> dict[str, str]:
    """No inherited setting may hold a library back, as OPENBLAS_CORETYPE would."""
    tuning = ("OPENBLAS_", "OMP_", "MKL_", "ONEDNN_", "XLA_", *HELD_TO_AVX2)
    variables = {name: value for name, value in os.environ.items() if not name.startswith(tuning)}
    variables |= {
        "SIMDNN_THREADS": str(threads),
        "OMP_NUM_THREADS": str(threads),
        "XLA_FLAGS": XLA_FLAGS + XLA_ONE_KERNEL * (entry.variant == "one-kernel"),
        "PATH": f"{build / 'tools/cli'}:{os.environ['PATH']}",
    }
    if entry in PEERS.values():
        variables["GLIBC_TUNABLES"] = KEEP_MEMORY
    if not entry.environment:
        variables["OMP_PROC_BIND"] = "true"
    return variables | (HELD_TO_AVX2 if isa == "avx2" else {})
