import pytest

import backpost
from backpost.demo import SAMPLE_REPLAY
from backpost.library import LibraryError
from backpost.library.db.reports import pack, typed_report, unpack
from tests.library.making import game, without_frames


def test_a_stored_report_comes_back_as_it_was():
    for replay in (SAMPLE_REPLAY, without_frames(game())):
        report = backpost.analyze(backpost.load(replay))
        assert typed_report(unpack(pack(report))) == report


def test_what_an_older_analysis_lacks_is_unknown():
    stored = backpost.analyze(backpost.load(game())).to_dict()
    del stored["touches"], stored["players"][0]["ping"], stored["players"][0]["boost"]["big_pads"]
    report = typed_report(stored)
    player = report.players[0]
    assert (report.touches, player.ping.highest_ms, player.boost.big_pads) == (None, None, None)


def test_a_damaged_report_is_an_error_with_a_next_step():
    with pytest.raises(LibraryError, match=r"damaged.*matches refresh"):
        unpack(b"not zlib")
    with pytest.raises(LibraryError, match=r"final\.replay.*--restore"):
        typed_report({"file": "final.replay"})
