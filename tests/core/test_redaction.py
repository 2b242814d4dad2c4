"""Redaction of the diagnostics."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semseg_plugin.core.messages import Message
from semseg_plugin.core.redaction import redact_text, remove_directories

USER_NAMES = st.from_regex(r"Q[a-zé张.~1'-]{2,8}( Q[a-z]{2,8})?", fullmatch=True)
HOME_TEMPLATES = (
    'File "/home/{}/.local/share/QGIS/worker.py", line 3',
    "/Users/{}/Library/a.laz is missing",
    r"Cannot write to C:\Users\{}\AppData\Roaming",
    r"PermissionError('c:\\users\\{}\\a.laz')",
    "file:///C:/Users/{}/bundle/python",
)


@given(USER_NAMES, st.sampled_from(HOME_TEMPLATES))
def test_the_name_of_any_home_directory_is_removed(name, template):
    assert redact_text(template.format(name), []) == template.format("<redacted>")


@given(USER_NAMES, st.sampled_from([r"\\server\{}\a.laz", r"D:\projects\{}\a.laz", "/mnt/{}/a.laz"]))
def test_a_path_argument_keeps_only_its_file_name(name, template):
    message = Message("{cause}", cause=Message("Cannot read {path}.", path=template.format(name)))
    assert str(remove_directories(message)) == "Cannot read …/a.laz."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "AL cannot open /tmp/cache_al/a.laz: almost full",
            "<redacted> cannot open /tmp/cache_<redacted>/a.laz: almost full",
        ),
        ("Failed: https://a:b@example.org/simple?token=c", "Failed: https://example.org/simple"),
        ("Denied for j.doe@example.org", "Denied for <redacted>"),
        ("No space in /home/jdoe", "No space in /home/<redacted>"),
    ],
)
def test_private_values_are_removed_as_whole_words(text, expected):
    assert redact_text(text, ["al", ""]) == expected
