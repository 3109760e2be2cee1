"""The manual's examples, run page by page in a fresh folder that holds a copy of examples/.

In a `console` block, each `$` line is followed by what it prints. There, `…` stands for anything: alone on a
line, for any number of lines. A `python` block has to run without an error. A page with `cypher` blocks runs on
Neo4j, and a `text` block after one of those holds its rows.
"""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from ontostore.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|python|cypher)\n(.*?)^```$(?:\n\n```text\n(.*?)^```$)?", re.MULTILINE | re.DOTALL)

# A command goes on past a line's end inside quotes.
STEP = re.compile(r"""((?:'[^']*'|"[^"]*"|[^\n])*)\n(.*)""", re.DOTALL)


def printed_by(command, capsys):
    """Notes first, then results, as a terminal would show them."""
    words = shlex.split(command, comments=True)
    if words[0] != "ontostore" or {"|", ">", "<", "&&"} & set(words):
        done = subprocess.run(command, shell=True, capture_output=True, encoding="utf-8")
        return done.returncode, done.stderr, done.stdout
    capsys.readouterr()
    with pytest.raises(SystemExit) as stop:
        main(words[1:])
    out, err = capsys.readouterr()
    # A slow machine may add lines of progress.
    return stop.value.code, re.sub(r"(?m)^.* …\n", "", err), out


def pattern_of(expected):
    lines = expected.rstrip().splitlines()
    return "".join(
        r"(?:.*\n)*" if line.strip() == "…" else re.escape(line).replace("…", ".*") + r" *\n" for line in lines
    )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_do_what_the_page_shows(page, tmp_path, monkeypatch, capsys, request):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ONTOSTORE_STORE")
    variables, blocks, out = {}, BLOCK.findall(page.read_text("utf-8")), ""
    if any(language == "cypher" for language, _, _ in blocks):
        monkeypatch.setenv("ONTOSTORE_STORE", request.getfixturevalue("own_neo4j").url)
    for language, block, rows in blocks:
        if language == "cypher":
            query = block.replace("// the rest of the printed query", out.partition("\n")[2])
            found = request.getfixturevalue("driver").execute_query(query).records
            assert re.fullmatch(pattern_of(rows), "".join(", ".join(map(str, row)) + "\n" for row in found)), found
            continue
        if language == "python":
            exec(compile(block, page.name, "exec"), variables)
            continue
        for step in re.split(r"(?m)^\$ ", block.replace("\\\n", ""))[1:]:
            command, expected = STEP.fullmatch(step).groups()
            status, err, out = printed_by(command, capsys)
            assert not status or "Error:" in expected, f"{command}\n{err}"
            matches = any(re.fullmatch(pattern_of(expected), shown) for shown in (err + out, out + err, out))
            assert matches, f"{command}\n{err}{out}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```$|`[^`\n]*`", "", page.read_text("utf-8"))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
