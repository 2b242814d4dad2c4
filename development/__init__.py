"""The commands behind dev.py. They are not part of the plugin."""
