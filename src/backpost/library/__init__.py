"""A library of imported matches, and what can be asked of it: players, standings, a review queue.

The names in `__all__` are public, and docs/library.md describes them. The modules are internal.
"""

import lazy_loader

# `__init__.pyi` lists the public names, which are imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
