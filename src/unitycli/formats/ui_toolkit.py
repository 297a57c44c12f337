"""Reads the files that UXML and USS name."""

from html import unescape

from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.mentions import Mention, with_lines, without_comments

# A style sheet or a template, without which the file does not import.
IMPORT = "import"
# An image, a font or a cursor.
URL = "url"
# A path below a Resources folder.
RESOURCE = "resource"

_USS_COMMENT = lazy_regex(r'(?s)("[^"\n]*")|/\*.*?(?:\*/|\Z)')
_UXML_COMMENT = lazy_regex(r"(?s)(\A\Z)|<!--.*?(?:-->|\Z)")
_USS_VALUE = lazy_regex(
    r"""(@import\s+)?(?:\b(url|resource)\(\s*+|(?<=@import ))(?:"([^"\n]*)"|'([^'\n]*)'|(?<=\()([^()\s]+)(?=\s*\)))"""
)
_ELEMENT = lazy_regex(r"""<(?:[\w.]+:)?([\w.]+)((?:[^<>"']|"[^"]*"|'[^']*')*+)""")
_ATTRIBUTE = lazy_regex(r"""(?<![\w-])([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")


def files_in_uss(text: str) -> list[Mention]:
    """Lists each `@import`, `url()` and `resource()` of a style sheet."""
    found = []
    for match, line in with_lines(_USS_VALUE.finditer(without_comments(text, _USS_COMMENT))):
        form = IMPORT if match[1] else URL
        if value := match[3] or match[4] or match[5]:
            found.append(Mention(RESOURCE if match[2] == "resource" else form, value, line))
    return found


def files_in_uxml(text: str) -> list[Mention]:
    """Lists a document's style sheets and templates, the files in its inline styles, and assets in attributes."""
    found = []
    for element, line in with_lines(_ELEMENT.finditer(without_comments(text, _UXML_COMMENT))):
        is_import = element[1] in ("Style", "Template")
        for name, double_quoted, single_quoted in _ATTRIBUTE.findall(element[2]):
            value = unescape(double_quoted or single_quoted)
            if name == "style":
                found += [Mention(each.form, each.text, line) for each in files_in_uss(value)]
            elif is_import and value and name in ("src", "path"):
                found.append(Mention(IMPORT if name == "src" else RESOURCE, value, line))
            elif value.startswith("project:"):
                found.append(Mention(URL, value, line))
    return found
