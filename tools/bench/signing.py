"""Signing and verifying, against hashing the file once.

The target is three hashes plus the signatures, so the two signatures' own time is taken off.
"""

import hashlib

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA65PrivateKey

from backpost.signing import SigningKey, TrustList, sign_bytes, verify_bytes
from backpost.signing.keys import check_signatures
from tools.bench.measure import Row, bench_replay, best_ms

_MOST_HASHES = 3
_STATEMENT_BYTES = 1000


def run() -> list[Row]:
    replay = bench_replay().read_bytes()
    key = SigningKey(Ed25519PrivateKey.generate(), MLDSA65PrivateKey.generate())
    trust = TrustList([key.public])
    sidecar = sign_bytes(replay, key=key)
    if not verify_bytes(replay, sidecar, trust=trust):
        raise RuntimeError("the benchmark's own signature does not verify")
    statement = bytes(_STATEMENT_BYTES)
    signatures = key._sign(statement)
    hashing, signing, making, verifying, checking = best_ms(
        lambda: hashlib.sha3_256(replay).digest(),
        lambda: sign_bytes(replay, key=key),
        lambda: key._sign(statement),
        lambda: verify_bytes(replay, sidecar, trust=trust),
        lambda: check_signatures(key.public, signatures, statement),
        rounds=40,
    )
    costs = {"Sign": signing - making, "Verify": verifying - checking}
    return [
        Row(f"{name}, less the two signatures", ms, "ms", "SHA3-256 once", hashing, _MOST_HASHES)
        for name, ms in costs.items()
    ]
