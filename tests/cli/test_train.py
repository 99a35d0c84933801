import contextlib
import math
import os
import pty
import shlex
import signal

from harness import IRIS, QUICK, CliTest, blobs, prices


class Train(CliTest):
    def test_the_iris_study(self):
        metrics = self.train(
            "--hidden 8 --activation tanh --init xavier --optimizer sgd --lr 0.05 --momentum 0.9 "
            "--batch 16 --epochs 1000 --validation 0",
            IRIS,
        )
        self.assertEqual(metrics["parameters"], 67)
        self.assertEqual(metrics["rows"], {"train": 120, "validation": 0, "test": 30})
        self.assertEqual(metrics["classes"], ["setosa", "versicolor", "virginica"])
        self.assertEqual(metrics["options"]["schedule"], "constant")
        self.assertEqual([epoch["epoch"] for epoch in metrics["history"]], [*range(1, 1001)])
        test = metrics["test"]
        self.assertGreater(test["accuracy"], 0.85)
        self.assertEqual([sum(row) for row in test["confusion"]], [10, 10, 10])
        for i, scores in enumerate(test["per_class"]):
            self.assertAlmostEqual(scores["recall"], test["confusion"][i][i] / 10)

    def test_the_defaults_learn_both_tasks(self):
        self.assertEqual(self.train("blobs.csv")["test"]["accuracy"], 1)
        self.write_table("prices.csv", prices())
        test = self.train("prices.csv", out="prices")["test"]
        self.assertEqual(set(test), {"loss", "rmse", "mae", "r2"})
        self.assertGreater(test["r2"], 0.99)
        self.assertGreater(test["rmse"], 1, "in the label's own units")

    def test_the_defaults_are_those_in_the_manual(self):
        options = self.train("", IRIS)["options"]
        expected = {"validation": 0.1, "hidden": [128], "batch": 16, "lr": 0.003, "epochs": 300}
        self.assertEqual({key: options[key] for key in expected}, expected)
        with_momentum = self.train("--optimizer sgd --momentum 0.9 --force", IRIS)
        self.assertEqual(with_momentum["options"]["lr"], 0.005)

    def test_says_what_it_understood_label_first(self):
        rows = blobs()
        self.write_table("ids.csv", [[i or "Id", *row] for i, row in enumerate(rows)])
        lines = self.simdnn(f"train ids.csv {QUICK} --out run").stderr.splitlines()
        self.assertRegex(lines[0], "kind.*--label")
        self.assertEqual(self.metrics()["features"], ["u", "v"])
        self.assertEqual(self.metrics()["ignored"], ["Id"])

    def test_the_recorded_command_repeats_the_run(self):
        self.write_table("it's here.csv", blobs())
        for options in ("--ignore v --seed 4 --dropout 0.1 --epochs 9", "--optimizer lbfgs"):
            first = self.train(f"{options} --force", "it's here.csv")
            self.train("--force --threads 3", *shlex.split(first["command"])[2:], out="again")
            self.assertEqual(self.model_bytes("again"), self.model_bytes())

    def test_the_split_follows_the_seed_unless_it_has_its_own(self):
        def untrained_loss(seeds):
            # Weights this small give every seed the same predictions: the training rows' mean.
            options = "--init normal:1e-30 --optimizer sgd --lr 1e-30 --epochs 1 --force"
            return self.train(f"prices.csv {options} {seeds}")["test"]["rmse"]

        self.write_table("prices.csv", prices())
        self.assertEqual(untrained_loss("--seed 2 --split-seed 1"), untrained_loss("--seed 1"))
        self.assertNotEqual(untrained_loss("--seed 2"), untrained_loss("--seed 1"))

    def test_test_rows_never_reach_the_model(self):
        def weights(out):
            content = self.model_bytes(out)
            return content[8 + int.from_bytes(content[:8], "little") :]

        rows = blobs()
        rows[5][0] = "NA"
        self.write_table("all.csv", rows + [[1e6, 1e6, "a"]] * 7)
        self.write_table("train.csv", rows)
        self.assertEqual(self.train(f"all.csv {QUICK} --test-rows 7")["rows"]["test"], 7)
        second = self.train(f"train.csv {QUICK} --test blobs.csv", out="second")
        self.assertEqual(second["rows"]["test"], 120)
        self.assertIsNone(self.train(f"train.csv {QUICK} --test-fraction 0", out="third")["test"])
        self.assertEqual(weights("run"), weights("second"))
        self.assertEqual(weights("run"), weights("third"))

    def test_says_when_a_class_is_missing_from_training(self):
        run = self.simdnn(f"train blobs.csv {QUICK} --test-rows 40")
        self.assertIn("no training row has the class c", run.stderr)

    def test_images_give_the_same_result_from_idx_and_from_a_table(self):
        rows = self.write_idx("images", side=16)
        self.write_table("images.csv", [[f"pixel{i + 1}" for i in range(256)] + ["class"], *rows])
        from_idx = self.train(f"images {QUICK}")
        from_table = self.train(f"images.csv {QUICK} --test-rows 30", out="table")
        for key in ("test", "rows", "features", "classes"):
            self.assertEqual(from_idx[key], from_table[key])
        self.assertEqual(from_idx["test"]["accuracy"], 1)

    def test_small_byte_images_are_pixels_and_start_at_the_chance_loss(self):
        self.write_idx("images", side=4)
        metrics = self.train("images --init normal:0.001 --batch full --epochs 1")
        self.assertEqual(metrics["options"]["scale"], "pixels")
        self.assertAlmostEqual(metrics["history"][0]["loss"], math.log(3), places=3)

    def test_from_goes_on_where_a_model_ended(self):
        first = self.train()
        self.write_table("swapped.csv", [row[::-1] for row in blobs()])
        start = "--from run/model.safetensors"
        second = self.train(f"swapped.csv {start} --epochs 1 --lr 1e-12", out="second")
        self.assertEqual(second["options"]["hidden"], [8])
        self.assertAlmostEqual(second["test"]["loss"], first["test"]["loss"], places=6)
        self.assert_fails(2, "--hidden", f"train blobs.csv {start} --hidden 4")

    def test_ctrl_c_keeps_the_best_model(self):
        process = self.start_endless("train blobs.csv --patience 100000000 --out run")
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
        self.assertEqual(process.returncode, 0)
        metrics = self.metrics()
        self.assertEqual(metrics["ending"], "interrupted")
        lowest = min(epoch["validation_loss"] for epoch in metrics["history"])
        self.assertAlmostEqual(metrics["validation"]["loss"], lowest, places=6)
        self.simdnn("eval run/model.safetensors blobs.csv")

    def test_progress_is_plain_lines_unless_on_a_terminal(self):
        command = "train blobs.csv --hidden 4 --epochs 1000 --validation 0"
        plain = self.simdnn(command).stderr
        self.assertNotIn("\033", plain)
        self.assertIn("epoch 1000/1000", plain)
        self.assertLess(plain.count("epoch "), 30)

        screen, terminal = pty.openpty()
        process = self.start(command, stderr=terminal)
        os.close(terminal)
        shown = b""
        with open(screen, "rb", buffering=0) as file, contextlib.suppress(OSError):
            while more := file.read(4096):
                shown += more
        self.assertEqual(process.wait(), 0)
        self.assertRegex(shown.decode(), "\r█+ epoch 1000/1000")

    def test_says_when_bf16_runs_in_float(self):
        lowest = self.simdnn("info").stdout.split("supported: ")[1].split()[0].strip(",")
        for isa in ({}, {"SIMDNN_ISA": lowest}):
            environment = os.environ | isa
            lacks_it = "bf16 in hardware: no" in self.simdnn("info", env=environment).stdout
            run = self.simdnn(f"train blobs.csv {QUICK} --precision bf16", env=environment)
            self.assertEqual("runs in float32" in run.stderr, lacks_it)
