"""The main path in Firefox."""

from pathlib import Path

import pytest

from tests.conftest import EXAMPLES
from tests.explorer.conftest import program
from tests.explorer.firefox import firefox_at
from tests.explorer.screen import DROP, embedded_only

TAB = "\ue004"


@embedded_only
@pytest.mark.parametrize("server_options", [{"edit": True}])
def test_from_a_table_to_curated_skos(url, tmp_path_factory):
    with firefox_at(url, program("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")) as firefox:
        firefox.find("h2", "Drop a file here")
        firefox.call(DROP, ["animals.csv", (EXAMPLES / "animals.csv").read_text("utf-8")])
        firefox.find("th", "weight_kg")
        firefox.click("label", "Split first by")
        firefox.type(f"covering{TAB}")
        firefox.click("button", "Build")
        firefox.click("label", "Your name")
        firefox.type("tester")
        firefox.click("button", "Continue")
        firefox.click("#tree [aria-level='2']", "fur")
        firefox.find("#concept h2", "fur")
        firefox.click("button", "Add below")
        firefox.type("tiny and furry")
        firefox.click("button", "Add a condition")
        firefox.type(f"weight_kg{TAB}{TAB}0.7")
        firefox.find(".preview li", "bat")
        firefox.click("button", "Add the concept")
        firefox.find("#concept h2", "tiny and furry")

        firefox.click("button", "Diagram")
        firefox.click("[role=tab]", "Classify")
        firefox.click("label", "covering")
        firefox.type("scales")
        firefox.click("form button", "Classify")
        firefox.find(".lands .newcomer")

        firefox.click("summary", "Download")
        firefox.click("#downloads a", "SKOSTurtle")
        saved = firefox.wait_for(lambda event: event.get("method") == "browsingContext.downloadEnd")["params"]
        assert '"tiny and furry"' in Path(saved["filepath"]).read_text("utf-8")
        assert [each["params"]["text"] for each in firefox.events if each.get("method") == "log.entryAdded"] == []
