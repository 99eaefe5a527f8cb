# The control panel, which is left out where GTK 4 is missing.
