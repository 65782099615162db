"""`frame` and `derive`: against tshark, at the limits, and with mistakes."""

import hmac
import itertools
import random
import unittest

from toolbox import (
    KEY,
    MOTE,
    OTHER_KEY,
    STACKS,
    THREAD,
    ToolboxTest,
    needs_tshark,
    network,
    packets,
    pcap,
    some,
    tshark,
)

PEER = "00:12:4b:00:0a:0b:0c:0d"
KEYS = network(
    "ieee802154",
    f"[key net]\nsecret = {KEY}\nindex = any\n[mote barn]\naddress = {MOTE}\nshort = 0x0102\n",
    "suite-2003 = ccm-64",
)
ADDRESSES = list(itertools.product((MOTE, "0x0102"), (PEER, "0x0a0b", "none")))


class Frame(ToolboxTest):
    @needs_tshark
    def test_tshark_decrypts_every_form_that_it_supports(self):
        draw, keys = random.Random(1), self.file(KEYS)
        forms = [["--frame-version=0", "--counter=9", "--src", MOTE, "--dst", PEER]]
        for level, mode, nonce in itertools.product(range(1, 8), range(4), ("2006", "2015", "tsch")):
            src, dst = draw.choice(ADDRESSES)
            forms.append(["--level", level, "--key-id-mode", mode, "--key-index", 7, "--src", src, "--dst", dst])
            forms[-1] += ["--asn", draw.getrandbits(40)] if nonce == "tsch" else ["--counter", draw.getrandbits(31)]
            forms[-1] += (
                ["--frame-version=1"]
                if nonce == "2006"
                else draw.choice((["--frame-version=2"], ["--ies=803f"], ["--sequence=none"]))
            )
        written, payloads = [], []
        for form in forms:
            payloads.append(b"\0" + draw.randbytes(draw.randrange(60)))
            link_type, ((_, packet),) = packets(
                self.call("frame", "--keys", keys, "--allow=no-mic", "--pcap=-", *form, stdin=payloads[-1]).stdout
            )
            written.append((0, packet if link_type == 283 else bytes.fromhex("00000c000000010001000000") + packet))
        preferences = [f'-ouat:ieee802154_keys:"{KEY}","{index}","No hash"' for index in (0, 7)]
        preferences += [f'-ouat:802154_addresses:"0x0102","0xabcd",{MOTE.replace(":", "")}']
        preferences += [f"--disable-protocol={name}" for name in ("6lowpan", "zbee_nwk", "zbee_nwk_gp", "lwm")]
        rows = tshark(self.file(pcap(283, written)), ["wpan.key_number", "wpan.fcs_ok", "data.data"], *preferences)
        for form, payload, (key_number, fcs_ok, data) in zip(forms, payloads, rows, strict=True):
            with self.subTest(form=form):
                self.assertEqual((bool(key_number), fcs_ok, data), (True, "1", payload.hex()))

    @needs_tshark
    def test_tshark_decrypts_each_stack_that_it_knows(self):
        for stack, index, key_hash in (("contiki-csma", 0, "No"), ("openwsn", 1, "No"), ("thread", 1, "Thread")):
            out = self.folder / "out.pcap"
            first = "--asn" if stack == "openwsn" else "--counter"
            self.call(
                "frame",
                "--key-file",
                self.file(KEY),
                "--stack",
                stack,
                "--src",
                MOTE,
                first,
                255,
                "--hex",
                "--pcap",
                out,
                stdin="7e33f70161\n7e33f70162\n",
            )
            self.assertEqual(
                tshark(out, ["udp.payload"], f'-ouat:ieee802154_keys:"{KEY}","{index}","{key_hash} hash"'),
                [["61"], ["62"]],
            )

    def test_the_largest_payload_fills_the_frame_and_one_more_byte_is_refused(self):
        keys = self.file(KEYS)
        for level, (src, dst) in some(list(itertools.product(range(8), ADDRESSES))):
            with self.subTest(level=level, src=src, dst=dst):
                addresses = sum({"none": 0, "0x0102": 2, "0x0a0b": 2}.get(address, 8) for address in (src, dst))
                limit = 125 - 5 - addresses - (5 + [0, 4, 8, 16][level & 3] if level else 0)
                command = [
                    "frame",
                    "--keys",
                    keys,
                    "--allow=no-mic",
                    "--level",
                    level,
                    "--src",
                    src,
                    "--dst",
                    dst,
                    "--counter",
                    1,
                ]
                self.assertEqual(len(self.call(*command, stdin=bytes(limit)).stdout), 125)
                self.refuses(
                    f"{limit + 1} bytes, but this frame holds at most {limit}", *command, stdin=bytes(limit + 1)
                )

    def test_the_longest_frame_of_any_radio(self):
        payload = random.Random(1).randbytes(2047 - 24).hex()
        frame = self.frame(KEYS, "--src=barn", "--counter=1", "--max-frame=2047", payload=payload)
        self.assertEqual(len(frame.strip()), 2 * 2047)
        self.assertEqual(self.deframe(KEYS, "--hex", "-", stdin=frame)[0]["payload"], payload)

    def test_each_line_takes_the_next_counter_or_slot_in_every_stack(self):
        for stack in STACKS:
            with self.subTest(stack):
                field, out = "asn" if "tsch" in stack or "openwsn" in stack else "counter", self.folder / "out.pcap"
                src = "0x0007" if "tinysec" in stack else MOTE
                self.frame(
                    network(stack), "--src", src, f"--{field}", 255, "--pcap", out, payload="01\n\n-\n# note\n0203\n"
                )
                opened = [(r["verdict"], r["src"], r[field], r["payload"]) for r in self.deframe(network(stack), out)]
                self.assertEqual(opened, [("ok", src, 255, "01"), ("ok", src, 256, ""), ("ok", src, 257, "0203")])

    def test_it_stops_at_the_last_counter(self):
        done = self.call(
            "frame",
            "--keys",
            self.file(KEYS),
            "--src=barn",
            "--counter=0xfffffffe",
            "--hex",
            stdin="00\n01\n",
            status=2,
        )
        self.assertEqual(len(done.stdout.splitlines()), 1)
        self.assertIn(b":2: the counter is past the last", done.stderr)

    def test_a_motes_own_key_is_chosen_before_the_networks(self):
        keys = (
            f"[key own]\nsecret = {OTHER_KEY}\nmote = {MOTE}\n[key net]\nsecret = {KEY}\nindex = 3\nsource = 01020304\n"
        )
        frames = [
            self.frame(keys, "--counter", n, *options)
            for n, options in enumerate((["--src", MOTE], ["--src", PEER], ["--src", MOTE, "--key=net"]))
        ]
        self.assertEqual(
            [record["key"] for record in self.deframe(keys, "--hex", "-", stdin="".join(frames))], ["own", "net", "net"]
        )
        self.assertIn("150100000001020304" + "03", frames[1])

    def test_a_short_address_has_the_keys_of_the_mote_that_it_stands_for(self):
        own = KEYS + f"[key own]\nsecret = {OTHER_KEY}\nmote = barn\n"
        native = KEYS.replace("ieee802154", "native")
        for keys, options, key in (
            (own, ["--src", PEER, "--dst=0x0102"], "own"),
            (native, ["--src=0x0102"], "net"),
            (native, ["--type=downlink", "--dst=0x0102"], "net"),
        ):
            with self.subTest(options):
                (record,) = self.deframe(keys, "--hex", "-", stdin=self.frame(keys, *options, "--counter=1"))
                self.assertEqual((record["verdict"], record.get("key")), ("ok", key))
        derived = {self.text("derive", "--keys", self.file(native), "--mote", mote, "-") for mote in (MOTE, "0x0102")}
        self.assertEqual(len(derived), 1)

    def test_deframe_finds_the_key_that_it_chooses(self):
        own = f"[key own]\nsecret = {OTHER_KEY}\nmote = barn\n"
        native = KEYS.replace("ieee802154", "native")
        for keys, options, key in (
            (KEYS.replace("any", "any\nsource = 01020304"), ["--src", MOTE], "net"),
            (KEYS + "pan = 0xface\n" + own, ["--src", PEER, "--dst=0x0102"], "own"),
            (native + own, ["--src", PEER, "--dst=barn"], "net"),
            (native + own, ["--type=downlink", "--src=barn", "--dst", PEER], "net"),
            (native + "pan = 0xface\n", ["--src=0x0102", "--pan=0x0001"], "net"),
        ):
            with self.subTest(options):
                (record,) = self.deframe(keys, "--hex", "-", stdin=self.frame(keys, *options, "--counter=1"))
                self.assertEqual((record["verdict"], record.get("key")), ("ok", key))

    def test_it_sends_in_the_receivers_pan(self):
        frame = self.frame(KEYS + "pan = 0xface\n", "--src", PEER, "--dst=barn", "--counter=1")
        self.assertEqual(frame[6:10], "cefa")

    def test_mistakes_are_named(self):
        cases = {
            "--src barn": "needs --counter",
            "--src barn --stack openwsn --counter 1": "needs --asn",
            "--src barn --stack native --asn 1": "is for TSCH",
            "--src 0x9999 --counter 1": "needs the sender's long address",
            "--src barn --counter 1 --level 4": "--allow no-mic",
            "--src barn --counter 1 --type downlink": "has no downlink frames",
            "--src barn --counter 1 --type post": "--type takes",
            "--src barn --counter 1 --type beacon": "too short for this beacon",
            "--src barn --counter 1 --ies 01": "cannot send",
            "--src barn --counter 1 --sequence 256": "--sequence takes",
            "--src barn --counter 1 --pan 123": "--pan takes",
            "--src barn --counter 1 --max-frame 10": "header and MIC alone",
            f"--src barn --counter 1 --key {KEY}": "--key takes the NAME",
            "--src barn --counter 1 --key-source 0102030405": "--key-source takes 4 or 8 bytes",
            "--src barn --counter 1 --stack tinysec": "no long addresses",
            "--counter 1 --stack tinysec": "needs --src",
            "--counter 1 --stack native --type downlink": "needs --dst",
            "--src barn --counter 1 --stack native --level 5": "no --level",
        }
        for line, words in cases.items():
            self.refuses(words, "frame", "--keys", self.file(KEYS), *line.split(), stdin=b"x")
        self.refuses(
            "no frame is over 2047", "frame", "--keys", self.file(KEYS), "--src=barn", "--counter=1", stdin=bytes(40000)
        )

    def test_derive_gives_the_key_that_a_mote_holds(self):
        self.assertEqual(
            self.text("derive", "--keys", self.file(network("thread", THREAD)), "-"),
            "de89c53af382b421e0fde5a9bae3bef0\n",
        )
        command = ["derive", "--key-file", self.file(KEY), "--stack", "native"]
        for direction, options in enumerate(([], ["--downlink"])):
            info = b"wsn-native-0\0ccm-aes128\0" + bytes([16, 8, direction]) + (7).to_bytes(8, "little")
            wanted = hmac.digest(bytes.fromhex(KEY), info + b"\1", "sha256")[:16].hex()
            self.assertEqual(self.text(*command, "--mote", "0x0007", *options, "-"), wanted + "\n")
        self.refuses("name one with --mote", *command, "-")

    def test_derive_never_passes_the_master_key_off_as_a_motes(self):
        for stack in ([], ["--stack", "riot"], ["--stack", "tinysec"]):
            self.refuses("name one with --stack", "derive", "--key-file", self.file(KEY), *stack, "--mote", "7", "-")


if __name__ == "__main__":
    unittest.main()
