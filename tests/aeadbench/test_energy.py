"""`aeadbench energy`: meters' traces of known energy, sensors, the marker and power profiles."""

import csv
import json
import random
import unittest

from bench import Case, flags, result, saved_run

PACKETS = 10000
RAPL_RANGE_UJ = 262_143_328_850
HEADER = "Time (s),Current (A),Voltage (V),Marker"
# 0.2 s at 60 mA above idle and 3.3 V, shared among the packets.
KNOWN_UJ = 0.2 * 0.060 * 3.3 / PACKETS * 1e6


def samples(rises=(0.060,) * 5, noise=0.004, hz=2000):
    """(seconds, amps, volts, marker) for loops of 0.2 s between pauses, on 25 mA of idle current."""
    rng = random.Random(7)
    levels = [level for rise in rises for level in (0, rise)] + [0]
    points = [level for level in levels for _ in range(hz // 5)]
    return [(i / hz, 0.025 + rise + rng.gauss(0, noise), 3.3, int(rise > 0)) for i, rise in enumerate(points)]


def trace(header=HEADER, row="{t:.4f},{a:.6f},{v},{m}", points=None):
    rows = [
        row.format(t=t, a=a, v=v, m=m, ms=1e3 * t, ma=1e3 * a, ua=1e6 * a, mw=1e3 * a * v, pin=3.2 * m + a)
        for t, a, v, m in points or samples()
    ]
    return "\n".join([header, *rows]) + "\n"


class Meter(Case):
    def read(self, text, *args):
        return self.json("energy", "--meter", self.write("trace.csv", text), "--packets", PACKETS, *args)

    def assert_known(self, text, *args):
        (row,) = self.read(text, *args)["results"]
        self.assertEqual((row["runs"], row["energy_source"]), (5, "measured by meter"))
        self.assert_within(row["uj"], KNOWN_UJ, 0.01)
        self.assert_within(row["idle_mw"], 25 * 3.3, 0.02)
        self.assert_within(row["total_uj"], KNOWN_UJ * 85 / 60, 0.01)

    def test_a_noisy_trace_of_known_energy_is_within_one_percent(self):
        self.assert_known(trace())

    def test_loops_are_found_without_a_marker(self):
        self.assert_known(trace("time_s,power_mW", "{t},{mw}", samples(noise=0.02, hz=20000)))

    def test_noise_does_not_break_up_a_loop(self):
        (row,) = self.read(trace("time_s,power_mW", "{t},{mw}", samples(noise=0.025)))["results"]
        self.assertEqual(row["runs"], 5)
        self.assert_within(row["mean_ns"], 0.2e9 / PACKETS, 0.01)

    def test_long_pauses_and_many_loops_need_no_marker(self):
        for lead, loops in (100_000, 5), (0, 300), (0, 2000):
            levels = [0] * lead + ([0] * 50 + [0.060] * 50) * loops + [0] * (lead + 50)
            rng = random.Random(7)
            text = "Current (A)\n" + "".join(f"{0.025 + level + rng.gauss(0, 0.002):.5f}\n" for level in levels)
            with self.subTest(lead=lead, loops=loops):
                (row,) = self.read(text, "--volts", 3.3, "--rate", 250)["results"]
                self.assertEqual(row["runs"], loops)
                self.assert_within(row["uj"], KNOWN_UJ, 0.01)

    def test_saved_loops_open_again(self):
        self.read(trace(), "--save", "run.json")
        (row,) = csv.DictReader(self.bench("energy", "--from", "run.json", "--format", "csv").stdout.splitlines())
        self.assert_within(float(row["uj"]), KNOWN_UJ, 0.01)
        (row,) = self.json("energy", "--from", "run.json", "--board", "telosb")["results"]
        self.assert_within(row["total_uj"], 4.8e3 * 0.2 / PACKETS, 1e-3)
        self.assertNotIn("Cycles", self.bench("--from", "run.json").stdout)
        self.assertEqual(self.json("compare", "run.json", "run.json")["results"][0]["ratio"], 1)

    def test_a_profile_is_not_saved_over_measured_energy(self):
        self.read(trace(), "--save", "run.json")
        saved = (self.folder / "run.json").read_text()
        for command in ("energy", "--from"), ("paper", "--from"), ("report",):
            self.refused("would be overwritten", *command, "run.json", "--board", "yun", "--save", "./run.json")
        self.assertEqual((self.folder / "run.json").read_text(), saved)

    def test_files_as_meters_and_spreadsheets_save_them(self):
        titles = "\ufeffBench meter log\nRange: 100 mA;Interval: 0.5 ms\n\n"
        for text, *args in [
            (
                titles
                + trace("Zeit [ms];I [mA];U [V];GPIO", "{ms};{ma};{v};{m}").replace(".", ",").replace("\n", "\r\n"),
            ),
            (trace("Timestamp(ms)\tCurrent(µA)\tD0", "{ms}\t{ua}\t{m}"), "--volts", "3.3"),
            (trace(HEADER + "\n-,-,-,-"),),
            (trace("TIME,MARKER,POWER\ns,V,mW", "{t},{pin},{mw}"),),
            (trace("Time,Channel A,Marker\n(ms),(mA),(V)", "{ms},{ma},{pin}"), "--volts", "3.3"),
            (trace('"Power, mW","Time"', '"{mw}","2026-01-01 23:59:{t:07.4f}"'),),
            (trace("Time milli seconds,Current (M A) channel A,Marker", "{ms},{ma},{m}"), "--volts", "3.3"),
            (trace("Current (mA)", "{ma}"), "--volts", "3.3", "--rate", "2000"),
            (trace("Current (mA)", "{ma:.3f}"), "--volts", "3.3", "--rate", "2000", "--decimal", "."),
            (trace("a,b,c,d"), "--columns", "time_s,current_A,-,marker", "--volts", "3.3"),
        ]:
            with self.subTest(text[:60]):
                self.assert_known(text, *args)

    def test_what_is_ambiguous_or_damaged_is_named(self):
        after_a_long_start_up = [(t + 2 * (t > 0.3), *rest) for t, *rest in samples()]
        for words, text in [
            ("trace.csv:1: the current in column 2 has no unit", trace("Time (s),Current,Voltage (V),Marker")),
            ("has no unit", trace("Time (s),Current (10 mA),Voltage (V),Marker")),
            ("the current in column 2 has no unit", trace("Time (s),Channel A,Voltage (V),Marker")),
            ("the current in column 2 has no unit", trace("Time,Probe A,Voltage,Marker\n(s),(mV),(V),-")),
            ("2 columns could be the current", trace("t (s),I1 (A),I2 (A),Marker")),
            ("--volts", trace("t (s),I (A)", "{t},{a}")),
            ("--rate", trace("P (mW),Marker", "{mw},{m}")),
            ("no header row", "1,2,3\n4,5,6\n"),
            ("no samples", HEADER),
            ('trace.csv:3: the current in column 2 is "OL"', HEADER + "\n0,1,3,0\n1,OL,3,0\n"),
            ("out of all range", HEADER + "\n0,9.9e37,3,0\n"),
            ("backwards", HEADER + "\n1,1,3,0\n0,1,3,0\n"),
            ('the time in column 1 is "0:00:00:01.5"', HEADER + "\n0:00:00:01.5,1,3,0\n"),
            ("need semicolons", HEADER + "\n0,5,1,5,3,0\n"),
            ("one decimal mark", "t (s);P (mW)\n0,5;1.234\n"),
            ("trace.csv:2: every '.' has three digits", "t (ms);P (uW)\n0;23.090\n1;990\n"),
            ('trace.csv:2: the current in column 2 is "n/a"', HEADER + "\n0,n/a,3,0\n1,1,3,0\n"),
            ("no whole loop", trace(points=samples()[:600])),
            ("below zero", trace("t (s),P (mW)", "{t},-{mw}")),
            ("at 0.05 s lasts 0.002 s", trace(points=[(*p[:3], p[3] or int(0.05 <= p[0] < 0.052)) for p in samples()])),
            ("or the shorter ones", trace("t (s),P (mW)", "{t},{mw}", after_a_long_start_up)),
        ]:
            with self.subTest(words):
                self.refused(words, "energy", "--meter", self.write("trace.csv", text), "--packets", 1)

    def test_a_cut_loop_is_left_out_and_flagged(self):
        document = self.read(trace(points=samples()[600:]))
        self.assertEqual((document["results"][0]["runs"], flags(document)), (4, {"cut"}))
        self.assert_within(document["results"][0]["uj"], KNOWN_UJ, 0.01)

    def test_times_that_a_spreadsheet_rounded_are_flagged(self):
        self.assertIn("coarse", flags(self.read(trace(row="{t:.1f},{a:.6f},{v},{m}"))))
        self.assertEqual(flags(self.read(trace(row="{t:.3f},{a:.6f},{v},{m}"))), set())

    def test_loops_go_to_the_jobs_that_took_turns(self):
        rows = [result(alg, "seal", 64, 0, 2e4, loops=PACKETS, samples_ns=[2e4] * 3) for alg in ("scm", "ccm-aes128")]
        run = self.write("run.json", saved_run(rows))
        document = self.json(
            "energy", "--from", run, "--meter", self.write("t.csv", trace(points=samples([0.06, 0.12] * 3)))
        )
        self.assertEqual(flags(document), set())
        self.assert_within(document["results"][0]["uj"], KNOWN_UJ, 0.01)
        self.assert_within(document["results"][1]["uj"], 2 * KNOWN_UJ, 0.01)
        self.refused(
            "5 whole loops, but the run had 6", "energy", "--from", run, "--meter", self.write("t.csv", trace())
        )
        wrong_unit = self.write("t.csv", trace(HEADER.replace("(s)", "(ms)"), points=samples([0.06] * 6)))
        self.assertIn("mismatch", flags(self.json("energy", "--from", run, "--meter", wrong_unit)))


class Live(Case):
    RUN = ["energy", "--alg", "ocb", "--runs", "2", "--seconds", "0.05"]

    def test_the_marker_frames_each_run_once(self):
        done = self.bench(*self.RUN, "--size", "16,32", "--marker", "line", fault="")
        levels = [line[-1] for line in done.stderr.splitlines() if line.startswith("marker")]
        self.assertEqual("".join(levels), "0" + "10" * 4)
        self.refused("cannot drive the marker", *self.RUN, "--marker", "line", fault="stuck-marker")

    def test_a_missing_line_is_named(self):
        self.refused("--marker /nonexistent/gpiochip0:1: ", *self.RUN, "--marker", "/nonexistent/gpiochip0:1")

    def sense(self, name, readings, *args, **options):
        """The file takes one reading at the start, and one at each edge of the marker."""
        mock = {"SENSOR_FILE": str(self.write(name, "")), "READINGS": " ".join(map(str, readings))}
        args = [*self.RUN, *args, "--marker", "line", "--sensor", self.folder, "--json"]
        return self.bench(*args, fault="", **mock, **options)

    def test_a_powercap_counter_may_wrap(self):
        self.write("max_energy_range_uj", f"{RAPL_RANGE_UJ}\n")
        counts = [(RAPL_RANGE_UJ - 800_000 + used) % RAPL_RANGE_UJ for used in (0, 0, 500_000, 500_000, 1_200_000)]
        (row,) = json.loads(self.sense("energy_uj", counts, "--loops", 1000).stdout)["results"]
        self.assertEqual((row["idle_mw"], [round(uj, 2) for uj in row["samples_uj"]]), (0, [500, 700]))

    def test_a_counter_that_is_reset_gives_no_figure(self):
        self.write("max_energy_range_uj", f"{RAPL_RANGE_UJ}\n")
        for name in "energy_uj", "energy1_input":
            done = self.sense(name, [5 * 10**10, 5 * 10**10, 0, 0, 700_000], status=2)
            self.assertIn(f"{name} was reset", done.stderr)
            self.assertEqual(json.loads(done.stdout)["results"], [])
            for path in list(self.folder.iterdir()):  # hwmon's counters have no range
                path.unlink()

    def test_a_powercap_zone_may_have_power_alone(self):
        self.write("power_uw", "2500000\n")
        self.assert_within(self.json(*self.RUN, "--sensor", self.folder)["results"][0]["active_mw"], 2500, 1e-4)

    def test_a_sensor_gives_energy_with_idle_apart(self):
        (row,) = json.loads(self.sense("power1_input", [1_000_000, 3_000_000] * 3).stdout)["results"]
        # The mock changes power with the marker, so the reading at each edge already has the next level.
        self.assertTrue(1000 <= row["idle_mw"] < row["active_mw"] <= 3000, row)
        self.assert_within(row["uj"] / row["total_uj"], 1 - row["idle_mw"] / row["active_mw"], 1e-3)

    def test_current_and_voltage_make_power(self):
        self.write("curr1_input", "200\n")
        self.write("in1_input", "5000\n")
        document = self.json(*self.RUN, "--sensor", self.folder)
        self.assert_within(document["results"][0]["active_mw"], 1000, 1e-4)
        self.assertIn("no-rise", flags(document))

    def test_a_profile_gives_a_figure_labelled_as_modelled(self):
        run = self.write("run.json", saved_run([result("scm", "seal", 64, 0, 10000)]))
        (row,) = self.json("energy", "--from", run, "--board", "Edison")["results"]
        self.assertEqual((row["uj"], row["total_uj"], row["energy_source"]), (2.52, 3.4, "modelled (edison profile)"))
        self.assertIn("modelled", self.bench("energy", "--from", run, "--idle-mw", "1", "--active-mw", "2").stdout)

    def test_a_profile_takes_the_runs_asked_for(self):
        self.assertEqual(self.json(*self.RUN, "--board", "yun")["results"][0]["runs"], 2)

    def test_rows_name_their_key_and_tag_lengths(self):
        rows = [result("eax-curupira2", "seal", 64, 0, 9, key_len=key_len, tag_len=8) for key_len in (12, 24)]
        run = self.write("run.json", saved_run(rows))
        for command in ("energy", "--board", "yun", "--from", run), ("compare", run, run):
            shown = csv.DictReader(self.bench(*command, "--format", "csv").stdout.splitlines())
            self.assertEqual([(row["key_len"], row["tag_len"]) for row in shown], [("12", "8"), ("24", "8")])

    def test_mistakes_are_named(self):
        (self.folder / "powercap").mkdir()
        for words, *args in [
            ("name a source",),
            ("only one source", "--board", "edison", "--sensor", "x"),
            ("--board takes", "--board", "abacus"),
            ("needs --idle-mw", "--active-mw", "5"),
            ("--packets", "--meter", "x.csv"),
            ("no power sensor", "--sensor", self.folder),
            ("no power sensor", "--sensor", self.folder / "powercap"),
            ("holds no number", "--sensor", self.write("power2_input", "high")),
            ("cannot see final", "--alg", "sha256", "--op", "final", "--marker", "x"),
        ]:
            with self.subTest(args):
                self.refused(words, "energy", *args)


if __name__ == "__main__":
    unittest.main()
