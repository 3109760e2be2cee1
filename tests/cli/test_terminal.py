"""Users' text neither drives the terminal, nor turns it backwards, nor becomes Markdown."""

import io
import json
import sys
import tomllib
import unicodedata

import pytest
from markdown_it import MarkdownIt

from ontostore.cli import main, progress
from ontostore.cli.output import confirm
from ontostore.cli.terminal import guarding_output, visible
from ontostore.errors import ConfirmationError

BACKWARDS = "\u202e"


class Terminal(io.TextIOWrapper):
    def __init__(self, typed=b""):
        super().__init__(io.BytesIO(typed), "utf-8", write_through=True)

    def isatty(self):
        return True

    @property
    def shown(self):
        return self.buffer.getvalue().decode()


@pytest.fixture
def table(tmp_path, run):
    rows = "".join(f"o{n}{BACKWARDS},{'ab'[n % 2]}{BACKWARDS},{'xyz'[n % 3]}\n" for n in range(12))
    (path := tmp_path / "t.csv").write_text(f"name,kind{BACKWARDS},sort\n{rows}", "utf-8")
    run("taxonomy", path, "--by", f"kind{BACKWARDS}")
    return path


def test_every_control_is_escaped_and_no_letter_is():
    reordering = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    for sign in map(chr, range(0x3000)):
        is_control = unicodedata.category(sign) in ("Cc", "Zl", "Zp") and sign not in "\t\n"
        is_unsafe = is_control or unicodedata.bidirectional(sign) in reordering or sign in "\u061c\u200e\u200f"
        assert visible(sign) == (f"\\u{ord(sign):04x}" if is_unsafe else sign)
    assert visible("a\r\nb\r") == "a\r\nb\\u000d"


@pytest.mark.parametrize(
    "words",
    [
        "show t",
        "show t --json",
        "classify t FILE",
        "classify t FILE --json",
        "classify t FILE -o -",
        "export t",
        "export t --as csv",
        "recipe t",
        "taxonomy FILE",
        f"taxonomy missing{BACKWARDS}.csv",
    ],
)
def test_nothing_reaches_a_terminal_raw(table, monkeypatch, words):
    monkeypatch.setattr(sys, "stdout", terminal := Terminal())
    monkeypatch.setattr(sys, "stderr", terminal)
    with pytest.raises(SystemExit):
        main([str(table) if word == "FILE" else word for word in words.split()])
    assert "\\u202e" in terminal.shown
    assert BACKWARDS not in terminal.shown


def test_nor_does_a_question_or_the_progress(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stdin", Terminal(b"y\n"))
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with guarding_output():
        progress._display.update(f"Reading a{BACKWARDS}", None, None)
        progress._display._appear()
        confirm(ConfirmationError("This drops b\x1b]0;title\x07.", ""))
    assert "Reading a\\u202e" in terminal.shown
    assert "This drops b\\u001b]0;title\\u0007." in terminal.shown
    assert "\x1b[" in terminal.shown  # The bar itself is still drawn.


def test_what_programs_read_keeps_its_meaning(table, run):
    assert f"kind{BACKWARDS}" in tomllib.loads(run("recipe", "t").out)["columns"]
    assert run("classify", "t", table, "--json").json_lines[0]["object"] == f"o0{BACKWARDS}"
    assert f"a{BACKWARDS}" in run("export", "t", "--as", "csv").out
    asked = ["query", "t", "RETURN $version AS version, $text AS text", "--param", "text=" + json.dumps("a\nb\x9b")]
    assert run(*asked, "--json").json["text"] == "a\nb\x9b"
    assert run(*asked).out.splitlines()[1].endswith("a b\\u009b")


@pytest.mark.parametrize(
    "label", ["100. Geburtstag", "123456789) x", "1. x", "- x", "# <b>*x*</b> [a](b) \\", "a\u202eb"]
)
def test_a_label_stays_text_in_release_notes(table, run, label):
    run("curate", "add", "t", "--where", "sort=x|y", "--", label)
    notes = run("diff", "t@1", "t@2", "--markdown").out
    tokens = MarkdownIt().parse(notes)
    assert max(token.level for token in tokens) == 3
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text"}
    assert any(child.content.startswith(visible(label)) for child in inline)
    assert BACKWARDS not in notes
