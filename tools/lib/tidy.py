"""Run clang-tidy on the given sources, in parallel. Headers are checked where they are included."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path("build-lint")
DATABASE = BUILD / "tidy"


def configure() -> None:
    """Bring the compile commands and the generated headers up to date."""
    if not (BUILD / "build.ninja").exists():
        setup = ["meson", "setup", str(BUILD), "-Dgrouped=false"]
        subprocess.run(setup, check=True, stdout=subprocess.PIPE)
    ninja = ["ninja", "--quiet", "-C", str(BUILD)]
    subprocess.run([*ninja, "build.ninja"], check=True, stdout=subprocess.PIPE)
    targets = json.loads((BUILD / "meson-info/intro-targets.json").read_text())
    generated = [
        os.path.relpath(output, BUILD)
        for target in targets
        for output in target["filename"]
        if output.endswith((".h", ".hpp", ".inc"))
    ]
    if generated:
        subprocess.run([*ninja, *generated], check=True)


def write_database() -> set[Path]:
    """Keep one command for each source: the kernels have one for each instruction set."""
    commands = {
        Path(command["directory"], command["file"]).resolve(): command
        for command in json.loads((BUILD / "compile_commands.json").read_text())
    }
    DATABASE.mkdir(exist_ok=True)
    (DATABASE / "compile_commands.json").write_text(json.dumps(list(commands.values())))
    return set(commands)


def is_clean(source: Path) -> bool:
    # The build has no C source whose flags could be borrowed.
    flags = ["--", "-std=c23", "-Iinclude"] if source.suffix == ".c" else ["-p", str(DATABASE)]
    command = ["clang-tidy-22", "--quiet", str(source), *flags]
    run = subprocess.run(command, check=False, capture_output=True, text=True)
    if run.returncode != 0:
        print(run.stdout or run.stderr, end="", flush=True)
    return run.returncode == 0


def main() -> int:
    configure()
    built = write_database()
    sources = []
    for source in map(Path, sys.argv[1:]):
        if source.suffix not in (".c", ".cpp"):
            continue
        if source.parts[0] == "bench" and source.resolve() not in built:
            print(f"clang-tidy: leaving out {source}, whose peer library is not installed")
        else:
            sources.append(source)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return int(not all(list(pool.map(is_clean, sources))))


if __name__ == "__main__":
    sys.exit(main())
