"""Rocket League replays into answers: what happened, whether it was fair, how good each player is.

docs/reference.md lists the public interface: the names in `__all__`, here and in `plot`,
`ratings`, `signing`, `library` and `library.export`. Every other module is internal and may change.
"""

import lazy_loader

from backpost.version import VERSION as __version__

# `__init__.pyi` lists the public names. Each is imported on first use, so that a command pays
# only for what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__ += ["__version__"]
