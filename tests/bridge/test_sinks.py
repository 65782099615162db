"""Files, pipes and UDP, working and stalled."""

import json
import os
import resource
import shutil
import signal
import socket
import subprocess
import unittest

from support import program

from bridge import motes
from bridge.harness import FULL, PATIENCE, Case, names, needs_real_process, parse_records, until

IP = shutil.which("ip", path=os.environ["PATH"] + ":/usr/sbin")


def traffic(first, last):
    return [motes.frame(1, counter) for counter in range(first, last)]


def counters(records):
    return [counter for _, counter in names(records)]


class Files(Case):
    def run_on(self, frames, *more, **how):
        self.site.succeed("run", *self.site.options(self.site.capture(frames), *more, **how))

    def test_a_record_has_the_frame_and_is_private(self):
        self.site.write("keys", motes.key_section() + f'[mote barn "7"]\naddress = {motes.address(7)}\n')
        self.run_on([motes.frame(7, 12, b"hello")])
        [record] = self.site.records()
        self.assertRegex(record.pop("id"), "^[0-9a-f]{32}$")
        parties = {"src": "00:12:4b:00:00:00:00:07", "mote": 'barn "7"', "dst": "0x0000"}
        security = {"level": 6, "key": "roof", "counter": 12}
        rest = {"n": 1, "verdict": "ok", "time": 1700000000, "type": "data", "payload": b"hello".hex()}
        self.assertEqual(record, parties | security | rest)
        for path in self.site.out, *self.site.state.iterdir():
            self.assertEqual(path.stat().st_mode & 0o777, 0o600)

    def test_half_a_line_is_cut_off_before_appending(self):
        self.run_on(traffic(0, 3))
        self.site.out.write_bytes(self.site.out.read_bytes() + b'{"n":4,"verd\0\0\0')
        self.run_on(traffic(3, 5))
        self.assertEqual(counters(self.site.records()), list(range(5)))

    def test_one_file_under_two_names_is_refused(self):
        site = self.site
        site.path("symlink").symlink_to(site.out.name)

        def check_refused(command, alias):
            options = site.options(site.capture(traffic(0, 1)), "--out", alias)
            self.assertIn(f'"json:{site.out}" and "{alias}" are the same file', site.refuse(command, *options))

        for alias in f"json:{site.folder}/./out.json", f"json:{site.folder}/symlink", f"pcap:{site.out}":
            site.out.unlink(missing_ok=True)
            check_refused("run", alias)
        os.link(site.out, site.path("hard"))
        for command in "check", "run":
            check_refused(command, f"json:{site.folder}/hard")
        self.assertEqual(site.out.read_bytes(), b"")
        self.run_on(traffic(0, 1), "--out", "json:/dev/null", "--out", "pcap:/dev/null")
        self.assertEqual(counters(site.records()), [0])

    def test_someone_elses_file_is_left_alone(self):
        for scheme in "json", "pcap":
            notes = self.site.write("notes", "my only copy")
            options = self.site.options(self.site.capture(traffic(0, 1)), out=f"{scheme}:{notes}")
            self.assertIn("left alone", self.site.refuse("run", *options))
            self.assertEqual(notes.read_text(), "my only copy")
        self.assertEqual(counters(self.site.feed(traffic(0, 1))), [0])

    @unittest.skipUnless(shutil.which("tshark"), "needs tshark")
    def test_tshark_reads_a_pcap_sink_without_keys_across_runs(self):
        path = self.site.path("clear.pcap")
        self.run_on(traffic(0, 3), out=f"pcap:{path}")
        path.write_bytes(path.read_bytes() + path.read_bytes()[24:50])
        self.run_on(traffic(3, 5), out=f"pcap:{path}")
        guessers = [
            word for name in ("6lowpan", "lwm", "zbee_nwk", "zbee_nwk_gp") for word in ("--disable-protocol", name)
        ]
        fields = ["-Tfields", "-ewpan.fcs_ok", "-ewpan.src64", "-edata.data"]
        shown = subprocess.run(["tshark", "-nr", path, *guessers, *fields], capture_output=True, text=True, check=True)
        expected = [[motes.address(1), motes.reading(1, counter).hex()] for counter in range(5)]
        self.assertEqual([line.split()[1:] for line in shown.stdout.splitlines()], expected)

    def test_sighup_follows_a_rotated_file(self):
        udp = self.site.udp()
        bridge = self.site.start(udp.link)
        udp.hear(*traffic(0, 3))
        self.site.wait_records(3)
        old = self.site.out.rename(self.site.path("out.json.1"))
        bridge.process.send_signal(signal.SIGHUP)
        until(self.site.out.exists)
        udp.hear(*traffic(3, 5))
        self.assertEqual(counters(self.site.wait_records(2)), [3, 4])
        self.assertEqual(counters(parse_records(old.read_bytes())), [0, 1, 2])

    @needs_real_process
    def test_a_file_that_is_rotated_while_its_disk_is_full_ends_in_a_whole_record(self):
        self.run_on(traffic(0, 1))
        before = self.site.out.read_bytes() * 40_000  # so that the limit spares the state
        self.site.out.write_bytes(before)
        radio = self.site.radio()
        bridge = self.site.start(f"slip:{radio.path}")
        resource.prlimit(bridge.process.pid, resource.RLIMIT_FSIZE, (len(before) + 50,) * 2)
        radio.hear(*traffic(1, 3))
        bridge.wait_problem("too large")
        old = self.site.out.rename(self.site.path("out.json.1"))
        self.assertTrue(bridge.ask("reload")["ok"])
        self.assertEqual(counters(self.site.wait_records(2)), [1, 2])
        self.assertEqual(old.stat().st_size, len(before))

    def test_udp_gets_a_record_a_datagram(self):
        with socket.socket(type=socket.SOCK_DGRAM) as listener:
            listener.bind(("127.0.0.1", 0))
            listener.settimeout(PATIENCE)
            self.run_on(traffic(0, 20), "--out", f"udp:127.0.0.1:{listener.getsockname()[1]}")
            self.assertEqual([json.loads(listener.recv(4096)) for _ in range(20)], self.site.records())

    def test_a_closed_standard_output_ends_the_run_and_loses_nothing(self):
        udp = self.site.udp()
        bridge = self.site.start(udp.link, out="json:-", stdout=subprocess.PIPE)
        bridge.process.stdout.close()
        udp.hear(*traffic(0, 1))
        self.assertEqual(bridge.wait(), 2)
        self.assertEqual(counters(self.site.feed([])), [0])


class Network(Case):
    """The bridge has a network of its own, with nothing but a loopback interface that is still down."""

    def setUp(self):
        super().setUp()
        if not IP or subprocess.run(["unshare", "-rn", "true"], capture_output=True, check=False).returncode:
            self.skipTest("needs iproute2 and network namespaces")
        self.radio = self.site.radio()
        command = ["unshare", "-rn", *program("wsn-bridge")]
        self.bridge = self.site.start(f"slip:{self.radio.path}", out="udp:192.0.2.9:4000", command=command)
        self.bridge.wait_problem("unreachable")

    def ip(self, *commands):
        enter = ["nsenter", "--user", "--net", "--preserve-credentials", "--target", str(self.bridge.process.pid)]
        subprocess.run([*enter, IP, "-batch", "-"], input="\n".join(commands), text=True, check=True)

    def lease(self, address):
        self.ip("link set lo up", f"address add {address}/32 dev lo", f"route replace 192.0.2.9 dev lo src {address}")

    def test_udp_is_healthy_once_the_network_is_up_with_no_record_to_send(self):
        self.lease("192.0.2.1")
        self.bridge.wait_healthy()
        self.assertIn("working again", self.bridge.log())

    def test_udp_carries_on_when_the_gateway_gets_another_address(self):
        self.lease("192.0.2.1")
        self.radio.hear(*traffic(0, 1))
        self.bridge.wait_judged(1)
        self.bridge.wait_delivered()
        self.ip("address delete 192.0.2.1/32 dev lo")
        self.radio.hear(*traffic(1, 3))
        self.bridge.wait_problem("retrying")
        self.lease("192.0.2.2")
        self.bridge.wait_delivered()
        self.bridge.wait_healthy()


class Stalled(Case):
    def setUp(self):
        super().setUp()
        self.pipe = self.site.path("pipe")
        os.mkfifo(self.pipe)

    def read_pipe(self):
        with open(self.pipe, "rb") as lines:
            return [json.loads(line)["counter"] for line in lines]

    @needs_real_process
    def test_a_stalled_sink_holds_up_nothing_and_leaves_memory_flat(self):
        total = 1_000_000 if FULL else 100_000
        bridge = self.site.start("pcap:-", "--out", f"json:{self.pipe}", stdin=subprocess.PIPE)
        peaks = []
        with bridge.process.stdin as pipe:
            pipe.write(motes.pcap([]))
            for first in range(0, total, 20_000):
                pipe.write(motes.pcap(motes.frame(n % 200, n) for n in range(first, first + 20_000))[24:])
                pipe.flush()
                bridge.wait_judged(first + 20_000)
                peaks.append(bridge.memory_kib())
            until(lambda: [output["waiting"] for output in bridge.status()["outputs"]] == [0, total])
            bridge.wait_problem("nothing is reading it")
        print(f"peak memory: {peaks[2]} KiB after 60000 frames, {peaks[-1]} KiB after {total}")
        if "ASAN_OPTIONS" not in os.environ:  # which holds on to freed memory
            self.assertLess(peaks[-1] - peaks[2], 2048)
        self.assertEqual(self.read_pipe(), list(range(total)))
        self.assertEqual(bridge.wait(), 0)

    def test_a_full_outbox_accepts_nothing_more_until_it_drains(self):
        link = self.site.capture(traffic(0, 3000))
        bridge = self.site.start(link, "--outbox-limit", "0.05", out=f"json:{self.pipe}")
        bridge.wait_problem("outbox: full")
        status = bridge.status()
        self.assertLess(status["frames"]["accepted"], 1000)
        self.assertLess(status["storage"]["outbox_bytes"], 0.06 * 2**20)
        self.assertEqual(self.read_pipe(), list(range(3000)))
        self.assertEqual(bridge.wait(), 0)

    def test_a_reload_that_removes_an_input_of_a_full_outbox_keeps_the_frames_of_the_others(self):
        udp, link = self.site.udp(), self.site.capture(traffic(0, 20_000))
        kept = f"state = state\nkeys = keys\nin = {link}\nout = json:pipe\noutbox-limit = 0.5\n"
        bridge = self.site.start_with("--config", self.site.write("bridge.conf", f"{kept}in = {udp.link}"))
        bridge.wait_problem("outbox: full")
        udp.hear(motes.frame(2, 0))
        self.site.succeed("reload", "--config", self.site.write("bridge.conf", kept))
        self.assertEqual(bridge.status()["frames"]["reasons"], {"not-recorded": 1})
        self.assertEqual(self.read_pipe(), list(range(20_000)))

    def test_what_a_stop_leaves_undelivered_comes_with_the_next_run(self):
        bridge = self.site.start(self.site.capture(traffic(0, 50)), "--out", f"json:{self.pipe}")
        bridge.wait_judged(50)
        bridge.stop()
        bridge = self.site.start(self.site.capture(traffic(0, 60)), "--out", f"json:{self.pipe}")
        self.assertEqual(self.read_pipe(), list(range(60)))
        self.assertEqual(bridge.wait(), 0)
        self.assertEqual(counters(self.site.records()), list(range(60)))


if __name__ == "__main__":
    unittest.main()
