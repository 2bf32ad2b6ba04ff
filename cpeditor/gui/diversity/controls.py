"""What to measure, and the buttons that reorder by it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QPushButton, QSpinBox, QWidget

from cpeditor.base import limits
from cpeditor.gui.kit.widgets import label
from cpeditor.workflows.options import METRICS, PARTS

_CAPTIONS = {
    "hamming": "Hamming",
    "ncd": "NCD",
    "choices": "Choices",
    "inputs": "Inputs",
    "expected": "Expected results",
}


class DistanceForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.distance = QComboBox()
        self.distance.setAccessibleName("Distance")
        self.distance.setToolTip(
            "Hamming counts the cells in which two frames differ.\n"
            "NCD, the normalised compression distance, compares their text."
        )
        for metric in METRICS:
            self.distance.addItem(_CAPTIONS[metric], metric)
        self.distance.currentIndexChanged.connect(self.changed)
        self.boxes = {part: QCheckBox(_CAPTIONS[part]) for part in PARTS}
        self.boxes["choices"].setChecked(True)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(label("Distance"))
        layout.addWidget(self.distance)
        layout.addSpacing(12)
        layout.addWidget(label("Compare"))
        for box in self.boxes.values():
            layout.addWidget(box)
            box.toggled.connect(self.changed)
        layout.addStretch()

    def parts(self) -> tuple[str, ...]:
        return tuple(part for part, box in self.boxes.items() if box.isChecked())


class OrderBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.reorder_button = QPushButton("Reorder by Diversity")
        self.reorder_button.setToolTip("Put next the frame that is farthest from those before it")
        self.keep_button = QPushButton("Keep the Best")
        self.keep_button.setToolTip("Keep this many of the most diverse frames; delete the rest")
        self.count = QSpinBox(minimum=1, maximum=limits.FRAMES, value=10)
        self.count.setAccessibleName("Number of frames to keep")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.reorder_button)
        layout.addStretch()
        for widget in (self.keep_button, self.count, label("frames")):
            layout.addWidget(widget)
