"""`aeadbench paper` and `report`."""

import json
import re
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

import support

from bench import BRIEF, EMULATED, Case, closed_pipe, motes, result, saved_run

MEASURED_BY_THE_PAPERS = """aes128 curupira2 trivium grain-v1 cbc-aes128 ctr-aes128 blake2s keccak256 marvin-curupira2
    hmac-sha256 eax-curupira2 ocb-curupira2 lettersoup-curupira2 ketje-sr-v1 hight idea klein64 klein96 lblock led64
    led128 mibs64 mibs80 present80 piccolo80 piccolo128 sea96-bloc simon128-128 speck128-128 twine80 twine128
    cbc-skipjack tinysec gcm-aes128 ccm-aes128 scm-aes128"""
HAS_GNUPLOT = shutil.which("gnuplot")


class Papers(Case):
    def test_quick_paper_and_report_cover_every_algorithm(self):
        run = self.folder / "paper.json"
        self.assertIn("Departure: --quick", self.bench("paper", "--quick", "--save", run).stdout)
        document = json.loads(run.read_text())
        self.assertEqual({row["alg"] for row in document["results"]}, set(MEASURED_BY_THE_PAPERS.split()))
        self.assertEqual({row["runs"] for row in document["results"]}, {5})
        tables = self.json("paper", "--from", run, "--board", "edison")["tables"]
        aes = tables["cipher-init"]["rows"][0]
        self.assertEqual((aes["alg"], aes["edison_us"], aes["edison_uj"]), ("aes128", 7.33, 1.96))
        self.assertIn("modelled", aes["energy_source"])
        ranks = {row["name"]: (row["sky_rank"], row["z1_rank"]) for row in tables["ranking"]["rows"]}
        self.assertEqual((len(ranks), ranks["SPECK128"], ranks["LED128"]), (20, (2, 1), (20, 20)))
        self.assertEqual([row["published_ratio"] for row in tables["tinysec"]["rows"]], [1, 1, 4.7974, 3.1124])
        self.assertEqual([row["mulle_scm_us"] for row in tables["scm-ccm"]["rows"][6:9]], [14039, 4886, 16525])

        page = self.bench("report", run, "--size", "40", "--ad", "9").stdout
        self.assertRegex(page, r"(?s)<h1>Use [a-z0-9-]+</h1>.{0,80}40-byte packets with a 9-byte header")
        self.assertEqual([alg for alg in MEASURED_BY_THE_PAPERS.split() if not re.search(f">{alg}[< ]", page)], [])
        self.assertNotRegex(page, r"<script|<link|src=|href=['\"][^#]")
        self.assertEqual(page.count("<svg"), 5 if HAS_GNUPLOT else 0)

    def test_an_engine_can_be_chosen(self):
        rows = self.json("paper", "jariwala", "--quick", "--engine", "table")["results"]
        self.assertEqual({row["engine"] for row in rows if "aes" in row["alg"]}, {"table"})
        self.refused("no engine", "paper", "--engine", "steam")

    def test_a_saved_run_is_ranked_and_drawn(self):
        times = {"hight": 50, "idea": 10, "led64": 90}
        rows = [result(alg, op, 8, 0, ns) for alg, ns in times.items() for op in ("init", "encrypt")]
        rows += [result("blake2s", "update", size, 0, size) for size in (32, 64)]
        run = self.write("run.json", saved_run(rows))
        ranking = self.json("paper", "shah", "--from", run)["tables"]["ranking"]["rows"]
        self.assertEqual([(row["rank"], row["alg"]) for row in ranking], [(1, "idea"), (2, "hight"), (3, "led64")])
        self.refused("none of these papers", "paper", "mulle", "--from", run)
        self.refused("the papers are", "paper", "003")
        if not EMULATED:
            self.refused("cannot run gnuplot", "paper", "--from", run, "--plots", self.folder, PATH=str(self.folder))
        if HAS_GNUPLOT:
            self.bench("paper", "--from", run, "--plots", self.folder / "plots")
            self.assertIn(
                "blake2s", "".join(ElementTree.parse(self.folder / "plots/hash-update.svg").getroot().itertext())
            )

    def test_blake2s_the_mac_is_not_taken_for_the_hash(self):
        rows = [result("blake2s", "init", 128, 0, ns, kind=kind) for kind, ns in (("mac", 9000), ("hash", 1000))]
        tables = self.json("paper", "--from", self.write("run.json", saved_run(rows)))["tables"]
        self.assertEqual(tables["hash-init"]["rows"][0]["us"], 1)


class Reports(Case):
    def gateway(self, cpu="Another CPU"):
        times = {"ccm-aes128": 300, "ocb-aes128": 100, "gcm-aes128": 102, "ocb-curupira2": 1}
        rows = [result(alg, op, 64, 21, ns) for alg, ns in times.items() for op in ("seal", "open")]
        return self.write("run.json", {**saved_run(rows, cpu), "warnings": [{"flag": "drift", "text": cpu}]})

    def test_the_fastest_recommended_algorithm_is_chosen(self):
        page = self.bench("report", self.gateway()).stdout
        self.assertIn("<h1>Use ocb-aes128</h1>", page)
        self.assertRegex(page, "gcm-aes128</b> comes next.*too close to call")
        self.assertIn("Read these figures with care", page)

    def test_gcm_is_not_offered_for_short_tags(self):
        self.assertIn("gcm-aes128", self.bench("report", self.gateway(), "--tag-len", 12).stdout)
        self.assertNotIn("gcm-aes128", self.bench("report", self.gateway(), "--tag-len", 8).stdout)

    def test_the_mote_decides_when_its_results_are_given(self):
        costs = motes({"ccm-aes128": (8000, 400), "ocb-aes128": (9000, 900), "ocb-curupira2": (1, 1)})
        page = self.bench("report", self.gateway(), "--motes", self.write("motes.json", costs)).stdout
        for words in ["<h1>Use ccm-aes128</h1>", "alone, <b>ocb-aes128</b>", "battery days", "simulated", ">1234<"]:
            self.assertIn(words, page)
        self.assertIn("do not cover are ranked last", page)
        self.assertIn("that the motes' results cover (2 of 3), for", page)

    def test_text_from_a_file_stays_text(self):
        name = "<script>alert(1)</script>"
        costs = self.write("motes.json", motes({"ccm-aes128": (1, 1)}, cpu=name))
        page = self.bench("report", self.gateway(name), "--motes", costs).stdout
        self.assertNotIn("<script", page)
        self.assertIn("&lt;script&gt;", page)

    def test_a_run_on_another_engine_does_not_decide(self):
        args = ["--alg", "ocb", "--ad", 21, "--op", "seal,open", "--impl", "wsncrypto", *BRIEF]
        best = self.json(*args)["results"][0]["engine"]
        self.bench(*args, "--engine", "table", "--save", "run.json")
        page = self.bench("report", "run.json", "--save", "run.json").stdout
        self.assertIn(f"<td>ocb-aes128</td><td>{best}</td>", page)
        saved = json.loads((self.folder / "run.json").read_text())["results"]
        self.assertEqual(sum(row["engine"] == "table" and row["alg"] == "ocb-aes128" for row in saved), 2)

    def test_the_run_is_saved_whole_if_nobody_reads_the_page(self):
        command = [*support.program("aeadbench"), "report", self.gateway(), "--save", self.folder / "new.json"]
        with closed_pipe() as pipe:
            subprocess.run(command, stdout=pipe, timeout=600)
        self.assertEqual(len(json.loads((self.folder / "new.json").read_text())["results"]), 8)

    def test_boards_with_one_cpu_are_different_machines(self):
        run = json.loads(self.gateway().read_text())
        for board in "Zero", "B":
            run["machine"].update(board=board, bits=32, emulator=None)
            self.write(board, run)
        self.bench("report", "Zero", "Zero")
        self.refused("another machine", "report", "Zero", "B")

    def test_another_machine_is_never_measured_here(self):
        self.refused(
            "--size 20 --ad 21 --save", "report", self.gateway(), "--size", "20", "--out", self.folder / "x.html"
        )
        self.assertFalse((self.folder / "x.html").exists())
        self.refused("another machine", "report", self.gateway(), self.write("other.json", saved_run([], "Third")))


if __name__ == "__main__":
    unittest.main()
