"""Aiming the mouse at a plot."""

from PySide6.QtCore import QPointF


def position_of(plot, x, y):
    """Where a point of the plot is in its viewport."""
    return plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPointF(x, y)))
