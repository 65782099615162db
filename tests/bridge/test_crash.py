"""The four promises through crashes, power cuts and disk errors at every file call, and through real kills."""

import contextlib
import itertools
import os
import random
import shutil
import threading
import time
import unittest

from support import BUILD, program

from bridge import motes
from bridge.harness import FULL, Case, Site, names, parse_records, until

FAULTY = [*program("wsn-bridge")[:-1], str(BUILD / "tests/bridge/faulty-bridge")]
SECTOR = 512
MOTES = 3


class Ledger:
    """All that was ever seen to leave the bridge, and the promises that it must keep."""

    def __init__(self):
        self.records, self.downlinks = {}, {}

    def add_records(self, records):
        # A second acceptance would have its own time, where a second delivery has the first one's.
        for name, record in zip(names(records), records, strict=True):
            assert self.records.setdefault(name, record) == record, f"{name} was accepted twice"

    def add_downlink(self, wire):
        counter, _ = motes.open_downlink(wire)
        assert counter not in self.downlinks, f"nonce {counter} was used twice"
        self.downlinks[counter] = wire

    def check_file(self, records, expected):
        self.add_records(records)
        missing = set(expected) - set(names(records))
        assert not missing, f"{sorted(missing)[:5]} were lost or refused"


def drain(udp):
    udp.socket.setblocking(False)
    with contextlib.suppress(BlockingIOError):
        while True:
            yield udp.socket.recv(4096)


class Trial:
    """One site on a simulated disk. Records go to a file there, and to a witness that no power cut touches."""

    def __init__(self, site, seed, mutant):
        self.site, self.random, self.mutant = site, random.Random(seed), mutant
        self.root, self.disk, self.witness = site.state, site.path("disk"), site.path("witness")
        self.udp, self.ledger, self.sent, self.orders = site.udp(), Ledger(), [], 0
        site.out = self.root / "out.json"
        shutil.copytree(self.root, self.disk)
        for path in self.root.iterdir():
            (self.disk / f"{path.name}.listed").touch()

    def start(self, **fault):
        env = {"FAULT_ROOT": str(self.root), "FAULT_DISK": str(self.disk), "FAULT_MUTANT": self.mutant, **fault}
        # An outbox this small is folded and trimmed every few frames.
        options = [
            "--out",
            "json:-",
            "--out",
            f"pcap:{self.root}/out.pcap",
            "--address",
            motes.BRIDGE_ADDRESS,
            "--outbox-limit",
            "0.001",
        ]
        with open(self.witness, "ab") as witness:
            return self.site.launch(self.site.options(self.udp.link, *options), command=FAULTY, env=env, stdout=witness)

    def send(self, bridge):
        """Vouches for counter 0 only until something has been sent."""
        self.orders += 1
        vouch = {} if self.ledger.downlinks else {"counter": 0}
        try:
            return bridge.ask("send", mote=motes.address(0), payload=f"{self.orders:08x}", id=self.orders, **vouch)
        finally:
            for wire in drain(self.udp):
                self.ledger.add_downlink(wire)

    def live(self, rounds, **fault):
        """Replays all earlier traffic, then has more in both directions, and stops, unless it dies first."""
        bridge = self.start(**fault)
        with contextlib.suppress(ConnectionError, FileNotFoundError):
            if bridge.wait_ready():
                self.udp.hear(*(motes.frame(*name) for name in self.sent))
                heard = len(self.sent)
                for _ in range(rounds):
                    fresh = [(mote, len(self.sent) // MOTES) for mote in range(MOTES)]
                    self.sent += fresh
                    self.udp.hear(*(motes.frame(*name) for name in fresh))
                    heard += MOTES
                    bridge.wait_judged(heard)
                    reply = self.send(bridge)
                    assert fault or reply["ok"], reply
                bridge.wait_delivered()
                bridge.process.terminate()
        status = bridge.wait()
        assert status in {"crash": (0, 99), "error": (0, 2), None: (0,)}[fault.get("FAULT")], bridge.log()
        self.ledger.add_records(parse_records(self.witness.read_bytes()))

    def cut_power(self, holes=False):
        """Each sector that was not synced keeps its old or its new contents, and so does each length and name.

        With `holes`, every length is new and every sector old.
        """
        keep = 0 if holes else self.random.choice((0, 0.5, 0.9))
        for path in sorted(self.root.iterdir()):
            saved = self.disk / path.name
            if path.is_socket() or not (self.disk / f"{path.name}.listed").exists() and self.random.random() > keep:
                path.unlink()
                saved.unlink(missing_ok=True)
                continue
            old, new = saved.read_bytes() if saved.exists() else b"", path.read_bytes()
            length = len(new) if holes or self.random.random() < keep else len(old)
            mixed = bytearray(old[:length].ljust(length, b"\0"))
            for at in range(0, min(length, len(new)) if old != new else 0, SECTOR):
                sector = new[at : min(at + SECTOR, length)]
                if sector != mixed[at : at + SECTOR] and self.random.random() < keep:
                    mixed[at : at + len(sector)] = sector
            path.write_bytes(mixed)
            saved.write_bytes(mixed)
            (self.disk / f"{path.name}.listed").touch()

    def run(self, story, call):
        """Returns whether there were that many calls."""
        self.live(4, FAULT="error" if story == "error" else "crash", FAULT_AT=str(call))
        struck = (self.disk / "struck").exists()
        if story == "kill":
            self.live(1, FAULT="crash", FAULT_AT=str(self.random.randint(1, 30)))
        self.cut_power()
        self.live(1)
        self.cut_power()
        self.ledger.check_file(self.site.records(), self.sent)
        captured = {
            wire[-len(motes.reading(0, 0)) - 2 : -2]
            for wire in motes.pcap_frames((self.root / "out.pcap").read_bytes())
        }
        assert captured == {motes.reading(*name) for name in self.sent}, "the capture is damaged or has lost frames"
        assert set(self.ledger.records) == set(names(parse_records(self.witness.read_bytes()))), "a sink missed some"
        return struck


def strike_calls(story, step, seed=0, mutant=""):
    """Returns the last call that was reached. Frames share commits by chance, so one short run is not the end."""
    reached = 0
    for call in itertools.count(1 + seed % step, step):
        if call > reached + max(step, 4):
            return reached
        with Site() as site:
            try:
                if Trial(site, f"{seed} {call}", mutant).run(story, call):
                    reached = call
            except AssertionError as error:
                raise AssertionError(f"{story} at call {call}, seed {seed}: {error}") from error


class SimulatedDisk(unittest.TestCase):
    def check_story(self, story):
        for seed in range(3 if FULL else 1):
            calls = strike_calls(story, 1 if FULL else 9, seed)
            self.assertGreater(calls, 50)
            print(f"{story}: {calls} calls, seed {seed}")

    def test_a_power_cut_at_any_call(self):
        self.check_story("cut")

    def test_a_kill_at_any_call_and_a_power_cut_in_the_next_run(self):
        self.check_story("kill")

    def test_an_error_at_any_call(self):
        self.check_story("error")

    def test_what_a_killed_run_wrote_is_synced_before_the_next_one_counts_it_as_safe(self):
        for call in itertools.count(1):
            with Site() as site:
                trial = Trial(site, call, "")
                bridge = trial.start()
                self.assertTrue(bridge.wait_ready())
                trial.sent.append((0, 0))
                trial.udp.hear(motes.frame(0, 0))
                site.wait_records(1)
                bridge.kill()
                bridge = trial.start(FAULT="crash", FAULT_AT=str(call))
                started = bridge.wait_ready()
                bridge.kill()
                trial.cut_power(holes=True)
                trial.live(0)
                trial.ledger.check_file(site.records(), trial.sent)
            if started:
                break

    def test_it_fails_when_the_sync_is_removed(self):
        with self.assertRaisesRegex(AssertionError, "twice|lost|damaged"):
            strike_calls("cut", 29, mutant="no-sync")

    def test_it_fails_when_delivery_comes_before_the_commit(self):
        with self.assertRaisesRegex(AssertionError, "accepted twice"):
            strike_calls("cut", 2, mutant="deliver-first")


class RealKills(Case):
    def order_until_dead(self, bridge, ids):
        with contextlib.suppress(OSError):
            while True:
                reply = bridge.ask("send", mote=motes.address(0), payload=os.urandom(8).hex(), id=next(ids))
                self.refusals += [] if reply["ok"] else [reply]

    def test_kill_9_under_traffic_in_both_directions(self):
        site, chance, ledger, ids = self.site, random.Random(9), Ledger(), itertools.count()
        udp, sent, recent, self.refusals = site.udp(), [], [], []
        options = site.options(udp.link, "--address", motes.BRIDGE_ADDRESS, "--write-budget", "1000000")
        rounds = 1000 if FULL else 15
        for number in range(rounds):
            if chance.random() < 0.2:
                early = site.launch(options)
                time.sleep(chance.uniform(0, 0.02))
                early.kill()
            bridge = site.start_with(*options)
            # What the last round may have lost must be taken now; the rest, and older frames, must not.
            again = recent + chance.sample(sent, min(len(sent), 10)) + [(0, 2 * number)]
            udp.hear(*(motes.frame(*name) for name in again))
            bridge.wait_judged(len(again))
            if not number:
                self.assertTrue(bridge.ask("send", mote=motes.address(0), payload="00", counter=0)["ok"])
            orders = threading.Thread(target=self.order_until_dead, args=(bridge, ids))
            orders.start()
            recent = [(1 + n % 10, (len(sent) + n) // 10) for n in range(chance.randrange(10, 100, 10))]
            sent += recent
            for name in recent:
                udp.hear(motes.frame(*name))
                time.sleep(chance.uniform(0, 0.0005))
            bridge.process.kill()
            orders.join()
            bridge.wait()
            for wire in drain(udp):
                ledger.add_downlink(wire)
        site.succeed("run", *site.options(site.capture(motes.frame(*name) for name in sent)))
        ledger.check_file(site.records(), sent + [(0, 2 * number) for number in range(rounds)])
        self.assertEqual(self.refusals, [])
        self.assertGreater(len(ledger.downlinks), rounds)
        print(f"{rounds} kills, {len(sent)} frames, {len(ledger.downlinks)} downlinks")

    def test_a_slow_sync_does_not_overflow_a_serial_port(self):
        site, radio = self.site, self.site.radio()
        go = site.write("go", "")
        env = {"FAULT": "stall", "FAULT_DISK": str(site.folder)}
        bridge = site.start(f"slip:{radio.path}", command=FAULTY, env=env)
        go.unlink()
        # Far more than a terminal buffers: the write would never end if the bridge had stopped reading.
        writer = threading.Thread(target=radio.hear, args=[motes.frame(1, n) for n in range(5000)], daemon=True)
        writer.start()
        until(lambda: not writer.is_alive(), "the port to be read")
        time.sleep(2.1)
        self.assertEqual(site.records(), [])
        go.touch()
        self.assertEqual(names(site.wait_records(5000)), [(1, n) for n in range(5000)])
        self.assertIn("the disk stalled", bridge.log())
        bridge.wait_healthy()


if __name__ == "__main__":
    unittest.main()
