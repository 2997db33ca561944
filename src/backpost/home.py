"""Where backpost keeps its state: the platform's usual folders, or all under BACKPOST_HOME."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """What can be deleted at any time."""
    return _folder("cache", "user_cache_path")


def data_folder() -> Path:
    """The library and the replays that it keeps."""
    return _folder("data", "user_data_path")


def config_folder() -> Path:
    """Settings, keys and the trust list."""
    return _folder("config", "user_config_path")


def _folder(name: str, platform_lookup: str) -> Path:
    if home := os.environ.get("BACKPOST_HOME"):
        return Path(home).expanduser() / name
    import platformdirs

    return Path(getattr(platformdirs, platform_lookup)("backpost", appauthor=False))
