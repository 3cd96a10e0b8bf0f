"""Draws dashboard.svg from what `praxisctl demo` prints on a terminal."""

import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from html import escape
from pathlib import Path

CELL, LINE, MARGIN = 8.4, 19, 20
PLAIN = "#d7dde5"
COLOURS = {"31": "#ff7b72", "32": "#56d364", "33": "#e3b341", "34": "#79c0ff", "36": "#56d4dd"}
BLOCKS = "▁▂▃▄▅▆▇█"


def dashboard() -> list[str]:
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "praxisctl", "demo"]
    env = {"PATH": os.defpath, "HOME": "/nonexistent", "TERM": "xterm"}
    output = b""
    # Linux reports the end of a terminal's output as an error.
    with subprocess.Popen(command, stdout=theirs, env=env), suppress(OSError):
        os.close(theirs)
        while piece := os.read(ours, 4096):
            output += piece
    scene = next(s for s in output.decode().split("▶") if "`praxisctl status`" in s)
    return ["$ praxisctl status", *scene.splitlines()[2:-2]]


def draw(line: str, baseline: int) -> tuple[list[str], int]:
    """A line's shapes and its width. Blocks are rectangles, so that no font can misalign them."""
    shapes, column, codes = [], 0, set()
    for code, run in re.findall(rf"\x1b\[(\d+)m|( +|█+|░+|[{BLOCKS}]|[^\x1b ░{BLOCKS}]+)", line):
        if code:
            codes = set() if code == "0" else codes | {code}
            continue
        colour = next((COLOURS[c] for c in codes if c in COLOURS), PLAIN)
        opacity = 0.18 if run[0] == "░" else 0.6 if "2" in codes else 1
        style = f'x="{MARGIN + column * CELL:.1f}" fill="{colour}"'
        style += f' opacity="{opacity}"' if opacity < 1 else ""
        width = f"{len(run) * CELL:.1f}"
        if run[0] in BLOCKS + "░":
            height = 14 if run[0] == "░" else 14 * (BLOCKS.index(run[0]) + 1) / 8
            top = baseline + 2 - height
            shapes.append(f'<rect {style} y="{top:g}" width="{width}" height="{height:g}"/>')
        elif run.strip():
            style += ' font-weight="bold"' if "1" in codes else ""
            shapes.append(f'<text {style} y="{baseline}" textLength="{width}">{escape(run)}</text>')
        column += len(run)
    return shapes, column


def main() -> None:
    lines = [draw(line, MARGIN + 12 + n * LINE) for n, line in enumerate(dashboard())]
    width = round(max(columns for _, columns in lines) * CELL) + 2 * MARGIN
    height = len(lines) * LINE + 2 * MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" viewBox="0 0 {width} {height}"'
        ' font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14">',
        f'<rect width="{width}" height="{height}" rx="8" fill="#161b22"/>',
        '<g shape-rendering="crispEdges">',
        *("".join(shapes) for shapes, _ in lines if shapes),
        "</g></svg>\n",
    ]
    Path(__file__).with_suffix(".svg").write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
