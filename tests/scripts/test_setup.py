import shutil

from sandbox import ScriptTest


class Setup(ScriptTest):
    """PATH holds only stand-ins, so nothing is ever installed."""

    def setUp(self):
        super().setUp()
        self.bin = self.root / "bin"
        self.bin.mkdir()
        self.log = self.root / "log"
        self.log.touch()
        for program in ("bash", "env", "grep"):
            (self.bin / program).symlink_to(shutil.which(program))
        for program in ("meson", "ninja", "pkg-config", "cmake", "python3", "git"):
            self.stand_in(program, "")
        self.stand_in("c++", "! grep no-header-is-missing")
        self.stand_in("id", "echo 0")
        self.stand_in("apt-get", f'echo "apt-get $*" >>"{self.log}"')

    def stand_in(self, name, body):
        (self.bin / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.bin / name).chmod(0o755)

    def setup(self, *packages):
        return self.run_script("setup", *packages, env={"PATH": str(self.bin)})

    def installed(self):
        return self.log.read_text().partition("--no-install-recommends")[2].split()

    def test_does_nothing_when_all_is_there(self):
        run = self.setup()
        self.assertEqual((run.returncode, run.stdout, run.stderr), (0, "", ""))
        self.assertEqual(self.log.read_text(), "")

    def test_installs_only_what_is_missing(self):
        (self.bin / "meson").unlink()
        self.stand_in("c++", "! grep xsimd")
        self.stand_in("dpkg-query", 'case "$*" in *present) echo installed ;; *) exit 1 ;; esac')
        self.assertEqual(self.setup("present", "absent").returncode, 0)
        self.assertEqual(self.installed(), ["meson", "libxsimd-dev", "absent"])

    def test_asks_for_a_compiler_and_installs_no_old_one(self):
        (self.bin / "c++").unlink()
        run = self.setup()
        self.assertEqual(run.returncode, 1)
        self.assertIn("install GCC 16", run.stderr)
        self.assertEqual(self.log.read_text(), "")

    def test_uses_sudo_when_not_root(self):
        (self.bin / "ninja").unlink()
        self.stand_in("id", "echo 1000")
        self.stand_in("sudo", f'printf "sudo " >>"{self.log}"; exec "$@"')
        self.assertEqual(self.setup().returncode, 0)
        self.assertRegex(self.log.read_text(), r"sudo apt-get .* install .* ninja-build\n")

    def test_gives_the_command_when_there_is_no_sudo(self):
        (self.bin / "ninja").unlink()
        self.stand_in("id", "echo 1000")
        run = self.setup()
        self.assertEqual(run.returncode, 1)
        self.assertIn("as root, run: apt-get install ninja-build", run.stderr)

    def test_lists_the_packages_when_there_is_no_apt(self):
        (self.bin / "apt-get").unlink()
        (self.bin / "meson").unlink()
        run = self.setup()
        self.assertEqual(run.returncode, 1)
        self.assertIn("packages: meson\n", run.stderr)

    def test_fails_when_the_install_does(self):
        (self.bin / "meson").unlink()
        self.stand_in("apt-get", "exit 100")
        self.assertEqual(self.setup().returncode, 100)
