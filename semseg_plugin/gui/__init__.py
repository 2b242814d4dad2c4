"""What the plugin adds to the desktop: the dock and its plots, two parameter widgets, and a menu."""
