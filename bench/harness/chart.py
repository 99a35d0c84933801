"""An SVG bar chart of the ratios. Its axis is logarithmic, so a loss looks as large as a win."""

from html import escape
from math import ceil, floor, log2

from .results import Table

WIDTH, LABEL_WIDTH, PLOT_WIDTH, ROW, TOP = 900, 370, 380, 20, 48
WIN, LOSS, GRID, INK = "#2171b5", "#d95f02", "#ddd", "#222"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def line(x: float, top: float, bottom: float, colour: str) -> str:
    return f'<path d="M{x:.1f} {top}V{bottom}" stroke="{colour}"/>'


def bar_chart(tables: list[Table]) -> str:
    groups = [
        (table.title, bars)
        for table in tables
        if (bars := [(each, ratio) for each in table.results if (ratio := each.ratio())])
    ]
    ratios = [
        1,
        2,
        *(r for _, bars in groups for each, ratio in bars for r in (ratio, each.target or 1)),
    ]
    low, high = floor(log2(min(ratios))), ceil(log2(max(ratios)))
    height = TOP + ROW * (1 + sum(len(bars) + 1.5 for _, bars in groups))

    def position(ratio: float) -> float:
        return LABEL_WIDTH + PLOT_WIDTH * (log2(ratio) - low) / (high - low)

    shapes = [text(10, 20, "Times as fast as the fastest peer. A black mark is the target.")]
    ticks = [2.0**power for power in range(low, high + 1)]
    shapes += [
        text(position(tick), TOP - 4, f"{tick:g}×", 'text-anchor="middle"') for tick in ticks
    ]
    y: float = TOP
    for title, bars in groups:
        shapes.append(text(10, y + ROW, title, 'font-weight="bold"'))
        y += 1.5 * ROW
        shapes += [line(position(tick), y, y + ROW * len(bars), GRID) for tick in ticks]
        for result, ratio in bars:
            left, right = sorted((position(1), position(ratio)))
            shapes += [
                text(LABEL_WIDTH - 10, y + 14, result.name, 'text-anchor="end"'),
                f'<rect x="{left:.1f}" y="{y + 3}" width="{right - left:.1f}" height="{ROW - 6}"'
                f' fill="{WIN if ratio >= 1 else LOSS}"/>',
                text(
                    LABEL_WIDTH + PLOT_WIDTH + 10, y + 14, f"{ratio:.2f}× {result.fastest_peer()}"
                ),
            ]
            if result.target:
                shapes.append(line(position(result.target), y + 1, y + ROW - 1, "#000"))
            y += ROW
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height:.0f}"'
            f' font-family="sans-serif" font-size="12" fill="{INK}">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            *shapes,
            "</svg>\n",
        ]
    )
