"""The scaling plot: time against threads on logarithmic axes, a panel for each workload."""

import math
from html import escape

from results import Results
from suite import ENGINES, WORKLOADS, Workload

PANEL, HEIGHT = 290, 330
LEFT, RIGHT, TOP, BOTTOM = 56, 262, 76, 284
OWN, PEER, FAINT = "#1763b8", "#c8551b", "#dddddd"


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "#333333") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(words)}</text>'


def line(points: list[tuple[float, float]], colour: str, style: str = "") -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" {style}/>'


def panel(results: Results, workload: Workload) -> list[str]:
    curves = [
        (engine, colour, {count: each for count, each in series.items() if each.seconds})
        for engine, colour in (("may", OWN), (workload.peer, PEER))
        if engine and (series := results.series(workload.name, engine))
    ]
    own = curves[0][2]
    fewest, most = min(own), max(own)
    ideal = [(count, own[fewest].time * fewest / count) for count in (fewest, most)]
    times = [each.time for _, _, series in curves for each in series.values()] + [ideal[1][1]]
    low = math.floor(math.log10(min(times)))
    high = math.floor(math.log10(max(times))) + 1

    def at(threads: int, seconds: float) -> tuple[float, float]:
        across = math.log(threads / fewest) / math.log(most / fewest)
        up = (math.log10(seconds) - low) / (high - low)
        return LEFT + across * (RIGHT - LEFT), BOTTOM - up * (BOTTOM - TOP)

    middle = (LEFT + RIGHT) / 2
    parts = [text(middle, TOP - 26, workload.name), text(middle, BOTTOM + 36, "threads")]
    for power in range(low, high + 1):
        y = at(fewest, 10**power)[1]
        parts.append(line([(LEFT, y), (RIGHT, y)], FAINT))
        parts.append(text(LEFT - 8, y + 4, f"{10**power:g} s", "end"))
    parts += [text(at(count, 1)[0], BOTTOM + 18, str(count)) for count in own]
    parts.append(line([at(*point) for point in ideal], "#888888", 'stroke-dasharray="4 4"'))
    for place, (engine, colour, series) in enumerate(curves):
        points = [at(count, each.time) for count, each in series.items()]
        parts.append(line(points, colour, 'stroke-width="2"'))
        parts += [f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{colour}"/>' for x, y in points]
        parts.append(text(middle - 35 + 70 * place, TOP - 9, ENGINES[engine].title, colour=colour))
    return parts


def scaling(machines: list[Results]) -> str | None:
    """The workloads with a speed-up target, on the machine that ran the most threads."""
    results = max(machines, key=lambda each: max(m.threads for m in each.measurements))
    shown = [w for w in WORKLOADS if w.speedups and len(results.series(w.name, "may")) > 1]
    if not shown:
        return None
    width = PANEL * len(shown)
    caption = (
        f"{results.machine}. Dashed: linear speed-up. A run stopped at its limit has no point."
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{HEIGHT}"',
        ' font-family="sans-serif" font-size="13">',
        f'<rect width="{width}" height="{HEIGHT}" fill="white"/>',
        text(12, 22, caption, "start"),
    ]
    for place, workload in enumerate(shown):
        parts += [f'<g transform="translate({place * PANEL})">', *panel(results, workload), "</g>"]
    return "\n".join([*parts, "</svg>\n"])
