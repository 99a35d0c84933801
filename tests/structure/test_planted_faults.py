"""The two checks pass a clean miniature of the library, and catch each fault planted in it."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CLEAN_KERNELS = """
    namespace avx2 { inline float twice(float x) { return x + x; } }
    namespace { float half(float x) { return x / 2; } }
    extern float (*const avx2_tables[])(float) = {avx2::twice, half};
"""


class CheckTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)

    def run_check(self, script, *arguments):
        """Return what it finds, which is empty if and only if it passes."""
        command = [sys.executable, Path(__file__).resolve().with_name(script), *arguments]
        run = subprocess.run(command, cwd=self.root, check=False, capture_output=True, text=True)
        self.assertEqual((run.returncode, run.stderr), (int(bool(run.stdout.strip())), ""))
        return run.stdout.strip()


class Symbols(CheckTest):
    def check(self, kernels, rest="", optimization="-O0"):
        for name, code in (("kernels.o", kernels), ("rest.o", rest)):
            command = ["c++", optimization, "-w", "-c", "-x", "c++", "-", "-o", self.root / name]
            subprocess.run(command, input=code, text=True, check=True)
        subprocess.run(["ar", "rc", "all.a", "kernels.o", "rest.o"], cwd=self.root, check=True)
        return self.run_check("check_symbols.py", "nm", "all.a", "avx2", "kernels.o")

    def test_clean_kernels_pass(self):
        self.assertEqual(self.check(CLEAN_KERNELS), "")

    def test_a_standard_template_that_is_not_inlined(self):
        planted = """
            #include <algorithm>
            namespace avx2 { float relu(float x) { return std::max(x, 0.0f); } }
        """
        self.assertEqual(self.check(CLEAN_KERNELS + planted, optimization="-O2"), "")
        self.assertRegex(self.check(CLEAN_KERNELS + planted), "std::max<float>.* is outside")

    def test_a_static_initialiser(self):
        planted = "float measure(); static float scale = measure();"
        for level in ("-O0", "-O2"):
            self.assertIn("before main", self.check(CLEAN_KERNELS + planted, optimization=level))

    def test_a_call_that_bypasses_the_table(self):
        rest = "namespace avx2 { float twice(float); } float f() { return avx2::twice(1); }"
        self.assertIn("twice(float) is also defined or called", self.check(CLEAN_KERNELS, rest))

    def test_a_library_without_its_table(self):
        self.assertIn("avx2_tables", self.check("int unrelated;"))


class Includes(CheckTest):
    def check(self, file, header):
        for name in ("include/simdnn/trainer.hpp", "include/simdnn/io/idx.hpp", "src/nn/pass.hpp"):
            self.write(name, "")
        self.write("src/kernels/table.hpp", "")
        self.write("src/kernels/simd.hpp", "#include <xsimd/xsimd.hpp>\n")
        self.write(file, f"#include <vector>\n#include {header}\n")
        found = self.run_check("check_includes.py", ".")
        (self.root / file).unlink()
        return found

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def test_downward_includes_pass(self):
        self.assertEqual(self.check("tools/cli/a.cpp", '"simdnn/io/idx.hpp"'), "")
        self.assertEqual(self.check("src/io/a.cpp", '"simdnn/trainer.hpp"'), "")
        self.assertEqual(self.check("src/ops/a.cpp", '"kernels/table.hpp"'), "")

    def test_upward_includes(self):
        self.assertIn("ops must not", self.check("src/ops/a.cpp", '"simdnn/trainer.hpp"'))
        self.assertIn("ops must not", self.check("src/ops/a.cpp", '"../nn/pass.hpp"'))
        self.assertIn("nn must not", self.check("include/simdnn/a.hpp", "<simdnn/io/idx.hpp>"))

    def test_a_private_header_in_a_public_one(self):
        self.assertIn("private", self.check("include/simdnn/a.hpp", '"nn/pass.hpp"'))

    def test_simd_code_outside_the_kernels(self):
        self.assertIn("belongs in src/kernels", self.check("src/nn/a.cpp", "<immintrin.h>"))
        self.assertIn("their table", self.check("src/ops/a.cpp", '"kernels/simd.hpp"'))


if __name__ == "__main__":
    unittest.main()
