"""What can go wrong with keys, sidecars and chains."""

from backpost.errors import BackpostError


class SigningError(BackpostError):
    """A key, a sidecar or a chain cannot be used as asked."""


class NoKeyError(SigningError):
    """No signing key has been made yet."""


class PassphraseError(SigningError):
    """The signing key's passphrase is missing or wrong."""


class SidecarExistsError(SigningError):
    """Signing would destroy a sidecar that says something else."""
