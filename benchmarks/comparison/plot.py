"""Each model's frames, relative to its record, as a picture."""

import os
from pathlib import Path

import pyqtgraph as pg

from .jobs import Job
from .results import Results

# Shapes and sizes differ so that marks in one place all show, and without colour.
_STYLES = {
    "PICT": {"symbol": "s", "size": 8, "pen": None, "brush": "#d55e00"},
    "cpeditor, default": {"symbol": "o", "size": 7, "pen": None, "brush": "#0072b2"},
    "cpeditor, thorough": {"symbol": "d", "size": 14, "pen": "#00694d", "brush": None},
}
_PANELS = {
    "Pairwise": {"cpeditor, default": "pairwise", "cpeditor, thorough": "pairwise-thorough"},
    "3-way": {"cpeditor, default": "3-way", "cpeditor, thorough": "3-way-thorough"},
    "Unconstrained pairwise": {"cpeditor, thorough": "classic"},
}

Excess = dict[str, dict[str, float]]  # Per cent over the record, by model and then series.


def draw(jobs: dict[str, Job], results: Results, path: Path) -> bool:
    """Whether there was anything to draw."""
    panels = {
        title: excess
        for title, series in _PANELS.items()
        if (excess := _excess({label: jobs[name] for label, name in series.items()}, results))
    }
    if not panels:
        return False
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = pg.mkQApp()
    pg.setConfigOptions(background="w", foreground="#222222", antialias=True)
    window = pg.GraphicsLayoutWidget()
    legend = pg.LegendItem(colCount=len(_STYLES), horSpacing=12)
    for label, style in _STYLES.items():
        legend.addItem(pg.ScatterPlotItem(**style), label)
    legend.setMaximumSize(480, 36)
    window.addItem(legend, row=0, col=0, colspan=2)
    first, *others = panels.items()
    _fill(window.addPlot(row=1, col=0, rowspan=max(1, len(others))), *first)
    for row, panel in enumerate(others, 1):
        _fill(window.addPlot(row=row, col=1), *panel)
    window.resize(1100, max(560, 140 + 15 * len(first[1])))
    window.show()
    application.processEvents()
    path.parent.mkdir(parents=True, exist_ok=True)
    is_saved = window.grab().save(str(path))
    window.close()
    if not is_saved:
        raise OSError(f"Cannot write {path}.")
    return True


def _excess(series: dict[str, Job], results: Results) -> Excess:
    excess: Excess = {}
    for label, job in series.items():
        for run in job.outcomes(results):
            if (record := run.case.record) and not run.ours.fault:
                sizes = {label: run.ours.frames, "PICT": run.pict}
                excess.setdefault(f"{run.case.model.name} ({record:,})", {}).update(
                    {name: 100 * (size / record - 1) for name, size in sizes.items() if size}
                )
    return excess


def _fill(plot: pg.PlotItem, title: str, excess: Excess) -> None:
    models = sorted(excess, key=lambda model: excess[model].get("PICT", 0))
    plot.setTitle(title, bold=True)
    plot.setLabel("bottom", "Frames over the record, % (fewer is better)")
    plot.setLabel("left", "Model (record)")
    plot.getAxis("left").setTicks([list(enumerate(models))])
    plot.getAxis("left").setWidth(165)  # Left to itself, it drops the labels that do not fit.
    plot.getAxis("bottom").setStyle(maxTickLevel=0)
    plot.showGrid(x=True, y=True, alpha=0.12)
    plot.hideButtons()
    plot.addLine(x=0, pen="#555555")
    for label, style in _STYLES.items():
        places = [y for y, model in enumerate(models) if label in excess[model]]
        plot.addItem(
            pg.ScatterPlotItem([excess[models[y]][label] for y in places], places, **style)
        )
    shown = [0, *(percent for each in excess.values() for percent in each.values())]
    plot.setRange(xRange=(min(shown) - 3, max(shown) + 3), yRange=(-1, len(models)), padding=0)
