from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA65PrivateKey

from backpost.signing import SigningKey
from tools.writer import quick_game


def make_key(name):
    return SigningKey(Ed25519PrivateKey.generate(), MLDSA65PrivateKey.generate(), name)


def make_game(**options):
    return quick_game(**{"length_s": 30, "name": "Final", "guid": "A" * 32} | options)


def make_replay(**header):
    game = make_game()
    game.header.update(header)
    return game.to_bytes()


def flipped(data, at, mask=1):
    return data[:at] + bytes([data[at] ^ mask]) + data[at + 1 :]
