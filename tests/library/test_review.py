"""Signatures and bot flags in the queue, and signing on receipt."""

from dataclasses import replace

import pytest

from backpost import signing
from backpost.fairplay.bots.assessment import assess_players
from backpost.library import LibraryError, dismiss, player_page, review_queue
from backpost.signing.trust import trust_key
from tests.library.making import add, game, script, with_header, write_games, zipped
from tools.writer import BLUE, ORANGE, Account

GUID = "A" * 32


@pytest.fixture
def stranger(tmp_path_factory, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("BACKPOST_HOME", str(tmp_path_factory.mktemp("stranger")))
        return signing.generate_key("Stranger")


def test_an_untrusted_signer_is_one_item_until_trusted(library, stranger):
    files = {f"{minute}.replay": game(minute=minute) for minute in (0, 10)}
    sidecars = {
        f"{name}.sig": signing.sign_bytes(data, key=stranger) for name, data in files.items()
    }
    library.import_bytes(zipped(files), "first.zip")
    assert review_queue(library) == ()
    library.import_bytes(zipped(files | sidecars), "signed.zip")
    (item,) = review_queue(library)
    assert (item.kind, len(item.occurrences), item.holds_result) == ("signature", 2, False)
    trust_key(stranger.public)
    assert review_queue(library) == ()


def test_a_file_changed_since_a_trusted_signature_gives_way(library):
    honest, forged = game(guid=GUID), game(score=(1, 2), guid=GUID)
    sidecar = signing.sign_bytes(honest, key=signing.generate_key("League"))
    library.import_bytes(forged, "forged.replay", sidecar=sidecar)
    (item,) = review_queue(library)
    assert (item.title, item.holds_result) == ("The replay was changed after it was signed", True)
    add(library, honest)
    assert library.match(GUID).winner == "blue"
    assert not any(item.holds_result for item in review_queue(library))


def test_a_strangers_sidecar_cannot_demote_an_honest_file(library, stranger):
    honest, forged = game(guid=GUID), game(score=(1, 2), guid=GUID)
    library.import_bytes(honest, "a.replay", sidecar=signing.sign_bytes(forged, key=stranger))
    add(library, forged)
    assert library.match(GUID).winner == "blue"


def test_a_rename_after_signing_is_called_one(library):
    sidecar = signing.sign_bytes(game(), key=signing.generate_key("League"))
    library.import_bytes(with_header(script(), ReplayName="gg"), "a.replay", sidecar=sidecar)
    (item,) = review_queue(library)
    assert ("renamed" in item.title, item.holds_result) == (True, False)


def test_signing_on_receipt(library, run, tmp_path):
    assert run("import", write_games(tmp_path, 2), "--sign").exit_code == 1
    assert library.count() == 0
    signing.generate_key("League")
    (tmp_path / "01.replay.sig").write_text("someone else's")
    (tmp_path / "more.zip").write_bytes(zipped({"c.replay": game(minute=50)}))
    assert "Signed 3 new files" in run("import", tmp_path, "--sign", "--league", "Spring").stdout
    assert "Signed 0 new files" in run("import", tmp_path, "--sign", "--league", "Spring").stdout
    assert signing.verify(tmp_path / "00.replay")
    assert (tmp_path / "01.replay.sig").read_text() == "someone else's"
    run("matches", "save", "--all", "-o", tmp_path / "out")
    assert [bool(signing.verify(path)) for path in (tmp_path / "out").glob("*.replay")] == [
        True
    ] * 3
    chain = signing.verify_chain(library.path.with_suffix(".spring.chain"), tmp_path / "out")
    assert (chain.status, chain.problems) == ("open", ())


def test_flags_gather_by_account_and_spare_the_games_ai(library, monkeypatch):
    def flag_blue(match, *arguments):
        found = zip(match.players, assess_players(match, *arguments), strict=True)
        return [replace(bot, assessment="review") if p.team == "blue" else bot for p, bot in found]

    monkeypatch.setattr("backpost.report.analyze.assess_players", flag_blue)
    blue = "Ada", Account("Merlin", "ai")
    add(library, game(blue), game(blue, minute=10))
    (item,) = review_queue(library)
    assert (item.kind, len(item.occurrences)) == ("bot", 2)
    assert player_page(library, item.player_id).bot.flagged == 2
    with pytest.raises(LibraryError, match="needs a note"):
        dismiss(library, item.id, " ")


def test_real_replays(library, shared):
    names = ("bot3", "post-eac-private-2026-04-28", "recent-ranked-standard-2026-03-10-a", "6688")
    library.import_files([shared / "replays" / f"{name}.replay" for name in names])
    items = review_queue(library)
    assert [item.kind for item in items] == ["bot", "bot", "restart", "header_only"]
    assert [item.occurrences[0].frame is not None for item in items] == [True, True, False, False]


def test_a_winner_who_scored_fewer_is_listed_and_in_a_league_held(library):
    behind = game(score=(2, 1), forfeit=BLUE)
    add(library, behind, game(score=(2, 1), forfeit=ORANGE, minute=10))
    (item,) = review_queue(library)
    assert (item.kind, item.holds_result) == ("lower_score", False)
    assert item.occurrences[0].reason == "It ends 2-1, and counts as a win for orange by forfeit."
    library.tag(item.occurrences[0].match_id, league="cup")
    assert [(i.kind, i.holds_result) for i in review_queue(library)] == [("lower_score", True)]
