import os

from harness import CliTest


class Usage(CliTest):
    def test_every_help_has_examples(self):
        for command in ("", "train", "eval", "predict", "check", "sweep", "info"):
            with self.subTest(command):
                text = self.simdnn(f"{command} --help").stdout
                self.assertIn(f"Examples:\n  simdnn {command}", text)

    def test_info_obeys_the_environment_and_the_option(self):
        environment = os.environ | {"SIMDNN_THREADS": "3"}
        text = self.simdnn("info", env=environment).stdout
        self.assertIn(self.simdnn("--version").stdout, text)
        self.assertRegex(text, "instruction set: (sse2|avx2|avx512|neon)\n")
        self.assertIn("threads: 3\n", text)
        self.assertIn("threads: 5\n", self.simdnn("info --threads 5", env=environment).stdout)

    def test_bad_usage_is_status_2_and_names_the_option(self):
        for options, message in {
            "--nonsense": "--nonsense",
            "--lr fast": "--lr needs a number above 0, not 'fast'",
            "--lr nan": "--lr needs",
            "--lr 0,1": "--lr needs",
            "--hidden 8,0": "--hidden needs",
            "--hidden 8 --hidden 16": "simdnn sweep",
            "--epochs 1.5": "--epochs needs a whole number",
            "--seed -1": "--seed needs",
            "--activation swish": "sigmoid, tanh, relu, gelu",
            "--init normal:": "--init needs",
            "--delimiter 5": "delimiter",
            "--validation 1": "--validation needs",
            "--validation 0 --patience 5": "--validation 0",
            "--test-rows 5 --test-fraction 0.1": "--test-rows",
            "--momentum 0.9": "momentum applies to sgd",
            "--optimizer lbfgs --dropout 0.5": "dropout",
        }.items():
            with self.subTest(options):
                self.assert_fails(2, message, f"train blobs.csv {options}")
        self.assert_fails(2, "name a command", "")
        self.assert_fails(2, "DATA", "train")
        self.assertFalse((self.root / "runs").exists())

    def test_bad_data_is_status_1_and_leaves_no_folder(self):
        self.write_table("one.csv", [["u", "kind"]] + [[i / 7, "a"] for i in range(9)])
        self.assert_fails(1, "absent.csv", "train absent.csv")
        self.assert_fails(1, "one class", "train one.csv --out a/b")
        self.assert_fails(1, "leaves none", "train blobs.csv --test-rows 120")
        self.assert_fails(1, "diverged", "train blobs.csv --optimizer sgd --lr 1e30")
        self.assert_fails(1, "memory", "train blobs.csv --hidden 1000000,1000000")
        self.assertEqual(sorted(os.listdir(self.root)), ["blobs.csv", "one.csv"])

    def test_a_table_option_is_refused_for_images(self):
        self.write_idx("images", side=4)
        self.assert_fails(2, "--test-fraction", "train images --test-fraction 0.5")

    def test_check_passes_and_writes_nothing(self):
        lines = self.simdnn("check blobs.csv --hidden 8 --l2 0.01").stdout.splitlines()
        self.assertEqual([line[:4] for line in lines], ["pass"] * 4)
        self.assertEqual(os.listdir(self.root), ["blobs.csv"])
