import json
import math
import struct

from harness import QUICK, CliTest, blobs, parse_csv, prices

MODEL = "run/model.safetensors"


def state_dict(tensors):
    """A safetensors file as PyTorch would write it, from {name: (shape, values)}."""
    header, data = {}, b""
    for name, (shape, values) in tensors.items():
        offsets = [len(data), len(data) + 4 * len(values)]
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": offsets}
        data += struct.pack(f"<{len(values)}f", *values)
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


class Predict(CliTest):
    def predict(self, command, **options):
        return parse_csv(self.simdnn(f"predict {command}", **options).stdout)

    def test_a_line_for_each_row_with_columns_matched_by_name(self):
        self.train()
        rows = blobs(seed=9)
        self.write_table("new.csv", [[v, i or "extra", u] for i, (u, v, _) in enumerate(rows)])
        lines = self.predict(f"{MODEL} new.csv --proba")
        self.assertEqual(lines[0], ["prediction", "a", "b", "c"])
        self.assertEqual([line[0] for line in lines[1:]], [row[2] for row in rows[1:]])
        for prediction, *probabilities in lines[1:]:
            self.assertAlmostEqual(sum(map(float, probabilities)), 1, places=5)
            self.assertGreater(float(probabilities["abc".index(prediction)]), 0.5)
        self.assertEqual(
            self.predict(f"{MODEL} -", stdin_text="4.0,4.1\n"), [["prediction"], ["b"]]
        )

    def test_many_rows_keep_their_order_and_a_closed_pipe_is_quiet(self):
        self.train()
        classes = [i * i // 7 % 3 for i in range(100_000)]
        self.write_table("many.csv", [["u", "v"]] + [[4 * i, 4 * (i % 2)] for i in classes])
        lines = self.simdnn(f"predict {MODEL} many.csv --threads 3")
        self.assertTrue(lines.stdout.split()[1:] == ["abc"[i] for i in classes])

        process = self.start(f"predict {MODEL} many.csv --proba")
        process.stdout.readline()
        process.stdout.close()
        self.assertEqual(process.stderr.read(), lines.stderr)
        self.assertEqual(process.wait(), 0)

    def test_a_full_disk_is_an_error(self):
        self.train()
        with open("/dev/full", "w") as full:
            self.assert_fails(1, "No space left", f"predict {MODEL} blobs.csv", stdout=full)

    def test_class_names_stay_text_in_a_spreadsheet(self):
        shown = {"=1+1": "'=1+1", "@x": "'@x", '-a,"b"': '\'-a,"b"', "-1": "-1", "+": "+"}
        self.write_table("odd.csv", blobs(list(shown)))
        self.train("odd.csv")
        lines = self.predict(f"{MODEL} odd.csv --proba")
        self.assertCountEqual(lines[0][1:], shown.values())
        self.assertEqual({line[0] for line in lines[1:]}, set(shown.values()))

    def test_regression_agrees_with_eval(self):
        rows = prices()
        self.write_table("prices.csv", rows)
        self.train(f"prices.csv {QUICK}")
        lines = self.predict(f"{MODEL} prices.csv")
        errors = [abs(float(p) - row[2]) for (p,), row in zip(lines[1:], rows[1:], strict=True)]
        scores = json.loads(self.simdnn(f"eval {MODEL} prices.csv --json").stdout)
        self.assertAlmostEqual(sum(errors) / len(errors), scores["mae"], places=4)
        self.assert_fails(2, "--proba", f"predict {MODEL} prices.csv --proba")

    def test_eval_repeats_the_test_scores_and_knows_the_training_file(self):
        self.write_table("other.csv", blobs(seed=9))
        metrics = self.train(f"blobs.csv {QUICK} --test other.csv")
        other = self.simdnn(f"eval {MODEL} other.csv --json")
        self.assertEqual(json.loads(other.stdout), metrics["test"])
        self.assertNotIn("trained on", other.stderr)
        own = self.simdnn("eval run blobs.csv --label u")
        self.assertIn("--label has no effect", own.stderr)
        self.assertIn("trained on this file", own.stderr)
        self.assertIn("120 rows: accuracy 100.00%", own.stdout)

    def test_a_folder_means_its_test_images(self):
        self.write_idx("images", side=4)
        self.write_idx("larger", side=5)
        metrics = self.train(f"images {QUICK}")
        scores = json.loads(self.simdnn(f"eval {MODEL} images --json").stdout)
        self.assertEqual(scores, metrics["test"])
        self.assertEqual(self.predict(f"{MODEL} images")[1:], [[str(i % 3)] for i in range(30)])
        self.assert_fails(1, "takes 16 features, but larger has 25", f"predict {MODEL} larger")

    def test_a_state_dict_gets_its_inputs_unscaled(self):
        tensors = {
            "fc1.weight": ([1, 2], [1, -2]),
            "fc1.bias": ([1], [0.5]),
            "fc2.weight": ([3, 1], [1, 0, -1]),
            "fc2.bias": ([3], [0, 0, 0]),
        }
        (self.root / "torch").write_bytes(state_dict(tensors))
        self.assert_fails(1, "--activation", "predict torch blobs.csv")
        run = self.simdnn("predict torch - --activation tanh --proba", stdin_text="3,1\n")
        self.assertIn("unscaled", run.stderr)
        unit = math.tanh(3 - 2 + 0.5)
        expected = math.exp(unit) / (math.exp(unit) + 1 + math.exp(-unit))
        self.assertAlmostEqual(float(parse_csv(run.stdout)[1][1]), expected, places=6)

        metrics = self.train("blobs.csv --from torch --activation tanh --epochs 2")
        self.assertEqual(metrics["classes"], ["a", "b", "c"])
        self.assertEqual(metrics["options"]["scale"], "none")
