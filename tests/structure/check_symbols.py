"""Fail if code for one instruction set could run on a CPU that lacks it.

Usage: check_symbols.py NM LIBRARY [TARGET ITS_KERNEL_LIBRARY]...

The linker keeps one copy of each inline function. If that is the copy compiled for AVX-512, it
crashes older CPUs, whoever calls it: another kernel, the rest of the library or the user's code.
So a target's functions must have its name in theirs, and be reached only through its table.
"""

import subprocess
import sys
from collections import Counter

# Clang emits this without the target's flags.
HARMLESS = {"__clang_call_terminate"}


def symbols(nm, library):
    """Yield the name, nm's type letter and the section of each symbol."""
    listing = subprocess.check_output([nm, "--format=sysv", library], text=True)
    for line in listing.splitlines():
        fields = [field.strip() for field in line.split("|")]
        if len(fields) == 7:
            yield fields[0], fields[2], fields[6]


def leaks(nm, library, target, kernels):
    mentions = Counter(name for name, kind, _ in symbols(nm, library) if kind in "TWiUw")
    namespaces = [f"{len(name)}{name}" for name in (target, f"xsimd_{target}")]
    own = list(symbols(nm, kernels))
    if not any(f"{target}_tables" in name and kind in "DR" for name, kind, _ in own):
        yield f"{target}_tables is not a constant that it exports"
    for name, kind, section in own:
        if name.startswith("_GLOBAL__sub_I") or section.startswith(".text.startup"):
            yield f"{name} runs before main, on every CPU"
        elif kind not in "TWi" or name in HARMLESS:
            continue
        elif not any(namespace in name for namespace in namespaces):
            yield f"{name} is outside its namespaces, so any code may get this copy"
        elif mentions[name] > 1:
            yield f"{name} is also defined or called elsewhere"


def main(nm, library, *pairs):
    found = [
        f"{target}: {leak}"
        for target, kernels in zip(pairs[::2], pairs[1::2], strict=True)
        for leak in leaks(nm, library, target, kernels)
    ]
    subprocess.run(["c++filt"], input="".join(f"{leak}\n" for leak in found), text=True, check=True)
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
