"""The faults that concern motes and keys: resets, rotation, disorder, floods, clocks and secrets."""

import signal
import struct
import subprocess
import unittest
from pathlib import Path

from support import SOURCE, data_file, run

from bridge import motes
from bridge.harness import Case, names, needs_real_process, parse_records, until
from bridge.test_links import OPENWSN_KEYS

BARN = f"[mote barn]\naddress = {motes.address(1)}\n"


def run_of(first, last, mote=1, **how):
    return [motes.frame(mote, counter, **how) for counter in range(first, last)]


def rebooted(first, last, **how):
    return run_of(first, last, payload=b"after the reboot", **how)


def checked(records):
    return [record.get("replay_checked", True) for record in records]


class Keys(Case):
    def test_renaming_renumbering_or_removing_a_key_resets_nothing(self):
        site = self.site
        self.assertEqual(len(site.feed(run_of(0, 5))), 5)
        site.write("keys", motes.key_section("other", motes.NEW_KEY))
        self.assertEqual(site.feed(run_of(0, 5)), [])
        site.write("keys", motes.key_section("renamed", index=7) + BARN)
        self.assertEqual(names(site.feed(run_of(0, 7, index=7))), [(1, 5), (1, 6)])

    def test_a_rotation_loses_nothing_and_status_shows_who_is_behind(self):
        site, radio = self.site, self.site.radio()
        bridge = site.start(f"slip:{radio.path}")
        site.write("keys", motes.key_section() + motes.key_section("new", motes.NEW_KEY))
        for counter in range(30):
            radio.hear(motes.frame(1, counter), motes.frame(2, counter))
            if counter % 10 == 5:
                bridge.process.send_signal(signal.SIGHUP)
        site.succeed("reload", "--state", site.state)
        radio.hear(motes.frame(1, 0, key=motes.NEW_KEY), motes.frame(2, 29))
        self.assertEqual(bridge.wait_judged(62)["reasons"], {"duplicate": 1})
        self.assertEqual(len(site.wait_records(61)), 61)
        status = bridge.status()
        self.assertEqual({key["name"]: key["motes"] for key in status["keys"]}, {"roof": 1, "new": 1})
        self.assertEqual([mote["name"] for mote in status["motes"] if mote["key"] == "roof"], [motes.address(2)])

    def test_a_reload_says_when_credentials_need_a_restart(self):
        site = self.site
        config = site.write("bridge.conf", f"state = state\nkeys = keys\nin = {site.udp().link}\nout = json:{site.out}")
        site.start_with("--config", config, env={"CREDENTIALS_DIRECTORY": str(site.folder)})
        self.assertIn("systemctl restart", site.succeed("reload", "--config", config).stderr)


class Restarts(Case):
    def setUp(self):
        super().setUp()
        self.site.write("keys", motes.key_section() + BARN)

    def test_a_restarted_mote_is_refused_until_readmitted_and_then_marked_until_its_key_changes(self):
        site, radio = self.site, self.site.radio()
        bridge = site.start(f"slip:{radio.path}")
        radio.hear(*run_of(5000, 5003), *rebooted(0, 8))
        frames = bridge.wait_judged(11)
        self.assertEqual(frames["accepted"], 3)
        self.assertIn("counter-reset", frames["reasons"])
        self.assertRegex(bridge.log(), r"mote barn sent counter \d after 5002.*reusing nonces.*new key.*readmit barn")
        self.assertEqual(bridge.log().count("counter-reset"), 1)
        bridge.wait_problem("restarted")
        self.assertIn("neither a mote", site.refuse("readmit", "shed", "--state", site.state))
        site.succeed("readmit", "barn", "--state", site.state)
        radio.hear(*rebooted(8, 9), motes.frame(2, 0))
        self.assertEqual(checked(site.wait_records(5)), [True, True, True, False, True])
        bridge.kill()
        self.assertEqual(checked(site.feed(rebooted(9, 10)))[-1], False)
        site.write("keys", motes.key_section(key=motes.NEW_KEY) + BARN)
        self.assertEqual(checked(site.feed(rebooted(0, 1, key=motes.NEW_KEY))), [True])

    def test_a_readmission_waits_for_the_next_start_and_works_once(self):
        for who in "barn", "*":
            self.site.feed(run_of(5000, 5001))
            self.site.succeed("readmit", who, "--state", self.site.state)
            self.assertEqual(checked(self.site.feed(rebooted(0, 2))), [False, False])
            self.assertEqual(self.site.feed(rebooted(0, 2)), [])

    def test_a_stopped_bridge_refuses_to_readmit_a_mote_that_it_does_not_know(self):
        site = self.site
        site.feed([motes.frame(2, 5000), motes.frame(3, 5000)])
        self.assertIn('"bran" is neither a mote', site.refuse("readmit", "bran", "--state", site.state))
        self.assertIn("no such mote", site.refuse("readmit", motes.address(4), "--state", site.state))
        site.write("keys", motes.key_section() + f"[mote shed]\naddress = {motes.address(2)}\n")
        for who in "shed", motes.address(3):
            site.succeed("readmit", who, "--state", site.state)
        self.assertEqual(checked(site.feed(rebooted(0, 1, mote=2) + rebooted(0, 1, mote=3))), [False, False])
        site.keys.unlink()
        self.assertIn("check that name", site.succeed("readmit", "bran", "--state", site.state).stderr)

    def test_a_stopped_service_finds_its_motes_without_its_credentials(self):
        site, credentials = self.site, self.new_site()
        credentials.write("keys", site.keys.read_text())
        config = site.write("bridge.conf", f"state = {site.state}\nkeys = keys\nin = {site.udp().link}\nout = json:out")
        site.start_with("--config", config, env={"CREDENTIALS_DIRECTORY": str(credentials.folder)}).stop()
        credentials.keys.unlink()
        self.assertIn("neither a mote", site.refuse("readmit", "bran", "--config", config))

    def test_readmitting_unasked_marks_every_record(self):
        records = self.site.feed(run_of(5000, 5002) + rebooted(0, 8), "--readmit-unasked")
        self.assertEqual(records[-1]["counter"], 7)
        self.assertEqual(set(checked(records)), {False})


def slotted(asn, sequence, payload):
    """A TSCH data frame, in a TAP header that gives its ASN."""
    sender = motes.FIRST_ADDRESS + 1
    header = struct.pack("<HBHHQBB", 0xE849, sequence, motes.PAN, 0, sender, 0x60 | 1 << 3 | motes.LEVEL, 1)
    nonce = sender.to_bytes(8, "big") + asn.to_bytes(5, "big")
    return struct.pack("<BBHHHQ", 0, 0, 16, 7, 8, asn) + header + motes.ccm(motes.KEY, nonce, header, payload, 8)


class Tsch(Case):
    def feed(self, frames):
        link = self.site.capture(frames, link_type=283)
        done = self.site.succeed("run", *self.site.options(link, "--stack", "contiki-tsch", out="json:-"))
        return [record["asn"] for record in parse_records(done.stdout.encode())], done.stderr

    def test_a_retry_in_a_later_slot_is_a_duplicate(self):
        frames = [slotted(9000, 4, b"same"), slotted(9011, 4, b"same"), slotted(9022, 5, b"same")]
        slots, log = self.feed(frames)
        self.assertEqual(slots, [9000, 9022])
        self.assertIn("1 duplicate", log)

    def test_the_slot_count_survives_a_restart(self):
        work = self.site.path("all.pcap")
        options = "--keys", self.site.keys, "--stack", "openwsn", "--motes", 1, "--frames", 9, "--beacons", 100
        run("wsncrypto", "simulate", *options, "--out", f"pcap:{work}")
        capture, at, delivered = work.read_bytes(), 24, 0
        while at < len(capture):
            end = at + 16 + struct.unpack_from("<I", capture, at + 8)[0]
            link = f"pcap:{self.site.write('one.pcap', capture[:24] + capture[at:end])}"
            done = self.site.succeed("run", *self.site.options(link, "--stack", "openwsn", out="json:-"))
            delivered += len(parse_records(done.stdout.encode()))
            at = end
        self.assertEqual(delivered, 9)

    def test_a_restarted_coordinator_is_named(self):
        self.feed([slotted(90_000_000, 1, b"before")])
        slots, log = self.feed(slotted(100 + 10 * n, n, b"after") for n in range(8))
        self.assertEqual(slots, [])
        self.assertRegex(log, r"asn-reset: .* sent ASN \d+ after 90000000: its coordinator has restarted")

    def test_downlink_is_refused(self):
        self.site.write("keys", OPENWSN_KEYS)
        self.site.start(f"slip:{self.site.radio().path}", "--stack", "openwsn", "--address", motes.BRIDGE_ADDRESS)
        self.assertIn(
            "TSCH", self.site.refuse("send", motes.address(1), "00", "--counter", 0, "--state", self.site.state)
        )


class Order(Case):
    COUNTERS = (5000, 4990, 4990, 5000 - 1000, 5000 - 1100, 5001)

    def accepted(self, count):
        return [counter for _, counter in names(self.site.wait_records(count))]

    def test_udp_may_reorder_within_the_window_across_a_restart(self):
        udp = self.site.udp()
        for counters in self.COUNTERS[:2], self.COUNTERS[2:]:
            bridge = self.site.start(udp.link)
            udp.hear(*(motes.frame(1, counter) for counter in counters))
            bridge.stop()
        self.assertEqual(self.accepted(4), [5000, 4990, 4000, 5001])

    def test_with_one_radio_counters_must_rise(self):
        self.assertEqual(names(self.site.feed(motes.frame(1, n) for n in self.COUNTERS)), [(1, 5000), (1, 5001)])

    def test_one_huge_jump_locks_nobody_out_and_two_are_believed(self):
        udp, far = self.site.udp(), 0xF0000000
        bridge = self.site.start(udp.link)
        udp.hear(motes.frame(1, 1), motes.frame(1, far))
        self.assertEqual(bridge.wait_judged(2)["held"], 1)
        udp.hear(*run_of(2, 4), motes.frame(1, far + 5))
        self.assertEqual(bridge.wait_judged(5)["reasons"], {"unconfirmed": 1})
        bridge.stop()
        bridge = self.site.start(udp.link)
        udp.hear(motes.frame(1, far + 6))
        self.assertEqual(bridge.wait_judged(2)["accepted"], 2)
        self.assertEqual(self.accepted(5), [1, 2, 3, far + 5, far + 6])

    def test_a_full_table_refuses_new_senders_and_forgets_none(self):
        frames = [motes.frame(mote, counter) for counter in range(2) for mote in range(9)]
        self.assertEqual(names(self.site.feed(frames, "--max-motes", 4)), [(m, c) for c in range(2) for m in range(4)])
        self.assertIn("raise max-motes", self.site.log)
        self.assertEqual({mote for mote, _ in names(self.site.feed(frames))}, set(range(4, 9)))
        self.assertIn(
            "raise max-motes", self.site.refuse("run", *self.site.options(self.site.capture([]), "--max-motes", 2))
        )

    def test_the_time_decides_nothing(self):
        for counter, second in enumerate((1_700_000_000, 0, 4_000_000_000, 5)):
            link = self.site.capture(run_of(0, counter + 1), first_second=second)
            self.site.succeed("run", *self.site.options(link))
        self.assertEqual(self.accepted(4), [0, 1, 2, 3])


class Floods(Case):
    def test_bad_frames_cost_no_write_entry_or_line_each_and_block_no_mote(self):
        radio, other = self.site.radio(), self.site.udp()
        bridge = self.site.start(f"slip:{radio.path}", "--in", other.link, "--max-failures", 100)
        before = bridge.status()["storage"]
        radio.hear(*(motes.forged(n % 3000, n) for n in range(12_000)))
        reasons = bridge.wait_judged(12_000)["reasons"]
        self.assertGreaterEqual(reasons["bad-mic"], 1000)
        self.assertGreater(reasons["throttled"], 6000)
        status = bridge.status()
        self.assertEqual((status["storage"], status["motes"]), (before, []))
        self.assertLessEqual(len(bridge.log().splitlines()), 2)
        bridge.wait_problem("failed checks a second")
        other.hear(motes.frame(1, 0))
        self.assertEqual(names(self.site.wait_records(1)), [(1, 0)])

    def test_an_input_that_can_wait_is_slowed_and_loses_no_good_frame(self):
        bridge = self.site.start("pcap:-", "--max-failures", 200, stdin=subprocess.PIPE)
        frames = [motes.forged(2, n) if n % 10 else motes.frame(1, n, bytes(1 + n % 70)) for n in range(2500)]
        bridge.process.communicate(motes.pcap(frames))
        self.assertEqual(
            [(record["n"], record["counter"]) for record in self.site.records()],
            [(n + 1, n) for n in range(0, 2500, 10)],
        )
        self.assertRegex(bridge.log(), r"(?s)throttled.*250 accepted, 2250 refused \(2250 bad-mic\)")

    def test_a_stop_still_judges_the_frames_that_were_waiting(self):
        bridge = self.site.start("pcap:-", "--max-failures", 1, stdin=subprocess.PIPE)
        with bridge.process.stdin as pipe:
            pipe.write(motes.pcap([*(motes.forged(2, n) for n in range(500)), motes.frame(1, 1)]))
            pipe.flush()
            bridge.wait_problem("throttled")
            bridge.stop()
        self.assertEqual(names(self.site.records()), [(1, 1)])

    def test_without_an_address_it_listens_on_loopback(self):
        udp = self.site.udp()
        self.site.start(f"udp:{udp.port}")
        self.assertRegex(Path("/proc/net/udp").read_text(), f": (0100007F|7F000001):{udp.port:04X} ")


class Secrets(Case):
    def test_no_key_reaches_the_log_the_status_or_the_state(self):
        site, udp, key = self.site, self.site.udp(), motes.KEY.hex()
        bridge = site.start(udp.link, "--verbose")
        udp.hear(motes.frame(1, 1), motes.forged(1, 2))
        bridge.wait_judged(2)
        shown = site.succeed("status", "--json", "--state", site.state).stdout
        for line in f"secret {key}", f"secrte = {key}", f"secret = {key}z", f"{key} = 1", f"[{key}", f"index = {key}":
            site.write("keys", f"[key roof]\n{line}\n")
            shown += (refusal := site.refuse("reload", "--verbose", "--state", site.state))
            self.assertIn("keys:2", refusal)
        bridge.stop()
        for data in (shown + bridge.log()).encode(), *(path.read_bytes() for path in site.state.iterdir()):
            for piece in motes.KEY[:8], motes.KEY[8:], key[:12].encode(), key[-12:].encode():
                self.assertNotIn(piece, data)

    @needs_real_process
    def test_it_dumps_no_core(self):
        bridge = self.site.start(self.site.udp().link)
        self.assertRegex(Path(f"/proc/{bridge.process.pid}/limits").read_text(), r"core file size +0 +0 ")

    def test_a_key_file_that_everyone_can_read_is_refused(self):
        self.site.keys.chmod(0o644)
        self.assertIn("chmod 600", self.site.refuse("run", *self.site.options(self.site.capture([]))))

    def test_a_well_known_key_draws_a_warning(self):
        self.site.write("keys", (SOURCE / "docs/examples/sample.keys").read_text())
        link = f"pcap:{data_file('captures/contiki-csma-195.pcap')}"
        self.assertRegex(self.site.succeed("run", *self.site.options(link)).stderr, "warning: .*well known")


class Watchdog(Case):
    def test_systemd_hears_heartbeats_and_health(self):
        radio = self.site.radio()
        bridge = self.site.start(f"slip:{radio.path}", env={"WATCHDOG_USEC": "400000"})
        until(lambda: b"WATCHDOG=1" in bridge.notices())
        radio.unplug()
        until(lambda: any(notice.startswith(b"STATUS=degraded: slip:") for notice in bridge.notices()))


if __name__ == "__main__":
    unittest.main()
