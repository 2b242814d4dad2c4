"""The editor's views under PyQt6, with an image in the format that the worker sends."""

import base64
import zlib

import pytest
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtTest import QTest

from semseg_plugin.core.section_geometry import SectionLine, Viewport
from semseg_plugin.gui.editor.hillshade_view import HillshadeView
from semseg_plugin.gui.editor.images import RenderedImage
from semseg_plugin.gui.editor.key_bindings import KeyBindings
from semseg_plugin.gui.editor.section_view import SectionView

SIZE = 200
LINE = SectionLine(0, 0, 0, 10, 2)
VIEWPORT = Viewport.from_scales(SIZE, SIZE, (0, 0), 10, 10)


def encode_image(palette_index):
    pixels = base64.b64encode(zlib.compress(bytes([palette_index]) * SIZE * SIZE))
    return {"viewport": VIEWPORT, "pixels": pixels, "codes": [2]}


@pytest.fixture
def section_view():
    view = SectionView(lambda _: "#804000", is_editable=True)
    view.resize(SIZE, SIZE)
    view.show()
    view.set_line(LINE)
    view.set_viewport(VIEWPORT)
    view.rendered = RenderedImage.decode(encode_image(2), lambda _: "#804000")
    return view


@pytest.mark.parametrize("tool", ["brush", "lasso", "above", "below", "object"])
def test_each_selection_tool_is_painted_and_finishes(tool, section_view):
    assert section_view.grab().toImage().pixelColor(150, 60).name() == "#804000"
    modes = []
    section_view.gestures.set_tool(tool)
    section_view.gestures.finished.connect(lambda vertices, mode: modes.append(mode))
    QTest.mousePress(section_view, Qt.MouseButton.LeftButton, pos=QPoint(20, 20))
    for position in (QPoint(120, 30), QPoint(90, 140)):
        QTest.mouseMove(section_view, position)
        section_view.grab()
    QTest.mouseRelease(section_view, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier, position)
    assert modes == ["remove"]


def test_a_key_binding_with_modifiers_is_called(section_view):
    bindings, calls = KeyBindings(section_view), []
    bindings.functions["Ctrl+Shift+Z"] = lambda: calls.append("redo")
    section_view.installEventFilter(bindings)
    QTest.keyClick(section_view, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
    assert calls == ["redo"]


def test_the_hillshade_is_painted():
    view = HillshadeView()
    view.resize(SIZE, SIZE)
    view.set_line(LINE, (0, 0))
    view.rendered = RenderedImage.decode(encode_image(128))
    assert view.grab().toImage().pixelColor(80, 75).name() == "#808080"
