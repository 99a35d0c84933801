"""Fail unless includes run one way: tools -> io -> nn -> ops -> runtime -> the kernel table.

Usage: check_includes.py ROOT
"""

import re
import sys
from pathlib import Path

LAYERS = ["basics", "kernels", "runtime", "ops", "nn", "io", "tools"]
# The public headers share one folder. Those not named here belong to nn.
HEADER_LAYERS = {
    "basics": {"activation", "matrix"},
    "runtime": {"context"},
    "ops": {"gemm", "layer", "loss", "simdnn", "update"},
}
KERNEL_TABLE = Path("src/kernels/table.hpp")
SIMD_HEADER = re.compile(r"^xsimd/|intrin\.h$|^arm_neon\.h$")
INCLUDE = re.compile(r'^\s*#\s*include\s*["<](.+?)[">]', re.MULTILINE)


def layer(file):
    if file.parts[0] == "tools":
        return "tools"
    if file.parent == Path("include/simdnn"):
        return next((name for name, stems in HEADER_LAYERS.items() if file.stem in stems), "nn")
    return file.parts[1] if file.parts[0] == "src" else file.parts[2]


def fault(root, file, name):
    """Say what is wrong with `file` including `name`, if anything."""
    if SIMD_HEADER.search(name) and layer(file) != "kernels":
        return "SIMD code belongs in src/kernels"
    candidates = [root / folder / name for folder in (file.parent, "include", "src", "tools")]
    header = next((path.resolve().relative_to(root) for path in candidates if path.is_file()), None)
    if header is None:
        return None
    if LAYERS.index(layer(header)) > LAYERS.index(layer(file)):
        return f"{layer(file)} must not depend on {layer(header)}"
    if header.parts[0] == "src" and file.parts[0] != "src":
        return "that header is private to the library"
    if layer(header) == "kernels" and layer(file) != "kernels" and header != KERNEL_TABLE:
        return "kernels are reached only through their table"
    return None


def main(root):
    root = Path(root).resolve()
    faults = [
        f"{path.relative_to(root)} includes {name}: {reason}"
        for folder in ("include", "src", "tools")
        for path in sorted((root / folder).rglob("*"))
        if path.suffix in (".cpp", ".hpp", ".h")
        for name in INCLUDE.findall(path.read_text(encoding="utf-8"))
        if (reason := fault(root, path.relative_to(root), name))
    ]
    print(*faults, sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
