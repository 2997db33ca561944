"""The game's CRC-32. The native extension computes it if built, being three times quicker."""

import zlib

_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_INITIAL = 0x10340DFE


def replay_crc(block: bytes) -> int:
    try:
        from backpost._native import crc
    except ImportError:
        return portable_crc(block)
    return crc(block)


def portable_crc(block: bytes) -> int:
    """Compute the game's CRC with zlib, whose bit order is the reverse of the game's."""
    return _mirror(zlib.crc32(block.translate(_REVERSED_BITS), _mirror(_INITIAL ^ 0xFFFFFFFF)))


def _mirror(word: int) -> int:
    return int.from_bytes(word.to_bytes(4, "little").translate(_REVERSED_BITS), "big")
