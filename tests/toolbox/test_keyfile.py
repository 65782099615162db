"""Key files as people type them, and as `import` makes them."""

import unittest

from toolbox import CAPTURES, EMULATED, KEY, MOTE, OTHER_KEY, ToolboxTest, as_expected, capture, expected, network

CLEAN = f"""[network]
stack = contiki-csma
min-level = 5

[key roof]
secret = {KEY}
index = 2

[mote barn 7]
address = {MOTE}
short = 0x7c01, 0xcc00
pan = 0xface
"""
SECRET = f"[key a]\nsecret = {KEY}\n"
SHEET = f"name,address,short,pan\nbarn 7,{MOTE},0x7c01,0xface\n"
IMPORTED = f"\n[mote barn 7]\naddress = {MOTE}\nshort = 0x7c01\npan = 0xface\n"

# Frames of c0ffee that version 0.1.0 sealed, and their key files, which have every setting. Never change them.
RELEASED = {
    "499801cefaffff0700160100000001020304032104d262c466fd3ec56c26": """
[network]
stack = ieee802154
min-level = 6
slot-ms = 15
suite-2003 = ccm-64
auth-counters-2003 = no
max-frame = 200
[key a]
secret = 5d39eac18c809619fc0077d1e34afb21
byte-order = reversed-words
index = 3
source = 01020304
use = all
mote = m
[mote m]
address = 00:12:4b:00:01:02:03:04
short = 0x0007
pan = 0xface
readmit-unasked = no
""",
    "49d801cefaffff04030201004b12000d010000002db09430352b6197": """
[network]
stack = thread
[key a]
secret = 5d39eac18c809619fc0077d1e34afb21
sequence = 300
""",
    "000700010000001127220cd60e363982": """
[network]
stack = native
[key a]
secret = 5d39eac18c809619fc0077d1e34afb21
alg = eax-speck64-128
tag-len = 6
allow-weak = yes
""",
}


class KeyFile(ToolboxTest):
    def test_released_key_files_open_their_frames(self):
        for frame, keys in RELEASED.items():
            (record,) = self.deframe(keys, "--hex", "-", stdin=frame, status=0)
            self.assertEqual((record["verdict"], record["payload"]), ("ok", "c0ffee"))

    def test_the_same_file_saved_in_other_ways(self):
        frame = self.frame(CLEAN, "--src", "0xcc00", "--counter", 1)
        wanted = self.deframe(CLEAN, "--hex", "-", stdin=frame)
        self.assertEqual([wanted[0][name] for name in ("verdict", "mote", "key")], ["ok", "barn 7", "roof"])
        forms = [
            "\ufeff" + CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r"),
            CLEAN.strip(),
            "# Farm\n" + CLEAN.replace("\n", "  ; note\n\t"),
            CLEAN.upper().replace("ROOF", "roof").replace("BARN", "barn"),
            CLEAN.replace(" = ", ": ").replace("min-level", "min_level"),
            CLEAN.replace(" = ", "\u00a0=\u00a0"),
            CLEAN.replace("\n", "\u00a0; note\n"),
            CLEAN.replace(KEY, f'"{KEY}"').replace("barn 7", '"barn 7"'),
            CLEAN.replace(KEY, ("," + " " * 20).join(f"0x{byte:02X}" for byte in bytes.fromhex(KEY))),
            CLEAN.replace(MOTE, "0012-4B00-0102-0304").replace("0x7c01, 0xcc00", "7c01\nshort = CC:00"),
            "\n".join(reversed(CLEAN.split("\n\n"))),
        ]
        for form in forms:
            self.assertEqual(self.deframe(form, "--hex", "-", stdin=frame), wanted, form)

    def test_a_no_break_space_keeps_a_number_in_a_name(self):
        keys = f"{SECRET}mote = shed\u00a0#2\n[mote shed\u00a0#2]\naddress = {MOTE}\n"
        self.assertEqual(
            self.verdicts(keys, "--hex", "-", stdin=self.frame(keys, "--src", MOTE, "--counter=1")), ["ok"]
        )

    def test_each_mistake_names_its_line_and_shows_no_key(self):
        mote = f"[mote m]\naddress = {MOTE}\n"
        cases = {
            "": ": there is no [key NAME]",
            KEY: ":1: expected `name = value` or a [heading]; a key goes after",
            f"secret = {KEY}": ":1: secret belongs under a [key NAME]",
            "title = Farm": ":1: expected [network]",
            "[keys a]": ':1: unknown section "keys"; did you mean key?',
            "[key]": ":1: the key needs a name",
            "[key a": ":1: the heading has no closing ]",
            f"[key a] secret = {KEY}": ":1: a heading needs a line to itself",
            "[key a]\n[key b]": ":1: this key has no `secret",
            f"[key a]\nsecrt = {KEY}": ':2: unknown setting "secrt"; did you mean secret?',
            f"[key a]\n{KEY} = 1": ":2: unknown setting; expected secret",
            f"[key a]\nsecret = {KEY[:24]}": ':1: key "a" is 12 bytes',
            f"[key a]\nsecret = {KEY}0": ":2: the secret has an odd number",
            SECRET + f"index = {KEY}": ":3: index takes a whole number from 0 to 255",
            SECRET + f"secret = {OTHER_KEY}": ":3: secret is given twice",
            SECRET + "source = 01": ":3: source takes",
            SECRET + "use = data": ":3: use takes all or beacons",
            SECRET + "byte-order = big": ":3: byte-order takes",
            SECRET + "alg = rot13": ":3: alg takes",
            SECRET + "alg = ocb": ":1: alg and tag-len are for the native stack",
            SECRET + "mote = nobody": ":1: the mote of key",
            SECRET + SECRET: ":3: the key on line 1 has this name too",
            SECRET + "[mote m]": ":3: this mote has no `address",
            SECRET + "[mote m]\naddress = 00:12:4b": ":4: address takes 8 bytes",
            SECRET + "[mote m]\nshort = 0x0001": ":3: this mote needs its long address",
            SECRET + mote + "short = 12": ":5: short takes 16-bit addresses in hex",
            SECRET + mote + mote.replace("[mote m", "[mote n"): ':5: mote "n"',
            SECRET + f"[mote {'m' * 256}]": ":3: the name is longer than 255",
            SECRET + "[mote a\x1b]": ":3: the name has a control character",
            (SECRET + "[mote \u00e9]").encode("latin-1"): ":3: the name is not UTF-8",
            SECRET.encode("utf-16"): ":1: this is UTF-16",
            network("zigbee"): ':2: unknown stack "zigbee"; expected ieee802154, ',
            network("riot", settings="slot-ms = 7,5"): ":3: slot-ms takes milliseconds",
            network("riot", settings="suite-2003 = ctr"): ":3: suite-2003 takes",
            network("native", SECRET + "alg = ketje"): ':4: key "a": the algorithm is graded below',
            network("native", SECRET + "tag-len = 5"): ":4: the tag is 5 bytes",
            "".join(f"[key k{n}]\nsecret = {n:032x}\n" for n in range(9)): ':17: key "k8": 8 other keys',
        }
        for text, words in cases.items():
            with self.subTest(words):
                self.refuses("keys" + words, "deframe", "--keys", self.file(text, "keys"), "--hex", "-")

    def test_a_tinyos_keyfile_opens_tinysec(self):
        keys = self.file("# TinySec Keyfile\n\ndefault 000102030405060708090A0B0C0D0E0F\n", ".tinyos_keyfile")
        frame = "ffff04cb 00000100 1d73f90a2a61e9ca263eea 4e333105"
        for options in (["--key-file", keys, "--stack", "tinysec"], ["--keys", keys]):
            record = self.text("deframe", *options, "--json", "--hex", "-", stdin=frame)
            self.assertIn(f'"replay_checked":false,"payload":"{b"hello world".hex()}"', record)

    @unittest.skipIf(EMULATED, "slow")
    def test_a_file_without_end_is_refused(self):
        self.refuses("past 20000000 lines", "deframe", "--keys", "-", "unread", stdin=b"\n" * 20_000_001)

    def test_a_key_in_place_of_a_path_is_not_repeated(self):
        for option in ("--keys", "--key-file"):
            self.refuses("not a file's name", "deframe", option, KEY, "-")
            self.refuses("not a file's name", "deframe", option, f"{{{KEY}}}", "-")

    def test_many_motes_each_with_its_own_key(self):
        rows = "".join(f"m{n},{n + 2**56:016x},{n:032x}\n" for n in range(5000))
        keys = self.text("import", "-", stdin="name,address,key\n" + rows)
        records = self.deframe(
            keys, "-", stdin=self.simulate(keys, "--listed", "--counter", 0, "--frames", 5000), status=0
        )
        self.assertEqual([(record["mote"], record["key"]) for record in records], [(f"m{n}",) * 2 for n in range(5000)])


class Import(ToolboxTest):
    def test_wiresharks_tables_open_its_captures(self):
        title = "# This file is automatically generated, DO NOT MODIFY.\n"
        addresses = [("7c00", "92b7584a2265b1f5"), ("7c01", "ce613e30d8f16adf"), ("7c02", "1e2feb89414c343c")]
        addresses += [("cc00", "ce613e30d8f16adf"), ("cc01", "1227c4d1c386bbc4")]
        secrets = CAPTURES["contiki-tsch-tap.pcap"][1].split()[4::8]
        tables = {
            "openthread-sim.pcap": [
                self.file(title + '"00112233445566778899aabbccddeeff","1","Thread hash"\n'),
                self.file(title + "".join(f'"0x{short}","0xface",{long}\n' for short, long in addresses)),
            ],
            "contiki-tsch-tap.pcap": [
                "--stack=contiki-tsch",
                self.file(title + "".join(f'"{secret}","{n + 1}","No hash"\n' for n, secret in enumerate(secrets))),
            ],
        }
        for name, arguments in tables.items():
            self.assertEqual(as_expected(self.deframe(self.text("import", *arguments), capture(name))), expected(name))

    def test_the_same_sheet_saved_in_other_ways(self):
        forms = [
            SHEET,
            "\ufeff" + SHEET.replace(",", ";").replace("\n", "\r\n"),
            SHEET.replace(",", "\t"),
            "Motes of the farm,,,\n,,,\n" + SHEET + ",,,\n\n",
            "sep=;\n" + SHEET.replace(",", " ; "),
            '"PAN ID (hex)","Notes","EUI-64","Short Address","Mote"\n'
            f'FACE,"two\nlines, ""quoted""",{MOTE},\'7C01,"barn 7"',
            SHEET.replace(MOTE, '="00124b0001020304"'),
        ]
        for form in forms:
            self.assertEqual(self.text("import", self.file(form)), IMPORTED, form)

    def test_a_name_comes_back_as_it_was(self):
        for name in ("'quoted'", "a ; b", "#1", "\u00e9t\u00e9"):
            keys = self.text("import", "-", stdin=f"name,address,key\n{name},{MOTE},{KEY}\n")
            (record,) = self.deframe(keys, "--hex", "-", stdin=self.frame(keys, "--src", MOTE, "--counter", 1))
            self.assertEqual((record["mote"], record["key"]), (name, name))

    def test_a_column_that_is_left_out_is_named_unless_its_title_may_be_a_key(self):
        notes = self.call("import", "-", stdin=f"address,Floor,{KEY},\u009bJ\n{MOTE}\n").stderr.decode()
        for note in ('column 2, "Floor", is left out', "column 3 is left out", 'column 4, "??J", is left out'):
            self.assertIn(note, notes)

    def test_it_writes_a_private_file_and_never_overwrites(self):
        out = self.folder / "net.keys"
        self.call("import", "--out", out, "-", stdin=SHEET)
        self.refuses("never overwritten", "import", "--out", out, "-", stdin=SHEET)
        self.assertEqual((out.read_text(), out.stat().st_mode & 0o777), (IMPORTED, 0o600))

    def test_each_mistake_names_its_row(self):
        cases = {
            "a,b\n1,2\n": ": this is not Wireshark's",
            "name,address\n": ": there is no row",
            "address,EUI64\n": ":1: columns 1 and 2 both hold the address",
            SHEET + "shed,,,\n": ":3: the row has no address",
            SHEET + "shed,1.23457E+15,,\n": ":3: the spreadsheet rounded this address",
            SHEET + "shed,12400001020304,,\n": ":3: address takes 8 bytes",
            SHEET + f"shed,{MOTE},,\n": ':3: mote "shed"',
            SHEET + "barn 7,0000000000000001\n": ":3: the mote on line 2 has this name too",
            SHEET + "shed,0000000000000001,0x0001,0x0002,0xface\n": ":3: the row has 5 fields",
            SHEET + '"shed,0000000000000001\n': ":3: a quote opens here",
            SHEET + f'"a]\n[key b",{MOTE}\n': ":4: the name has a ]",
            f'"{KEY}","1","ZigBee IP hash"\n': ":1: ZigBee IP",
            f'"{KEY}","1","No hash"\n"{KEY}","1","Thread hash"\n': ":2: Thread keys and others",
            f'"{KEY}","1","Nohash"\n"{KEY}","2","No hash"\n': ":1: expected a key",
            f'"{KEY}","x","No hash"\n': ":1: expected a key",
            '"0x7c00","0xface",92b7584a2265b1f5\n"0x7c01"\n': ":2: expected a short address",
        }
        for text, words in cases.items():
            with self.subTest(words):
                self.refuses("table" + words, "import", "--out", self.folder / "out", self.file(text, "table"))
                self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    unittest.main()
