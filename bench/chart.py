# SPDX-License-Identifier: Apache-2.0
"""The chart of the README."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

OURS, THEIRS = "#0072b2", "#999999"
LONGEST = 16


def draw(slowdowns: dict[str, dict[str, float | None]], path: Path) -> None:
    """One panel for each program, one bar for each contender. None is a crash."""
    matplotlib.rcParams.update({"svg.fonttype": "none", "font.size": 9, "svg.hashsalt": "callspan"})
    rows = max(len(bars) for bars in slowdowns.values())
    figure = Figure(figsize=(2 + 1.5 * len(slowdowns), 0.6 + 0.21 * rows), layout="constrained")
    panels = figure.subplots(1, len(slowdowns), sharey=True, squeeze=False)[0]
    for panel, (program, bars) in zip(panels, slowdowns.items()):
        colours = [OURS if name.startswith("callspan") else THEIRS for name in bars]
        lengths = [min(value or 0, LONGEST) for value in bars.values()]
        labels = [f"{value:.{2 if value < 10 else 0}f}x" if value else "crashes" for value in bars.values()]
        panel.bar_label(panel.barh(list(bars), lengths, color=colours), labels=labels, padding=2)
        panel.set(title=program, xticks=[], xlim=(0, 1.4 * LONGEST))
        panel.spines[["top", "right", "bottom"]].set_visible(False)
        panel.tick_params(left=False)
    panels[0].invert_yaxis()
    figure.supxlabel(f"CPU time over that of the plain build; shorter is better. Bars end at {LONGEST}x",
                     fontsize=9)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
