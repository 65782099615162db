"""The example firmware on a simulated ATmega128, through a pseudo-terminal to the real bridge and a broker."""

import json
import os
import select
import subprocess
import threading
import unittest

import simulated
from bridge import motes
from bridge.harness import Case, needs_broker, until
from support import BUILD
from tools.cpus import ATMEGA128

ADDRESS = "00:12:4b:00:01:02:03:04"
KEYS = (
    f"[network]\nstack = native\n[key farm]\nsecret = {bytes(range(40, 72)).hex()}\n[mote barn]\naddress = {ADDRESS}\n"
)
HEADER_LEN = 13


class Cable:
    """Joins the mote's terminal to the bridge's, and keeps what passes each way."""

    def __init__(self, site):
        self.mote, self.bridge = site.radio("mote-tty"), site.radio("bridge-tty")
        self.up, self.down, self.plugged_in = bytearray(), bytearray(), True
        thread = threading.Thread(target=self.carry)
        thread.start()
        site.cleanup.callback(thread.join)
        site.cleanup.callback(setattr, self, "plugged_in", False)

    def carry(self):
        while self.plugged_in:
            select.select([self.mote.device, self.bridge.device], [], [], 0.05)
            for source, sink, kept in (self.mote, self.bridge, self.up), (self.bridge, self.mote, self.down):
                data = source.read()
                kept.extend(data)
                sink.write(data)

    def counters_sent(self):
        frames = [frame.replace(b"\xdb\xdc", b"\xc0").replace(b"\xdb\xdd", b"\xdb") for frame in self.up.split(b"\xc0")]
        return [int.from_bytes(frame[9:HEADER_LEN], "little") for frame in frames if len(frame) >= HEADER_LEN]


@needs_broker
class Example(Case):
    def setUp(self):
        super().setUp()
        self.site.write("keys", KEYS)
        self.eeprom = self.site.path("eeprom")

    def provision(self, address=ADDRESS, *options):
        env = os.environ | {"PATH": f"{BUILD}/cli/wsncrypto:{os.environ['PATH']}"}
        return simulated.command("example/provision", "--keys", self.site.keys, *options, address, self.eeprom, env=env)

    def power_on(self):
        mote = subprocess.Popen(self.mote_command, stdout=subprocess.DEVNULL)
        self.site.cleanup.callback(mote.wait)
        self.site.cleanup.callback(mote.kill)
        return mote

    def next_reading(self, condition=lambda leds, obeyed: True):
        """Waits for a new reading, and returns its LEDs and count of commands."""
        seen = len(self.readings.poll())

        def found():
            states = [tuple(bytes.fromhex(record["payload"])[2:]) for record in self.readings.poll()[seen:]]
            return next((state for state in states if condition(*state)), None)

        return until(found, "a reading")

    def command(self, leds):
        self.broker.publish("farm-send", json.dumps({"id": f"leds-{leds}", "mote": "barn", "payload": f"{leds:02x}"}))

    def test_readings_and_commands_pass_and_power_cuts_repeat_no_nonce(self):
        self.assertEqual(self.provision().stderr, "")
        cable, self.broker = Cable(self.site), self.site.broker()
        firmware = simulated.make_example("sensor", self.site.folder)
        self.mote_command = [ATMEGA128.simulator(self.site.folder), firmware, self.eeprom, cable.mote.path]
        self.readings = self.broker.subscribe("farm/barn")
        bridge = self.site.start(f"slip:{cable.bridge.path}", "--mqtt-downlink", out=self.broker.url("farm"))

        mote = self.power_on()
        self.assertEqual(self.next_reading(), (0, 0))
        bridge.wait_delivered()
        self.assertTrue(bridge.ask("send", mote="barn", payload="05", counter=0)["ok"])
        self.assertEqual(self.next_reading(lambda leds, obeyed: obeyed), (5, 1))

        for leds in (1, 2, 3):
            mote.kill()
            mote.wait()
            old_commands = bytes(cable.down)
            mote = self.power_on()
            self.assertEqual(self.next_reading(lambda leds, obeyed: not obeyed), (0, 0))
            cable.mote.write(old_commands)
            self.command(leds)
            self.assertEqual(self.next_reading(lambda lit, obeyed, leds=leds: lit == leds), (leds, 1))

        mote.kill()
        mote.wait()
        counters = cable.counters_sent()
        self.assertEqual(counters, sorted(set(counters)))
        self.assertGreater(counters[-1], 3 * 16)
        self.assertEqual({record["verdict"] for record in self.readings.records}, {"ok"})
        self.assertLessEqual(bridge.status()["frames"]["refused"], 3, "only a frame that a cut broke off")
        self.assertEqual(len(motes.slip_transmissions(bytes(cable.down))), 4)

    def test_an_image_has_its_keys_index(self):
        for index, options in (("5", []), ("5", ["--index=5"]), ("any", ["--index=5"])):
            self.site.write("keys", KEYS.replace("[mote", f"index = {index}\n[mote"))
            self.assertEqual(self.provision(ADDRESS, *options).stderr, "")
            self.assertEqual(self.eeprom.read_bytes()[9], 5)
            self.eeprom.unlink()

    def test_no_image_is_made_that_the_gateway_would_refuse(self):
        for setting, options, cause in (
            ("index = 5", ["--index=4"], "another index"),
            ("alg = gcm-aes128", [], "ccm-aes128"),
            ("tag-len = 16", [], "8-byte tag"),
        ):
            self.site.write("keys", KEYS.replace("[mote", f"{setting}\n[mote"))
            self.assertIn(cause, self.provision(ADDRESS, *options).stderr)
            self.assertFalse(self.eeprom.exists())

    def test_provisioning_never_overwrites_an_image(self):
        self.assertIn("not an address", self.provision("barn").stderr)
        self.assertEqual(self.provision("0x00124B0001020304").returncode, 0)
        self.assertEqual(self.eeprom.stat().st_mode & 0o777, 0o600)
        self.assertIn("exists", self.provision().stderr)


if __name__ == "__main__":
    simulated.require(ATMEGA128)
    unittest.main()
