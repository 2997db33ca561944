"""Private keys as standard PKCS#8 PEM, which OpenSSL and cryptography both open."""

import base64
import hashlib
import os

from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

# OWASP's figure for PBKDF2-HMAC-SHA256. cryptography writes PKCS#8 with 2,048 rounds and has no
# setting for more, which is why the PBES2 wrapper (RFC 8018) is spelled out here.
PASSPHRASE_ROUNDS = 600_000

_INTEGER, _OCTETS, _SEQUENCE = 0x02, 0x04, 0x30
_PBES2 = bytes.fromhex("06092a864886f70d01050d")
_PBKDF2 = bytes.fromhex("06092a864886f70d01050c")
_HMAC_SHA256 = bytes.fromhex("300c06082a864886f70d02090500")
_AES_256_CBC = bytes.fromhex("060960864801650304012a")
_PEM_COLUMNS = 64


def to_pem(key: PrivateKeyTypes, passphrase: bytes | None) -> bytes:
    if passphrase is None:
        return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    plain = key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())
    text = base64.b64encode(_encrypt(plain, passphrase))
    lines = [text[at : at + _PEM_COLUMNS] for at in range(0, len(text), _PEM_COLUMNS)]
    label = b"ENCRYPTED PRIVATE KEY-----"
    return b"\n".join([b"-----BEGIN " + label, *lines, b"-----END " + label, b""])


def _encrypt(plain: bytes, passphrase: bytes) -> bytes:
    salt, vector = os.urandom(16), os.urandom(16)
    secret = hashlib.pbkdf2_hmac("sha256", passphrase, salt, PASSPHRASE_ROUNDS)
    padder = padding.PKCS7(algorithms.AES.block_size).padder()
    cipher = Cipher(algorithms.AES(secret), modes.CBC(vector)).encryptor()
    sealed = cipher.update(padder.update(plain) + padder.finalize()) + cipher.finalize()
    rounds = PASSPHRASE_ROUNDS.to_bytes(PASSPHRASE_ROUNDS.bit_length() // 8 + 1, "big")
    stretching = _der(_SEQUENCE, _der(_OCTETS, salt), _der(_INTEGER, rounds), _HMAC_SHA256)
    parameters = _der(
        _SEQUENCE,
        _der(_SEQUENCE, _PBKDF2, stretching),
        _der(_SEQUENCE, _AES_256_CBC, _der(_OCTETS, vector)),
    )
    return _der(_SEQUENCE, _der(_SEQUENCE, _PBES2, parameters), _der(_OCTETS, sealed))


def _der(tag: int, *parts: bytes) -> bytes:
    """One element of under 256 bytes; both kinds of key are stored as 32-byte seeds."""
    body = b"".join(parts)
    return bytes([tag, len(body)] if len(body) < 128 else [tag, 0x81, len(body)]) + body
