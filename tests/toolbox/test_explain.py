"""`explain` tells causes apart, and the lines that it prints make the frames open."""

import configparser
import io
import itertools
import re
import struct
import unittest

from toolbox import (
    CAPTURES,
    CSMA,
    KEY,
    MOTE,
    OPENWSN,
    OTHER_KEY,
    STACKS,
    THREAD,
    THREAD_MOTES,
    ToolboxTest,
    as_expected,
    capture,
    expected,
    network,
    packets,
    pcap,
    some,
)

RAW = bytes.fromhex(KEY)
PLAIN = network("ieee802154")


def key(secret=KEY, settings=""):
    return f"[key net]\nsecret = {secret}\n{settings}\n"


class Explain(ToolboxTest):
    def explain(self, keys, *args, status=1, **options):
        said = self.text("explain", "--keys", self.file(keys), *args, status=status, **options)
        self.assertNotIn(KEY, said)
        self.assertNotIn(RAW[::-1].hex(), said)
        return said

    def fixed(self, keys, *args):
        """Does what it says, and returns the records."""
        said = self.explain(keys, *args)
        self.assertIn("\nFix: ", said)
        settings, edited = configparser.ConfigParser(), io.StringIO()
        settings.read_string(keys)
        settings.read_string(said.partition("of these names:")[2])
        settings.write(edited)
        options = "".join(re.findall("Fix: run with (.*)", said)).split()
        return self.deframe(edited.getvalue(), *options, *args)

    def all_open(self, keys, *args):
        self.assertEqual({record["verdict"] for record in self.fixed(keys, *args)}, {"ok"})

    def test_it_corrects_a_byte_order_that_is_already_set(self):
        for real, given in itertools.permutations(("as-written", "reversed", "reversed-words"), 2):
            frame = self.frame(key(settings=f"byte-order = {real}"), "--src", MOTE, "--counter=1")
            self.all_open(key(settings=f"byte-order = {given}"), "--hex", self.file(frame))

    def test_it_names_a_key_source_that_the_frame_lacks(self):
        frame = self.frame(key(settings="index = 1"), "--src", MOTE, "--counter=1")
        said = self.explain(key(settings="index = 1\nsource = 01020304"), "--hex", "-", stdin=frame)
        self.assertIn("remove the `source` line", said)

    def test_a_tinyos_keyfile_is_fixed_by_options_since_it_has_no_sections(self):
        frame = self.frame(network("tinysec-gcm"), "--src=0x0007", "--counter=1")
        options = ["--keys", self.file(f"default {RAW[::-1].hex()}\n", ".tinyos_keyfile"), "--hex", self.file(frame)]
        fix = self.text("explain", *options, status=1).partition("Fix: run with")[2].split()
        self.assertIn("1 frame: 1 ok", self.text("deframe", *options, *fix))

    def test_it_shows_a_frame_field_by_field(self):
        said = self.explain(
            network("contiki-csma", CSMA),
            "--hex",
            "-",
            status=0,
            stdin="49d85dcdabffff43c7556c004b120005750000002fbbb8937b10fb64326f66abd7c6fb27ed0d0d",
        )
        for line in (
            "source +43c7556c004b1200 +00:12:4b:00:6c:55:c7:43",
            "counter +75000000 +117",
            "MIC +27ed0d0d",
            "nonce +00124b006c55c7430000007505",
            "plaintext +99d2fefe93651de5e7842d4b276059",
            "key .*anyone can use it",
        ):
            self.assertRegex(said, f"\n  {line}\n")

    def test_each_trouble_has_its_own_verdict_and_cause(self):
        def frames(*counters, keys=PLAIN, options=("--src", MOTE)):
            return "".join(
                self.frame(keys, *options, "--counter", n, payload=f"{i:02x}") for i, n in enumerate(counters)
            )

        good = frames(7)
        cases = [
            ("no-key", "missing key", network("ieee802154", key(OTHER_KEY, "index = 2")), good),
            ("bad-mic", "wrong key", network("ieee802154", key(OTHER_KEY)), good),
            ("bad-mic", "damaged or forged", PLAIN, good + frames(8)[:-3] + "00"),
            (
                "no-asn",
                "missing ASN",
                network("openwsn"),
                self.frame(network("openwsn"), "--src", MOTE, "--asn", 99999),
            ),
            ("unknown-address", "unknown address", PLAIN, frames(7, options=("--src=0x0001", "--sender", MOTE))),
            ("level-too-low", "min-level of 6", network("ieee802154", settings="min-level = 6"), good),
            (
                "level-too-low",
                "level 4 has no MIC",
                PLAIN,
                frames(7, options=("--src", MOTE, "--level=4", "--allow=no-mic")),
            ),
            ("duplicate", "routine retry", PLAIN, good + good),
            ("replay", "already reached counter 5001", PLAIN, frames(5001, 5000)),
            ("counter-reset", "the mote rebooted", PLAIN, frames(5000, 0, 1, 2, 3)),
        ]
        for verdict, cause, keys, lines in cases:
            with self.subTest(cause):
                self.assertEqual(self.verdicts(keys, "--hex", "-", stdin=lines)[-1], verdict)
                said = self.explain(keys, "--hex", "--frame", len(lines.split()), "-", stdin=lines)
                self.assertRegex(said, f"(?s)Frame \\d+: {verdict}.*Cause: [^\n]*{cause}")
                self.assertEqual(said.count("Cause:"), 1)

    def test_real_captures_open_from_a_key_file_that_is_all_wrong(self):
        for name in some(
            [name for name in CAPTURES if capture(name) and name not in ("annex-c.pcap", "contiki-csma-damaged.pcap")]
        ):
            with self.subTest(name):
                keys = key(bytes.fromhex(OPENWSN.split()[4])[::-1].hex())
                self.assertEqual(as_expected(self.fixed(network("riot", keys), capture(name))), expected(name))

    def test_every_wrong_stack_is_put_right(self):
        captures = {stack: self.file(self.simulate(network(stack), "--frames", 12, "--motes", 3)) for stack in STACKS}
        for right, wrong in some(list(itertools.permutations(STACKS, 2))):
            with self.subTest(right=right, wrong=wrong):
                if not set(self.verdicts(network(wrong), captures[right])) <= {"ok", "clear"}:
                    self.all_open(network(wrong), captures[right])

    def test_mistakes_in_a_key_are_put_right(self):
        words = struct.pack("<4I", *struct.unpack(">4I", RAW)).hex()
        cases = [
            ("ieee802154", key(), key(RAW[::-1].hex())),
            ("ieee802154", key(), key(words)),
            ("ieee802154", key(), key(settings="byte-order = reversed")),
            ("ieee802154", key(settings="index = 3"), key(settings="index = 4")),
            ("ieee802154", key(settings="index = 3\nsource = 01020304"), key(settings="index = 3\nsource = 04030201")),
            ("openwsn", key(), key(settings="use = beacons")),
            ("thread", key(settings="sequence = 300"), key()),
            ("native", key(settings="alg = ocb\ntag-len = 12"), key()),
            ("native", key(settings="alg = eax-speck64-128\nallow-weak = yes"), key()),
        ]
        for stack, right, wrong in cases:
            with self.subTest(stack=stack, right=right, wrong=wrong):
                self.all_open(network(stack, wrong), self.file(self.simulate(network(stack, right), "--frames", 20)))

    def test_short_addresses_are_mapped_from_the_capture(self):
        name = "openthread-sim.pcap"
        reversed_address = THREAD_MOTES.replace("1e2feb89414c343c", "3c344c4189eb2f1e")
        for motes in ("", THREAD_MOTES.replace(", 0xcc00", ""), reversed_address):
            self.assertEqual(as_expected(self.fixed(network("thread", THREAD + motes), capture(name))), expected(name))

    def test_a_short_address_is_tried_with_the_keys_of_its_mote(self):
        mote = f"mote = m\n[mote m]\naddress = {MOTE}\nshort = 0x0007"
        for stack, options in (
            ("native", ["--src=0x0007"]),
            ("native", ["--type=downlink", "--dst=0x0007"]),
            ("ieee802154", ["--src=0000000000000001", "--dst=0x0007"]),
        ):
            with self.subTest(options):
                frame = self.file(self.frame(network(stack, key(settings=mote)), *options, "--counter=1"))
                wrong = network(stack, key(RAW[::-1].hex(), mote))
                self.assertEqual(self.explain(wrong, "--hex", frame).count("Cause:"), 1)
                self.all_open(wrong, "--hex", frame)

    def test_settings_of_the_network_are_put_right(self):
        self.all_open(network("openwsn"), self.file(self.simulate(network("openwsn", settings="slot-ms = 15"))))
        self.all_open(network("ieee802154", settings="min-level = 7"), self.file(self.simulate(PLAIN)))
        old = network("ieee802154", settings="suite-2003 = ccm-128\nauth-counters-2003 = no")
        self.all_open(PLAIN, "--hex", self.file(self.frame(old, "--frame-version=0", "--src", MOTE, "--counter=1")))

    def test_an_unexpected_trailer_is_put_right(self):
        frames = packets(self.simulate(PLAIN))[1]
        self.all_open(PLAIN, "--hex", self.file("\n".join(frame.hex() for _, frame in frames)))
        self.all_open(PLAIN, self.file(pcap(195, [(time, frame[:-2] + b"\xd8\x80") for time, frame in frames])))

    def test_with_one_key_the_fix_is_options(self):
        path = self.file(self.simulate(network("riot")))
        command = ["--key-file", self.file(RAW[::-1].hex()), path]
        self.assertIn("Fix: run with --stack riot --byte-order reversed\n", self.text("explain", *command, status=1))
        self.call("deframe", "--stack", "riot", "--byte-order", "reversed", *command)

    def test_nonce_reuse_is_reported_and_a_retry_is_not(self):
        lines = [self.frame(PLAIN, "--src", MOTE, "--counter", 1, payload=payload) for payload in ("aa", "aa", "bb")]
        self.assertNotIn("Nonce reuse", self.explain(PLAIN, "--hex", "-", stdin="".join(lines[:2])))
        self.assertIn(
            f"{MOTE} reused a nonce 1 time; frame 3 has that of frame 1",
            self.explain(PLAIN, "--hex", "-", stdin="".join(lines)),
        )
        for stack, reuses in (("riot", True), ("native", False), ("tinysec-gcm", False), ("thread", False)):
            traffic = self.simulate(network(stack), "--reboots", 0.2, "--retries", 0.1, "--motes", 30)
            self.assertEqual("Nonce reuse" in self.explain(network(stack), "-", stdin=traffic), reuses, stack)

    def test_a_wrong_key_on_many_motes_is_one_finding(self):
        said = self.explain(network("ieee802154", key(OTHER_KEY)), "-", stdin=self.simulate(PLAIN, "--motes", 100))
        self.assertEqual(said.count("Cause: wrong key"), 1)
        self.assertNotIn("Fix", said)

    def test_a_frame_past_the_end_is_an_error(self):
        self.refuses(
            "has 33 frames", "explain", "--keys", self.file(CSMA), "--frame", 34, capture("contiki-csma-195.pcap")
        )


if __name__ == "__main__":
    unittest.main()
