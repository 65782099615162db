"""Mosquitto on loopback: as a sink, between forwarders and a central bridge, and for commands."""

import heapq
import json
import random
import resource
import shutil
import signal
import socket
import subprocess
import threading
import time
import unittest

from support import data_file

from bridge import motes
from bridge.harness import FULL, PATIENCE, Case, names, needs_broker, needs_real_process, until
from bridge.test_links import OPENWSN_KEYS


def envelope(wire):
    return json.dumps({"gateway": "roof", "frame": wire.hex()})


def first_arrivals(records):
    return names(list({record["id"]: record for record in records}.values()))


@needs_broker
class Sink(Case):
    def test_one_topic_a_mote_whatever_its_name(self):
        self.site.write("keys", motes.key_section() + f"[mote barn/7+#]\naddress = {motes.address(7)}\n")
        broker = self.site.broker()
        subscriber = broker.subscribe("farm/#")
        for counter, version in enumerate(("5", "3.1.1")):
            link = self.site.capture([motes.frame(7, counter), motes.frame(8, counter)])
            self.site.succeed("run", *self.site.options(link, "--out", broker.url("farm"), "--mqtt-version", version))
        self.assertEqual(subscriber.wait(4), self.site.records())
        self.assertEqual(subscriber.topics, ["farm/barn%2F7%2B%23", f"farm/{motes.address(8)}"] * 2)

    def test_a_topic_may_have_an_at_sign(self):
        broker = self.site.broker()
        subscriber = broker.subscribe("v3/farm@site/#")
        link = self.site.capture([motes.frame(1, 1)])
        self.site.succeed("run", *self.site.options(link, out=broker.url("v3/farm@site")))
        self.assertEqual(names(subscriber.wait(1)), [(1, 1)])

    def test_the_last_will_says_that_the_bridge_is_gone(self):
        broker = self.site.broker()
        subscriber = broker.subscribe("farm-bridge/roof")
        bridge = self.site.start(self.site.udp().link, "--name", "roof", out=broker.url("farm"))
        subscriber.wait(1)
        bridge.kill()
        self.assertEqual([message["online"] for message in subscriber.wait(2)], [True, False])

    def test_every_frame_arrives_in_order_through_restarts_and_a_freeze(self):
        broker, radio, chance = self.site.broker(), self.site.radio(), random.Random(2)
        subscriber = broker.subscribe("farm/#")
        bridge = self.site.start(f"slip:{radio.path}", "--write-budget", "100000", out=broker.url("farm"))
        sent, done = [], threading.Event()

        def transmit():
            while not done.wait(0.004):
                sent.append((len(sent) % 20, len(sent) // 20))
                radio.hear(motes.frame(*sent[-1]))

        traffic = threading.Thread(target=transmit, daemon=True)
        traffic.start()
        self.addCleanup(done.set)
        restarts = 100 if FULL else 3
        for _ in range(restarts):
            bridge.wait_healthy()
            time.sleep(chance.uniform(0, 1.5 if FULL else 0.3))
            broker.stop()
            bridge.wait_problem("keeping records in the outbox")
            broker.start()
        bridge.wait_healthy()
        broker.process.send_signal(signal.SIGSTOP)
        # In full, past the keep-alive, so that the connection is given up with records in flight.
        bridge.wait_problem("keeping records in the outbox" if FULL else "stopped taking records")
        self.assertGreater(bridge.status()["outputs"][0]["waiting"], 128)
        broker.process.send_signal(signal.SIGCONT)
        done.set()
        traffic.join()
        self.assertEqual(bridge.wait_judged(len(sent))["accepted"], len(sent))
        until(lambda: len({record["id"] for record in subscriber.poll()}) == len(sent), "every record")
        self.assertEqual(first_arrivals(subscriber.records), sent)
        bridge.wait_healthy()
        print(f"{restarts} restarts, {len(sent)} frames, {len(subscriber.records) - len(sent)} repeats")

    def test_a_record_that_the_broker_refuses_is_kept(self):
        rules = self.site.write("acl", "topic readwrite farm-bridge/#\n")
        broker = self.site.broker(f"allow_anonymous true\nacl_file {rules}")
        bridge = self.site.start(self.site.capture([motes.frame(1, 1)]), out=broker.url("farm"))
        bridge.wait_problem("refused a record")
        bridge.stop()
        self.assertEqual(names(self.site.feed([])), [(1, 1)])

    @unittest.skipUnless(shutil.which("openssl"), "needs the openssl program")
    def test_tls_and_a_password_from_a_file(self):
        site, users = self.site, self.site.path("users")
        for name in "broker", "stranger":
            subject = ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
            files = ["-keyout", site.path(f"{name}.key"), "-out", site.path(f"{name}.pem")]
            key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
            subprocess.run(["openssl", "req", "-x509", *key, *subject, *files], check=True, capture_output=True)
        subprocess.run(["mosquitto_passwd", "-c", "-b", users, "roof", "open sesame"], check=True)
        certificate = site.path("broker.pem")
        broker = site.broker(f"password_file {users}\ncertfile {certificate}\nkeyfile {site.path('broker.key')}")
        subscriber = broker.subscribe("farm/#", "--cafile", certificate, "-u", "roof", "-P", "open sesame")

        def start(password, authority):
            login = ["--mqtt-user", "roof", "--mqtt-password-file", site.write("password", password), "--verbose"]
            link = site.capture(motes.frame(1, n) for n in range(500))
            return site.start(link, *login, "--mqtt-ca-file", site.path(authority), out=broker.url("farm", "mqtts"))

        for password, authority, problem in (
            ("guess\n", "broker.pem", "uthori"),
            ("open sesame", "stranger.pem", "certificate verify failed"),
        ):
            bridge = start(password, authority)
            bridge.wait_problem(problem)
            bridge.stop()
            self.assertNotIn(password.strip(), bridge.log())
        self.assertEqual(subscriber.poll(), [])
        self.assertEqual(start("open sesame\r\n", "broker.pem").wait(), 0)
        self.assertEqual(names(subscriber.wait(500)), [(1, n) for n in range(500)])
        central = self.new_site()
        login = ["--mqtt-user", "roof", "--mqtt-password-file", site.path("password"), "--mqtt-ca-file", certificate]
        locked = ["-aes128", "-passout", "pass:1234", "-out", site.path("locked.key")]
        subprocess.run(["openssl", "pkey", "-in", site.path("stranger.key"), *locked], check=True)
        identity = ["--mqtt-cert-file", site.path("stranger.pem"), "--mqtt-key-file", site.path("locked.key")]
        bridge = central.start(broker.url("raw", "mqtts"), *login, *identity)
        bridge.wait_problem("locked.key")
        bridge.stop()
        self.assertNotIn("pass phrase", bridge.log())
        site.write("password", "guess")
        bridge = central.start(broker.url("raw", "mqtts"), *login)
        bridge.wait_problem("uthori")
        site.write("password", "open sesame")
        self.assertTrue(bridge.ask("reload")["ok"])
        bridge.wait_healthy()
        link = site.capture(motes.frame(2, n) for n in range(3000))
        site.succeed("run", *site.options(link, *login, out=broker.url("raw", "raw-mqtts")))
        self.assertEqual(names(central.wait_records(3000)), [(2, n) for n in range(3000)])
        site.path("password").chmod(0o644)
        self.assertIn("chmod 600", site.refuse("check", *site.options("udp:1", *login, out=broker.url("farm"))))


@needs_broker
class Gateways(Case):
    def start_forwarder(self, broker):
        site = self.new_site()
        radio = site.radio()
        options = ["--state", site.state, "--in", f"slip:{radio.path},channel=15", "--write-budget", "100000"]
        site.start_with(*options, "--out", broker.url("raw", "raw-mqtt")).wait_healthy()
        return radio

    def test_a_frame_that_any_forwarder_heard_is_delivered_once(self):
        broker, chance = self.site.broker(), random.Random(3)
        central = self.site.start(broker.url("raw"), "--write-budget", "100000")
        central.wait_healthy()
        radios = [self.start_forwarder(broker) for _ in range(3)]
        count, schedule, heard = 20_000 if FULL else 300, [], set()
        for n in range(count):
            for radio, loss in enumerate((0.1, 0.3, 0.6)):
                if chance.random() > loss:
                    heard.add(name := (n % 25, n // 25))
                    heapq.heappush(schedule, (n / 250 + chance.uniform(0, 2), radio, name))
        copies, start = len(schedule), time.monotonic()
        while schedule:
            when, radio, name = heapq.heappop(schedule)
            time.sleep(max(0, start + when - time.monotonic()))
            radios[radio].hear(motes.frame(*name))
        self.assertEqual(central.wait_judged(copies)["accepted"], len(heard))
        central.stop()
        self.assertEqual(sorted(names(self.site.records())), sorted(heard))
        self.assertEqual({record["channel"] for record in self.site.records()}, {15})
        print(f"{len(heard)} of {count} frames heard, in {copies} copies")

    def test_tsch_slots_are_tracked_for_each_forwarder_whatever_its_clock(self):
        self.site.write("keys", OPENWSN_KEYS)
        broker = self.site.broker()
        central = self.site.start(broker.url("raw"), "--stack", "openwsn")
        central.wait_healthy()
        heard = list(motes.pcap_records(data_file("captures/openwsn-noasn.pcap").read_bytes()))
        lines = [
            json.dumps({"gateway": gateway, "frame": wire[:-2].hex(), "time_us": round(1e6 * seconds) + error})
            for seconds, wire in heard
            for gateway, error in (("roof", 0), ("shed", 86_400_004_321))
        ]
        subprocess.run(broker.client("mosquitto_pub", "-t", "raw", "-l"), input="\n".join(lines), text=True, check=True)
        frames = central.wait_judged(58)
        self.assertEqual((frames["accepted"], frames["reasons"]), (29, {"duplicate": 29}))

    def test_the_broker_keeps_frames_for_a_central_bridge_that_is_away(self):
        broker = self.site.broker()
        central = self.site.start(broker.url("raw"))
        central.wait_healthy()
        central.stop()
        subscriber = broker.subscribe("raw")
        self.start_forwarder(broker).hear(motes.frame(1, 1))
        self.assertEqual(subscriber.wait(1)[0]["frame"], motes.frame(1, 1).hex())
        broker.publish("raw", '{"gateway": "x", "frame": 7}')
        broker.stop()
        central = self.site.start(broker.url("raw"))
        central.wait_problem("retrying")
        broker.start()
        self.assertEqual(central.wait_judged(2)["reasons"], {"malformed": 1})
        self.assertEqual(names(self.site.wait_records(1)), [(1, 1)])

    def forward(self, broker, frames):
        lines = "\n".join(map(envelope, frames))
        subprocess.run(broker.client("mosquitto_pub", "-t", "raw", "-l"), input=lines, text=True, check=True)

    @needs_real_process
    def test_a_crash_before_the_commit_loses_no_frame(self):
        for version in "5", "3.1.1":
            site = self.new_site()
            broker = site.broker()
            central = site.start(broker.url("raw"), "--mqtt-version", version)
            central.wait_healthy()
            resource.prlimit(central.process.pid, resource.RLIMIT_FSIZE, (1000, 1000))
            self.forward(broker, (motes.frame(1, n) for n in range(50)))
            central.wait_problem("cannot record anything")
            central.kill()
            site.start(broker.url("raw"), "--mqtt-version", version)
            self.forward(broker, [motes.frame(1, 50)])
            until(lambda site=site: (1, 50) in names(site.records()), "the last frame")
            self.assertEqual(names(site.records()), [(1, n) for n in range(51)])

    def test_status_says_that_the_broker_refuses_the_login(self):
        central = self.site.start(self.site.broker("allow_anonymous false").url("raw"))
        until(lambda: "Not authorized" in central.log())
        time.sleep(0.1)
        self.assertIn("Not authorized", central.status()["inputs"][0]["problem"])

    @unittest.skipUnless(FULL, "outlasts the keep-alive")
    def test_status_says_that_the_broker_is_frozen(self):
        broker = self.site.broker()
        central = self.site.start(broker.url("raw"))
        central.wait_healthy()
        broker.process.send_signal(signal.SIGSTOP)
        central.wait_problem("does not answer")

    def test_a_clean_stop_acknowledges_what_was_waiting_for_a_commit(self):
        broker = self.site.broker()
        central = self.site.start(broker.url("raw"), "--write-budget", 0)
        central.wait_healthy()
        time.sleep(0.5)
        self.forward(broker, [motes.frame(1, 0)])
        until(lambda: central.status()["frames"]["received"], "the frame")
        central.stop()
        central = self.site.start(broker.url("raw"))
        self.forward(broker, [motes.frame(1, 1)])
        self.assertEqual(names(self.site.wait_records(2)), [(1, 0), (1, 1)])
        self.assertEqual(central.status()["frames"]["received"], 1)

    def test_past_the_budget_a_broker_with_a_small_window_is_not_kept_waiting(self):
        """Mosquitto 2.0.11 overruns its window, so this plays a broker that keeps to one, in MQTT 3.1.1."""
        server = self.site.cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
        link = f"mqtt://127.0.0.1:{server.getsockname()[1]}/raw"
        central = self.site.start(link, "--mqtt-version", "3.1.1", "--write-budget", 0)
        with server.accept()[0] as client, client.makefile("rb") as stream:
            client.settimeout(PATIENCE)
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

            def packet():
                kind, length = stream.read(2)
                return kind, stream.read(length)

            packet()
            client.sendall(b"\x20\x02\x00\x00")
            client.sendall(b"\x90\x03" + packet()[1][:2] + b"\x01")
            deadline = time.monotonic() + PATIENCE  # 40 commits that each waited 5 s would pass it
            for first in range(0, 200, 5):
                ids = [(n + 1).to_bytes(2, "big") for n in range(first, first + 5)]
                for n, packet_id in enumerate(ids, first):
                    body = b"\x00\x03raw" + packet_id + envelope(motes.frame(1, n, b"x")).encode()
                    client.sendall(bytes([0x32, len(body)]) + body)
                self.assertEqual([packet() for _ in ids], [(0x40, packet_id) for packet_id in ids])
                self.assertEqual(central.status()["frames"]["accepted"], first + 5)
                self.assertLess(time.monotonic(), deadline)

    @unittest.skipUnless(FULL, "takes two minutes")
    def test_a_backlog_under_the_cap_on_failures_ends_although_it_outlasts_the_keep_alive(self):
        broker = self.site.broker()
        central = self.site.start(broker.url("raw"), "--max-failures", 30)
        central.wait_healthy()
        central.process.send_signal(signal.SIGSTOP)
        self.forward(broker, [*(motes.forged(1, n) for n in range(2400)), motes.frame(2, 0)])
        central.process.send_signal(signal.SIGCONT)
        self.assertEqual(names(self.site.wait_records(1)), [(2, 0)])

    def test_a_bridge_with_keys_forwards_frames_that_it_refuses(self):
        broker = self.site.broker()
        subscriber, foreign = broker.subscribe("raw"), motes.frame(1, 1, key=motes.NEW_KEY)
        self.site.succeed(
            "run", *self.site.options(self.site.capture([foreign]), "--out", broker.url("raw", "raw-mqtt"))
        )
        self.assertEqual(subscriber.wait(1)[0]["frame"], foreign.hex())


@needs_broker
class Commands(Case):
    def command(self, name, **more):
        return json.dumps({"id": name, "mote": motes.address(1), "payload": name.encode().hex(), **more})

    def test_commands_are_obeyed_once_when_switched_on_and_never_when_retained(self):
        broker, radio = self.site.broker(), self.site.radio()
        replies = broker.subscribe("farm-sent")
        broker.publish("farm-send", self.command("retained"), "-r")
        options = self.site.options(f"slip:{radio.path}", "--address", motes.BRIDGE_ADDRESS, out=broker.url("farm"))

        def start(counter, *more):
            bridge = self.site.start_with(*options, *more)
            radio.hear(motes.frame(1, counter))
            bridge.wait_judged(1)
            bridge.wait_delivered()  # which the broker acknowledges after any subscription
            return bridge

        bridge = start(0)
        self.assertTrue(bridge.ask("send", mote=motes.address(1), payload=b"local".hex(), counter=0)["ok"])
        broker.publish("farm-send", self.command("switched off"))
        bridge.stop()
        bridge = start(1, "--mqtt-downlink")
        for command in self.command("one"), self.command("one"), self.command("vouch", counter=0), "[":
            broker.publish("farm-send", command)
        replies.wait(4)
        bridge.kill()
        start(2, "--mqtt-downlink")
        broker.publish("farm-send", self.command("one"))
        broker.publish("farm-send", self.command("two"))
        self.assertEqual([reply["ok"] for reply in replies.wait(6)], [True, True, False, False, True, True])
        payloads = [motes.open_downlink(wire)[1] for wire in motes.slip_transmissions(radio.read())]
        self.assertEqual(payloads, [b"local", b"one", b"two"])


if __name__ == "__main__":
    unittest.main()
