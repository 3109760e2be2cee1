"""Finding things on the explorer's page, as a user would."""

import pytest
from playwright.sync_api import expect

embedded_only = pytest.mark.parametrize("location", ["embedded"], indirect=True)

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Array.isArray(text) ? new Uint8Array(text) : text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def heading(page):
    return page.locator("#concept h2")


def dot(page, id):
    return page.locator(f'.concept[data-id="{id}"] .dot')


def twig(page, label):
    return page.get_by_role("treeitem").filter(has=page.get_by_text(label, exact=True))


def listed(page, section):
    """The items of a section's list, or the names in its table."""
    return page.get_by_role("region", name=section, exact=True).locator("li, tbody th")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def expect_marked(page, mark, concepts):
    expect(page.locator(f".concept.{mark}")).to_have_count(len(concepts))
    found = page.locator(f".concept.{mark}").evaluate_all("nodes => nodes.map((node) => node.dataset.id)")
    assert set(found) == {concept.id for concept in concepts}


def search(page, text):
    page.get_by_role("combobox", name="Search").fill(text)
    page.locator("#found").get_by_role("option").first.click()


def downloaded(page, link):
    page.locator("#download > summary").click()
    with page.expect_download() as started:
        page.get_by_role("link", name=link).click()
    return started.value


def download(page, link):
    file = downloaded(page, link)
    return file.suggested_filename, file.path().read_text("utf-8")


def choose(page, label):
    twig(page, label).first.get_by_text(label, exact=True).click()
    expect(heading(page)).to_contain_text(label)


def write_in(page, field, text):
    page.get_by_label(field, exact=True).fill(text)


def pick(page, field, text):
    write_in(page, field, text)
    page.locator(".offers button").filter(has_text=text).first.click()


def expect_said(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)


def drop(page, name, text):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    page.evaluate(DROP, [name, text if isinstance(text, str) else list(text)])
