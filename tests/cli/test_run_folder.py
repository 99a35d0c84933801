import os
import resource

from harness import QUICK, CliTest, prices, snapshot

TRAIN = f"train blobs.csv {QUICK}"


class RunFolder(CliTest):
    def earlier_run(self):
        self.train()
        return snapshot(self.root / "run")

    def test_each_run_gets_a_new_folder_with_the_files_it_lists(self):
        self.assertIn("runs/blobs-1/report.html", self.simdnn(TRAIN).stdout)
        self.assertIn("runs/blobs-2/report.html", self.simdnn(TRAIN).stdout)
        listed = self.metrics("runs/blobs-1")["files"]
        self.assertCountEqual(snapshot(self.root / "runs/blobs-1"), [*listed, "figures"])
        self.assertLessEqual({"model.safetensors", "report.html", "metrics.json"}, set(listed))

    def test_an_earlier_run_needs_force(self):
        before = self.earlier_run()
        run = self.assert_fails(1, "--force", f"{TRAIN} --seed 1 --out run/")
        self.assertNotIn("epoch", run.stderr)
        self.assertEqual(snapshot(self.root / "run"), before)

    def test_force_replaces_the_run_and_nothing_else(self):
        self.train()
        for name in ("notes.txt", "figures/mine.svg"):
            (self.root / "run" / name).write_text("mine")
        self.write_table("run/prices.csv", prices())
        listed = self.train(f"run/prices.csv {QUICK} --force")["files"]
        self.assertNotIn("figures/confusion.svg", listed)
        self.assertCountEqual(
            snapshot(self.root / "run"),
            [*listed, "figures", "notes.txt", "figures/mine.svg", "prices.csv"],
        )

    def test_force_never_replaces_the_files_of_others(self):
        for i, name in enumerate(("metrics.json", "model.safetensors", "figures/loss.svg")):
            theirs = self.root / str(i) / name
            theirs.parent.mkdir(parents=True)
            theirs.write_text(f'{{"files": ["{name}"]}}')
            before = snapshot(self.root)
            self.assert_fails(1, name, f"{TRAIN} --out {i} --force")
            self.assertEqual(snapshot(self.root), before)

    def test_a_failed_run_leaves_the_earlier_one(self):
        def small_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        before = self.earlier_run()
        again = "train blobs.csv --out run --force"
        self.assert_fails(1, "diverged", f"{again} --optimizer sgd --lr 1e30")
        self.assert_fails(
            1, "too large", f"{again} --hidden 200,200 --epochs 1", preexec_fn=small_disk
        )
        self.assertEqual(snapshot(self.root / "run"), before)

    def test_a_running_run_holds_the_folder_and_its_death_harms_nothing(self):
        before = self.earlier_run()
        process = self.start_endless("train blobs.csv --validation 0 --out run --force")
        self.assert_fails(1, "another run", f"{TRAIN} --out run --force")
        process.kill()
        process.wait()
        self.assertEqual(snapshot(self.root / "run"), before)
        self.simdnn(f"{TRAIN} --out run --force")

    def test_an_unwritable_folder_is_reported_before_training(self):
        (self.root / "cluttered").mkdir()
        (self.root / "cluttered/figures").write_text("a file")
        folders = ["blobs.csv", "blobs.csv/run", "cluttered"]
        if os.geteuid() != 0:
            (self.root / "locked").mkdir(mode=0o555)
            folders += ["locked", "locked/run"]
        for folder in folders:
            run = self.assert_fails(1, f"cannot write to {folder}", f"{TRAIN} --out {folder}")
            self.assertNotIn("epoch", run.stderr)

    def test_a_closed_pipe_does_not_lose_the_run(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.simdnn(f"{TRAIN} --out run", stdout=writer, stderr=writer)
        os.close(writer)
        self.assertEqual(len(self.metrics()["history"]), 20)
