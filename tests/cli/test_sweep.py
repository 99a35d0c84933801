import shlex
import signal
import statistics

from harness import IRIS, CliTest

GRID = "--hidden 4 --hidden 8,4 --lr 0.00001 --lr 0.03 --epochs 15 --seeds 3"


class Sweep(CliTest):
    def sweep(self, options, out="run"):
        run = self.simdnn(f"sweep {options} --out {out}", IRIS)
        return run.stdout, self.metrics(out)["results"]

    def test_crosses_the_options_and_ranks_by_validation(self):
        text, results = self.sweep(GRID)
        self.assertCountEqual(
            [(each["parameters"], each["options"]["lr"]) for each in results],
            [(35, 0.00001), (35, 0.03), (91, 0.00001), (91, 0.03)],
        )
        scores = [round(each["validation_score"]["mean"], 9) for each in results]
        self.assertEqual(scores, sorted(scores, reverse=True))
        self.assertIn(f"1. {results[0]['name']}", text)
        for each in results:
            tests = [run["test_score"] for run in each["runs"]]
            self.assertEqual([run["seed"] for run in each["runs"]], [0, 1, 2])
            self.assertAlmostEqual(each["test_score"]["mean"], statistics.mean(tests))
            self.assertAlmostEqual(each["test_score"]["deviation"], statistics.stdev(tests))

    def test_a_run_is_that_of_train_on_the_one_split(self):
        text, results = self.sweep(GRID)
        words = shlex.split(text.split("To train the best: ")[1].splitlines()[0])[2:]
        words[words.index("--seed") + 1] = "2"
        alone = self.train("", *words, out="alone")
        self.assertEqual(alone["validation"]["loss"], results[0]["runs"][2]["validation_loss"])

    def test_threads_do_not_change_the_results(self):
        def runs(threads):
            return [each["runs"] for each in self.sweep(f"{GRID} --threads {threads}", threads)[1]]

        self.assertEqual(runs("1"), runs("3"))

    def test_without_validation_rows_it_keeps_the_given_order(self):
        text, results = self.sweep("--lr 0.00001 --lr 0.03 --epochs 15 --validation 0")
        self.assertIn("Unranked", text)
        self.assertNotIn("best", text)
        self.assertEqual([each["name"] for each in results], ["lr 0.00001", "lr 0.03"])
        self.assertLess(results[0]["test_score"]["mean"], results[1]["test_score"]["mean"])

    def test_a_diverging_rate_comes_last_and_spoils_no_other(self):
        text, results = self.sweep("--optimizer sgd --lr 1e30 --lr 0.1 --epochs 5")
        self.assertIn("2. lr 1e30 (3 diverged)", text)
        self.assertIsNone(results[1]["test_score"])
        self.assert_fails(1, "every run diverged", "sweep blobs.csv --optimizer sgd --lr 1e30")

    def test_names_a_contradictory_combination(self):
        command = "sweep blobs.csv --optimizer sgd --optimizer adam --momentum 0.9"
        self.assert_fails(2, "with optimizer adam: momentum", command)

    def test_ctrl_c_keeps_the_finished_runs(self):
        process = self.start(
            "sweep blobs.csv --epochs 1 --epochs 100000000 --seeds 1 --validation 0 --out run"
        )
        self.assertTrue(any(line.startswith("run 1/2") for line in process.stderr))
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
        failures = [each["runs"][0]["failure"] for each in self.metrics()["results"]]
        self.assertEqual(failures, [None, "interrupted"])
