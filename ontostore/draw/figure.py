"""The geometry of one concept: its dot, with labels stacked above and below."""

from dataclasses import dataclass

from ontostore.draw.diagram import Diagram, Label, Node
from ontostore.draw.geometry import DOT_RADIUS, Box
from ontostore.draw.layout import Layout, lay_out
from ontostore.draw.text import width_of, wrapped

FONT_SIZE = 13
LINE_HEIGHT = 16
DOT_FONT_SIZE = 11
PADDING = 3
_WRAP_AT = 150
_MORE_HEIGHT = 9
_CROWDED = 100  # concepts
_SMALL_RADIUS = 6
_SHORT = 4  # names of up to this many characters share a line


@dataclass(frozen=True)
class Tag:
    """A label as it is drawn. `top` is measured from the middle of the dot."""

    role: str
    paragraphs: list[list[str]]  # each name's lines
    more: int
    width: float
    height: float
    top: float


@dataclass(frozen=True)
class Figure:
    tags: list[Tag]
    box: Box


def arranged(diagram: Diagram) -> tuple[list[Figure], Layout]:
    figures = [_figure(node, crowded=len(diagram.nodes) > _CROWDED) for node in diagram.nodes]
    edges = tuple((line.upper, line.lower) for line in diagram.lines)
    return figures, lay_out(tuple(figure.box for figure in figures), edges)


def more_text(count: int) -> str:
    return f"+ {count:,} more"


def _figure(node: Node, crowded: bool) -> Figure:
    if crowded and not (node.above or node.below):
        # Without its size it takes half the room, and the names can be shown that much larger.
        return Figure(
            [], Box(_SMALL_RADIUS, _SMALL_RADIUS, _SMALL_RADIUS + _MORE_HEIGHT * node.continues, _SMALL_RADIUS)
        )
    tags, above, below = [], float(DOT_RADIUS), float(DOT_RADIUS)
    for label in reversed(node.above):
        paragraphs, width, height = _set(label)
        above += height
        tags.append(Tag(label.role, paragraphs, label.more, width, height, -above))
    for label in node.below:
        paragraphs, width, height = _set(label)
        tags.append(Tag(label.role, paragraphs, label.more, width, height, below))
        below += height
    radius = max(DOT_RADIUS, width_of(node.size, DOT_FONT_SIZE) / 2 + 5)
    half_width = max([radius, *(tag.width / 2 for tag in tags)])
    return Figure(tags, Box(half_width, above, below + _MORE_HEIGHT * node.continues, radius))


def _set(label: Label) -> tuple[list[list[str]], float, float]:
    names = label.names
    if all(len(name) <= _SHORT and "," not in name for name in names) and len(names) > 2:
        names = [", ".join(names[start : start + 3]) for start in range(0, len(names), 3)]
    paragraphs = [wrapped(name, FONT_SIZE, _WRAP_AT) for name in names]
    lines = [line.rstrip() for paragraph in paragraphs for line in paragraph]
    if label.more:
        lines.append(more_text(label.more))
    width = max(width_of(line, FONT_SIZE) for line in lines) + 2 * PADDING + 2
    return paragraphs, width, len(lines) * LINE_HEIGHT + 2 * PADDING + (len(paragraphs) - 1) * spacing(paragraphs)


def spacing(paragraphs: list[list[str]]) -> int:
    """The extra room between names, which shows where one ends once any takes several lines."""
    return 5 if any(len(lines) > 1 for lines in paragraphs) else 0
