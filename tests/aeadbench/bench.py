"""What aeadbench's end-to-end tests share."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import support

BRIEF = ["--seconds", "0.02"]
EMULATED = bool(os.environ.get("MESON_EXE_WRAPPER"))


def result(alg, op, size, ad, ns, **more):
    fields = {"alg": alg, "impl": "wsncrypto", "engine": "portable", "op": op, "size": size, "ad": ad}
    return {**fields, "ns": ns, "mean_ns": ns, "ci95_ns": ns / 100, "runs": 5, **more}


def saved_run(results, cpu="Another CPU"):
    return {"format": 1, "machine": {"cpu": cpu, "arch": "armv7l"}, "results": results}


def motes(costs, cpu="msp430"):
    """Results whose cycles are fixed + per_byte * (size + ad / 2), for each algorithm's (fixed, per_byte)."""
    rows = [
        {"cpu": cpu, "alg": alg, "op": op, "size": size, "ad": 8, "cycles": fixed + per_byte * (size + 4), "mhz": 8}
        for alg, (fixed, per_byte) in costs.items()
        for op in ("seal", "open")
        for size in (12, 60, 108)
    ]
    rows.append({"cpu": "cortex-m3", "alg": "ccm-aes128", "op": "seal", "size": 60, "ad": 8, "flash": 1234})
    return {"format": 1, "simulated": True, "results": rows}


def closed_pipe():
    """A pipe whose reader has gone."""
    read_end, write_end = os.pipe()
    os.close(read_end)
    return os.fdopen(write_end, "w")


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, contents):
        path = self.folder / name
        path.write_bytes((contents if isinstance(contents, str) else json.dumps(contents)).encode())
        return path

    def bench(self, *args, status=0, fault=None, **env):
        """Runs aeadbench or, given a fault ("" for none), its copy with faults.c."""
        command = support.program("aeadbench")
        if fault is not None:
            command[-1] = str(support.BUILD / "tests/aeadbench/aeadbench_faulty")
            env["FAULT"] = fault
        command += map(str, args)
        env = {**os.environ, **env}
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, env=env, cwd=self.folder)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def json(self, *args, **options):
        return json.loads(self.bench(*args, "--json", **options).stdout)

    def refused(self, words, *args, **options):
        self.assertIn(words, self.bench(*args, status=2, **options).stderr)

    def assert_within(self, value, expected, share):
        self.assertAlmostEqual(value, expected, delta=abs(expected) * share)


def flags(document):
    return {warning["flag"] for warning in document["warnings"]}
