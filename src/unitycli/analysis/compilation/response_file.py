"""Reads the compiler's arguments that Unity keeps for an assembly, and admits only those known to be harmless."""

import re
from collections.abc import Iterable

from msgspec import Struct

from unitycli.analysis.compilation.refusal import unsure

_WORD = re.compile(r'(?:"[^"]*"|[^\s"]+)+')
_OPTION = re.compile(r"[-/](\w+)([+-]?)(?::(.*))?")
_PLAIN_VALUE = re.compile(r"[\w.,;=+-]*")
_SHORT_NAMES = {"a": "analyzer", "d": "define", "o": "optimize", "r": "reference", "t": "target", "w": "warn"}
# What becomes of an option. One that is in none of these is refused.
_READS_A_FILE = {"additionalfile", "analyzer", "analyzerconfig", "keyfile", "reference", "ruleset"}
_KEPT = {
    *("checked", "debug", "define", "delaysign", "deterministic", "features", "langversion", "nostdlib", "nowarn"),
    *("nullable", "optimize", "platform", "publicsign", "runtimemetadataversion", "skipanalyzers", "target", "unsafe"),
    *("warn", "warnaserror", "codepage"),
}
# These say where to write or how to print, which is ours to choose.
_DROPPED = {
    *("doc", "errorendlocation", "errorlog", "fullpaths", "generatedfilesout", "nologo", "out", "pathmap", "pdb"),
    *("preferreduilang", "refout", "reportanalyzer", "utf8output"),
}
# Those that change what the compiler accepts, and that Unity passes only when a setting or a csc.rsp asks for them.
_CHOSEN_FLAGS = ("-checked", "-codepage", "-features", "-langversion", "-nowarn", "-nullable", "-unsafe", "-warn")


class ResponseFile(Struct):
    flags: list[str] = []
    defines: list[str] = []
    inputs: list[tuple[str, str]] = []  # the options that read a file, each with its path
    sources: list[str] = []
    has_documentation: bool = False  # then the compiler also checks `///` comments

    def paths(self, option: str) -> list[str]:
        return [path for name, path in self.inputs if name == option]

    def choices(self) -> set[str]:
        """Gives the symbols, options and libraries that a csc.rsp can ask for, in one spelling for comparing."""
        flags = {flag.removesuffix("+") for flag in self.flags if flag.startswith(_CHOSEN_FLAGS)}
        return {*self.defines, *flags, *file_names([*self.paths("reference"), *self.paths("analyzer")])}


def file_names(paths: Iterable[str]) -> set[str]:
    return {path.replace("\\", "/").rpartition("/")[2] for path in paths}


def parse(text: str, name: str) -> ResponseFile:
    """Splits a response file as the compiler does. Nothing reaches the compiler as it was written."""
    parsed = ResponseFile()
    lines = (line for line in text.splitlines() if not line.lstrip().startswith("#"))
    for word in (word.replace('"', "") for line in lines for word in _WORD.findall(line)):
        match = _OPTION.fullmatch(word)
        if match is None and not word.startswith(("-", "@")):
            parsed.sources.append(local_path(word))
            continue
        option, sign, value = match.groups("") if match else ("", "", "")
        option = _SHORT_NAMES.get(option.lower(), option.lower())
        if option in _READS_A_FILE:
            parsed.inputs.append((option, local_path(value)))
        elif option in _KEPT and _PLAIN_VALUE.fullmatch(value):
            parsed.flags.append(f"-{option}{sign}:{value}".removesuffix(":"))
            if option == "define":
                parsed.defines += filter(None, re.split("[,;]", value))
        elif option in _DROPPED:
            parsed.has_documentation |= option == "doc"
        else:
            raise unsure(f"{name} has the compiler option '{word[:100]}', which only Unity may pass on")
    return parsed


def local_path(path: str) -> str:
    """Gives a path with forward slashes. A share is refused: Windows would sign in to its host."""
    path = path.replace("\\", "/")
    if path.startswith(("//", "/??/")) or '"' in path or re.search(r"[\x00-\x1f\x85\u2028\u2029]", path):
        raise unsure(f"the path {path[:200]!r} is on a share, or cannot be given to the compiler")
    return path
