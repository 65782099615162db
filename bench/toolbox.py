#!/usr/bin/env python3
"""Times the wsncrypto program on a whole capture, beside tshark, and with many motes."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from markdown import machine, replace_section

SOURCE = Path(__file__).resolve().parent.parent
KEY = "5d39eac18c809619fc0077d1e34afb21"
KEYS = f"[key net]\nsecret = {KEY}\n"
TSHARK = [
    *["tshark", "-n", "-T", "fields", "-e", "wpan.src64", "-e", "wpan.aux_sec.frame_counter", "-e", "data.data"],
    *(f"--disable-protocol={name}" for name in ("6lowpan", "zbee_nwk", "zbee_nwk_gp", "lwm")),
    f'-ouat:ieee802154_keys:"{KEY}","0","No hash"',
]


@dataclass(order=True)
class Cost:
    seconds: float
    megabytes: float


def measure(command: list[str], runs: int = 5) -> Cost:
    """The peak memory comes from time(1), since a child of this process would start with Python's."""
    costs = []
    for _ in range(runs):
        timed = ["/usr/bin/time", "--quiet", "--format=%M", "--output=memory", *command]
        process = subprocess.Popen(timed, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, result, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(result)
        if process.returncode:
            sys.exit(f"{' '.join(command)} ended with status {process.returncode}")
        costs.append(Cost(usage.ru_utime + usage.ru_stime, int(Path("memory").read_text()) * 1024 / 1e6))
    return min(costs)


def ours(line: str) -> list[str]:
    return ["wsncrypto", *line.split()]


def output(command: list[str]) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def simulate(name: str, frames: int, options: str = "--keys net.keys --motes 1000") -> str:
    output(ours(f"simulate {options} --frames {frames} --size 40 --seed 1 --out pcap:{name}"))
    return name


def whole_job(frames: int) -> Iterator[str]:
    sample = simulate("sample.pcap", 5000)
    records = output(ours(f"deframe --keys net.keys --json {sample}")).splitlines()
    theirs = [line.split("\t")[2] for line in output([*TSHARK, "-r", sample]).splitlines()]
    if theirs != [json.loads(record)["payload"] for record in records]:
        sys.exit("tshark's payloads differ from ours")
    tshark = measure([*TSHARK, "-r", simulate("job.pcap", frames)], runs=1)
    job = measure(ours("deframe --keys net.keys --json job.pcap"))
    longer = measure(ours(f"deframe --keys net.keys --json {simulate('job.pcap', 10 * frames)}"))
    os.remove("job.pcap")
    yield "| 1,000 motes, 40-byte payloads | Seconds | MB | Ratio |\n| --- | ---: | ---: | --- |"
    for name, cost, ratio in (
        (f"tshark, {frames:,} frames", tshark, ""),
        ("`deframe --json`, the same", job, f"{tshark.seconds / job.seconds:.0f}x as fast"),
        ("`deframe --json`, ten times as many", longer, f"{longer.seconds / job.seconds:.1f}x as long"),
    ):
        yield f"| {name} | {cost.seconds:.2f} | {cost.megabytes:.1f} | {ratio} |"


def write_sheet(name: str, motes: int, own_keys: bool) -> str:
    rows = (f"mote-{n},{2**57 + n:016x},{f'{n:032x}' if own_keys else ''}\n" for n in range(motes))
    Path(name).write_text("name,address,key\n" + "".join(rows))
    return name


def many_motes(frames: int) -> Iterator[str]:
    yield "| Key file | Seconds to load | ns a frame, 100 motes sending | All sending | MB |\n| --- |" + " ---: |" * 4
    for motes, own_keys in ((100, False), (100_000, False), (100, True), (100_000, True)):
        sections = output(ours(f"import {write_sheet('motes.csv', motes, own_keys)}"))
        Path("motes.keys").write_text(sections if own_keys else KEYS + sections)
        load = measure(ours(f"deframe --keys motes.keys --json --hex {os.devnull}"))
        cells = []
        for sending in (100, motes):
            capture = simulate("motes.pcap", frames, f"--keys motes.keys --listed --counter 0 --motes {sending}")
            cost = measure(ours(f"deframe --keys motes.keys --json {capture}"))
            cells.append(f"{(cost.seconds - load.seconds) / frames * 1e9:.0f}")
        name = f"{motes:,} motes, {'a key each' if own_keys else 'one key'}"
        yield f"| {name} | {load.seconds:.3f} | {' | '.join(cells)} | {cost.megabytes:.0f} |"


def conditions() -> str:
    engine = json.loads(output(ours("list --json ccm")))[0]["engine"]
    version = output(["tshark", "--version"]).split()[2]
    return f"Measured on {machine()}, engine `{engine}`, with tshark {version}."


def main() -> None:
    tables = {"job": whole_job, "motes": many_motes}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", choices=tables, help="only this one")
    parser.add_argument(
        "--frames", type=int, default=1_000_000, help="the longest capture takes 800 bytes of disk each"
    )
    parser.add_argument("--build", type=Path, default=SOURCE / "build", help="the build folder")
    parser.add_argument("--page", action="store_true", help="write the tables into docs/toolbox.md")
    options = parser.parse_args()
    if options.page and options.table:
        parser.error("--page needs every table")
    subprocess.run(["ninja", "--quiet", "-C", options.build, "cli/wsncrypto/wsncrypto"], stdout=sys.stderr, check=True)
    os.environ["PATH"] = f"{options.build.resolve()}/cli/wsncrypto:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("net.keys").write_text(KEYS)
        chosen = [table for name, table in tables.items() if options.table in (None, name)]
        text = "\n\n".join([conditions(), *("\n".join(table(options.frames)) for table in chosen)])
    print(text)
    if options.page:
        replace_section(SOURCE / "docs/toolbox.md", "figures", text)


if __name__ == "__main__":
    main()
