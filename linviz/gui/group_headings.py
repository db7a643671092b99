"""Headings between the groups of a combo box's list."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QComboBox, QStyledItemDelegate, QStyleOptionViewItem

from linviz.gui.widgets import MUTED, Index, ems


class GroupHeadings(QStyledItemDelegate):
    """Paints a heading above the first item of each group, so that every item remains a real choice."""

    def __init__(self, box: QComboBox, groups: Sequence[str]) -> None:
        """`groups` holds the heading of each item's group."""
        super().__init__(box)
        self._headings = {groups.index(group): group for group in groups}

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        lines = 2 if index.row() in self._headings else 1
        return QSize(super().sizeHint(option, index).width() + ems(1), lines * _line_height(option))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item, height = QStyleOptionViewItem(option), _line_height(option)
        painter.fillRect(option.rect, option.palette.base())
        if heading := self._headings.get(index.row()):
            font = QFont(option.font)
            font.setWeight(QFont.Weight.DemiBold)
            painter.save()
            painter.setFont(font)
            painter.setPen(option.palette.color(MUTED))
            painter.drawText(option.rect.adjusted(4, 0, 0, -height), Qt.AlignmentFlag.AlignVCenter, heading)
            painter.restore()
            item.rect = option.rect.adjusted(0, height, 0, 0)
        item.rect = item.rect.adjusted(ems(0.8), 0, 0, 0)
        super().paint(painter, item, index)


def _line_height(option: QStyleOptionViewItem) -> int:
    return option.fontMetrics.height() + 6
