"""Makes the .c and .h files of a firmware that has some algorithms and frame formats."""

import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from . import LIB, SOURCE, Trouble, output_of
from .catalogue import Algorithm, Cipher, ciphers, rows
from .merge import Merger

FRAMES = ("native", "ieee802154", "tinysec")
KIND_HEADERS = {"aead": "aead.h", "mac": "mac.h", "hash": "hash.h", "cipher": "hazmat.h"}
MODE_FILES = {
    "ecb": ["hazmat"],
    "ctr": ["hazmat"],
    "cbc": ["hazmat"],
    "ccm_riot": ["ccm"],
    "lettersoup": ["marvin"],
    "gmac": ["gcm", "gmac"],
}
SIGNATURE = "/* wsncrypto for a mote"
SIZE_FIELDS = ("min", "max", "step", "usual")

# A call would need a descriptor's address, and so keep it in RAM.
INLINE_SIZES = """\
#include <stddef.h>
struct wsn_sizes;
static inline __attribute__((always_inline)) _Bool wsn_sizes_allow(const struct wsn_sizes *sizes, size_t len);
"""
HOOK = """
/* The firmware defines this, to encipher one block in place on its radio. */
void wsn_mote_aes128_hook(const uint8_t key[16], uint8_t block[16]);
"""
PREAMBLE = """\
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#ifdef __clang__
#pragma GCC diagnostic ignored "-Winitializer-overrides"
#else
#pragma GCC diagnostic ignored "-Woverride-init"
#endif
"""


@dataclass
class Choice:
    algorithms: list[Algorithm]
    frames: tuple[str, ...] = ()
    aes_hook: bool = False
    compiler: str = "cc"

    def ciphers(self) -> list[Cipher]:
        return list(dict.fromkeys(alg.cipher for alg in self.algorithms if alg.cipher))

    def cipher_descriptor(self, cipher: Cipher) -> str:
        return "wsni_block_aes128_hook" if self.aes_hook and cipher.id == "aes128" else cipher.descriptor

    def has_sole_aead(self) -> bool:
        return [alg.kind for alg in self.algorithms] == ["aead"]

    def headers(self) -> list[Path]:
        names = ["base.h", *KIND_HEADERS.values(), "mote.h"]
        return [SOURCE / "include/wsncrypto" / name for name in names]


def command_of(compiler: str) -> list[str]:
    try:
        return shlex.split(compiler)
    except ValueError as error:
        raise Trouble(f"cannot read --cc {compiler}: {str(error).lower()}") from None


class Sizes:
    """Values that only the compiler knows. Until it has been asked, each is 0."""

    def __init__(self) -> None:
        self.values: dict[str, int] = {}

    def __call__(self, expression: str) -> int:
        return self.values.setdefault(expression, 0)

    def ask(self, compiler: str, source: str) -> None:
        """Reads them from the assembly, so that a cross compiler can answer."""
        lines = [f'__asm__ volatile("/*size {i} %0*/" : : "i"({value}));' for i, value in enumerate(self.values)]
        # With nothing exported, the compiler drops all the code instead of optimising it.
        source = re.sub(r"^(?!static|typedef|extern)(?=\w[\w *]*\bwsn_\w+\()", "static ", source, flags=re.M)
        source = re.sub(r"(?:extern |static )?(const struct \w+ (?:wsni_|[A-Z]))", r"static \1", source)
        probe = source + "void wsni_probe(void) {\n" + "\n".join(lines) + "\n}\n"
        flags = ["-std=gnu11", "-O1", "-ffreestanding", "-fno-pic", "-w", "-S", "-o", "-", "-x", "c", "-"]
        found = dict(re.findall(r"size (\d+) [#$]?(\d+)", output_of(*command_of(compiler), *flags, stdin=probe)))
        if len(found) != len(self.values):
            raise Trouble(f"{compiler} does not report sizes as gcc and clang do; leave out --cc")
        self.values = {value: int(found[str(i)]) for i, value in enumerate(self.values)}


@cache
def definitions() -> dict[str, str]:
    """The file of each name that crosses files."""
    found = {cipher.descriptor: f"cipher/{cipher.file}.c" for cipher in ciphers()}
    found |= {f"wsni_cipher_{id}": f"cipher/{file}.c" for id, file in rows("cipher", "STREAM_CIPHER")}
    for folder in ("aead", "hash", "registry", "frame", "mote"):
        for path in sorted((LIB / folder).glob("*.c")):
            for name in re.findall(r"^\w[\w *]*\b(wsni_\w+)(?:\(| =)", path.read_text(), flags=re.M):
                found[name] = f"{folder}/{path.name}"
    return found


def source_files(choice: Choice) -> list[str]:
    files = [definitions()[alg.cipher.descriptor if alg.cipher else alg.descriptor] for alg in choice.algorithms]
    files += [f"registry/{alg.kind}.c" for alg in choice.algorithms]
    files += [f"mote/{frame}.c" for frame in choice.frames]
    files = list(dict.fromkeys(files))
    for file in files:
        for name in re.findall(r"wsni_\w+", (LIB / file).read_text()):
            if definitions().get(name, file) not in files:
                files.append(definitions()[name])
    return files


def engine(choice: Choice, cipher: Cipher, sizes: Sizes) -> str:
    descriptor = choice.cipher_descriptor(cipher)
    key_sizes = ", ".join(str(sizes(f"{descriptor}.info.key.{field}")) for field in SIZE_FIELDS)
    modes = [alg.mode for alg in choice.algorithms if alg.cipher == cipher]
    includes = ["cipher/ciphers.h", "mote/engine.inc"]
    if {"gcm", "gmac", "scm"} & set(modes):
        includes.append("engine/ghash_blocks.h")
    includes += dict.fromkeys(f"mode/{file}.inc" for mode in modes for file in MODE_FILES.get(mode, [mode]))
    return (
        f"#define ENGINE {cipher.id}\n#define BLOCK_SIZE {cipher.block_len}\n#define ENGINE_CIPHER {descriptor}\n"
        f"#define ENGINE_KEY_SIZES {{ {key_sizes} }}\n#define ENGINE_SCHEDULE {sizes(f'{descriptor}.schedule_size')}\n"
    ) + "".join(f'#include "{include}"\n' for include in includes)


def getter(choice: Choice, alg: Algorithm) -> str:
    body = f"return &{alg.descriptor};"
    if choice.has_sole_aead():
        body = "static void *token;\n\n\treturn (const void *)&token;"
    return f"\nconst struct wsn_{alg.kind} *{alg.getter}(void)\n{{\n\t{body}\n}}\n"


def body(choice: Choice, sizes: Sizes) -> str:
    merger = Merger(set(choice.headers()))
    for file in source_files(choice):
        hook = '#include "mote/aes_hook.inc"\n' if choice.aes_hook and file == "cipher/aes_table.c" else ""
        merger.add(file, (LIB / file).read_text() + hook)
    for cipher in choice.ciphers():
        merger.add(f"{cipher.id} modes", engine(choice, cipher, sizes))
    text = PREAMBLE
    if not any(cipher.id in ("aes192", "aes256") for cipher in choice.ciphers()):
        text += "#define AES_TABLE_MAX_KEY_LEN 16\n"
    if choice.has_sole_aead():
        text += f"#define SOLE_AEAD {choice.algorithms[0].descriptor}\n"
    # Within one file these need no linkage, and without it the compiler inlines and specialises them.
    text += re.sub(r"^(?!static|extern)(?=\w[\w *]*\bwsni_\w+\()", "static ", merger.text(), flags=re.M)
    return text + "".join(getter(choice, alg) for alg in choice.algorithms)


def measures(choice: Choice, alg: Algorithm, sizes: Sizes) -> dict[str, int]:
    """What a firmware needs at compile time, by the end of its macro's name."""
    info = f"{alg.descriptor}.base.info"
    key_mem, key_len = sizes(f"{info}.key_mem"), sizes(f"{info}.key.usual")
    if alg.cipher:  # The compiler was asked about a descriptor that did not have its cipher's sizes yet.
        cipher, align = choice.cipher_descriptor(alg.cipher), sizes("KEY_ALIGN") or 1
        schedule = -(-sizes(f"{cipher}.schedule_size") // align) * align
        key_mem += schedule * (1 + sizes(f"{alg.descriptor}.base.has_two_schedules"))
        key_len = key_len or sizes(f"{cipher}.info.key.usual")
    return {
        "KEY_LEN": key_len,
        "NONCE_LEN": sizes(f"{info}.nonce.usual"),
        "TAG_LEN": sizes(f"{info}.tag.usual"),
        "KEY_MEM": key_mem,
        "STATE_MEM": sizes(f"{info}.state_mem"),
    }


def declarations(choice: Choice, alg: Algorithm, sizes: Sizes) -> str:
    known = [(name, size) for name, size in measures(choice, alg, sizes).items() if size]
    macros = "".join(f"#define {alg.getter.upper()}_{name} {size}\n" for name, size in known)
    return f"\nconst struct wsn_{alg.kind} *{alg.getter}(void);\n{macros}"


def header(choice: Choice, sizes: Sizes) -> str:
    text = "".join(re.sub(r"#include <wsncrypto/.*\n", "", path.read_text()) + "\n" for path in choice.headers())
    text += '#ifdef __cplusplus\nextern "C" {\n#endif\n'
    text += HOOK * choice.aes_hook
    text += "".join(declarations(choice, alg, sizes) for alg in choice.algorithms)
    return text + "\n#ifdef __cplusplus\n}\n#endif\n"


def write(choice: Choice, stem: Path) -> dict[Algorithm, dict[str, int]]:
    """Returns each algorithm's measures."""
    sizes = Sizes()
    word_len, align = "sizeof(void *)", "_Alignof(long long)"
    sizes(word_len), sizes(align)
    sizes.ask(choice.compiler, header(choice, sizes) + body(choice, sizes))

    names = " ".join(dict.fromkeys(alg.name for alg in choice.algorithms))
    options = "".join(f" --frames {frame}" for frame in choice.frames) + " --aes-hook" * choice.aes_hook
    licence = re.sub("^ ?", " * ", (SOURCE / "LICENSE").read_text().strip(), flags=re.M).replace(" \n", "\n")
    banner = f"{SIGNATURE}, written by `amalgamate{options} {names}`.\n *\n{licence} */\n"
    source = (
        f'{banner}{INLINE_SIZES}#include "{stem.name}.h"\n\n'
        f"_Static_assert({word_len} <= {sizes(word_len)} && {align} <= {sizes(align)},\n"
        f'\t       "the sizes in this file are for a smaller CPU: run amalgamate with --cc for this one");\n'
    )
    guarded = f"{banner}#ifndef WSNCRYPTO_AMALGAM_H\n#define WSNCRYPTO_AMALGAM_H\n\n{header(choice, sizes)}\n#endif\n"
    stem.parent.mkdir(parents=True, exist_ok=True)
    Path(f"{stem}.h").write_text(guarded)
    Path(f"{stem}.c").write_text(source + body(choice, sizes))
    return {alg: measures(choice, alg, sizes) for alg in choice.algorithms}
