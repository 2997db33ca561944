"""Decodes a file into columns: its container, its header, two stream decoders and a cache."""
