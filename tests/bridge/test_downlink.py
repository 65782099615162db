"""Sending to motes. OpenSSL, or a second bridge for the stacks that it does not know, opens what is sent."""

import json
import os
import shutil
import subprocess
import termios
import unittest

from support import program, run

from bridge import motes
from bridge.harness import Case, until

MOTE = motes.address(1)


class Sending(Case):
    def setUp(self):
        super().setUp()
        self.radio = self.site.radio()

    def start(self):
        return self.site.start(f"slip:{self.radio.path}", "--address", motes.BRIDGE_ADDRESS)

    def send(self, *args, key=motes.KEY, **options):
        reply = json.loads(self.site.succeed("send", MOTE, *args, "--state", self.site.state, **options).stdout)
        self.assertEqual(motes.slip_transmissions(until(self.radio.read)), [bytes.fromhex(reply["frame"])])
        return motes.open_downlink(bytes.fromhex(reply["frame"]), key)

    def refusal(self, *args):
        message = self.site.refuse("send", MOTE, *args, "--state", self.site.state)
        self.assertEqual(self.radio.read(), b"")
        return message

    def test_a_new_state_sends_only_with_a_counter_or_a_new_key(self):
        self.start()
        self.assertIn("--counter", self.refusal("00"))
        self.assertEqual(self.send("0xC0 DB", "--counter", 700), (700, b"\xc0\xdb"))
        self.assertEqual(self.send("--text", "open"), (701, b"open"))
        self.assertEqual(self.send("--counter", 0, stdin="piped"), (702, b"piped"))
        self.site.write("keys", motes.key_section() + motes.key_section("new", motes.NEW_KEY, 2))
        self.site.succeed("reload", "--state", self.site.state)
        self.assertEqual(self.send("01", "--key", "new", key=motes.NEW_KEY)[1], b"\x01")

    def test_a_bridge_without_an_address_names_the_setting(self):
        self.site.start(f"slip:{self.radio.path}")
        self.assertIn("set the bridge's `address`", self.refusal("00", "--counter", 0))

    def test_a_restored_state_does_not_send(self):
        bridge = self.start()
        self.send("00", "--counter", 0)
        bridge.stop()
        shutil.copytree(self.site.state, self.site.path("backup"))
        shutil.rmtree(self.site.state)
        self.site.path("backup").rename(self.site.state)
        self.start()
        self.assertIn("--counter", self.refusal("00"))

    def test_nor_does_one_that_was_overwritten_in_place_until_it_has_a_new_key(self):
        for backup in "old", "new":
            bridge = self.start()
            self.send("00", "--counter", 0)
            bridge.stop()
            shutil.copytree(self.site.state, self.site.path(backup))
        shutil.copytree(self.site.path("old"), self.site.state, dirs_exist_ok=True)
        bridge = self.start()
        self.assertIn("--counter", self.refusal("00"))
        bridge.kill()
        self.site.write("keys", motes.key_section() + motes.key_section("new", motes.NEW_KEY, 2))
        self.start()
        self.assertIn("--counter", self.refusal("00", "--key", "roof"))
        self.send("00", "--key", "new", key=motes.NEW_KEY)

    def test_a_command_that_never_left_can_be_given_again(self):
        bridge = self.start()
        self.send("00", "--counter", 0)
        termios.tcflow(self.radio.port, termios.TCOOFF)
        self.assertIn("not taking data", self.refusal("2a", "--id", "door"))
        termios.tcflow(self.radio.port, termios.TCOON)
        self.assertEqual(self.send("2a", "--id", "door")[1], b"*")
        self.assertTrue(bridge.ask("send", mote=MOTE, payload="2a", id="door")["repeat"])

    def test_a_restart_loop_uses_up_no_counters(self):
        bridge = self.start()
        counters = [self.send("00", "--counter", 0)[0]]
        for restarts in 1, 6:
            for _ in range(restarts):
                bridge.kill()
                bridge = self.start()
            counters.append(self.send("00")[0])
        self.assertGreater(counters[1], counters[0])
        self.assertEqual(counters[2] - counters[1], counters[1] - counters[0])

    def test_counters_never_wrap(self):
        bridge = self.start()
        self.assertEqual(self.send("00", "--counter", 0xFFFFFFFE)[0], 0xFFFFFFFE)
        self.refusal("00")
        bridge.kill()
        self.start()
        self.refusal("00", "--counter", 0)

    def test_it_stops_sending_once_another_sender_has_its_address(self):
        bridge = self.start()
        self.send("00", "--counter", 0)
        self.radio.hear(motes.frame(0, 900_000, sender=int(motes.BRIDGE_ADDRESS.replace(":", ""), 16)))
        bridge.wait_judged(1)
        self.assertIn("address", self.refusal("00"))

    def test_mistakes_are_named_and_send_nothing(self):
        self.assertIn("no bridge is running", self.refusal("00"))
        bridge = self.start()
        self.send("00", "--counter", 0)
        for args, words in (("xyz",), "--text"), (("00", "--text", "a"), "not both"), (("00" * 200,), "long"):
            self.assertIn(words, self.refusal(*args))
        folder = os.open(self.site.folder, os.O_RDONLY)
        self.addCleanup(os.close, folder)
        command = [*program("wsn-bridge"), "send", MOTE, "--state", self.site.state]
        self.assertIn(b"standard input", subprocess.run(command, stdin=folder, capture_output=True, check=False).stderr)
        for fields in {}, {"payload": 7}, {"payload": "00", "level": 9}, {"payload": "00", "colour": 1}:
            self.assertIn("cannot send", bridge.ask("send", mote=MOTE, **fields)["error"])
        self.radio.unplug()
        bridge.wait_problem("slip:")
        self.assertIn("is down", bridge.ask("send", mote=MOTE, payload="00")["error"])


class Routes(Case):
    def test_zep_answers_whoever_brought_a_frame(self):
        zep = self.site.udp("zep")
        bridge = self.site.start(zep.link, "--address", motes.BRIDGE_ADDRESS)
        self.assertIn("no input can reach it", bridge.ask("send", mote=MOTE, payload="2a", counter=0)["error"])
        zep.hear(motes.zep(motes.frame(2, 1)))
        bridge.wait_judged(1)
        self.assertTrue(bridge.ask("send", mote=MOTE, payload="2a", counter=0)["ok"])
        datagram = zep.socket.recv(200)
        self.assertEqual((datagram[:5], datagram[32:]), (b"EX\x02\x01\x1a", motes.with_fcs(datagram[32:-2])))
        self.assertEqual(motes.open_downlink(datagram[32:-2]), (0, b"*"))

    def test_every_stack_but_tsch_can_send(self):
        for stack in "ieee802154", "contiki-csma", "riot", "thread", "tinysec", "tinysec-gcm", "native":
            with self.subTest(stack):
                site, numbered = self.new_site(), stack.startswith("tinysec") or stack == "native"
                secret = motes.KEY.hex()
                mote = "short = 0x0007" if numbered else f"address = {MOTE}"
                site.write("keys", f"[network]\nstack = {stack}\n[key roof]\nsecret = {secret}\n[mote barn]\n{mote}\n")
                radio = site.radio()
                bridge = site.start(f"tinyos:{radio.path}", "--address", 1 if numbered else motes.BRIDGE_ADDRESS)
                reply = bridge.ask("send", mote="barn", payload=b"open the door".hex(), counter=1)
                self.assertTrue(reply["ok"], reply)
                escaped = motes.hdlc(bytes.fromhex(reply["frame"]))[1:-1]
                self.assertIn(escaped, until(radio.read))
                done = run(
                    "wsncrypto", "deframe", "--keys", site.keys, "--hex", "--json", "-", stdin=reply["frame"].encode()
                )
                self.assertEqual(json.loads(done.stdout)["payload"], b"open the door".hex())


if __name__ == "__main__":
    unittest.main()
