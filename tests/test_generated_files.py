"""The translations, the API stub and the tool reference are up to date."""

import pytest

from development import api_stub, reference, translations
from semseg_plugin.runtime.resources import read_translations


@pytest.mark.parametrize("language", translations.LANGUAGES)
def test_every_text_is_translated_with_the_same_arguments(language):
    assert translations.find_missing_translations(language) == [], "run: python3 dev.py translate"


def test_templates_are_string_literals():
    assert translations.find_composed_templates() == []


@pytest.mark.parametrize(
    ("locale", "text"), [("fr_CA", "Sol"), ("zh-Hans", "地面"), ("zh", "地面"), ("zh-Hant", None), ("de", None)]
)
def test_locale_resolves_to_language(locale, text):
    assert read_translations(locale).get("Ground") == text


def test_api_stub_is_up_to_date():
    assert api_stub.STUB_PATH.read_text(encoding="utf-8") == api_stub.render_stub(), "run: python3 dev.py reference"


def test_tool_reference_is_up_to_date():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.render_page(), "run: python3 dev.py reference"
