"""`simulate`: its model, its outputs, and ASN tracking over its traffic."""

import collections
import os
import pty
import re
import socket
import unittest

from toolbox import KEY, MOTE, STACKS, ToolboxTest, needs_tshark, network, packets, pcap, tshark

PLAIN = network("ieee802154")
TSCH = network(
    "contiki-tsch", f"[key k1]\nsecret = {b'6TiSCH minimal15'.hex()}\nindex = 1\n[key k2]\nsecret = {KEY}\nindex = 2\n"
)
DAY = 86400


class Simulate(ToolboxTest):
    def lines(self, keys, *args):
        return [bytes.fromhex(line) for line in self.simulate(keys, "--out", "hex:-", *args).decode().split()]

    def test_every_stack_opens_and_its_losses_and_retries_add_up(self):
        for stack in STACKS:
            with self.subTest(stack):
                options = ["--motes", 7, "--frames", 500, "--retries", 0.2, "--seed", 5]
                done = self.call("simulate", "--keys", self.file(network(stack)), *options)
                heard, _, retries, _, beacons, _ = map(int, re.findall(r"\d+", done.stderr.decode()))
                records = self.deframe(network(stack), "-", stdin=done.stdout)
                counts = collections.Counter(record["verdict"] for record in records)
                self.assertEqual((heard, len({record["src"] for record in records})), (500 + retries + beacons, 7))
                self.assertAlmostEqual(retries, 100, delta=35)
                # TinySec has no replay check.
                repeats = 0 if stack == "tinysec" else retries
                self.assertEqual(counts, collections.Counter(ok=heard - repeats, duplicate=repeats))
        self.assertAlmostEqual(len(self.lines(PLAIN, "--frames", 1000, "--loss", 0.3)), 700, delta=60)

    def test_a_reboot_restarts_only_counters_that_the_stack_does_not_store(self):
        for stack, resets in (("contiki-csma", True), ("native", False)):
            traffic = self.simulate(network(stack), "--motes", 2, "--frames", 2000, "--reboots", 0.005)
            self.assertEqual("counter-reset" in self.verdicts(network(stack), "-", stdin=traffic), resets)

    def test_only_a_seed_repeats_a_nonce_of_an_earlier_run(self):
        self.assertEqual(self.simulate(PLAIN, "--loss", 0.5), self.simulate(PLAIN, "--loss", 0.5))
        for stack in ("ieee802154", "native", "tinysec-gcm"):
            runs = [self.call("simulate", "--keys", self.file(network(stack))).stdout for _ in range(2)]
            used = [{(r["src"], r["counter"]) for r in self.deframe(network(stack), "-", stdin=run)} for run in runs]
            self.assertEqual(len(used[0] | used[1]), 200)

    def test_asn_tracking_loses_nothing_in_a_day(self):
        for drift in (100, -100):
            options = [
                "--motes",
                1,
                "--interval",
                30,
                "--frames",
                DAY // 30,
                "--beacons",
                DAY,
                "--drift",
                drift,
                "--jitter",
                2,
            ]
            records = self.deframe(TSCH, "-", stdin=self.simulate(TSCH, *options, "--counter", 2**32 - 10**6))
            self.assertEqual([record["verdict"] for record in records], ["ok"] * (DAY // 30 + 1))
            self.assertEqual(records[-1]["asn"], 2**32 - 10**6 + 100 * (DAY - 30))

    def test_asn_tracking_recovers_at_the_first_beacon_after_a_gap_or_a_step(self):
        frames = packets(self.simulate(TSCH, "--motes", 1, "--frames", 1000, "--drift", 100, "--jitter", 2))[1]
        steps = [[(time + step, frame) for time, frame in frames[100:]] for step in (7_654_321, -3_600_004_000)]
        for later in [frames[745:], *steps]:
            records = self.deframe(TSCH, "-", stdin=pcap(195, frames[:100] + later))[100:]
            beacon = [record["type"] for record in records].index("beacon")
            self.assertEqual({record["verdict"] for record in records[beacon:]}, {"ok"})

    def test_datagrams_hold_the_frames(self):
        for kind, frame_of in (("udp", slice(None)), ("zep", slice(32, -2))):
            with socket.socket(type=socket.SOCK_DGRAM) as listener:
                listener.bind(("127.0.0.1", 0))
                listener.settimeout(10)
                self.simulate(
                    PLAIN, "--frames", 20, "--interval", 0.01, "--out", f"{kind}:127.0.0.1:{listener.getsockname()[1]}"
                )
                self.assertEqual([listener.recv(200)[frame_of] for _ in range(20)], self.lines(PLAIN, "--frames", 20))

    def test_a_terminal_gets_the_frames_unchanged(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.simulate(PLAIN, "--frames", 30, "--rate", 3000, "--out", f"slip:{os.ttyname(theirs)}")
        os.write(theirs, b"the end")
        heard = b""
        while not heard.endswith(b"the end"):
            heard += os.read(ours, 4096)
        frames = [packet.replace(b"\xdb\xdc", b"\xc0").replace(b"\xdb\xdd", b"\xdb") for packet in heard.split(b"\xc0")]
        self.assertEqual(list(filter(None, frames[:-1])), self.lines(PLAIN, "--frames", 30))

    @needs_tshark
    def test_tshark_decrypts_its_tsch_traffic_with_the_asns_that_it_records(self):
        path = self.file(self.simulate(network("openwsn"), "--out", "tap:-", "--frames", 3, "--counter", 1000))
        rows = tshark(
            path, ["wpan-tap.asn", "wpan.key_number", "wpan.tsch.asn"], f'-ouat:ieee802154_keys:"{KEY}","0","No hash"'
        )
        self.assertEqual(rows, [["1000", "0", "1000"], ["1001", "0", ""], ["1010", "0", ""], ["1020", "0", ""]])

    def test_lines_of_hex_replace_earlier_ones_but_no_keys(self):
        command = ["simulate", "--keys", self.file(PLAIN), "--frames", 1, "--out"]
        for text in (PLAIN, KEY + "\n", 2 * KEY, KEY[:20] + "\n", KEY + "\n\n", f"{KEY}\n{KEY}\n", 3 * KEY, 4 * KEY):
            path = self.file(text)
            self.refuses("may hold keys", *command, f"hex:{path}")
            self.assertEqual(path.read_text(), text)
        path = self.file("")
        for _ in range(2):
            before = path.read_text()
            self.call(*command, f"hex:{path}")
            self.assertNotEqual(path.read_text(), before)

    def test_a_serial_framing_adds_to_no_file(self):
        path = self.file(KEY)
        self.refuses("is not a terminal", "simulate", "--keys", self.file(PLAIN), "--rate=0", f"--out=slip:{path}")
        self.assertEqual(path.read_text(), KEY)

    def test_mistakes_are_named(self):
        cases = {
            "--loss 5": "--loss takes a number from 0 to 1",
            "--loss 5%": "--loss takes a number",
            "--listed": "--listed needs --counter",
            "--listed --motes 2": "has 1",
            "--size 200": "holds at most 101",
            "--out out.pcap": "a kind, a colon and a place",
            "--out pcpa:x": "unknown kind of output",
            "--out udp:127.0.0.1:0": "needs a port",
            f"--out slip:{self.folder}/absent": "No such file",
            "--stack tinysec --motes 70000": "addresses for 65534",
            "--frames 100000000000": "30 years",
        }
        keys = self.file(PLAIN + f"[mote m]\naddress = {MOTE}\n")
        for line, words in cases.items():
            self.refuses(words, "simulate", "--keys", keys, *line.split())


if __name__ == "__main__":
    unittest.main()
