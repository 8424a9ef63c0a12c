# SPDX-License-Identifier: Apache-2.0
"""The chart of the README."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

OURS, THEIRS = "#0072b2", "#999999"


def draw(slowdowns: dict[str, dict[str, float]], path: Path) -> None:
    """One panel for each program, one bar for each contender."""
    matplotlib.rcParams.update({"svg.fonttype": "none", "font.size": 9, "svg.hashsalt": "callspan"})
    figure = Figure(figsize=(1.6 + 1.7 * len(slowdowns), 3.1), layout="constrained")
    panels = figure.subplots(1, len(slowdowns), sharey=True, squeeze=False)[0]
    for panel, (program, bars) in zip(panels, slowdowns.items()):
        colours = [OURS if name.startswith("callspan") else THEIRS for name in bars]
        panel.bar_label(panel.barh(list(bars), list(bars.values()), color=colours), fmt="%.2fx", padding=2)
        panel.set(title=program, xticks=[], xlim=(0, 1.4 * max(bars.values())))
        panel.spines[["top", "right", "bottom"]].set_visible(False)
        panel.tick_params(left=False)
    panels[0].invert_yaxis()
    figure.supxlabel("CPU time over that of the plain build; shorter is better", fontsize=9)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
