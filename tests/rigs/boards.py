"""The boards that we imitate with qemu, and how to build for them. Needs a Debian host."""

import fcntl
import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("WSN_RIG_CACHE", Path.home() / ".cache/wsncrypto"))
BUILDS = Path(os.environ.get("WSN_RIG_BUILDS", SOURCE / "build-rigs"))
RELEASE = platform.freedesktop_os_release().get("VERSION_CODENAME", "")
LIBRARIES = (
    *("libc6-dev", "libgcc-s1", "libsodium-dev", "libssl-dev", "libcmocka-dev", "libjansson-dev"),
    *("libpcap-dev", "libsqlite3-dev", "libsystemd-dev", "libmosquitto-dev", "libgpiod-dev"),
)


@dataclass(frozen=True)
class Target:
    """A Debian architecture. We build as Debian does, for its oldest CPU: the library finds the rest at run time."""

    arch: str
    triplet: str
    family: str
    qemu: str
    flags: tuple[str, ...] = ()

    def library_folders(self, root: Path) -> list[Path]:
        return [root / prefix / self.triplet.replace("i686", "i386") for prefix in ("usr/lib", "lib")]


@dataclass(frozen=True)
class Board:
    target: Target
    cpu: str
    has: tuple[str, ...] = ()  # compiler flags whose instructions must run
    lacks: tuple[str, ...] = ()  # and those whose instructions must trap

    def emulator(self, root: Path) -> list[str]:
        return [self.target.qemu, "-cpu", self.cpu, "-L", str(root)]


I386 = Target("i386", "i686-linux-gnu", "x86", "qemu-i386")
# Debian's armhf needs ARMv7, so a Pi 1 is tested with the soft-float ABI.
ARMV6 = ("-marm", "-march=armv6kz", "-mtune=arm1176jzf-s", "-mfpu=vfp", "-mfloat-abi=softfp")
ARMEL = Target("armel", "arm-linux-gnueabi", "arm", "qemu-arm", ARMV6)
ARMHF = Target("armhf", "arm-linux-gnueabihf", "arm", "qemu-arm")
ARM64 = Target("arm64", "aarch64-linux-gnu", "aarch64", "qemu-aarch64")
S390X = Target("s390x", "s390x-linux-gnu", "s390x", "qemu-s390x")

NEON = "-march=armv7-a -mfpu=neon"
CRYPTO32 = "-march=armv8-a -mfpu=crypto-neon-fp-armv8"
CRYPTO64 = "-march=armv8-a+crypto"
BOARDS = {
    "edison": Board(I386, "Westmere,+movbe,+rdrand,check=off", has=("-maes",), lacks=("-mavx",)),
    "atom": Board(I386, "n270,check=off", has=("-mssse3",), lacks=("-maes", "-mavx")),
    "pi1": Board(ARMEL, "arm1176", lacks=(NEON,)),
    "pi2": Board(ARMHF, "cortex-a7", has=(NEON,), lacks=(CRYPTO32,)),
    "pi5-32": Board(ARMHF, "max", has=(NEON, CRYPTO32)),
    # qemu 7.2 has no switch for the crypto extensions; this one removes them and leaves NEON running.
    "pi4": Board(ARM64, "cortex-a53,neon=off,vfp=off", has=("-march=armv8-a",), lacks=(CRYPTO64,)),
    "pi5": Board(ARM64, "cortex-a76", has=(CRYPTO64,)),
    "s390x": Board(S390X, "qemu"),
}


def quietly(*command: str | Path) -> None:
    """Runs a step whose output matters only if it fails."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode:
        sys.exit(f"{done.stdout}\nfailed: {' '.join(map(str, command))}")


def mirror() -> str:
    """Where this machine's apt gets Debian from."""
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", f"Codename: {RELEASE}", "Created-By: Packages"]
    found = subprocess.check_output([*query, "Origin: Debian"], text=True).split()
    return found[0] if found else sys.exit("apt knows no Debian mirror: run `apt-get update`, on Debian")


def sysroot(target: Target, packages: Sequence[str] = LIBRARIES, release: str = RELEASE) -> Path:
    """The packages unpacked for the target, once for all checkouts."""
    include = ",".join(packages)
    root = CACHE / f"{target.arch}-{hashlib.sha256((release + include).encode()).hexdigest()[:8]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(root.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not root.exists():
            print(f"unpacking Debian's {target.arch} libraries into {root}", file=sys.stderr)
            part = root.with_suffix(".part")
            shutil.rmtree(part, ignore_errors=True)
            options = ["--variant=extract", "--skip=check/qemu", "--mode=" + ("chrootless" if os.geteuid() else "root")]
            quietly("mmdebstrap", *options, f"--arch={target.arch}", f"--include={include}", release, part, mirror())
            make_links_relative(part)
            part.rename(root)
    return root


def make_links_relative(root: Path) -> None:
    for link in root.rglob("*"):
        if link.is_symlink() and (to := link.readlink()).is_absolute():
            link.unlink()
            link.symlink_to(os.path.relpath(root / to.relative_to("/"), link.parent))


def compiler(target: Target, root: Path, driver: str = "gcc") -> list[str]:
    return [f"{target.triplet}-{driver}", f"--sysroot={root}", *target.flags]


def cross_file(target: Target, root: Path) -> Path:
    """The emulator takes its CPU from QEMU_CPU, so boards of one architecture share a build."""
    cache = ["ccache"] if shutil.which("ccache") else []
    folders = target.library_folders(root)
    text = f"""\
[binaries]
c = {cache + compiler(target, root)}
cpp = {cache + compiler(target, root, "g++")}
ar = '{target.triplet}-ar'
strip = '{target.triplet}-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['{target.qemu}', '-L', '{root}']

[properties]
sys_root = '{root}'
needs_exe_wrapper = true
pkg_config_libdir = {[str(folder / "pkgconfig") for folder in (*folders, root / "usr/share")]}

[host_machine]
system = 'linux'
cpu_family = '{target.family}'
cpu = '{target.triplet.split("-")[0]}'
endian = '{"big" if target is S390X else "little"}'
"""
    path = root.with_suffix(".ini")
    if not path.exists() or path.read_text() != text:  # A newer file would make Meson configure again.
        path.write_text(text)
    return path


def configure(name: str, *options: str | Path) -> Path:
    """A build folder, made anew if the options or a cross file among them have changed, which Meson would ignore."""
    build = BUILDS / name
    stamp = build / "rig-options"
    wanted = "\n".join(option.read_text() if isinstance(option, Path) else option for option in options)
    if not stamp.exists() or stamp.read_text() != wanted:
        shutil.rmtree(build, ignore_errors=True)
        quietly("meson", "setup", build, SOURCE, *options)
        stamp.write_text(wanted)
    return build


def cross_build(target: Target) -> Path:
    return configure(target.arch, "--cross-file", cross_file(target, sysroot(target)), "-Dwerror=true", "-Ddebug=false")


def tests_matching(build: Path, pattern: str) -> list[str]:
    """Meson takes no patterns before version 1.2."""
    quietly("ninja", "-C", build, "build.ninja")
    tests = json.loads((build / "meson-info/intro-tests.json").read_text())
    return [test["name"] for test in tests if re.fullmatch(pattern, test["name"])] or sys.exit(f"no test is {pattern}")


def plugin() -> Path:
    """qemu_plugin.c, built for the machine that runs qemu."""
    source, library = SOURCE / "tests/rigs/qemu_plugin.c", BUILDS / "qemu_plugin.so"
    if not library.exists() or library.stat().st_mtime < source.stat().st_mtime:
        quietly("cc", "-O2", "-shared", "-fPIC", source, "-o", library)
    return library


def i386_loader(root: Path) -> list[str]:
    """The prefix that runs an i686 program on an x86-64 host's own CPU."""
    return [str(root / "lib/ld-linux.so.2"), "--library-path", ":".join(map(str, I386.library_folders(root)))]
