"""The pages of a site in one language. Every link is relative, so a site works at any address, and from a disk."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ontostore.export.site import facts
from ontostore.export.site.content import Content
from ontostore.export.site.finding import Finding
from ontostore.export.site.naming import Naming, Text, file_of
from ontostore.export.site.places import OWN, href_of
from ontostore.export.site.releases import Listed
from ontostore.model.rdf_words import DC, DCTERMS, DEPRECATED, OWL, REPLACED_BY, TYPE
from ontostore.model.triples import literal_parts
from ontostore.text.formatting import counted

_TITLES, _DESCRIPTIONS = ([f"{start}{name}" for start in (DCTERMS, DC)] for name in ("title", "description"))
_ON_THE_RELEASE = (f"{OWL}versionIRI", f"{OWL}priorVersion", f"{OWL}versionInfo", f"{DCTERMS}issued")
_NAMESPACE = "<http://purl.org/vocab/vann/preferredNamespaceUri"


@cache
def _templates() -> Environment:
    loader = PackageLoader(__package__)
    templates = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"counted": counted, "href": href_of}
    return templates


class Pages:
    """Each method gives files, by their paths."""

    def __init__(self, content: Content, language: str, issues: Sequence[Listed]) -> None:
        self._content, self._issues = content, issues
        self._naming = naming = Naming(content, language)
        self._finding, self._script = Finding(naming), f"{OWN}/concepts.{language}.js"
        labels = naming.best(content.whole, "label")
        self._languages = [(each, file_of(content, each)) for each in sorted(content.languages)]
        self._site = {
            "title": next(iter(self._said(_TITLES) or labels), Text(content.outline.publication.name)),
            "language": language,
            "file": naming.file,
            "languages": self._languages,
            "script": self._script,
            "issue": issues[-1],
        }

    def _page(self, template: str, folder: str, way: Sequence[int] = (), **values: Any) -> tuple[str, str]:
        root, tree = "../" * folder.count("/"), self._finding.tree(list(way))
        page = (
            _templates()
            .get_template(template)
            .render(self._site, root=root, folder=folder, way=way, tree=tree, **values)
        )
        return folder + self._naming.file, page

    def _said(self, predicates: Sequence[str]) -> list[Text]:
        """Of the whole, in the nearest language."""
        content = self._content
        values = content.descriptions.statements.values(content.whole, predicates)
        texts = [Text(*literal_parts(each)[:2]) for each in values if each[0] == '"']
        tags = (self._naming.language, "", *content.languages, *(each.lang.lower() for each in texts))
        return next(filter(None, ([each for each in texts if each.lang.lower() == tag] for tag in tags)), [])

    def of(self, term: str, folder: str) -> tuple[str, str]:
        content, naming = self._content, self._naming
        number = content.numbers.get(term)
        if term == content.whole or (number == 0 and content.first):
            return self._home(folder)
        way, is_retired = [] if number is None else naming.way_to(number), term in content.retired
        successor = content.successor(term) if is_retired else None
        return self._page(
            "concept.html",
            folder,
            way,
            name=naming.link(term),
            iri=term[1:],
            above=[naming.concepts[each] for each in way[:-1]],
            is_retired=is_retired,
            successor=successor and naming.link(successor),
            definitions=naming.best(term, "definition"),
            rows=facts.main_rows(naming, term),
            translations=facts.translations(naming, term),
            further=facts.further_rows(naming, term, (DEPRECATED, *REPLACED_BY) if successor else ()),
        )

    def _home(self, folder: str) -> tuple[str, str]:
        content, naming, links = self._content, self._naming, self._naming.concepts
        shown = {*_TITLES, *_DESCRIPTIONS, TYPE, _NAMESPACE, *_ON_THE_RELEASE}
        rows = facts.main_rows(naming, content.whole) if content.whole not in content.numbers else []
        return self._page(
            "home.html",
            folder,
            iri=content.whole[1:],
            descriptions=self._said(_DESCRIPTIONS) or naming.best(content.whole, "definition"),
            tops=[(links[top], [links[each] for each in naming.children[top]]) for top in naming.tops],
            rows=[*rows, *facts.further_rows(naming, content.whole, shown)],
        )

    def lists(self) -> Iterator[tuple[str, str]]:
        content, alphabet = self._content, self._finding.alphabet
        yield self._script, self._finding.script()
        folders = {title: f"{OWN}/a-z/{f'{place}/' * (place > 1)}" for place, title in enumerate(alphabet, 1)}
        for title, entries in alphabet.items():
            # Another language may have fewer pages.
            others = [(tag, "../" * (folders[title].count("/") - 2) + file) for tag, file in self._languages]
            yield self._page(
                "alphabet.html", folders[title], letters=title, pages=folders, entries=entries, languages=others
            )
        yield self._page("releases.html", f"{OWN}/releases/", issues=self._issues[::-1])
        terms = dict(zip(content.outline.ids, content.terms, strict=False)) | {
            id: term for term, id in content.retired.items()
        }
        hrefs = {id: self._naming.link(term).href for id, term in terms.items()}
        for issue in self._issues:
            yield self._page("release.html", issue.folder, listed=issue, hrefs=hrefs)
