"""An ontology as a folder of static pages, in which each IRI under the base leads to its page."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from ontostore.errors import TooLargeError
from ontostore.export.iris import Iris
from ontostore.export.outline import Outline
from ontostore.export.site.content import Content, Former
from ontostore.export.site.folder import replacing_site
from ontostore.export.site.pages import Pages
from ontostore.export.site.places import OWN
from ontostore.export.site.releases import Issue, Listed, authors_of, downloads, folder_of, notes
from ontostore.export.whole import is_on_the_web
from ontostore.model.history import Logged
from ontostore.progress import report
from ontostore.text.formatting import counted

__all__ = ["Issue", "write_site"]

MOST_CONCEPTS = 250_000

Write = Callable[[str, bytes], None]


def write_site(target: Path | BinaryIO, issues: Sequence[Issue], changes: Sequence[Logged]) -> str:
    """The last issue is the one shown, and the `changes` name the authors. It returns what a user should be told.

    The target is a folder, or a stream that gets the same files as a ZIP archive.
    """
    shown = issues[-1].outline()
    if shown.count > MOST_CONCEPTS:
        raise TooLargeError(
            f"A site has at most {MOST_CONCEPTS:,} concepts, and this has {shown.count:,}. Export a file."
        )
    with replacing_site(target) if isinstance(target, Path) else _archive(target) as write:
        former: dict[str, Former] = {}
        listed = list(_write_issues([*issues[:-1], issues[-1]._replace(outline=lambda: shown)], changes, former, write))
        content = Content(shown, former, (each.folder for each in listed))
        _write_pages(content, listed, write)
    what = f"release {issues[-1].release.tag!r} of" if issues[-1].release else "a draft of"
    size = f"{counted(listed[-1].size, 'concept')} in {counted(len(content.languages), 'language')}"
    wrote = f"Wrote {what} {shown.publication.name}{f' to {target}' * isinstance(target, Path)}: {size}."
    if is_on_the_web(content.base):
        return f"{wrote} Serve it at {content.base.replace('#', '/')}"
    return f"{wrote} Its IRIs are no web addresses; `curate scheme` stores a base IRI that leads to it."


@contextmanager
def _archive(stream: BinaryIO) -> Iterator[Write]:
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        yield archive.writestr


def _write_issues(
    issues: Sequence[Issue], changes: Sequence[Logged], former: dict[str, Former], write: Write
) -> Iterator[Listed]:
    """Only two are in memory at a time. `former` gets the concepts that one has and the next does not."""
    earlier: tuple[Outline, Listed] | None = None
    for issue in issues:
        outline, release = issue.outline(), issue.release
        offered, since, found = [], None, []
        for download, data in downloads(outline):
            write(folder_of(outline) + download.file, data)
            offered.append(download)
        if earlier:
            before, iris = earlier[0], Iris(earlier[0])
            for number, id in enumerate(before.ids[: before.count]):
                if not outline.curated.has(id):
                    former[id] = Former(iris.concept(id), before.label(number))
            if before.model.kind == outline.model.kind:
                since, found = earlier[1].title, notes(before, outline)
        count = outline.count - (outline.model.is_outline and outline.count > 1)
        authors = authors_of(changes, earlier[1].release if earlier else None, release)
        title = f"release {release.tag}" if release else "draft"
        earlier = outline, Listed(title, folder_of(outline), release, count, offered, since, found, authors)
        yield earlier[1]


def _write_pages(content: Content, listed: list[Listed], write: Write) -> None:
    languages = [Pages(content, each, listed) for each in content.languages]
    # The first page is the scheme's, which may have an IRI of its own under the base as well.
    places = dict.fromkeys([(content.whole, ""), *content.folders.items()])
    for done, (term, folder) in enumerate(places):
        report("Writing pages", done, len(places))
        subject = content.whole if content.first and term == content.terms[0] else term
        turtle, jsonld = content.descriptions.of_subject(subject, "turtle", "jsonld")
        own = [(f"{folder}index.ttl", turtle), (f"{folder}index.jsonld", jsonld)]
        for path, text in (*own, *(pages.of(term, folder) for pages in languages)):
            write(path, text.encode())
    for pages in languages:
        for path, text in pages.lists():
            write(path, text.encode())
    for asset in (files(__package__) / "assets").iterdir():
        write(f"{OWN}/{asset.name}", asset.read_bytes())
    write(".nojekyll", b"")  # GitHub Pages would otherwise pass over folders whose names start with an underscore.
