"""Draws a race's rates as an SVG bar chart."""

from html import escape

WIDTH, LABELS, LONGEST_BAR, ROW = 760, 230, 440, 24
GROUPS = {
    "defaults": "To H.264: lcdfx's defaults against x264 veryfast",
    "both ultrafast": "To H.264: both with x264 ultrafast",
    "no encoder": "Without an encoder",
}


def draw_chart(caption: str, figures: dict[str, float]) -> str:
    """Each group has its own scale, since they differ tenfold."""
    shapes = []
    y = 8
    for group, title in GROUPS.items():
        rates = {
            name.removeprefix(f"{group}: ").removesuffix(", fps"): value
            for name, value in figures.items()
            if name.startswith(f"{group}: ") and "as long" not in name
        }
        if not rates:
            continue
        y += ROW
        shapes.append(f'<text x="12" y="{y}" font-weight="bold">{escape(title)}</text>')
        for name, fps in sorted(rates.items(), key=lambda item: -item[1]):
            y += ROW
            length = LONGEST_BAR * fps / max(rates.values())
            colour = "#1a9850" if name.startswith("lcdfx") else "#a0a8b0"
            shapes += [
                f'<text x="{LABELS - 8}" y="{y}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="{LABELS}" y="{y - 14}" width="{length:.0f}" height="18" fill="{colour}"/>',
                f'<text x="{LABELS + length + 6:.0f}" y="{y}">{fps:,.0f} fps</text>',
            ]
        y += ROW // 2
    shapes.append(f'<text x="12" y="{y + ROW}" font-size="11" fill="#555">{escape(caption)}</text>')
    frame = f'width="{WIDTH}" height="{y + ROW + 12}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {frame} font-family="sans-serif" font-size="14">'
    return "\n".join([opening, f'<rect {frame} fill="white"/>', *shapes, "</svg>\n"])
