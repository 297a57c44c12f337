"""Replaces, deletes and inserts the members of a type. Each function takes a parsed file and returns its new text."""

import re

from unitycli.formats.csharp.members import Member, TypeBody
from unitycli.formats.csharp.source import newline_of, with_newlines
from unitycli.formats.csharp.syntax import Syntax, descendants, parse
from unitycli.formats.lazy_regex import lazy_regex

_INDENT = re.compile(r"[ \t]*")
_REST_OF_LINE = lazy_regex(r"[ \t]*(?://[^\r\n]*)?(?=\r?\n)")
_COMMENT_LINE = lazy_regex(r"[ \t]*(//.*|/\*.*|\*.*)\s*")


def replace_method(syntax: Syntax, method: Member, replacement: str) -> str:
    """Replaces a method and its attributes. Text that is given flush left gets the method's indentation."""
    before, old, after = _split(syntax, method.start, method.end)
    indent = _own_indent(before)
    new = _trimmed(replacement)
    if indent and _is_flush_left(new) and not _is_flush_left(old):
        new = _reindented(new, indent)
    if indent is not None and new[:1] in " \t":
        before = before.removesuffix(indent)
    if old.count("\r\n") in (0, old.count("\n")):  # where the method mixes line endings, the caller's stand
        new = with_newlines(new, newline_of(old if "\n" in old else before + after))
    if after.partition("\n")[0].strip() and _ends_in_comment(new):
        new += newline_of(before + after)
    return before + new + after


def delete_method(syntax: Syntax, method: Member) -> str:
    """Deletes a method, and its documentation comment, which would otherwise describe the next member."""
    before, _, after = _split(syntax, method.start, method.end)
    indent, rest = _own_indent(before), re.match(r"[ \t]*\r?\n", after)
    if indent is None or rest is None:
        return before + after.lstrip(" \t")
    lines, after = before.removesuffix(indent).splitlines(keepends=True), after[rest.end() :]
    while lines and lines[-1].lstrip().startswith("///"):
        lines.pop()
    following = re.sub(r"\A(?:[ \t]*\r?\n)+", "", after)
    if following.lstrip().startswith(("}", "#endif", "#else", "#elif")):
        while lines and not lines[-1].strip():
            lines.pop()
    elif lines and lines[-1].strip() and not lines[-1].rstrip().endswith("{"):
        following = after  # the blank line still parts its neighbours
    return "".join(lines) + following


def insert_beside(syntax: Syntax, method: Member, text: str, *, after: bool) -> str:
    """Inserts text before or after a method, with a blank line between them."""
    indent = _indent_at(syntax, method.node.start_byte)
    if after:
        return _insert_after(syntax, method.end, text, indent, blank_above=True)
    before, _, rest = _split(syntax, method.start, method.start)
    newline = newline_of(before + rest)
    new = with_newlines(_reindented(text, indent) + "\n\n", newline)
    own_indent = _own_indent(before)
    if own_indent is None:
        return before.rstrip(" \t") + newline + new + indent + rest
    lines = before.removesuffix(own_indent).splitlines(keepends=True)
    at = len(lines)
    while at and _COMMENT_LINE.fullmatch(lines[at - 1]):  # the method's comments stay with it
        at -= 1
    if _leaves_comment_open("".join(lines[at:])):
        at = len(lines)
    return "".join((*lines[:at], new, *lines[at:], own_indent, rest))


def insert_into(syntax: Syntax, part: TypeBody, text: str, *, at_start: bool) -> str:
    """Inserts text as the first or last member of a type, indented like its first member."""
    body = part.node.child_by_field_name("body")
    assert body
    outer = _indent_at(syntax, body.start_byte)
    indent = outer + _indent_unit(syntax)
    has_members = bool(part.members)
    if has_members:
        before_first = syntax.code[: part.members[0].node.start_byte].decode()
        indent = _own_indent(before_first) or indent
    if at_start:
        return _insert_after(syntax, body.start_byte + 1, text, indent, blank_below=has_members, closing_indent=outer)
    last = len(syntax.code[: body.end_byte - 1].rstrip())
    return _insert_after(syntax, last, text, indent, blank_above=has_members, closing_indent=outer)


def _insert_after(
    syntax: Syntax,
    offset: int,
    text: str,
    indent: str,
    *,
    blank_above: bool = False,
    blank_below: bool = False,
    closing_indent: str = "",
) -> str:
    """Inserts text on lines of its own. A comment at the end of the line of `offset` stays on that line."""
    before, _, after = _split(syntax, offset, offset)
    new = "\n" + _reindented(text, indent)
    if blank_above:
        new = "\n" + new
    if blank_below:
        new += "\n"
    if rest := _REST_OF_LINE.match(after):
        before, after = before + rest[0], after[rest.end() :]
    else:
        after = after.lstrip(" \t")
        new += "\n" + (closing_indent if after.startswith("}") else indent)
    return before + with_newlines(new, newline_of(before + after)) + after


def _split(syntax: Syntax, start: int, end: int) -> tuple[str, str, str]:
    return syntax.code[:start].decode(), syntax.code[start:end].decode(), syntax.code[end:].decode()


def _leading(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _own_indent(before: str) -> str | None:
    """Returns the indentation of what follows `before`; None if that does not start a line."""
    line = before.rpartition("\n")[2]
    return line if _INDENT.fullmatch(line) else None


def _indent_at(syntax: Syntax, offset: int) -> str:
    return _leading(syntax.code[syntax.code.rfind(b"\n", 0, offset) + 1 : offset].decode())


def _indent_unit(syntax: Syntax) -> str:
    first = re.search(rb"^(\t| {2,})[\w\[{]", syntax.code, re.MULTILINE)
    return first[1].decode() if first else "    "


def _ends_in_comment(text: str) -> bool:
    return "//" in text.rpartition("\n")[2] and parse(f"class C {{ {text} }}".encode()).has_error


def _leaves_comment_open(lines: str) -> bool:
    """Says whether these lines are the tail of a block comment that starts above them."""
    return lines.count("*/") > lines.count("/*")


def _trimmed(text: str) -> str:
    return re.sub(r"\A\s*\n", "", text).rstrip()


def _is_flush_left(text: str) -> bool:
    return "\n" in text and not _leading(text) and text.rpartition("\n")[2].startswith("}")


def _reindented(text: str, indent: str) -> str:
    """Moves code to `indent`. Directives stay, and so do lines inside a string, whose spaces are part of its value."""
    text = with_newlines(_trimmed(text), "\n")
    in_strings = {
        row
        for node in descendants(parse(f"class C {{ {text}\n}}".encode()))
        if node.type.endswith(("string_literal", "string_expression"))
        for row in range(node.start_point[0] + 1, node.end_point[0] + 1)
    }
    lines = text.split("\n")
    # The first line is often sent without the indentation that the others have; the closing brace shows it.
    closes = len(lines) > 1 and lines[-1].strip() == "}"
    old = _leading(lines[-1] if closes else lines[0])

    def moved(row: int, line: str) -> str:
        if row in in_strings or line.startswith("#") or not line.strip():
            return line
        line = line.removeprefix(old) if row else line.lstrip()
        if "\t" in indent:
            line = _leading(line).replace("    ", "\t") + line.lstrip()
        return indent + line

    return "\n".join(moved(row, line) for row, line in enumerate(lines))
