import gzip
import hashlib
import shutil
import unittest

from sandbox import ScriptTest


@unittest.skipUnless(shutil.which("curl"), "needs curl")
class GetMnist(ScriptTest):
    def setUp(self):
        super().setUp()
        self.target = self.root / "data/mnist"
        self.mirror = self.root / "a mirror"
        self.mirror.mkdir()
        hashes = self.root / "tools/lib/mnist.sha256"
        self.contents = {name: name.encode() * 99 for name in hashes.read_text().split()[1::2]}
        lines = []
        for name, content in self.contents.items():
            (self.mirror / f"{name}.gz").write_bytes(gzip.compress(content))
            lines.append(f"{hashlib.sha256(content).hexdigest()}  {name}\n")
        hashes.write_text("".join(lines))

    def fetch(self):
        return self.run_script("get-mnist", f"file://{self.mirror}/")

    def assert_fetches(self):
        run = self.fetch()
        self.assertEqual(run.returncode, 0, run.stderr)
        fetched = {file.stem: gzip.decompress(file.read_bytes()) for file in self.target.iterdir()}
        self.assertEqual(fetched, self.contents)
        self.assertEqual(len(fetched), 4)

    def assert_refuses(self, cause):
        run = self.fetch()
        self.assertEqual(run.returncode, 1)
        message = run.stderr.splitlines()[-1]
        self.assertIn(cause, message)
        self.assertIn("t10k-labels-idx1-ubyte.gz", message)
        self.assertEqual(list((self.root / "data").iterdir()), [])

    def test_does_not_fetch_good_files_twice(self):
        self.assert_fetches()
        shutil.rmtree(self.mirror)
        self.assert_fetches()

    def test_replaces_a_damaged_file(self):
        self.assert_fetches()
        (self.target / "train-images-idx3-ubyte.gz").write_bytes(b"")
        self.assert_fetches()

    def test_refuses_wrong_bytes_and_leaves_nothing(self):
        file = self.mirror / "t10k-labels-idx1-ubyte.gz"
        right = file.read_bytes()
        for wrong in (right[:20], right[:-4], b"<html>Not Found</html>", gzip.compress(b"other")):
            file.write_bytes(wrong)
            self.assert_refuses("cut off or is not MNIST")

    def test_names_a_missing_file(self):
        (self.mirror / "t10k-labels-idx1-ubyte.gz").unlink()
        self.assert_refuses("could not download")
