"""The default command, what it trusts, its formats and `compare`."""

import csv
import json
import signal
import statistics
import subprocess
import time
import unittest

import support

from bench import BRIEF, EMULATED, Case, flags, motes, result, saved_run

HAS_OPENSSL = b"no OpenSSL" not in support.run("aeadbench", "--impl", "openssl", "--alg", "").stderr
OURS = ["--impl", "wsncrypto"]


class Sweeps(Case):
    def pick(self, fields, *args):
        return [tuple(row[field] for field in fields.split()) for row in self.json(*args, *BRIEF)["results"]]

    def test_a_result_holds_the_fixed_fields_and_its_own_samples(self):
        document = self.json("--alg", "OCB", "--size", "64", "--runs", "5", *BRIEF)
        ours = document["results"][0]
        self.assertEqual(document["format"], 1)
        self.assertTrue(document["machine"]["cpu"])
        fixed = [ours[name] for name in ("alg", "impl", "op", "size", "ad", "tag_len")]
        self.assertEqual(fixed, ["ocb-aes128", "wsncrypto", "seal", 64, 0, 16])
        self.assertIn(ours["engine"], document["machine"]["engines"])
        self.assertIn(ours["cycles_source"], ["measured", "estimated"])
        samples = ours["samples_ns"]
        self.assertEqual(len(samples), 5)
        self.assert_within(ours["ns"], statistics.median(samples), 1e-5)
        self.assert_within(ours["mean_ns"], statistics.mean(samples), 1e-5)
        self.assertAlmostEqual(ours["ci95_ns"], 2.776 * statistics.stdev(samples) / 5**0.5, delta=ours["mean_ns"] / 1e4)
        self.assertEqual("emulated" in flags(document), EMULATED)

    def test_no_nonce_comes_twice_in_a_run(self):
        done = self.bench("--alg", "ocb", "--runs", 2, "--loops", 300, *OURS, *BRIEF, fault="show-nonces")
        nonces = [line for line in done.stderr.splitlines() if line.startswith("nonce")]
        self.assertGreaterEqual(len(nonces), 600)
        self.assertEqual(len(set(nonces)), len(nonces))

    def test_lists_and_ranges_multiply_out(self):
        got = self.pick("alg size ad", "--alg", "ccm,sha256", "--size", "12:60:24", "--ad", "0", "--ad", "13", *OURS)
        aead = [("ccm-aes128", size, ad) for size in (12, 36, 60) for ad in (0, 13)]
        self.assertEqual(got, aead + [("sha256", size, 0) for size in (12, 36, 60)])

    def test_each_kind_has_its_own_operations(self):
        for alg, ops in {
            "eax": "seal open verify init",
            "gmac-aes128": "mac verify init update final",
            "blake2s": "hash init update final",
            "cbc-aes128": "encrypt decrypt init",
            "trivium": "encrypt decrypt init",
        }.items():
            self.assertEqual(self.pick("op", "--alg", alg, "--op", "all", *OURS), [(op,) for op in ops.split()])
        self.assertEqual(self.pick("kind", "--alg", "blake2s", "--op", "mac", *OURS), [("mac",)])

    def test_block_ciphers_get_whole_blocks_once(self):
        self.assertEqual(self.pick("size", "--alg", "aes128", "--size", "1,16,17", *OURS), [(16,), (32,)])

    def test_engines_batches_and_groups(self):
        engines = self.pick("engine", "--alg", "ccm", "--engine", "all", *OURS)
        self.assertIn(("portable",), engines)
        self.assertEqual(len(engines), len(set(engines)))
        batches = self.pick(
            "alg op batch loops", "--alg", "ccm,cmac,sha256", "--op", "seal,open", "--batch", "7", *OURS
        )
        self.assertEqual([(batch, loops % 7) for _, _, batch, loops in batches], [(7, 0)] * 4)
        self.assertIn(("sha3-256",), self.pick("alg", "--alg", "hash", *OURS))

    def test_peers_agree_and_are_timed_beside_us(self):
        algs = "ccm,gcm-aes256,ocb,chacha20-poly1305,aes128,cbc,ctr,cmac,gmac,hmac-sha256,sha256,sha3-256,blake2s"
        rows = self.json("--alg", algs, "--size", "37", "--ad", "0,13", "--op", "all", *BRIEF)["results"]
        timed = {impl: {row["alg"] for row in rows if row["impl"] == impl} for impl in ("openssl", "libsodium")}
        self.assertEqual(len(timed["openssl"]), len(algs.split(",")) if HAS_OPENSSL else 0)
        self.assertLessEqual({"chacha20-poly1305", "hmac-sha256", "sha256"}, timed["libsodium"])
        ours, *_, peer = [row for row in rows if (row["alg"], row["op"]) == ("sha256", "hash")]
        self.assert_within(peer["ratio"], peer["ns"] / ours["ns"], 1e-5)

    def test_mistakes_are_named(self):
        for words, *args in [
            ("did you mean ocb-aes128", "--alg", "ocb-aes12"),
            ("FIRST:LAST:STEP", "--size", "64:12"),
            ("FIRST:LAST:STEP", "--size", "1:9:0"),
            ("from 0 to 1048576", "--size", "2000000"),
            ("over 10000 values", "--size", "0:1000000"),
            ("too many", "--size", "1:9000", "--ad", "1:9000"),
            ("--size is empty", "--size", ""),
            ("the tag is 5 bytes", "--alg", "ccm", "--tag-len", "5"),
            ("the key is 5 bytes", "--alg", "ccm", "--key-len", "5"),
            ("no engine", "--engine", "steam"),
            ("--op takes", "--op", "shred"),
            ("--impl takes", "--impl", "rot13"),
            ("--format takes", "--format", "xml"),
            ("nothing to time", "--alg", "sha256", "--op", "open"),
            ("64 MiB", "--size", "1000000", "--batch", "1024"),
            ("--seconds", "--seconds", "0"),
            ("cannot write", "--save", self.folder / "no/such.json"),
        ]:
            with self.subTest(args):
                self.refused(words, *args)

    def test_a_failed_command_leaves_the_saved_file_alone(self):
        old = self.write("old.json", "{" * 100000)
        for path in (old, self.folder / "new.json"):
            self.refused("unknown algorithm", "--alg", "nonesuch", "--save", path)
        self.assertEqual([(path, path.stat().st_size) for path in self.folder.iterdir()], [(old, 100000)])
        self.bench("--alg", "ocb", "--runs", "2", "--save", old, *BRIEF)
        self.assertEqual(json.loads(old.read_text())["results"][0]["runs"], 2)

    def test_a_slip_in_an_output_name_loses_no_data(self):
        run = self.write("run.json", saved_run([result("ocb-aes128", "seal", 64, 0, 100)]))
        costs = self.write("motes.json", motes({"ccm-aes128": (1, 1)}))
        trace = self.write("trace.csv", "time_ms,power_mW,marker\n0,1,0\n1,9,1\n2,9,1\n3,1,0\n")
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        for words, *args in [
            ("not a saved run", "energy", "--meter", trace, "--packets", 1, "--save", trace),
            ("not a web page", "report", "--out", run),
            ("is being read", "compare", run, run, "--save", "run.json"),
            ("is being read", "model", "slot", "--motes", costs, "--save", costs),
            ("is being read", "report", run, "--motes", costs, "--save", costs),
            ("the same place", "report", run, "--out", "both", "--save", "both"),
            ("the same place", "report", run, "--out", "both", "--save", "./both"),
            ("use --json", "--from", run, "--save", "-"),
        ]:
            with self.subTest(args):
                self.refused(words, *args)
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)


class Trust(Case):
    def assert_no_figure(self, fault, words, *args):
        document = self.json(*args, *OURS, *BRIEF, fault=fault, status=2)
        self.assertEqual(document["results"], [])
        self.assertIn(words, document["errors"][0]["error"])

    def test_a_wrong_answer_gets_an_error_and_no_figure(self):
        self.assert_no_figure("wrong", "test vector", "--alg", "ocb")
        self.assert_no_figure("wrong", "test vector", "--alg", "ketje", "--op", "init")
        self.assertNotIn("ocb", self.bench("--alg", "ocb", *OURS, *BRIEF, fault="wrong", status=2).stdout)

    def test_accepting_a_forgery_is_a_wrong_answer(self):
        self.assert_no_figure("gullible", "test vector", "--alg", "ccm")

    def test_a_fault_at_the_timed_size_alone_is_caught(self):
        self.assert_no_figure("wrong-at-one-size", "differs", "--alg", "eax", "--size", "77")
        self.assert_no_figure("wrong-at-one-size", "own packets", "--alg", "ocb", "--size", "77", "--op", "open")

    def test_a_mode_without_vectors_is_checked_through_its_cipher(self):
        self.assert_no_figure("wrong-mode", "textbook", "--alg", "ctr-hight")
        self.assert_no_figure("wrong-block", "cannot be checked", "--alg", "cmac-hight")

    def test_a_failure_while_timing_gives_no_figure(self):
        self.assert_no_figure("fails-later", "while it was being timed", "--alg", "ocb", "--runs", "50")

    def test_others_keep_their_figures(self):
        document = self.json("--alg", "ocb,sha256", *OURS, *BRIEF, fault="wrong", status=2)
        self.assertEqual([row["alg"] for row in document["results"]], ["sha256"])

    def test_a_slowdown_in_mid_run_is_flagged(self):
        document = self.json("--alg", "ocb", "--runs", "150", "--loops", "100", *OURS, *BRIEF, fault="slows")
        self.assertIn("drift", flags(document))
        self.assertIn("drift", document["results"][0]["flags"])

    def test_a_stepped_clock_is_flagged_and_kept_out_of_the_figure(self):
        document = self.json("--alg", "ocb", "--runs", "5", "--loops", "1000", *OURS, *BRIEF, fault="step")
        self.assertIn("clock-step", flags(document))
        self.assertTrue(all(0 < ns < 1e8 for ns in document["results"][0]["samples_ns"]))

    def test_ctrl_c_keeps_what_is_done(self):
        command = support.program("aeadbench") + ["--alg", "ocb", "--seconds", "60", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            self.assertRegex(process.stderr.readline(), r"\d+% done, \d+ s left")
            process.send_signal(signal.SIGINT)
            document = json.loads(process.communicate(timeout=50)[0])
        self.assertEqual((process.returncode, document["interrupted"]), (2, True))
        self.assertGreater(document["results"][0]["ns"], 0)

    def test_a_hang_up_keeps_what_is_done_though_nobody_reads_the_warnings(self):
        run = self.folder / "run.json"
        command = [*support.program("aeadbench"), "energy", "--alg", "ocb", "--seconds", "0.05", "--runs", "600"]
        self.write("power1_input", "1000\n")  # never rises, so there is a warning
        command += ["--sensor", self.folder, "--save", run]
        with subprocess.Popen(
            command,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
        ) as process:
            self.assertIn(b"% done", process.stderr.readline())
            process.stderr.close()
            process.send_signal(signal.SIGHUP)
        document = json.loads(run.read_text())
        self.assertEqual((document["interrupted"], "no-rise" in flags(document)), (True, True))

    def test_a_run_stopped_before_any_result_leaves_the_earlier_one(self):
        run = self.write("run.json", saved_run([result("ocb-aes128", "seal", 64, 13, 9)]))
        earlier = run.read_bytes()
        command = [*support.program("aeadbench"), "--alg", "ocb", "--seconds", "600", "--runs", "2", "--save", run]
        # The signal is ignored until the measurement takes it over.
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN)
        ) as process:
            while process.poll() is None:
                process.send_signal(signal.SIGINT)
                time.sleep(0.01)
            self.assertIn(b"cut short", process.stderr.read())
        self.assertEqual((process.returncode, run.read_bytes()), (2, earlier))


class Formats(Case):
    def show(self, name):
        run = self.write("run.json", saved_run([result('=a_b|c,"<d>&', "seal", 64, 13, 1234.5)]))
        return self.bench("--from", run, "--format", name).stdout

    def test_text_stays_text_in_every_format(self):
        (row,) = csv.DictReader(self.show("csv").splitlines())
        self.assertEqual((row["alg"], row["ns"]), ("'=a_b|c,\"<d>&", "1234.5"))
        self.assertIn(r'| =a\_b\|c,"\<d\>\& | wsncrypto |', self.show("markdown"))
        self.assertIn(
            r"=a\_b\textbar{}c,\texttt{\char34}\textless{}d\textgreater{}\& & wsncrypto &", self.show("latex")
        )
        self.assertRegex(self.show("table"), r"seal +64 +13 +123[45] ")

    def test_latex_keeps_every_row_on_a_page_and_dashes_apart(self):
        run = self.write("run.json", saved_run([result("a---b", "seal", size, 0, 9) for size in range(100)]))
        floats = self.bench("--from", run, "--format", "latex").stdout.split(r"\begin{table}")[1:]
        self.assertEqual([text.count("a-{}-{}-b &") for text in floats], [40, 40, 20])
        self.assertEqual([text.count("algorithm &") for text in floats], [1, 1, 1])
        self.assertEqual([text.count("Measured on") for text in floats], [0, 0, 1])

    def test_a_run_saved_in_format_1_still_opens(self):
        path = support.TESTS / "aeadbench/saved/format-1.json"
        saved = json.loads(path.read_text())["results"]
        shown = csv.DictReader(self.bench("--from", path, "--format", "csv").stdout.splitlines())
        for row, old in zip(shown, saved, strict=True):
            self.assert_within(float(row["ns"]), old["ns"], 1e-5)
        self.assertEqual([row["ratio"] for row in self.json("compare", path, path)["results"]], [1] * len(saved))
        self.assertIn("ocb-aes128", self.bench("model", "star", "--from", path).stdout)
        self.assertIn("modelled", self.bench("energy", "--from", path, "--board", "pi-b").stdout)

    def test_foreign_and_damaged_files_are_named(self):
        good = saved_run([result("ocb-aes128", "seal", 64, 0, 20)])
        self.bench("--from", self.write("bom.json", "\ufeff" + json.dumps(good)))
        for words, contents in [
            ("bad.json:1: not JSON", json.dumps(good)[:-9]),
            ("not a file of results", [1]),
            ("a comparison, not a run", self.json("compare", "bom.json", "bom.json")),
            ("over 8000000 values", "[" + "null," * 8000001),
            ("results of format 2", {**good, "format": 2}),
            ('result 1 has no valid "size"', saved_run([result("ocb-aes128", "seal", -1, 0, 20)])),
        ]:
            self.refused(words, "--from", self.write("bad.json", contents))


class Frames(Case):
    def test_frame_and_deframe_are_the_toolbox_commands(self):
        capture = support.TESTS / "captures/contiki-csma-195.pcap"
        deframe = ["deframe", "--keys", support.SOURCE / "docs/examples/sample.keys", "--json", capture]
        opened = self.bench(*deframe).stdout
        self.assertIn(capture.with_suffix(".expected").read_text().split()[2], opened)
        self.assertEqual(opened, support.run("wsncrypto", *deframe).stdout.decode())
        self.assertIn("--stack", self.bench("frame", "--help").stdout)


class Compare(Case):
    def compare(self, old, new):
        return self.json("compare", self.write("old.json", saved_run(old)), self.write("new.json", saved_run(new)))

    def test_verdicts_follow_the_interval(self):
        old = [result("ocb-aes128", "seal", size, 0, 100) for size in range(5)]
        new = [result("ocb-aes128", "seal", size, 0, ns) for size, ns in enumerate([150, 50, 101, 120])]
        new[3]["ci95_ns"] = 60
        rows = self.compare(old, new)["results"]
        self.assertEqual([row["verdict"] for row in rows], ["slower", "faster", "same", "unclear"])
        # Each mean is within 1% at t(4) = 2.776; equal variances give Welch 8 degrees, t = 2.306.
        self.assert_within(rows[0]["ratio_high"] / 1.5 - 1, 2.306 * 2**0.5 * 0.01 / 2.776, 0.04)

    def test_two_engines_are_paired(self):
        rows = self.compare([result("scm", "open", 9, 0, 90)], [result("scm", "open", 9, 0, 9, engine="neon")])
        self.assertEqual(rows["results"][0]["engine"], "portable to neon")

    def test_runs_with_nothing_in_common_are_refused(self):
        a, b = (self.write(f"{size}.json", saved_run([result("scm", "seal", size, 0, 9)])) for size in (1, 2))
        self.refused("in common", "compare", a, b)


if __name__ == "__main__":
    unittest.main()
