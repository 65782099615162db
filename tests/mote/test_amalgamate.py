"""mote/amalgamate, with the host's compiler."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import simulated
from support import vectors

STRICT = ["cc", "-std=c11", "-Wall", "-Wextra", "-Werror"]


class Amalgamate(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def amalgamate(self, *args):
        done = simulated.command("amalgamate", *args, cwd=self.folder)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def refusal(self, *args):
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        done = simulated.command("amalgamate", *args, cwd=self.folder)
        self.assertEqual(done.returncode, 2)
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)
        return done.stderr

    def symbols(self, source, *flags):
        subprocess.run([*STRICT, *flags, "-c", source, "-o", "all.o"], cwd=self.folder, check=True)
        lines = subprocess.check_output(["nm", "-P", self.folder / "all.o"], text=True).splitlines()
        return dict(line.split()[:2] for line in lines)

    def test_everything_builds_together_and_needs_only_memcpy_and_memset(self):
        rows = [line.split() for line in self.amalgamate("--list").splitlines()]
        getters = {name: getter.removesuffix("()") for name, getter in rows}
        # Each cipher has its own copy of the same modes, so one with each block size is enough.
        paired = ("aes128", "curupira2", "speck64-128")
        names = [
            name for name in getters if name.endswith(paired) or not name.startswith(("eax", "cmac", "cbc", "ctr"))
        ]
        self.amalgamate("--frames", "native,ieee802154,tinysec", "-o", "all", *names)
        symbols = self.symbols("all.c", "-fno-stack-protector", "-fno-pic")
        self.assertLessEqual({name for name, kind in symbols.items() if kind == "U"}, {"memcpy", "memset"})
        self.assertLessEqual({getters[name] for name in names}, set(symbols))

    def test_a_firmware_has_only_what_it_names(self):
        self.amalgamate("Ascon_AEAD128", "-o", "src/crypto.c")
        names = " ".join(self.symbols("src/crypto.c"))
        self.assertIn("wsn_aead_ascon_aead128", names)
        self.assertNotRegex(names, "aes|ketje|ccm|wsn_mote|wsn_hash")

    def test_frames_bring_their_algorithm(self):
        for frames, getter in ("native", "ccm_aes128"), ("IEEE802154", "ccm_aes128"), ("tinysec", "tinysec"):
            self.amalgamate("--frames", frames, "-o", self.folder)
            self.assertLessEqual(
                {f"wsn_aead_{getter}", f"wsn_mote_{frames.lower()}_send"}, set(self.symbols("wsncrypto.c"))
            )

    @unittest.skipIf(subprocess.call(["pkg-config", "--exists", "libcrypto"]), "needs OpenSSL")
    def test_the_hook_enciphers_every_block(self):
        self.amalgamate("--aes-hook", "ccm")
        program = Path(__file__).with_name("hook_program.c")
        subprocess.run([*STRICT, "-I.", program, "wsncrypto.c", "-lcrypto"], cwd=self.folder, check=True)
        record = vectors("aes-ccm")[0]
        output = subprocess.check_output([self.folder / "a.out"], text=True)
        self.assertEqual(output.split(), [record["ct"] + record["tag"], "7"])

    def test_sizes_for_a_smaller_cpu_do_not_compile(self):
        self.amalgamate("ccm")
        source = self.folder / "wsncrypto.c"
        source.write_text(source.read_text().replace("_Alignof(long long) <= ", "_Alignof(long long) < "))
        done = subprocess.run([*STRICT, "-fsyntax-only", source], capture_output=True, text=True, check=False)
        self.assertIn("run amalgamate with --cc", done.stderr)

    def test_mistakes_are_named_and_write_nothing(self):
        self.assertIn("did you mean ascon-aead128?", self.refusal("ascon-aed128"))
        self.assertIn("libsodium", self.refusal("chacha20-poly1305"))
        self.assertIn("name an algorithm", self.refusal())
        self.assertIn('"zigbee"', self.refusal("--frames", "zigbee"))
        self.assertIn("over aes128", self.refusal("--aes-hook", "ketje"))
        self.assertIn("cannot run ./no-cc", self.refusal("--cc", "./no-cc", "ccm"))
        self.assertIn("no closing quotation", self.refusal("--cc", "cc '-O2", "ccm"))
        self.assertIn("#include", self.refusal("-o", 'a"b', "ccm"))
        (self.folder / "main.c").write_text("int main(void);\n")
        self.assertIn("was not written by amalgamate", self.refusal("-o", "main", "ccm"))


if __name__ == "__main__":
    unittest.main()
