"""Player ratings from series or games. docs/ratings.md is the guide; submodules are internal."""

from backpost.ratings.elo import share_factors
from backpost.ratings.history import History
from backpost.ratings.ladder import Ladder
from backpost.ratings.names import AmbiguousPlayerError
from backpost.ratings.readers import read_history
from backpost.ratings.results import LineUp, Move, PlayerHistory, PlayerRank, Prediction, RosterRank
from backpost.ratings.saved import load_settings, save_settings
from backpost.ratings.scoring import Backtest, Band, Gap, ModelScore, Score, backtest
from backpost.ratings.series import Appearance, Game, RatingsError, Series, Skipped, Team
from backpost.ratings.settings import EloSettings, FilterSettings, Settings
from backpost.ratings.standings import Ratings
from backpost.ratings.tuning import Tuning, tune

__all__ = [
    "AmbiguousPlayerError",
    "Appearance",
    "Backtest",
    "Band",
    "EloSettings",
    "FilterSettings",
    "Game",
    "Gap",
    "History",
    "Ladder",
    "LineUp",
    "ModelScore",
    "Move",
    "PlayerHistory",
    "PlayerRank",
    "Prediction",
    "Ratings",
    "RatingsError",
    "RosterRank",
    "Score",
    "Series",
    "Settings",
    "Skipped",
    "Team",
    "Tuning",
    "backtest",
    "load_settings",
    "read_history",
    "save_settings",
    "share_factors",
    "tune",
]
