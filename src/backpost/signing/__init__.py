"""Signatures and tournament chains: proof that a replay has not changed since it was signed.

The names in `__all__` are public, and docs/signing.md describes them. The modules are internal.
"""

from backpost.signing.chain import ChainWriter, close_chain, extend_chain, new_chain
from backpost.signing.chain_order import ChainProblem
from backpost.signing.chain_verification import ChainVerification, verify_chain
from backpost.signing.errors import NoKeyError, PassphraseError, SidecarExistsError, SigningError
from backpost.signing.keys import PublicKey, SigningKey, generate_key, load_key, read_public_key
from backpost.signing.sidecar import Signed, sign, sign_bytes
from backpost.signing.trust import TrustList, load_trust_list
from backpost.signing.verification import Verification, verify, verify_bytes

__all__ = [
    "ChainProblem",
    "ChainVerification",
    "ChainWriter",
    "NoKeyError",
    "PassphraseError",
    "PublicKey",
    "SidecarExistsError",
    "Signed",
    "SigningError",
    "SigningKey",
    "TrustList",
    "Verification",
    "close_chain",
    "extend_chain",
    "generate_key",
    "load_key",
    "load_trust_list",
    "new_chain",
    "read_public_key",
    "sign",
    "sign_bytes",
    "verify",
    "verify_bytes",
    "verify_chain",
]
