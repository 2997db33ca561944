"""Version numbers, in a module light enough for the build and for every command to import."""

VERSION = "0.2.0"
# Raise when a figure's definition changes, so that libraries know to refresh what they stored.
ANALYSIS_VERSION = 3
