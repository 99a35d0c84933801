"""Print `N passed, N failed` for the test cases in Meson's testlog.json files."""

import json
import re
import sys
from collections import Counter
from pathlib import Path


def count_cases(result: str, output: str) -> Counter[str]:
    """Count one program's cases; one that uses neither doctest nor unittest is a single case."""
    if result == "SKIP":
        return Counter(skipped=1)
    cases = Counter(passed=int(result == "OK"))
    if doctest := re.findall(r"test cases: *\d+ \| *(\d+) passed \| *(\d+) failed", output):
        cases = Counter(passed=int(doctest[-1][0]), failed=int(doctest[-1][1]))
    elif unittest := re.findall(r"^Ran (\d+) tests? in .*\n\n(.*)", output, re.MULTILINE):
        total, verdict = unittest[-1]
        for kind, count in re.findall(r"(\w+)=(\d+)", verdict):
            cases["skipped" if kind == "skipped" else "failed"] += int(count)
        cases["passed"] = max(0, int(total) - cases["failed"] - cases["skipped"])
    # A crash, a timeout or a sanitizer's report at exit fails no case by name.
    if result != "OK":
        cases["failed"] = max(1, cases["failed"])
    return cases


def main() -> int:
    cases: Counter[str] = Counter()
    for log in map(Path, sys.argv[1:]):
        if not log.exists():  # The build failed.
            cases["failed"] += 1
            continue
        for line in log.read_text(encoding="utf-8").splitlines():
            test = json.loads(line)
            cases += count_cases(test["result"], test.get("stdout", "") + test.get("stderr", ""))
    skipped = f", {cases['skipped']} skipped" if cases["skipped"] else ""
    print(f"{cases['passed']} passed, {cases['failed']} failed{skipped}")
    return int(cases["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
