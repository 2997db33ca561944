"""Bytes to columns: the container, the header, the two stream decoders and their cache."""
