import json
import subprocess
import sys

from sandbox import TOOLS, ScriptTest


def doctest(result, passed, failed):
    line = (
        f"[doctest] test cases: {passed + failed} | {passed} passed | {failed} failed | 0 skipped"
    )
    return {"result": result, "stdout": line}


class CountTests(ScriptTest):
    def count(self, *tests):
        log = self.root / "testlog.json"
        if tests:
            log.write_text("".join(json.dumps(test) + "\n" for test in tests))
        command = [sys.executable, TOOLS / "lib/count_tests.py", log]
        run = subprocess.run(command, check=False, capture_output=True, text=True)
        return run.stdout, run.returncode

    def test_adds_up_the_cases_of_every_kind_of_program(self):
        unittest = {"result": "OK", "stderr": "Ran 5 tests in 0.1s\n\nOK (skipped=1)\n"}
        counted = self.count(doctest("OK", 7, 0), unittest, {"result": "OK"}, {"result": "SKIP"})
        self.assertEqual(counted, ("12 passed, 0 failed, 2 skipped\n", 0))

    def test_counts_failed_cases(self):
        summary = "Ran 5 tests in 0.1s\n\nFAILED (failures=1, errors=2)\n"
        counted = self.count(doctest("FAIL", 7, 2), {"result": "FAIL", "stderr": summary})
        self.assertEqual(counted, ("9 passed, 5 failed\n", 1))

    def test_a_program_that_dies_has_failed_whatever_it_printed(self):
        counted = self.count(doctest("FAIL", 3, 0), {"result": "TIMEOUT"})
        self.assertEqual(counted, ("3 passed, 2 failed\n", 1))

    def test_a_failed_build_is_a_failure(self):
        self.assertEqual(self.count(), ("0 passed, 1 failed\n", 1))
