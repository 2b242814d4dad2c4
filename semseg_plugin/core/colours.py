"""Colours that the layer styles and the widgets share."""

HIGHLIGHT_COLOUR = "#ff00ff"  # no class of any scheme has it
