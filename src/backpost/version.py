"""The release number, in a module light enough for the build to import."""

VERSION = "0.1.0"
