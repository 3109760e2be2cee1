"""A diagram as SVG. With no style sheet and no script, it looks the same in a notebook, a slide and the explorer."""

import re
from collections.abc import Mapping
from html import escape
from itertools import pairwise
from math import dist, hypot
from typing import Any

from ontostore.draw import style
from ontostore.draw.diagram import Diagram, Node
from ontostore.draw.figure import (
    DOT_FONT_SIZE,
    FONT_SIZE,
    LINE_HEIGHT,
    PADDING,
    Figure,
    Tag,
    arranged,
    more_text,
    spacing,
)
from ontostore.draw.geometry import DOT_RADIUS, Point
from ontostore.draw.style import KeyItem, Paint
from ontostore.draw.text import width_of, wrapped

_MARGIN = 24
_LEAST_WIDTH = 520  # for the caption and the key
_CROWDED = 150  # lines
_STRAYING = 4  # how far a curve may be from the corner that it rounds

_Attributes = Mapping[str, Any]  # of an element: text and numbers


def to_svg(diagram: Diagram, *, framed: bool = True) -> str:
    """The frame is the background, the title, the caption and the key. The explorer has its own."""
    figures, layout = arranged(diagram)
    width = max(layout.width, _LEAST_WIDTH if framed else 0)
    # A wide diagram is seen scaled down, so its frame is scaled up.
    zoom = max(1, width / 1300)
    head, head_height = _head(diagram, width / zoom) if framed else ("", 0.0)
    key, key_height = _key(style.key_of(diagram), width / zoom) if framed else ("", 0.0)
    margin = _MARGIN * zoom
    top = margin + head_height * zoom
    whole_width, whole_height = round(width + 2 * margin), round(top + layout.height + key_height * zoom + margin)

    lines = []
    for line, route in zip(diagram.lines, layout.routes, strict=True):
        upper, lower = diagram.nodes[line.upper], diagram.nodes[line.lower]
        paint = style.line_paint(upper, lower, line.cover, faint=len(diagram.lines) > _CROWDED)
        ends = {"data-upper": upper.id, "data-lower": lower.id}
        lines.append((paint.width, _element("path", {"class": "line", **ends, "d": _path(route), **_painted(paint)})))
    body = [markup for _, markup in sorted(lines, key=lambda pair: pair[0])]  # Marked lines lie on top.
    for node, figure, centre in zip(diagram.nodes, figures, layout.centres, strict=True):
        body.append(_concept(node, figure, centre, style.paint_of(node, diagram)))

    parts = [_group((margin + (width - layout.width) / 2, top), "\n".join(body), {"text-anchor": "middle"})]
    if framed:
        parts = [
            _element("title", {}, escape(diagram.title)),
            _element("rect", {"width": whole_width, "height": whole_height, "fill": "#ffffff"}),
            _group((margin, margin), head, {}, zoom),
            *parts,
            _group((margin, top + layout.height), key, {}, zoom),
        ]
    root = {
        "xmlns": "http://www.w3.org/2000/svg",
        "width": whole_width,
        "height": whole_height,
        "viewBox": f"0 0 {whole_width} {whole_height}",
        "font-family": style.FONTS,
        "font-size": FONT_SIZE,
    }
    return _element("svg", root, "\n".join(["", *parts, ""])) + "\n"


def _concept(node: Node, figure: Figure, centre: Point, paint: Paint) -> str:
    radius = min(DOT_RADIUS, figure.box.radius)
    parts = [
        _element("title", {}, escape(node.title)),
        *map(_tag, figure.tags),
        _rounded("dot", 2 * figure.box.radius, 2 * radius, -radius, radius, paint),
    ]
    if radius == DOT_RADIUS:
        parts.append(_element("text", {"y": 4, "font-size": DOT_FONT_SIZE, "fill": paint.text}, node.size))
    if node.continues:
        parts.append(_ellipsis(figure.box.below - 3))
    return _group(centre, "".join(parts), {"class": f"concept {node.mark or ''}".strip(), "data-id": node.id})


def _tag(tag: Tag) -> str:
    paint = style.LABELS[tag.role]
    parts = [_rounded("label", tag.width, tag.height, tag.top, 4, paint, {"fill-opacity": "0.84"})]
    y = tag.top + PADDING + 12.5
    for lines in tag.paragraphs:
        # One element a name, whose pieces join to the name itself: a search finds it across its line breaks.
        spans = (
            _element("tspan", {"x": 0, "y": y + row * LINE_HEIGHT}, escape(line)) for row, line in enumerate(lines)
        )
        parts.append(_element("text", {"y": y}, "".join(spans) if len(lines) > 1 else escape(lines[0])))
        y += len(lines) * LINE_HEIGHT + spacing(tag.paragraphs)
    if tag.more:
        place = {"y": y - spacing(tag.paragraphs), "font-size": 11, "fill": style.MUTED}
        parts.append(_element("text", place, more_text(tag.more)))
    return _element("g", {"class": tag.role, "fill": paint.text}, "".join(parts))


def _path(route: list[Point]) -> str:
    """Straight, or rounded at each corner. A curve strays little from its corner, so it too stays clear of dots."""
    steps = ["M{:.1f} {:.1f}".format(*route[0])]
    for (before, bend), (_, after) in pairwise(pairwise(route)):
        lengths = dist(before, bend), dist(bend, after)
        back, on = (
            [(to - at) / length for at, to in zip(bend, end, strict=True)]
            for end, length in zip((before, after), lengths, strict=True)
        )
        reach = min(min(lengths) / 2, 4 * _STRAYING / max(hypot(back[0] + on[0], back[1] + on[1]), 0.01))
        entry, leave = ([at + step * reach for at, step in zip(bend, way, strict=True)] for way in (back, on))
        steps.append("L{:.1f} {:.1f}Q{:.1f} {:.1f} {:.1f} {:.1f}".format(*entry, *bend, *leave))
    return "".join(steps) + "L{:.1f} {:.1f}".format(*route[-1])


def _head(diagram: Diagram, width: float) -> tuple[str, float]:
    parts, y = [], 0.0
    for text, size, colour in [(diagram.title, 20, style.INK), *((line, 13, style.MUTED) for line in diagram.caption)]:
        for line in _sentences(text, size, width):
            y += size * 1.4
            parts.append(_element("text", {"y": y - size * 0.5, "font-size": size, "fill": colour}, escape(line)))
    return "".join(parts), y + 16


def _sentences(text: str, size: float, width: float) -> list[str]:
    """The text on one line, or else a sentence to a line."""
    parts = [text] if width_of(text, size) <= width else re.split(r"(?<=\.) (?=[A-Z])", text)
    return [line for part in parts if part for line in wrapped(part, size, width)]


def _key(items: list[KeyItem], width: float) -> tuple[str, float]:
    parts, x, y = [], 0.0, 36.0
    for item in items:
        room = 24 + width_of(item.text, 12)
        if x and x + room > width:
            x, y = 0, y + 22
        sample = {
            "dot": _rounded("sample", 14, 14, -7, 7, item.paint),
            "label": _rounded("sample", 18, 12, -6, 3, item.paint),
            "line": _element("path", {"d": "M-9 0H9", **_painted(item.paint)}),
            "more": _ellipsis(0),
        }[item.shape]
        text = _element("text", {"x": 15, "y": 4, "font-size": 12, "fill": style.MUTED}, escape(item.text))
        parts.append(_group((x + 9, y), sample + text, {}))
        x += room + 6
    return "".join(parts), y + 4


def _ellipsis(y: float) -> str:
    return "".join(_element("circle", {"cx": x, "cy": y, "r": 1.5, "fill": style.MUTED}) for x in (-5, 0, 5))


def _rounded(
    kind: str, width: float, height: float, top: float, radius: float, paint: Paint, extra: _Attributes | None = None
) -> str:
    shape = {"class": kind, "x": -width / 2, "y": top, "width": width, "height": height, "rx": radius}
    return _element("rect", {**shape, **_painted(paint), **(extra or {})})


def _painted(paint: Paint) -> _Attributes:
    dashes = {"stroke-dasharray": "5 3"} if paint.dashed else {}
    return {"fill": paint.fill, "stroke": paint.stroke, "stroke-width": paint.width, **dashes}


def _group(origin: Point, content: str, attributes: _Attributes, zoom: float = 1) -> str:
    transform = "translate({:.1f} {:.1f})".format(*origin) + (f" scale({zoom:.3f})" if zoom != 1 else "")
    return _element("g", {**attributes, "transform": transform}, content)


def _element(name: str, attributes: _Attributes, markup: str = "") -> str:
    written = "".join(
        f' {key}="{escape(value) if isinstance(value, str) else round(value, 1)}"' for key, value in attributes.items()
    )
    return f"<{name}{written}>{markup}</{name}>" if markup else f"<{name}{written}/>"
