import hashlib
import os
from pathlib import Path

import pytest

from support.projects import REPOSITORY, snapshot
from unitycli.errors import ToolError
from unitycli.formats.csharp import anchors, edits
from unitycli.formats.csharp.members import find_method, type_parts
from unitycli.formats.csharp.source import SourceText
from unitycli.formats.csharp.syntax import Syntax

PATH = "Assets/Scripts/A.cs"
TRICKY = '''namespace N
{
    public partial class A
    {
        string s = "}", t = $"{{{(s == "/*" ? '}' : '{')}", u = @"
#if }""";
        // void Run() {
        /// <summary>Runs.</summary>
        [Obsolete("{")]
        public void Run()
        {
            Run(1); /* } */
        }

        void Run(int a) => Log("é😀");

        void Run(ref int a) { }

        T Get<T>(Dictionary<string, T> from) => default;

#if UNITY_EDITOR
        [ContextMenu("x")]
#endif
        void Menu() { }

#if UNITY_IOS
        void Buzz() { Ios(); }
#else
        void Buzz() { Other(); }
#endif

        class Inner<T>
        {
            protected abstract void Run();
            int after;
        }
    }

    partial class A { void Second() { } }
}
'''


@pytest.fixture
def edit(unity, project):
    def edit(source, *changes, **more):
        (project / PATH).write_bytes(source if isinstance(source, bytes) else source.encode())
        changes = [{"className": "A", **change} for change in changes]
        unity.call("script.apply_edits", name="A", path="Assets\\Scripts", edits=changes, **more)
        data = (project / PATH).read_bytes()
        return data if isinstance(source, bytes) else data.decode()

    return edit


def replace(name, text="void New() { }", **more):
    return {"op": "replace_method", "methodName": name, "replacement": text, **more}


def refusal(call, *args, **named):
    with pytest.raises(ToolError) as caught:
        call(*args, **named)
    return caught.value


@pytest.mark.parametrize(
    ("change", "old"),
    [
        (
            replace("Run()"),
            '[Obsolete("{")]\n        public void Run()\n        {\n            Run(1); /* } */\n        }',
        ),
        (replace("Run(int)"), 'void Run(int a) => Log("é😀");'),
        (replace("Run( ref int a )"), "void Run(ref int a) { }"),
        (replace("Get<T>(Dictionary<string,T>)"), "T Get<T>(Dictionary<string, T> from) => default;"),
        (replace("Buzz", line=29), "void Buzz() { Other(); }"),
        (replace("Run", className="A.Inner<T>"), "protected abstract void Run();"),
        (replace("Second", className="N.A"), "void Second() { }"),
        (
            replace("Menu", "    void New() { }"),
            '#if UNITY_EDITOR\n        [ContextMenu("x")]\n#endif\n        void Menu() { }',
        ),
    ],
)
def test_only_the_chosen_method_is_replaced(edit, change, old):
    assert edit(TRICKY, change) == TRICKY.replace(old, change["replacement"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encoding_and_line_endings_are_kept(edit, encoding):
    source = "class A\r\n{\r\n\tvoid M() { }\r\n\tint é;\r\n}"
    edited = edit(
        source.encode(encoding),
        replace("M", "void M()\n{\n    Go();\n}\n"),
        {"op": "anchor_insert", "anchor": r"\}\n\tint é;$", "text": "\n\tint b;"},
    )
    assert edited == "class A\r\n{\r\n\tvoid M()\r\n\t{\r\n\t\tGo();\r\n\t}\r\n\tint é;\r\n\tint b;\r\n}".encode(
        encoding
    )


def test_a_file_in_an_old_code_page_keeps_its_bytes(edit):
    source = "class A {\n// привет\n void M() {} }".encode("cp1251")
    assert edit(source, replace("M")) == source.replace(b"M() {}", b"New() { }")
    assert "Save it as UTF-8" in refusal(edit, source, replace("M", 'void M() { Say("é"); }')).message


def test_a_comment_in_a_replacement_hides_nothing_after_it(edit):
    source = "class A {\n void M() { } int x;\n}"
    assert edit(source, replace("M", "void N() { } // n;")) == "class A {\n void N() { } // n;\n int x;\n}"
    assert edit(source, replace("M", 'string N() => "//";')) == 'class A {\n string N() => "//"; int x;\n}'


def test_a_method_whose_body_is_chosen_by_if_is_one_method(edit):
    source = "class A {\n int M() =>\n#if X\n 1;\n#else\n 2;\n#endif\n}"
    assert edit(source, replace("M")) == "class A {\n void New() { }\n}"


PLAIN = "class A\n{\n  // about M\n  void M() { } // trailing\n\n  /// doc\n  void N() { }\n}\n"
NEW = '  void X()\n  {\n      s = @"a\nb";\n  }'


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ({}, PLAIN.replace("N() { }", f"N() {{ }}\n\n{NEW}")),
        ({"position": "start"}, PLAIN.replace("{\n", f"{{\n{NEW}\n\n", 1)),
        ({"afterMethodName": "M"}, PLAIN.replace("trailing", f"trailing\n\n{NEW}")),
        ({"position": "before", "beforeMethodName": "N"}, PLAIN.replace("  /// doc", f"{NEW}\n\n  /// doc")),
    ],
)
def test_insert(edit, place, expected):
    change = {"op": "insert_method", "replacement": 'void X()\n{\n    s = @"a\nb";\n}', **place}
    assert edit(PLAIN, change) == expected


def test_insert_into_an_empty_class(edit):
    assert (
        edit("class A { }", {"op": "insert_method", "replacement": "void X() { }"}) == "class A {\n    void X() { }\n}"
    )


def test_delete_takes_the_documentation_and_leaves_no_gap(edit):
    assert edit(PLAIN, {"op": "delete_method", "methodName": "N"}) == PLAIN.replace("\n  /// doc\n  void N() { }\n", "")


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        (replace("Run"), "duplicate_name", "Run(ref int) on line 17"),
        (replace("Buzz"), "duplicate_name", "`line`"),
        (replace("Log"), "not_found", "no method 'Log'"),
        (replace("Menus"), "not_found", "Did you mean 'Menu'"),
        (replace("Run", className="B"), "not_found", "no type 'B'"),
        (replace("Menu", ""), "missing_parameter", "replacement"),
        (replace("Run(int)", "void Run() { int x = 1 }"), "invalid_parameter", "line 15, column"),
        (replace("Run(int)", "void Run() { } }"), "invalid_parameter", "syntax error"),
        (replace("Buzz", "void Buzz() {", line=29), "invalid_parameter", "syntax error"),
        ({"op": "insert_method", "replacement": "void X() { }"}, "duplicate_name", "declared on line 3 and"),
        ({"op": "anchor_insert", "anchor": "Buzz", "text": "x"}, "duplicate_name", "lines 27, 29"),
        ({"op": "anchor_insert", "anchor": "(", "text": "x"}, "invalid_parameter", "regular expression"),
        ({"op": "anchor_insert", "anchor": "((a{999}){999}){999}", "text": "x"}, "invalid_parameter", "repeats"),
    ],
)
def test_a_refused_edit_writes_nothing(edit, project, change, code, words):
    error = refusal(edit, TRICKY, replace("Second"), change)
    assert (error.code, words in error.message) == (code, True), error.message
    assert (project / PATH).read_bytes() == TRICKY.encode()


def test_an_anchor_that_would_search_forever_is_stopped(edit, monkeypatch):
    monkeypatch.setattr(anchors, "SECONDS", 0.1)
    change = {"op": "anchor_replace", "anchor": r"(a|aa)+$", "replacement": "x"}
    assert "took more than" in refusal(edit, f"class A {{ int {'a' * 80}; }}", change).message


def test_an_anchor_takes_dotnet_syntax_and_its_replacement_is_literal(edit):
    change = {"op": "anchor_replace", "anchor": r'(?<q>")x\k<q>', "replacement": r'"$1\\1"'}
    assert edit('class A { string s = "x"; }', change) == r'class A { string s = "$1\\1"; }'


def test_a_broken_method_can_be_mended_unless_braces_are_unbalanced(edit):
    assert edit("class A { void M() { a b c } int x; }", replace("M")) == "class A { void New() { } int x; }"
    assert refusal(edit, "class A { void M() { if (a) { } void N() { } }", replace("M")).code == "tool_execution_failed"


def ranges(*rows):
    return [dict(zip(("startLine", "startCol", "endLine", "endCol", "newText"), row, strict=True)) for row in rows]


def test_text_edits(unity, project):
    text = 'class A {\r\n string s = "😀x"; }\r\n'
    (project / PATH).write_bytes(text.encode("utf-8-sig"))
    digest = hashlib.sha256(text.encode()).hexdigest()
    changes = ranges((3, 1, 3, 1, "//1\n"), (2, 16, 2, 17, "y"), (3, 1, 3, 1, "//2"))
    result = unity.call("script.text_edits", uri=PATH, edits=changes, precondition_sha256=digest.upper())
    expected = text.replace("x", "y") + "//1\r\n//2"
    assert (project / PATH).read_bytes() == expected.encode("utf-8-sig")
    assert (result["sha256_before"], result["sha256_after"]) == (digest, hashlib.sha256(expected.encode()).hexdigest())
    again = refusal(unity.call, "script.text_edits", uri=PATH, edits=changes, precondition_sha256=digest)
    assert again.code == "precondition_failed"
    for rows, words in [
        ([(1, 11, 1, 11, "")], "columns go from 1 to 10"),
        ([(9, 1, 9, 1, "")], "names line 9"),
        ([(2, 15, 2, 15, "")], "splits a character"),
        ([(1, 3, 1, 1, "")], "ends before"),
        ([(1, 1, 1, 4, ""), (1, 3, 1, 5, "")], "overlap"),
        ([(1, 9, 1, 10, "")], "syntax error"),
    ]:
        assert words in refusal(unity.call, "script.text_edits", uri=PATH, edits=ranges(*rows)).message
    unity.call("script.text_edits", uri=PATH, edits=ranges((1, 9, 1, 10, "")), allow_errors=True)
    assert b"{" not in (project / PATH).read_bytes()


def test_create_reports_an_overwrite_which_undo_takes_back(unity, project):
    before = snapshot(project)
    emptied = {"path": "Assets/Scripts/Health.cs", "contents": "class Health { }", "allow_errors": True}
    assert unity.call("script.create", **emptied)["overwritten"]
    assert not unity.call("script.create", path="Assets/New/B.cs", contents="class B { }")["overwritten"]
    assert (project / "Assets/New/B.cs.meta").is_file()
    unity.call("history", action="undo")
    unity.call("history", action="undo")
    assert snapshot(project) == before
    for path in ("Assets/B.txt", "../B.cs", "ProjectSettings/B.cs"):
        assert refusal(unity.call, "script.create", path=path, contents="class B { }").code == "path_violation"


@pytest.mark.parametrize(
    ("source", "found"),
    [
        (TRICKY, []),
        (
            "class A {\n#if X\n void M(int a) {\n#else\n void M() {\n#endif\n }\n#if false\n it's /* prose\n#endif\n}",
            [],
        ),
        ("class A {\n int x\n}", [("error", 2)]),
        ("class A {\n#if X\n#else\n int x\n#endif\n}", [("error", 4)]),
        ("class A {\n#if X\n}", [("error", 2)]),
        ("class A {\n#region R\n}", [("error", 2)]),
        ("class A { }\nvoid M() { }", [("error", 2)]),
        ("\nclass B : MonoBehaviour { }", [("warning", 2)]),
    ],
)
def test_validate(unity, project, source, found):
    (project / PATH).write_bytes(source.encode())
    response = unity.invoke("script.validate", path=PATH)
    assert [(each["severity"], each["line"]) for each in response["data"]["diagnostics"]] == found
    assert response.get("failed", False) == any(severity == "error" for severity, _ in found)


def test_valid_sources_parse_and_each_method_replaces_itself():
    """UNITYCLI_SOURCES names another folder of sources, such as a real project."""
    folder = Path(os.environ.get("UNITYCLI_SOURCES") or REPOSITORY / "unity")
    files = list(folder.rglob("*.cs"))
    methods = refused = 0
    for path in files:
        source = SourceText.decode(data := path.read_bytes())
        syntax = Syntax(source.text)
        assert syntax.problems() == [], path
        for part in type_parts(syntax):
            for member in (member for member in part.members if member.is_method):
                try:
                    method = find_method([part], member.signature, member.line)
                except ToolError as error:
                    assert "shares an #if" in error.message, path
                    refused += 1
                    continue
                text = edits.replace_method(syntax, method, syntax.code[member.start : member.end].decode())
                assert source._replace(text=text).encode() == data, (path, member.signature)
                methods += 1
    print(f"{len(files)} files, {methods} methods replaced, {refused} refused")
    assert refused < methods / 100
