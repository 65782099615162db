"""Joins C translation units into one: inlines their includes, and keeps their private names apart."""

import re
from pathlib import Path

from . import LIB, SOURCE

# Conditions that are the same on every mote. The others stay in the text.
SETTLED = {
    "if __STDC_HOSTED__": False,
    "if !__STDC_HOSTED__": True,
    "if LANES == 1": True,
    "if LANES > 1": False,
    "ifdef WSN_CHECK_SECRETS": False,
    "ifdef WSN_CIPHER_HAS_SIMD": False,
    "ifdef WSN_CIPHER_SIMD": False,
}
# Guarded all the same, these depend on macros of the unit that includes them.
TEMPLATES = re.compile(r"mode/|engine/")
COMMENTS_AND_STRINGS = r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"'
TAG = r"(?:struct|union|enum) \w+"


def locate(include: str) -> Path | None:
    return next((root / include for root in (LIB, SOURCE / "include") if (root / include).is_file()), None)


def settle(text: str) -> list[tuple[str, bool]]:
    """The lines that a mote's compiler may read, each with whether it is sure to."""
    lines = []
    branches: list[bool | None] = []
    for line in text.splitlines(keepends=True):
        directive = re.sub(r"/\*.*", "", line[1:]).strip() if line.startswith("#") else ""
        settled = bool(branches) and branches[-1] is not None
        if directive.startswith("if"):
            branches.append(SETTLED.get(directive))
            if directive in SETTLED:
                continue
        elif directive == "else" and settled:
            branches[-1] = not branches[-1]
            continue
        elif directive.startswith("elif") and settled:
            raise ValueError(f"#{directive} follows a settled condition")
        elif directive == "endif" and branches.pop() is not None:
            continue
        if False not in branches:
            lines.append((line.replace("__STDC_HOSTED__", "0"), None not in branches))
    return lines


def file_scope_names(text: str) -> set[str]:
    """The functions, variables, types and enumerators that the text declares. Tags come with their keyword."""
    text = re.sub(COMMENTS_AND_STRINGS, "", text.replace("\\\n", ""), flags=re.S)
    text = re.sub(r"^#.*|__attribute__\(\(.*?\)\)", "", text, flags=re.M)
    names = set(re.findall(rf"^({TAG}) {{", text, flags=re.M))
    for body in re.findall(r"^enum[\w ]*{(.*?)}", text, flags=re.M | re.S):
        names.update(re.findall(r"(?:^|,)\s*(\w+)", body))
    names.update(
        re.findall(r"^(?:static|typedef|[A-Z]+_INLINE|BLOCK_STEP|MODE_BODY) [\w *]*?\b([a-z]\w*) ?[(\[=;]", text, re.M)
    )
    return names | set(re.findall(r"^} (\w+);", text, flags=re.M))


def rename(text: str, names: set[str], prefix: str) -> str:
    def replace(match: re.Match[str]) -> str:
        keyword, space, name = match[0].rpartition(" ")
        return f"{keyword}{space}{prefix}_{name}" if match[0] in names else match[0]

    return re.sub(rf"{COMMENTS_AND_STRINGS}|(?:\.|->|EXPORTED\()\w+|{TAG}|\w+", replace, text, flags=re.S)


def mode_names(text: str) -> set[str]:
    """Templates paste names together from a mode's, so all that start with it are renamed together."""
    modes = re.findall(r"^#define MODE (\w+)", text, flags=re.M)
    return {name for mode in modes for name in re.findall(rf"\b{mode}(?:_\w+)?\b", text)}


class Merger:
    def __init__(self, already_included: set[Path]) -> None:
        self.shared = set(already_included)
        self.headers: list[str] = []
        self.units: dict[str, str] = {}

    def inline(self, text: str, seen: set[Path], sure: bool = True) -> str:
        """The text with its templates in place. Plain headers go to self.headers, once."""
        out = []
        for line, is_read in settle(text):
            include = re.match(r'#include [<"](.*)[>"]', line)
            path = locate(include[1]) if include else None
            if not include or not path:
                out.append(line)
                continue
            body, guards = re.subn(r"#ifndef (\w+)\n#define \1\n(.*)#endif\n$", r"\2", path.read_text(), flags=re.S)
            if path in self.shared or path in seen:
                continue
            if guards and not TEMPLATES.match(include[1]):
                self.shared.add(path)
                self.headers.append(self.inline(body, set()))
                continue
            if guards and sure and is_read:
                seen.add(path)
            out.append(self.inline(body, seen, sure and is_read))
        return "".join(out)

    def add(self, name: str, text: str) -> None:
        self.units[name] = self.inline(text, set())

    def text(self) -> str:
        out = list(self.headers)
        taken = file_scope_names("".join(out))
        for unit, original in self.units.items():
            names = file_scope_names(original)
            clashes = names & taken
            if clashes:
                clashes |= mode_names(original)
            text = rename(original, clashes, re.sub(r"\W", "_", unit.removesuffix(".c")))
            macros = dict.fromkeys(re.findall(r"^#define (\w+)", text, flags=re.M))
            out += [f"/* ======== {unit} ======== */\n{text}", "".join(f"#undef {name}\n" for name in macros)]
            taken |= names
        return re.sub(r"\n{3,}", "\n\n", "\n".join(out))
