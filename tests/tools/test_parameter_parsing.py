"""Parameter parsing: a value is parsed correctly or rejected."""

import pytest

from semseg_plugin import api
from semseg_plugin.tools.parameters import ClassNames, Extent, Number, Numbers

EXTENT, NAMES = Extent("Extent"), ClassNames("Names")
NUMBER, NUMBERS = Number("Cell"), Numbers("Scales")
BOX = (652000.5, 6861000, 652500, 6861500)


@pytest.mark.parametrize(
    ("parameter", "value", "expected"),
    [
        (EXTENT, "652000.5 6861000 652500 6861500", (BOX, None)),
        (EXTENT, "652000.5,6861000, 652500,6861500", (BOX, None)),
        (EXTENT, "652000,5 6861000 652500,0 6861500", (BOX, None)),
        (EXTENT, "652000,5; 6861000; 652500; 6861500", (BOX, None)),
        (EXTENT, "652000.5,652500,6861000,6861500 [EPSG:2154]", (BOX, "EPSG:2154")),
        (EXTENT, "652000.5,652500,6861000,6861500 []", (BOX, None)),
        (EXTENT, "0, 10, 20, 30", ((0, 10, 20, 30), None)),
        (EXTENT, {"box": [0, 1, 100, 101]}, ((0, 1, 100, 101), None)),
        (NAMES, "64=Solar panel, 65=Fence,", {64: "Solar panel", 65: "Fence"}),
        (NAMES, "64=Roof, flat\n65 = Type 2; 3,4=Shrub", {64: "Roof, flat", 65: "Type 2", 3: "Shrub", 4: "Shrub"}),
        (NAMES, ["64=Roof", "64=Roof"], {64: "Roof"}),
        (NAMES, "", {}),
        (NUMBERS, "0.5,1,2", (0.5, 1, 2)),
        (NUMBERS, "0.5, 1, 2", (0.5, 1, 2)),
    ],
)
def test_value_is_parsed(parameter, value, expected):
    assert parameter.parse(value) == expected


@pytest.mark.parametrize(
    ("parameter", "value"),
    [
        (EXTENT, "652000,652500,6861000,6861500"),
        (EXTENT, "2.3,2.4,48.8,48.9"),
        (EXTENT, "652000 6861000 652500 6861500 [EPSG:2154]"),
        (EXTENT, "652,000 861,000 652,500 861,500"),
        (EXTENT, "0 0 inf inf"),
        (EXTENT, "0 0 nan 1"),
        (EXTENT, "0,,0,1,1"),
        (EXTENT, "5 5 1 1"),
        (EXTENT, {"crs": "EPSG:2154"}),
        (NAMES, "64=Roof 65=Fence"),
        (NAMES, "64=Roof, 65: Fence"),
        (NAMES, "64=Roof, 65, 66=Fence"),
        (NAMES, "64=Roof; 64=Fence"),
        (NAMES, "=Roof"),
        (NAMES, "Roof=64"),
        (NAMES, {64: None}),
        (NUMBERS, "0,5 1.5"),
        (NUMBERS, "0,5"),
        (NUMBERS, "1 inf"),
        (NUMBER, "1,000"),
        (NUMBER, "nan"),
        (NUMBER, True),
    ],
)
def test_malformed_value_is_rejected(parameter, value):
    with pytest.raises(api.SemsegError):
        parameter.parse(value)
