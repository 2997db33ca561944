from . import library as library
from . import ratings as ratings
from . import signing as signing
from .errors import BackpostError as BackpostError
from .errors import ReplayError as ReplayError
from .errors import SettingsError as SettingsError
from .fairplay.audit import Audit as Audit
from .fairplay.audit import audit as audit
from .match.model import Match as Match
from .replay import Replay as Replay
from .replay import load as load
from .report.analyze import analyze as analyze
from .report.results import Report as Report
from .signing import sign as sign
from .signing import verify as verify

__version__: str
