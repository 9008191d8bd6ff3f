"""A bar chart, as SVG, of how many times faster than each peer sapwood trains."""

from collections.abc import Mapping
from html import escape

LABELS = 130
BARS = 520
LINE = 20


def bar_chart(groups: Mapping[str, Mapping[str, float]]) -> str:
    """`groups` maps a heading to each data set's ratio."""
    scale = BARS / max(ratio for bars in groups.values() for ratio in bars.values())
    shapes = []
    y = 0
    for heading, bars in groups.items():
        y += LINE + 10
        shapes.append(f'<text x="10" y="{y}" font-weight="bold">{escape(heading)}</text>')
        for name, ratio in bars.items():
            y += LINE
            shapes += [
                f'<text x="{LABELS - 8}" y="{y}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="{LABELS}" y="{y - 12}" width="{ratio * scale:.1f}" height="15" fill="#3a7d44"/>',
                f'<text x="{LABELS + ratio * scale + 6:.1f}" y="{y}">{ratio:.1f}&#215;</text>',
            ]
    size = f'width="{LABELS + BARS + 70}" height="{y + LINE}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])
