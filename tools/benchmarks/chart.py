"""Groups of horizontal bars, as SVG."""

_LEFT, _BARS, _ROW = 250, 400, 18


def bar_chart(title, groups):
    """Each group has its own scale."""
    parts, y = [f'<text x="12" y="24" font-weight="bold">{title}</text>'], 44
    for label, values in groups.items():
        parts.append(f'<text x="12" y="{y + 12}">{label}</text>')
        for name, value in values.items():
            width = _BARS * value / max(values.values())
            colour = "#1d5fb4" if name == "docsluice" else "#aab4c0"
            parts += [
                f'<text x="{_LEFT - 8}" y="{y + 12}" text-anchor="end">{name}</text>',
                f'<rect x="{_LEFT}" y="{y + 1}" width="{width:.1f}" height="{_ROW - 4}" fill="{colour}"/>',
                f'<text x="{_LEFT + width + 6:.1f}" y="{y + 12}">{value:.2f}</text>',
            ]
            y += _ROW
        y += _ROW // 2 + 4
    size = f'width="{_LEFT + _BARS + 60}" height="{y}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *parts, "</svg>", ""])
