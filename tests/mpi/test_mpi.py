"""Runs $SIMDNN_MPI on this machine, over shared memory, beside the one-process $SIMDNN."""

import json
import math
import os
import signal
import struct
import subprocess
import unittest

from harness import CliTest, stripes

PROGRAM = os.path.abspath(os.environ["SIMDNN_MPI"])
LOCAL_ONLY = "--mca plm isolated --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo"
MPIRUN = [os.environ["MPIRUN"], *LOCAL_ONLY.split(), "--oversubscribe", "--bind-to", "none"]
if os.geteuid() == 0:
    MPIRUN.append("--allow-run-as-root")
# These parts of hwloc look for displays and GPUs.
ENVIRONMENT = os.environ | {"HWLOC_COMPONENTS": "-gl,-opencl", "SIMDNN_THREADS": "1"}
SIDE = 4


def parameters(path):
    contents = path.read_bytes()
    (header_size,) = struct.unpack_from("<Q", contents)
    header = json.loads(contents[8 : 8 + header_size])
    code = "d" if header["0.weight"]["dtype"] == "F64" else "f"
    return list(memoryview(contents[8 + header_size :]).cast(code))


class Mpi(CliTest):
    def write_images(self, name, rows, floats=False):
        """Class 3 reaches only rank 0."""
        (self.root / name).mkdir()
        for part, count in (("train", rows), ("t10k", 30)):
            labels, images = stripes(count, SIDE, seed=count)
            labels[0] = 3
            if (
                floats
            ):  # One column is constant, and one is constant only within each of two shares.
                images = [
                    [14.62, (i + 1) % 2 * 0.25, *(pixel / 7 - 9 for pixel in image[2:])]
                    for i, image in enumerate(images)
                ]
            values = [value for image in images for value in image]
            magic, code = (0xD03, "f") if floats else (0x803, "B")
            (self.root / name / f"{part}-images-idx3-ubyte").write_bytes(
                struct.pack(f">4I{len(values)}{code}", magic, count, SIDE, SIDE, *values)
            )
            (self.root / name / f"{part}-labels-idx1-ubyte").write_bytes(
                struct.pack(">2I", 0x801, count) + bytes(labels)
            )

    def launch(self, *commands, ranks=2):
        """One command for all ranks, or one for each."""
        words = []
        for command in commands:
            words += [":", "-n", str(ranks // len(commands)), PROGRAM, *command.split()]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        job = subprocess.Popen(
            MPIRUN + words[1:], cwd=self.root, env=ENVIRONMENT, text=True, **pipes
        )
        self.enterContext(job)
        self.addCleanup(job.terminate)
        return job

    def mpirun(self, *commands, ranks=2, status=0):
        job = self.launch(*commands, ranks=ranks)
        out, err = job.communicate(timeout=120)
        self.assertEqual(job.returncode, status, err)
        return out + err

    def assert_job_fails(self, message, *commands, status=1):
        self.assertRegex(self.mpirun(*commands, status=status), message)
        self.assertFalse((self.root / "model").exists())

    def assert_matches_one_process(self, options, tolerance, ranks=2):
        options = f"--hidden 9 --activation tanh --batch full --epochs 12 --seed 5 {options}"
        printed = self.mpirun(f"idx model --force {options}", ranks=ranks)
        alone = self.train(f"idx --validation 0 --force {options}")
        self.assertLess(alone["history"][-1]["loss"], 0.8 * alone["history"][0]["loss"])
        expected = parameters(self.root / "run/model.safetensors")
        distance = math.dist(parameters(self.root / "model"), expected)
        self.assertLess(distance / math.hypot(*expected), tolerance)
        # The same scaling and classes went into the file.
        scores = json.loads(self.simdnn("eval model idx --json").stdout)
        self.assertAlmostEqual(scores["loss"], alone["test"]["loss"], places=4)
        return printed

    def test_even_shares_match_one_process(self):
        self.write_images("idx", 90)
        printed = self.assert_matches_one_process("--optimizer sgd --lr 0.5 --momentum 0.9", 1e-5)
        self.assertIn("rank 1: 45 of 90 rows", printed)

    def test_uneven_shares_match_one_process(self):
        self.write_images("idx", 7)
        for options in ("--lr 0.05 --l2 0.001", "--optimizer lbfgs --l2 0.001"):
            printed = self.assert_matches_one_process(f"--precision f64 {options}", 1e-10)
        self.assertIn("rank 0: 4 of 7 rows", printed)
        self.assertIn("rank 1: 3 of 7 rows", printed)

    def test_float_images_are_scaled_by_the_whole_set(self):
        self.write_images("idx", 32, floats=True)
        options = "--precision f64 --optimizer sgd --lr 0.5"
        self.assert_matches_one_process(options, 1e-10)
        self.assert_matches_one_process(f"{options} --scale max", 1e-10, ranks=3)

    def test_a_leftover_row_needs_no_step_of_its_own(self):
        self.write_images("idx", 81)  # Batches of 10 would take rank 0 five steps, and rank 1 four.
        printed = self.mpirun("idx model --batch 20 --lr 0.01 --epochs 10 --dropout 0.1")
        self.assertIn("rank 1: 40 of 81 rows, batches of 11", printed)
        self.assertIn("Test accuracy 96.67%", printed)  # All but the image relabelled 3.

    def test_a_rank_that_cannot_read_ends_the_job(self):
        self.write_images("idx", 9)
        self.assert_job_fails("simdnn-mpi: rank 1: .*absent", "idx model", "absent model")

    def test_ranks_with_different_data_end_the_job(self):
        self.write_images("idx", 9)
        self.write_images("other", 12)
        self.assert_job_fails("does not hold the same data", "idx model", "other model")

    def test_a_killed_rank_ends_the_job(self):
        self.write_images("idx", 9)
        job = self.launch("idx model --epochs 100000000 --lr 0.001")
        self.assertTrue(any(line.startswith("epoch ") for line in job.stderr))
        children = subprocess.check_output(["ps", "-o", "pid=", "--ppid", str(job.pid)]).split()
        os.kill(int(children[-1]), signal.SIGKILL)
        self.assertIn("exited on signal 9", "".join(job.communicate(timeout=60)))
        self.assertNotEqual(job.returncode, 0)
        self.assertFalse((self.root / "model").exists())

    def test_the_place_for_the_model_is_checked_first(self):
        self.write_images("idx", 9)
        self.assert_job_fails("cannot write absent/model", "idx absent/model")
        (self.root / "earlier").write_text("kept")
        self.assert_job_fails("add --force", "idx earlier")
        self.assertEqual((self.root / "earlier").read_text(), "kept")

    def test_bad_usage(self):
        self.assert_job_fails("simdnn-mpi: --lr", "idx model --lr fast", status=2)


if __name__ == "__main__":
    unittest.main()
