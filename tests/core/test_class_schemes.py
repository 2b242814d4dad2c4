from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semseg_plugin.core.class_schemes import CLASS_SCHEMES, parse_class_codes, parse_class_rules
from semseg_plugin.core.errors import SemsegError
from semseg_plugin.core.model_card import read_model_card

CODES = st.integers(0, 255)


@given(st.sets(CODES), st.sampled_from([",", " ", ", ", ";", "\t"]))
def test_codes_are_read_with_any_separator(codes, separator):
    assert parse_class_codes(separator.join(map(str, codes))) == tuple(sorted(codes))


@given(st.dictionaries(CODES, CODES), st.sampled_from([";", ", ", " ", "\r\n"]), st.sampled_from(["=", " -> ", ":"]))
def test_rules_are_parsed_with_any_separator_and_arrow(rules, separator, arrow):
    text = separator.join(f"{code}{arrow}{target}" for code, target in rules.items())
    assert parse_class_rules(text) == {code: (target,) for code, target in rules.items()}


def test_ranges_and_partial_labels():
    assert parse_class_rules("3 - 5, 8=5; 1=5|6") == {3: (5,), 4: (5,), 5: (5,), 8: (5,), 1: (5, 6)}


@pytest.mark.parametrize("text", ["3", "3=", "3=256", "tree=5", "5-3=1", "3=4; 3=5", "2.5=1"])
def test_invalid_rule_is_rejected(text):
    with pytest.raises(SemsegError):
        parse_class_rules(text)


@pytest.mark.parametrize("source", CLASS_SCHEMES.values())
@pytest.mark.parametrize("target", CLASS_SCHEMES.values())
def test_ground_and_building_codes_translate_between_all_schemes(source, target):
    building = next(code for code, (name, _) in source.classes.items() if name == "Building")
    assert target.get_class(source.translate_code(building, target)).name == "Building"
    assert source.translate_code(source.ground[-1], target) in target.ground


def test_former_name_of_class_1_is_accepted_and_upgraded():
    codes = CLASS_SCHEMES["lidar-hd"].get_codes_by_name()
    assert codes["other"] == codes["unclassified"] == 1 and "other" not in CLASS_SCHEMES["dales"].get_codes_by_name()
    card = read_model_card(Path(__file__).parents[1] / "released_models" / "format_1" / "forest-default.safetensors")
    assert card.scheme == "asprs" and card.classes[0].name == "Unclassified"
