"""Player ratings from series or games. docs/ratings.md is the guide; submodules are internal."""

from backpost.ratings.elo import share_factors
from backpost.ratings.history import History
from backpost.ratings.names import AmbiguousPlayerError
from backpost.ratings.readers import read_history
from backpost.ratings.saved import load_settings, save_settings
from backpost.ratings.scoring import backtest
from backpost.ratings.series import Appearance, Game, RatingsError, Series, Skipped, Team
from backpost.ratings.settings import EloSettings, FilterSettings
from backpost.ratings.standings import Ratings
from backpost.ratings.tuning import tune

__all__ = [
    "AmbiguousPlayerError",
    "Appearance",
    "EloSettings",
    "FilterSettings",
    "Game",
    "History",
    "Ratings",
    "RatingsError",
    "Series",
    "Skipped",
    "Team",
    "backtest",
    "load_settings",
    "read_history",
    "save_settings",
    "share_factors",
    "tune",
]
