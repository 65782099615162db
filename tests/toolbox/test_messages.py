"""list, keygen, seal, open, hash, mac and cipher, as people use and misuse them."""

import hashlib
import hmac
import json
import random
import re
import subprocess
import unittest

from support import program
from toolbox import KEY, ToolboxTest

LONG = random.Random(1).randbytes(300_001)


class Messages(ToolboxTest):
    def setUp(self):
        super().setUp()
        self.key = ["--key-file", self.file(KEY)]

    def test_the_table_and_the_json_list_the_same_algorithms(self):
        rows = json.loads(self.text("list", "--json"))
        self.assertEqual(
            [line.split()[0] for line in self.text("list").splitlines()[1:]], [row["name"] for row in rows]
        )
        ccm = next(row for row in rows if row["name"] == "ccm-aes128")
        self.assertEqual((ccm["key"]["usual"], ccm["nonce"]["max"], ccm["grade"]), (16, 13, "recommended"))
        self.assertTrue(all(row["constant_time"] for row in rows if row["grade"] == "recommended"))
        self.assertEqual(
            json.loads(self.text("list", "--json", "--engine", "portable", "OCB"))[0]["engine"], "portable"
        )

    def test_list_says_what_is_not_confirmed(self):
        self.assertRegex(self.text("list"), r"\nscm-aes128 .* our own\n")
        self.assertRegex(self.text("list", "eax-curupira2", "blake2s"), r"(?s)caveats.*cipher +curupira2.*digest.*tag")

    def test_keygen_writes_a_private_key_and_never_overwrites(self):
        first, second = self.folder / "first", self.folder / "second"
        self.call("keygen", first)
        self.call("keygen", "--alg", "gcm-aes256", second)
        key = first.read_text()
        self.assertRegex(key + second.read_text(), r"^[0-9a-f]{32}\n[0-9a-f]{64}\n$")
        self.assertEqual(first.stat().st_mode & 0o777, 0o600)
        self.refuses("never overwritten", "keygen", first)
        self.assertEqual(first.read_text(), key)
        self.assertNotEqual(self.text("keygen", "-"), key)

    def test_a_drawn_nonce_comes_first_and_differs_each_time(self):
        options = ["--alg", "ocb", *self.key]
        sealed = self.call("seal", *options, stdin=LONG).stdout
        self.assertEqual(len(sealed), 12 + len(LONG) + 16)
        self.assertNotEqual(self.call("seal", *options, stdin=LONG).stdout[:12], sealed[:12])
        self.assertEqual(self.call("open", *options, stdin=sealed).stdout, LONG)
        self.assertEqual(self.call("open", *options, "--nonce", sealed[:12].hex(), stdin=sealed[12:]).stdout, LONG)
        self.assertEqual(self.text("open", *options, "--hex", stdin=sealed.hex(" ")), LONG.hex() + "\n")
        self.refuses("authentication failed", "open", *options, stdin=sealed[:-1], status=1)
        self.refuses("too short", "open", *options, stdin=sealed[:27], status=1)

    def test_long_inputs_agree_with_python(self):
        path = self.file(LONG)
        for name in ("sha256", "sha3-256", "blake2s"):
            digest = hashlib.new(name.replace("-", "_"), LONG).hexdigest()
            self.assertEqual(
                self.text("hash", "--alg", name, path, "-", stdin=LONG), f"{digest}  {path}\n{digest}  -\n"
            )
        tag = hmac.digest(bytes.fromhex(KEY), LONG, "sha256").hex()
        options = ["mac", "--alg", "hmac-sha256", *self.key]
        self.assertEqual(self.text(*options, stdin=LONG), tag + "\n")
        self.call(*options, "--check", tag, stdin=LONG)
        self.refuses("authentication failed", *options, "--check", tag[:8], stdin=LONG, status=1)

    def test_a_file_large_enough_to_be_read_ahead_agrees_with_python(self):
        data = random.Random(2).randbytes(5_000_003)
        for options, content in (((), data), (("--hex",), data.hex().encode())):
            printed = self.text("hash", "--alg", "sha256", *options, self.file(content))
            self.assertEqual(printed.split()[0], hashlib.sha256(data).hexdigest())
        self.refuses("at character 4", "hash", "--alg", "sha256", "--hex", self.file(b"001?" + data.hex().encode()))

    def test_hash_prints_what_sha256sum_does_and_goes_on_past_a_missing_file(self):
        paths = [self.file("a", "two\nlines\\"), self.folder / "absent", self.file("b")]
        theirs = subprocess.run(["sha256sum", *paths], capture_output=True, check=False).stdout
        self.assertEqual(self.call("hash", "--alg", "sha256", *paths, status=2).stdout, theirs)

    def test_a_key_may_be_written_in_any_usual_way(self):
        raw = bytes.fromhex(KEY)
        tag = hmac.digest(raw, b"", "sha256").hex() + "\n"
        forms = [f"\ufeff0X{KEY.upper()}\r\n\r\n", raw.hex(":"), raw.hex("-", 4), ", ".join(f"0x{b:02x}" for b in raw)]
        forms += [f"# roof\n{KEY[:16]}\n{KEY[16:]} ; note\n", f"# TinySec Keyfile\n\ndefault {KEY}\nspare {'0' * 32}\n"]
        forms += [f'"{KEY}"']
        for form in forms:
            self.assertEqual(self.text("mac", "--alg", "HMAC-SHA256", "--key-file", self.file(form)), tag, form)

    def test_hex_takes_every_digit_and_none_of_their_neighbours(self):
        draw = random.Random(2)
        text = "".join("".join(draw.choices("0123456789abcdefABCDEF", k=2 * n)) + " " for n in range(400))
        self.assertIn(
            hashlib.sha256(bytes.fromhex(text)).hexdigest(), self.text("hash", "--alg=sha256", "--hex", stdin=text)
        )
        for at, stray in enumerate(b"/;@G`g\x10\x19\xb0\xe1"):
            digits = b"1" * at + bytes([stray]) + b"1" * 20
            self.refuses(f"not hex, at character {at + 1}", "hash", "--alg=sha256", "--hex", stdin=digits)

    def test_a_key_may_be_pasted_from_firmware(self):
        array = "{ " + ", ".join(f"0x{byte:02X}" for byte in bytes.fromhex(KEY)) + " }\n"
        wanted = hmac.digest(bytes.fromhex(KEY), b"", "sha256").hex() + "\n"
        self.assertEqual(self.text("mac", "--alg", "hmac-sha256", "--key-file", self.file(array)), wanted)

    def test_bad_keys_are_named(self):
        cases = {
            KEY[:24]: "the key is 12 bytes, but ccm-aes128 takes 16",
            KEY[:31]: "odd number",
            KEY[:20] + "O" + KEY[21:]: "not hex",
            f"key: {KEY}\n{KEY}\n": ":2: the key goes on here",
            "": "no key here",
            "[key a]\n": "it is for --keys",
            KEY.encode("utf-16"): "UTF-16",
            b"\x89PNG\x01\0\0\0\0": "binary",
            "0" * 70000: "longer than",
        }
        for content, words in cases.items():
            self.refuses(words, "seal", "--alg", "ccm", "--key-file", self.file(content))

    def test_bad_requests_are_named(self):
        cases = {
            "seal --alg ocb-aes182": "did you mean ocb-aes1",
            "seal --alg AES-256-GCM": "did you mean gcm-aes256?",
            "seal --alg aes_ccm": "did you mean ccm-aes128?",
            "seal --algorithm=ocb": "unknown option --algorithm; did you mean --alg?",
            "seal --alg ocb --taglen 8": "did you mean --tag-len?",
            "seal --alg ocb --iv 00": "unknown option --iv\n",
            "seal --alg nothing-of-the-kind": "unknown algorithm",
            "seal --alg sha256": "it is a hash",
            "seal --alg ccm --engine abacus": 'no engine "abacus"',
            "seal --alg ccm --nonce 0011": "the nonce is 2 bytes, but ccm-aes128 takes 7-13",
            "seal --alg ccm --tag-len 5": "4-16 in steps of 2",
            "seal --alg ccm --tag-len x": "takes a whole number",
            "seal --alg ccm --ad 0g": "--ad has a character that is not hex",
            "seal --alg ccm --hex": "at character 2",
            "seal --alg ketje-jr-v1": "too short to draw",
            "seal --alg ccm --alg ocb": "given twice",
            f"seal --alg ccm --secret={KEY}": "unknown option --secret",
            "seal --alg ccm --hex=yes": "takes no value",
            "seal --alg ccm extra": "takes only options, and reads standard input",
            "seal -alg ccm": "options start with two dashes",
            "seal": "--alg NAME is needed",
            "mac --alg gmac": "needs --nonce",
            "cipher --alg ctr": "needs --nonce",
            "cipher --alg aes128": "whole blocks of 16",
            "sael": "did you mean seal?",
        }
        for line, words in cases.items():
            self.refuses(words, *line.split(), *self.key, stdin="a reading")
        self.refuses("too long for ccm-aes128", "seal", "--alg", "ccm", *self.key, stdin=LONG)
        self.refuses("Usage")

    def test_help_is_a_command_too(self):
        self.assertEqual(self.text("help"), self.text("--help"))
        self.assertIn("Usage: wsncrypto seal", self.text("help", "seal"))
        self.refuses("did you mean seal?", "help", "sael")

    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "wb") as full:
            for args in (["list"], ["seal", "--alg", "ccm", *self.key]):
                done = subprocess.run(
                    program("wsncrypto") + args, input=b"", stdout=full, stderr=subprocess.PIPE, check=False
                )
                self.assertEqual(done.returncode, 2)
                self.assertIn(b"cannot write standard output", done.stderr)

    def test_every_command_has_help_and_a_version(self):
        commands = re.findall(r"^  ([a-z]+) ", self.text("--help"), re.M)
        self.assertIn("explain", commands)
        for command in commands:
            self.assertIn(f"Usage: wsncrypto {command}", self.text(command, "--help"))
        self.assertRegex(self.text("--version") + self.text("seal", "--version"), r"^(wsncrypto \d+\.\d+\.\d+\n){2}$")


if __name__ == "__main__":
    unittest.main()
