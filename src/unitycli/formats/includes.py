"""Reads the files that a shader includes, and the shaders that it names."""

from unitycli.formats.lazy_regex import lazy_regex
from unitycli.formats.mentions import Mention, with_lines, without_comments

INCLUDE = "#include"
# One that some platforms, keywords or sets of packages never reach.
CONDITIONAL_INCLUDE = "conditional #include"

_COMMENT = lazy_regex(r'(?s)("[^"\n]*")|//[^\n]*|/\*.*?(?:\*/|\Z)')
_DIRECTIVE = lazy_regex(r'#[ \t]*(?:(if|endif)|include(?:_with_pragmas)?[ \t]*["<]([^">\n]+))')
_SHADER_NAME = lazy_regex(r'(?i)\b(Shader|Fallback|UsePass)\s+"([^"\n]+)"')


def _code(data: bytes) -> str:
    return without_comments(data.decode(errors="replace"), _COMMENT)


def includes_in(data: bytes) -> list[Mention]:
    """Lists the includes of a shader or of an include file, with `/` between folders."""
    code, depth, found = _code(data), 0, []
    needs_packages = "PackageRequirements" in code
    for match, line in with_lines(_DIRECTIVE.finditer(code)):
        if match[1]:
            depth += 1 if match[1] == "if" else -1
        else:
            form = CONDITIONAL_INCLUDE if depth > 0 or needs_packages else INCLUDE
            found.append(Mention(form, match[2].replace("\\", "/"), line))
    return found


def shader_names_in(data: bytes) -> list[Mention]:
    """Lists a .shader file's own name, whose form is `shader`, and those after `fallback` and `usepass`."""
    found = []
    for match, line in with_lines(_SHADER_NAME.finditer(_code(data))):
        form = match[1].lower()
        found.append(Mention(form, match[2].rpartition("/")[0] if form == "usepass" else match[2], line))
    return found
