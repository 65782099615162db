"""Every link but MQTT, and the captures of real stacks."""

import signal
import socket
import subprocess
import time
import unittest
from pathlib import Path

from support import SOURCE, data_file

from bridge import motes
from bridge.harness import PATIENCE, Case, names, needs_real_process, parse_records, until

TSCH_KEYS = motes.key_section("beacons", b"6TiSCH minimal15", 1) + motes.key_section(
    "data", bytes.fromhex("deadbeeffacecafedeadbeeffacecafe"), 2
)
CSMA_KEYS = (SOURCE / "docs/examples/sample.keys").read_text()
OPENWSN_KEYS = motes.key_section("data", bytes.fromhex("bc4b8bb786d47189094957e362f0cfd8"), 1)
THREAD_KEYS = "[key network]\nsecret = 00112233445566778899aabbccddeeff\n" + "".join(
    f"[mote {address}]\naddress = {address}\nshort = {shorts}\npan = 0xface\n"
    for address, shorts in (
        ("92b7584a2265b1f5", "0x7c00"),
        ("ce613e30d8f16adf", "0x7c01, 0xcc00"),
        ("1e2feb89414c343c", "0x7c02"),
        ("1227c4d1c386bbc4", "0xcc01"),
    )
)
CAPTURES = (
    *(
        (f"contiki-csma-{kind}", "contiki-csma", CSMA_KEYS)
        for kind in ("195.pcap", "215.pcap", "230.pcapng", "zep.pcap")
    ),
    ("contiki-csma-damaged.pcap", "contiki-csma", CSMA_KEYS),
    ("contiki-tsch-tap.pcap", "contiki-tsch", TSCH_KEYS),
    ("contiki-tsch-noasn.pcap", "contiki-tsch", TSCH_KEYS),
    ("openwsn-tap.pcap", "openwsn", OPENWSN_KEYS),
    ("openthread-sim.pcap", "thread", THREAD_KEYS),
)
TRAFFIC = [(mote, counter) for counter in range(40) for mote in range(3)]
FRAMES = [motes.frame(*name) for name in TRAFFIC]


def under_public_keys(stack):
    """Anyone could have made the beacons under 6TiSCH's key."""
    if stack == "contiki-tsch":
        frames = motes.pcap_frames(data_file("captures/contiki-tsch-noasn.pcap").read_bytes())
        return {n for n, wire in enumerate(frames, 1) if wire[0] & 7 == 0}
    return set()


class Captures(Case):
    def test_every_good_frame_is_delivered_the_first_time_and_none_the_second(self):
        for name, stack, keys in CAPTURES:
            with self.subTest(name):
                site, capture = self.new_site(), data_file(f"captures/{name}")
                site.write("keys", keys)
                lines = [line.split() for line in capture.with_suffix(".expected").read_text().splitlines()]
                good = [(int(n), payload.strip("-")) for n, verdict, payload in lines if verdict == "ok"]
                options = site.options(f"pcap:{capture}", "--stack", stack, "--deliver", "all", out="json:-")
                records = parse_records(site.succeed("run", *options).stdout.encode())
                expected = [entry for entry in good if entry[0] not in under_public_keys(stack)]
                self.assertEqual([(record["n"], record["payload"]) for record in records], expected)
                self.assertEqual(len({record["id"] for record in records}), len(records))
                self.assertEqual(site.succeed("run", *options).stdout, "")

    def test_only_data_frames_are_delivered_unless_asked(self):
        self.site.write("keys", OPENWSN_KEYS)
        capture = data_file("captures/openwsn-tap.pcap")
        self.site.succeed("run", *self.site.options(f"pcap:{capture}", "--stack", "openwsn"))
        self.assertEqual({record["type"] for record in self.site.records()}, {"data"})

    def test_frames_before_a_cut_are_delivered(self):
        path = self.site.write("cut.pcap", motes.pcap(FRAMES)[:-5])
        self.assertIn("cut.pcap", self.site.refuse("run", *self.site.options(f"pcap:{path}")))
        self.assertEqual(names(self.site.records()), TRAFFIC[:-1])

    def test_a_foreign_or_missing_capture_is_named(self):
        for path in self.site.write("notes.txt", "not a capture at all\n" * 9), self.site.path("absent.pcap"):
            self.assertIn(path.name, self.site.refuse("run", *self.site.options(f"pcap:{path}")))

    def test_a_pipe_is_delivered_as_it_comes_and_a_quiet_one_does_not_prevent_a_stop(self):
        bridge = self.site.start("pcap:-", stdin=subprocess.PIPE)
        with bridge.process.stdin as pipe:
            pipe.write(motes.pcap(FRAMES))
            pipe.flush()
            self.assertEqual(names(self.site.wait_records(len(FRAMES))), TRAFFIC)
            bridge.stop()


class Datagrams(Case):
    def test_udp_and_zep_at_once_deliver_a_frame_once(self):
        udp, zep = self.site.udp(), self.site.udp("zep")
        bridge = self.site.start(udp.link, "--in", zep.link)
        zep.hear(*map(motes.zep, FRAMES[:80]))
        bridge.wait_judged(80)
        udp.hear(*FRAMES[40:])
        self.assertEqual(bridge.wait_judged(160)["accepted"], 120)
        bridge.stop()
        self.assertEqual(names(self.site.records()), TRAFFIC)
        self.assertEqual(self.site.records()[0]["channel"], 26)

    def test_tsch_slots_are_found_from_zep_timestamps(self):
        self.site.write("keys", OPENWSN_KEYS)
        zep = self.site.udp("zep")
        bridge = self.site.start(zep.link, "--stack", "openwsn")
        capture = data_file("captures/openwsn-noasn.pcap").read_bytes()
        zep.hear(*(motes.zep(wire[:-2], seconds) for seconds, wire in motes.pcap_records(capture)))
        self.assertEqual(bridge.wait_judged(29)["accepted"], 29)

    def test_damaged_datagrams_are_counted(self):
        udp, zep = self.site.udp(), self.site.udp("zep")
        bridge = self.site.start(udp.link, "--in", zep.link)
        udp.hear(b"", bytes(5000))
        zep.hear(motes.zep(FRAMES[0])[:-9], motes.zep(FRAMES[0])[:-2] + b"no")
        self.assertEqual(bridge.wait_judged(4)["reasons"], {"malformed": 3, "bad-fcs": 1})

    @needs_real_process
    def test_datagrams_that_the_kernel_drops_are_counted(self):
        udp, sent = self.site.udp(), 30_000
        bridge = self.site.start(udp.link)
        bridge.process.send_signal(signal.SIGSTOP)
        udp.hear(*[FRAMES[0]] * sent)
        [row] = [line for line in Path("/proc/net/udp").read_text().splitlines() if f":{udp.port:04X} 0000" in line]
        bridge.process.send_signal(signal.SIGCONT)
        frames = bridge.wait_judged(sent)
        self.assertEqual((frames["received"], frames["reasons"]["not-recorded"]), (sent, int(row.split()[-1])))

    def test_a_clean_stop_loses_nothing_that_has_arrived(self):
        udp = self.site.udp()
        bridge = self.site.start(udp.link, "--write-budget", "0")
        udp.hear(*FRAMES)
        bridge.stop()
        self.assertEqual(names(self.site.records()), TRAFFIC)

    def test_a_port_in_use_stops_the_start(self):
        udp = self.site.udp()
        self.site.start(udp.link)
        other = self.new_site()
        self.assertIn("in use", other.refuse("run", *other.options(udp.link)))

    def test_an_absent_monitor_interface_is_waited_for(self):
        self.site.start("wpan:absent0").wait_problem("wpan:absent0")


class Streams(Case):
    def test_each_framing_loses_only_the_damaged_frames(self):
        for scheme, wrap in motes.SERIAL_FRAMINGS.items():
            with self.subTest(scheme):
                site = self.new_site()
                radio = site.radio()
                site.start(f"{scheme}:{radio.path},baud=57600,channel=26")
                packets = [wrap(frame) for frame in FRAMES]
                packets[7] = packets[7][:20] + packets[7][23:]
                packets[20] = packets[20][: len(packets[20]) // 2]
                packets[30] += b"\r[INFO: Main] Starting Contiki-NG\r\n"
                radio.write(b"".join(packets))
                expected = [name for n, name in enumerate(TRAFFIC) if n not in (7, 20)]
                records = site.wait_records(len(expected))
                self.assertEqual(names(records), expected)
                self.assertEqual(records[0]["channel"], 26)
                self.assertEqual(records[0].get("rssi"), -61 if scheme in ("sensniff", "nrf") else None)

    def test_a_sniffer_is_tuned(self):
        for scheme, order in ("nrf", b"channel 15\r\nreceive\r\n"), ("sensniff", b"\x02\x84\x00\x01\x0f"):
            site = self.new_site()
            radio = site.radio()
            site.start(f"{scheme}:{radio.path},channel=15")
            self.assertTrue(until(radio.read).endswith(order))

    @needs_real_process
    def test_a_port_that_is_absent_or_vanishes_costs_one_line_and_little_cpu(self):
        radio = self.site.radio(plugged_in=False)
        bridge = self.site.start(f"slip:{radio.path}")
        for outage in 1, 2:
            bridge.wait_problem("slip:")
            before = bridge.cpu_seconds()
            time.sleep(1.2)
            self.assertLess(bridge.cpu_seconds() - before, 0.012)
            self.assertEqual(bridge.log().count("retrying"), outage)
            radio.plug_in()
            radio.hear(motes.frame(1, outage))
            self.site.wait_records(outage)
            bridge.wait_healthy()
            radio.unplug()

    def test_a_file_is_not_a_serial_port(self):
        self.site.start(f"slip:{self.site.keys}").wait_problem("not a serial port")

    def test_a_serial_forwarder_is_greeted_and_called_again(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(PATIENCE)
            bridge = self.site.start(f"sf:127.0.0.1:{server.getsockname()[1]}")
            with server.accept()[0] as stranger:
                stranger.sendall(b"220 mail")
                bridge.wait_problem("not a SerialForwarder")
            for half in FRAMES[:60], FRAMES[60:]:
                with server.accept()[0] as client:
                    client.sendall(b"U ")
                    self.assertEqual(client.recv(2), b"U ")
                    client.sendall(b"".join(map(motes.forwarded, half)))
            self.assertEqual(names(self.site.wait_records(len(FRAMES))), TRAFFIC)


if __name__ == "__main__":
    unittest.main()
