"""`aeadbench model`, on cases worked by hand from the papers' equations."""

import unittest

from bench import Case, motes, result, saved_run


class Models(Case):
    def rows(self, table, *args):
        return self.json("model", *args)["tables"][table]["rows"]

    def test_slot_rate_and_energy_of_a_worked_case(self):
        typed = ["slot", "--sec-us", "1000,1100,300,344", "--slots", "2", "--slotframe", "100"]
        power = ["--idle-mw", "1", "--active-mw", "10", "--tx-mw", "50", "--rx-mw", "60"]
        rows = self.rows("slot", *typed, *power)
        self.assertEqual([row["slot_us"] for row in rows], [6656] + [9400] * 7)
        self.assertEqual([row["application_bits"] for row in rows], [568, 520, 488, 424, 552, 520, 488, 424])
        usual = rows[5]
        self.assertEqual((usual["name"], usual["tx_offset_us"], usual["tx_ack_delay_us"]), ("ENC-MIC-32", 1000, 1400))
        self.assert_within(usual["rate_bit_s"], 2 * 520 / (100 * 0.0094), 1e-6)
        self.assert_within(usual["sender_uj"], 13.44 + 8.056 + 212.8 + 144, 1e-6)
        self.assert_within(usual["receiver_uj"], 14 + 8 + 120 + 255.36, 1e-6)

    def test_published_slots_stand_beside_ours(self):
        rows = self.rows("slot-published", "slot", "--seal-us", "586")
        expected = [("published", 88), ("published", 25), ("published", 9), ("modelled", 9)]
        self.assertEqual([(row["source"], row["slot_ms"]) for row in rows], expected)

    def test_motes_timings_are_fitted_to_each_frame(self):
        path = self.write("motes.json", motes({"ccm-aes128": (8000, 400)}))
        rows = self.rows("slot", "slot", "--motes", path)
        self.assertEqual({row["platform"] for row in rows}, {"msp430 (simulated)"})
        self.assert_within(rows[5]["sec1_us"], (8000 + 400 * (98 + 23 / 2)) / 8, 1e-6)
        self.assert_within(rows[3]["sec2_us"], (8000 + 400 * 109 / 2) / 8, 1e-6)
        self.assert_within(rows[5]["sec4_us"], (8000 + 400 * 27 / 2) / 8, 1e-6)

    def test_a_header_cost_is_fitted_where_the_run_shows_it(self):
        rows = [result("scm-aes128", "seal", s, a, 1000 * (5 + 2 * s + 3 * a)) for s, a in [(10, 0), (50, 0), (50, 20)]]
        rows.append(result("scm-aes128", "seal", 20, 0, 9e6, engine="table"))
        (_, scm) = self.rows("star", "star", "--from", self.write("run.json", saved_run(rows)), "--size", 30, "--ad", 7)
        self.assert_within(scm["open_us"], 5 + 60 + 21, 1e-6)

    def test_the_star_gives_every_published_count_within_a_tenth(self):
        table = self.json("model", "star", "--seal-us", "1")["tables"]["star-published"]
        published = {"plain": [160, 159, 160, 155], "CCM": [84, 84, 84, 85], "SCM": [157, 157, 155, 156]}
        self.assertEqual([row["alg"] for row in table["rows"]], list(published))
        for row in table["rows"]:
            for count in published[row["alg"]]:
                self.assert_within(row["received"], count, 0.1)
        self.assertIn("fitted", table["notes"][0])

    def test_a_busy_sink_takes_every_third_packet(self):
        star = ["star", "--sources", 4, "--rate", 10, "--kbit", 250, "--overhead-us", 1000]
        plain, slow = self.rows("star", *star, "--seal-us", 100, "--open-us", 59000)
        self.assertEqual((plain["received"], plain["dropped"]), (200, 0))
        self.assert_within(slow["received"], 200 / 3, 1e-6)

    def test_a_chain_of_a_worked_case(self):
        chain = ["chain", "--relays", 3, "--size", 76, "--ad", 8, "--kbit", 100, "--overhead-us", 500]
        _, row = self.rows("chain", *chain, "--seal-us", 2000, "--open-us", 2500, "--verify-us", 1500)
        self.assertEqual((row["packets_s"], row["latency_ms"]), (25, 43))  # 2 + 4 * 8 + 3 * 2 ms, then 3 at the sink

    def test_line_and_grid_of_a_worked_case(self):
        radio = ["--size", 76, "--ad", 8, "--kbit", 800, "--tx-mw", 50, "--rx-mw", 40]  # 1 ms on the air
        node = [
            "--seal-us",
            1000,
            "--open-us",
            2000,
            "--idle-mw",
            0.01,
            "--active-mw",
            5.01,
        ]  # 55 to send, 50 to receive
        network = ["--nodes", 4, "--reach", 2, "--rows", 2, "--period", 15.5, "--battery-mah", 100]
        tables = self.json("model", "line", "grid", *radio, *node, *network)["tables"]
        line, grid = tables["line"]["rows"][1], tables["grid"]["rows"][1]
        self.assertEqual((line["node_uj"], line["network_uj"]), (155, 4 * 55 + 5 * 50))
        self.assertEqual((grid["node_uj"], grid["network_uj"]), (205, 8 * 55 + 11 * 50))
        self.assert_within(line["days"], 300 / 0.02 / 24, 1e-6)
        self.assert_within(line["forwarding_days"], 300 / (0.01 + (55 + 3 * 100) / 15500) / 24, 1e-6)

    def test_a_node_that_cannot_keep_up_gets_no_battery_life(self):
        row = self.rows("line", "line", "--seal-us", 1e6, "--board", "telosb", "--period", 1)[1]
        self.assertEqual((row.get("days"), row["note"]), (None, "too slow for the period"))

    def test_with_no_timings_this_machine_is_measured(self):
        tables = self.json("model", "--alg", "ccm,lettersoup", "--size", 60, "--ad", 60)["tables"]
        self.assertEqual(len(tables["slot"]["rows"]), 8)
        self.assertEqual(len(tables["star"]["rows"]), 3)
        telosb = tables["line"]["rows"][-1]
        self.assertEqual(telosb["platform"], "TelosB (published)")
        self.assert_within(telosb["crypto_uj"], 3 * 14.86 * 4.765, 1e-6)

    def test_only_a_tag_that_the_algorithm_takes_goes_on_the_air(self):
        tag_lens = {"ocb-aes128": 13, "ccm-aes128": 14, "chacha20-poly1305": 16, "ocb-curupira2": 12}
        run = self.write("run.json", saved_run([result(alg, "seal", 64, 21, 9) for alg in tag_lens]))
        document = self.json("model", "line", "--from", run, "--alg", ",".join(tag_lens), "--tag-len", 13, "--nodes", 1)
        plain, *rows = document["tables"]["line"]["rows"][:5]
        uj_a_byte = 60 * 8 / 250
        self.assertEqual({row["alg"]: round((row["node_uj"] - plain["node_uj"]) / uj_a_byte) for row in rows}, tag_lens)

    def test_mistakes_are_named(self):
        path = self.write("motes.json", motes({"scm": (1, 1)}))
        for words, *args in [
            ("the models are", "ring"),
            ("four times", "--sec-us", "1,2,3"),
            ("need --seal-us", "--open-us", "3"),
            ("typed time", "--seal-us", "-3"),
            ("above 0", "--period", "0"),
            ("--slotframe", "--slots", "200"),
            ("no cycles for cortex-m3", "--motes", path, "--cpu", "cortex-m3"),
            ("needs ccm-aes128", "slot", "--motes", path),
            ("with --motes", "--from", path),
        ]:
            with self.subTest(args):
                self.refused(words, "model", *args)


if __name__ == "__main__":
    unittest.main()
