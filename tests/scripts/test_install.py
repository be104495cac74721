"""The installed tree, the packages and a clone, each used from outside the checkout."""

import re
import shutil

from bench.common import ROOT, timed
from tests.scripts.support import BUILD, PROGRAM, ScratchTest

COMPLETE_IN_BASH = """source "$1"; shift
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_statewave "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
echo "${COMPREPLY[@]}"
"""
COMPLETE_IN_ZSH = """file=$1; shift
words=("$@") CURRENT=$# PREFIX=$@[-1]
compadd() { shift; print -- ${(M)@:#$PREFIX*} }
_files() {}
complete() { source $file }
complete
"""


class InstallTest(ScratchTest):
    def output(self, *command):
        run = timed(command, self.scratch, timeout=600)
        self.assertEqual(run.status, 0, run.output + run.errors)
        return run.output

    def need(self, *programs):
        for program in programs:
            if not shutil.which(program):
                self.skipTest(f"{program} is missing")

    def install(self):
        self.output("cmake", "--install", BUILD, "--prefix", self.scratch / "first")
        return (self.scratch / "first").rename(self.scratch / "moved prefix")

    def pack(self, generator, pattern):
        self.output("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", ".")
        (package,) = self.scratch.glob(pattern)
        return package

    def assert_usable(self, prefix):
        shared = prefix / "share" / "statewave"
        jobs = shared / "examples" / "batch" / "jobs.toml"
        self.assertIn("9 ok", self.output(prefix / "bin" / "statewave", "batch", jobs, "-o", "out"))
        self.assertTrue((shared / "docs" / "install.md").is_file())
        self.assertTrue((prefix / "share" / "man" / "man1" / "statewave.1").is_file())

        self.output("cmake", shared / "examples" / "api", "-Buser", f"-DCMAKE_PREFIX_PATH={prefix}")
        built = self.output("cmake", "--build", "user", "--verbose")
        self.assertNotIn(f"{ROOT}/", built)
        self.assertEqual(set(re.findall(r"/lib([\w+-]+)\.(?:so|a)\b", built)), {"statewave"})
        self.assertNotIn(" -l", built)
        models = shared / "models" / "b"
        user = self.scratch / "user" / "check-model"
        self.assertIn("6 states", self.output(user, models / "store.mch", models / "store.csp"))
        self.assertEqual(timed([user, models / "queue-fault.mch"]).status, 1)
        self.assertEqual(timed([user, models / "missing.mch"]).status, 2)

    def test_the_prefix_works_after_a_move(self):
        prefix = self.install()
        self.assert_usable(prefix)
        (library,) = prefix.rglob("libstatewave.so")
        for symbol in self.output("nm", "-DC", "--defined-only", library).splitlines():
            self.assertIn("statewave::api::", symbol)

    def test_the_tarball_works(self):
        tarball = self.pack("TGZ", "*.tar.gz")
        self.output("tar", "-xf", tarball)
        self.assert_usable(self.scratch / tarball.name.removesuffix(".tar.gz"))

    def test_the_debian_package_works_and_names_its_libraries(self):
        self.need("dpkg-shlibdeps", "file")
        package = self.pack("DEB", "*.deb")
        self.output("dpkg-deb", "--extract", package, "root")
        self.assert_usable(self.scratch / "root" / "usr")
        depends = self.output("dpkg-deb", "--field", package, "Depends")
        for library in ("libc6", "libfmt", "libhwy", "libpugixml", "libxxhash", "zlib1g"):
            self.assertIn(library, depends)
        self.assertNotIn("-dev", depends)

    def options_by_command(self):
        commands = re.findall(r"^  statewave (\w+)", self.output(PROGRAM, "--help"), re.MULTILINE)
        self.assertLessEqual({"check", "batch", "bench"}, set(commands))
        return {
            command: set(re.findall(r"(?<= )--[a-z-]+", self.output(PROGRAM, command, "--help")))
            for command in commands
        }

    def test_the_man_page_has_every_command_and_option(self):
        page = (self.install() / "share/man/man1/statewave.1").read_text().replace("\\-", "-")
        entries = " ".join(re.findall(r"^\.TP\n(.*)", page, re.MULTILINE))
        for command, options in self.options_by_command().items():
            self.assertIn(f"statewave {command}", entries)
            self.assertLessEqual(options, set(re.findall(r"--[a-z-]+", entries)))

    def assert_completes(self, shell, script, file):
        def offers(*words):
            return set(self.output(shell, "-c", script, shell, file, PROGRAM, *words).split())

        for command, options in self.options_by_command().items():
            self.assertIn(command, offers(command[:2]))
            self.assertEqual(offers(command, "--"), options)
        self.assertEqual(offers("check", "--backend", ""), {"auto", "cpu", "gpu"})
        self.assertEqual(offers("check", "--json", ""), set())

    def test_bash_completes_every_command_and_option(self):
        file = self.install() / "share/bash-completion/completions/statewave"
        self.assert_completes("bash", COMPLETE_IN_BASH, file)

    def test_zsh_completes_every_command_and_option(self):
        self.need("zsh")
        file = self.install() / "share/zsh/vendor-completions/_statewave"
        self.assert_completes("zsh", COMPLETE_IN_ZSH, file)

    def test_a_clone_has_every_source_file(self):
        """.ci/run builds and tests such a clone. This only configures it."""
        self.need("git")
        steps = "git remote get-url origin && test ! -e build && cmake -Bbuild -DSTATEWAVE_CUDA=OFF"
        self.assertRegex(self.output(ROOT / "scripts" / "in-clone", "sh", "-c", steps), "^file://")
