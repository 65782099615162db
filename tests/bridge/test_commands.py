"""The configuration, reloading it, status, and the control socket."""

import json
import os
import re
import shlex
import shutil
import subprocess
import unittest

from support import BUILD, SOURCE, program

from bridge import motes
from bridge.harness import Case, names, parse_records

SETTINGS = "state = state\nkeys = keys\nin = udp:127.0.0.1:4000\nout = json:-\n"


class Configuration(Case):
    def check(self, text):
        return self.site.command("check", "--config", self.site.write("bridge.conf", text))

    def test_files_as_people_save_them_mean_the_same(self):
        expected = self.check(SETTINGS).stdout
        self.assertIn("ok: 1 in, 1 out", expected)
        for text in (
            "\ufeff" + SETTINGS.replace("\n", "\r\n"),
            "[Bridge]\n\n" + SETTINGS.replace("\n", "  ; note\n\n\t").replace("state =", "STATE="),
            SETTINGS.replace("= keys", '= "keys"').replace("udp:", "UDP://") + "Write_Budget: 50",
        ):
            self.assertEqual(self.check(text).stdout, expected)

    def test_a_mistake_is_named_with_its_line(self):
        for line, words in (
            ("stat = x", "did you mean state"),
            ("keys = other", "already set on line 2"),
            ("in = udp:127.0.0.1:4000", "given twice"),
            ("in = upd:1", "kind of input"),
            ("in = udp:127.0.0.1:70000", "port from 1 to 65535"),
            ("in = slip:/dev/ttyUSB0,baud=12345", "standard speed"),
            ("in = /dev/ttyUSB0", "a kind, a colon"),
            ("out = mqtt://broker", "a broker and a topic"),
            ("out = mqtt://roof:sesame@broker/farm", "no user or password"),
            ("out = mqtt://sesame@broker/farm", "no user or password"),
            ("out = mqtt://roof:sesame@broker", "no user or password"),
            ("out = mqtt://roof:open/sesame@broker/farm", "no user or password"),
            ("out = mqtt://hub/roof:sesame@broker/farm", "no user or password"),
            ("out =", "no value"),
            ("deliver = some", "data or all"),
            ("address = 1:2:3", "EUI-64"),
            ("write-budget = -1", "write-budget"),
            ("outbox-limit = 0", "outbox-limit"),
            ("mqtt-version = 4", "5 or 3.1.1"),
            ("stack = contiki", "stack"),
            ("[key roof]", "the file that `keys` names"),
        ):
            with self.subTest(line):
                done = self.check(SETTINGS + line)
                self.assertEqual(done.returncode, 2)
                self.assertRegex(done.stderr, f"bridge.conf:5: .*{words}")
                self.assertNotIn("sesame", done.stderr)

    def test_what_is_missing_is_named(self):
        for line, words in (
            ("state = state\n", "state is not set"),
            ("keys = keys\n", "needs keys"),
            ("out = json:-\n", "one `out`"),
        ):
            self.assertIn(words, self.check(SETTINGS.replace(line, "")).stderr)
        self.assertIn("at least one `in`", self.site.refuse("run", "--state", self.site.state))

    def test_files_are_beside_the_configuration_and_options_override_it(self):
        self.site.capture([motes.frame(1, 1), motes.frame(1, 2)])
        config = self.site.write(
            "bridge.conf", "state = state\nkeys = absent\nin = pcap:in.pcap\nout = json:out.json\n"
        )
        self.site.succeed("run", "--config", config, "--keys", self.site.keys)
        self.assertEqual(len(self.site.records()), 2)

    def test_plaintext_is_not_added_to_the_capture_that_is_being_read(self):
        self.site.capture([motes.frame(1, 1)])
        before = self.site.path("in.pcap").read_bytes()
        config = self.site.write("bridge.conf", "state = state\nkeys = keys\nin = pcap:in.pcap\nout = pcap:./in.pcap\n")
        self.assertIn("is being read", self.site.refuse("run", "--config", config))
        self.assertEqual(self.site.path("in.pcap").read_bytes(), before)

    def test_records_are_not_added_to_the_key_file(self):
        self.site.capture([motes.frame(1, 1)])
        config = self.site.write("bridge.conf", "state = state\nkeys = keys\nin = pcap:in.pcap\nout = json:./keys\n")
        self.assertIn("is being read", self.site.refuse("run", "--config", config))

    def test_the_sample_is_sound_and_the_manual_has_every_option(self):
        sample = (SOURCE / "systemd/bridge.conf").read_text().replace("state = /var/lib/wsn-bridge", "state = state")
        self.assertEqual(self.check(sample).stderr, "")
        manual = (SOURCE / "cli/wsn-bridge/wsn-bridge.8").read_text().replace("\\-", "-")
        for command in "run", "status", "send":
            for option in re.findall(r"^ +--([a-z0-9-]+)", self.site.succeed(command, "--help").stdout, re.M):
                self.assertIn(f"--{option}", manual)

    def test_a_bad_reload_keeps_the_old_one_running_and_a_good_one_moves_everything(self):
        site, first, second = self.site, self.site.udp(), self.site.udp()
        text = f"state = state\nkeys = keys\nin = {first.link}\nout = json:out.json\n"
        config = site.write("bridge.conf", text)
        bridge = site.start_with("--config", config)
        for counter, (line, words) in enumerate(
            (
                ("max-motes = many", "bridge.conf:5: "),
                ("out = json:absent/out.json", "No such file"),
                (f"in = {second.link}\nin = zep:{second.port}", "in use"),
                ("reset-line = NO_SUCH_LINE", "reset-line"),
            )
        ):
            site.write("bridge.conf", text + line)
            self.assertIn(words, site.refuse("reload", "--config", config))
            bridge.wait_problem("reload failed")
            first.hear(motes.frame(1, counter))
            site.wait_records(counter + 1)
        site.write(
            "bridge.conf", text.replace(first.link, second.link).replace("out.json", "new.json") + "max-failures=9"
        )
        site.succeed("reload", "--config", config)
        second.hear(motes.frame(1, 3), motes.frame(1, 4))
        bridge.wait_healthy()
        bridge.stop()
        self.assertEqual(len(site.records()), 4)
        self.assertEqual(names(parse_records(site.path("new.json").read_bytes())), [(1, 4)])

    def test_the_guides_example_runs(self):
        [example] = re.findall(r"```sh\n(.*?)```", (SOURCE / "docs/operator.md").read_text(), re.S)
        script = f'bridge() {{ {shlex.join(program("wsn-bridge"))} "$@"; }}\n' + example.replace("wsn-bridge", "bridge")
        environment = os.environ | {"TMPDIR": str(self.site.folder)}
        done = subprocess.run(["sh", "-ec", script], cwd=SOURCE, env=environment, capture_output=True, check=True)
        self.assertEqual(len(parse_records(done.stdout)), 18)

    @unittest.skipUnless(shutil.which("systemd-analyze"), "needs systemd")
    def test_systemd_scores_the_unit_2_or_better(self):
        command = [
            "systemd-analyze",
            "security",
            "--offline=yes",
            "--threshold=20",
            BUILD / "systemd/wsn-bridge.service",
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


class Status(Case):
    def setUp(self):
        super().setUp()
        self.site.write("keys", motes.key_section() + f'[mote barn "1"]\naddress = {motes.address(1)}\n')
        udp = self.site.udp()
        self.bridge = self.site.start(udp.link)
        udp.hear(*(motes.frame(1, counter) for counter in (10, 11, 11, 15)), motes.forged(1, 16))
        self.bridge.wait_judged(5)

    def show(self, *args):
        return self.site.succeed("status", "--state", self.site.state, *args).stdout

    def test_as_json(self):
        status = json.loads(self.show("--json"))
        account = {"received": 5, "accepted": 3, "refused": 2, "waiting": 0, "held": 0}
        self.assertEqual(status["frames"], account | {"reasons": {"duplicate": 1, "bad-mic": 1}})
        [mote] = status["motes"]
        self.assertEqual([mote[name] for name in ("key", "counter", "missed", "refused")], ["roof", 15, 3, 1])
        self.assertEqual(mote["last_frame_time"], int(self.site.wait_records(3)[-1]["time"]))

    def test_as_a_table(self):
        table = self.show()
        self.assertIn("5 frames received: 3 accepted, 2 refused (1 duplicate, 1 bad-mic), 0 waiting", table)
        self.assertRegex(table, r'\nbarn "1" +[-\d]{10} [:\d]{8} +roof +15 +3 +3 +1 +yes\n')

    def test_as_prometheus_text(self):
        lines = self.show("--prometheus").splitlines()
        for line in lines:
            self.assertRegex(line, r'^(# (HELP|TYPE) \w+ .+|\w+(\{\w+="([^"\\]|\\["\\n])*"\})? [-+.e\d]+)$')
        self.assertIn('wsn_bridge_mote_counter{mote="barn \\"1\\""} 15', lines)
        self.assertIn('wsn_bridge_frames_refused_total{reason="bad-mic"} 1', lines)

    def test_check_works_beside_a_running_bridge(self):
        self.assertIn("in use", self.site.succeed("check", *self.site.options("udp:1")).stdout)

    def test_the_socket_survives_rude_clients(self):
        self.assertEqual((self.site.state / "control").stat().st_mode & 0o777, 0o600)
        for _ in range(40):
            self.site.cleanup.enter_context(self.bridge.connect()).sendall(b'{"command": ')
        with self.bridge.connect() as client:
            client.sendall(b"x" * 20_000)
        with self.bridge.connect() as client, client.makefile() as replies:
            client.sendall(b'nonsense\r\n{"command": "reset", "id": 4}\n{"command": "status"}\r\n')
            answers = [json.loads(replies.readline()) for _ in range(3)]
        self.assertEqual([answer["ok"] for answer in answers], [False, False, True])
        self.assertEqual((answers[1]["id"], answers[1]["error"]), (4, "no reset-line is configured"))


if __name__ == "__main__":
    unittest.main()
