"""A test case that runs a copy of the scripts, so that it cannot touch the checkout."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[2] / "tools"


class ScriptTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(tempfile.mkdtemp(prefix="simdnn scripts "))
        self.addCleanup(shutil.rmtree, self.root)
        shutil.copytree(TOOLS, self.root / "tools")

    def run_script(self, name, *arguments, env=None):
        command = [self.root / "tools" / name, *arguments]
        return subprocess.run(command, env=env, check=False, capture_output=True, text=True)
