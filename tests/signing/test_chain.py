import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backpost import signing
from backpost.signing.chain_entry import write_entry
from tests.signing.making import make_replay

GAMES = [make_replay(Team0Score=number) for number in range(1, 5)]
CHAIN = Path("cup.chain")


def build(path, key, games=GAMES, *, start=True, close=True):
    if start:
        signing.new_chain(path, "Cup", key=key)
    with signing.extend_chain(path, key=key) as writer:
        for game in games:
            writer.add_bytes(game, f"game{GAMES.index(game) + 1}.replay")
    if close:
        signing.close_chain(path, key=key)
    return Path(path).read_text().splitlines()


@pytest.fixture
def lines(key):
    """Entry 0 opens, 1 to 4 are games and 5 closes."""
    return build(CHAIN, key)


@pytest.fixture
def check(trust):
    def verdict(lines, **options):
        Path("edited.chain").write_text("\n".join(lines))
        return signing.verify_chain("edited.chain", trust=trust, **options)

    return verdict


@pytest.fixture
def folder():
    Path("games").mkdir()
    for number, game in enumerate(GAMES, 1):
        Path(f"games/game{number}.replay").write_bytes(game)
    return Path("games")


def faults(result):
    assert (result.status == "broken") == bool(result.problems)
    return [(problem.kind, problem.index) for problem in result.problems]


def test_a_closed_chain_and_its_replays(lines, folder, check):
    result = check(lines, replays=folder)
    assert result
    assert (result.event, result.closed, result.replays_matched) == ("Cup", True, 4)
    assert signing.verify_chain(CHAIN).status == "unknown_signer"


def test_without_its_closing_entry_it_is_open(lines, check):
    published = check(lines).last_hash
    for kept in (1, 3, 5):
        result = check(lines[:kept])
        assert (result.status, result.closed, bool(result)) == ("open", False, False)
        assert faults(check(lines[:kept], last_hash=published)) == [("last_hash", None)]


def test_the_last_hash(lines, check):
    midway = check(lines[:3]).last_hash
    assert check(lines[:3], last_hash=f" {midway[:32].upper()} {midway[32:]}\n")
    assert faults(check(lines, last_hash=midway)) == [("last_hash", 2)]
    with pytest.raises(signing.SigningError, match="64"):
        check(lines, last_hash="")


@pytest.mark.parametrize("index", range(5))
def test_a_dropped_entry_is_named(lines, check, index):
    assert faults(check(lines[:index] + lines[index + 1 :])) == [("dropped", index)]


def test_a_moved_entry_is_named(lines, check):
    assert faults(check([lines[i] for i in (0, 4, 1, 2, 3, 5)])) == [("reordered", 4)]
    assert faults(check([lines[i] for i in (0, 4, 2, 3, 1, 5)])) == [
        ("reordered", 4),
        ("reordered", 1),
    ]


@given(st.lists(st.integers(0, 5), min_size=1, max_size=7) | st.permutations(range(6)))
def test_no_other_arrangement_is_sound(lines, check, order):
    sound = list(order) == list(range(len(order)))
    assert (not faults(check([lines[i] for i in order]))) == sound


def test_an_entry_that_the_signer_replaced_is_named(lines, check, key):
    Path("fork.chain").write_text("\n".join(lines[:2]))
    other = build("fork.chain", key, GAMES[3:], start=False, close=False)[2]
    assert faults(check([*lines[:2], other, *lines[3:]])) == [("replaced", 2)]
    (problem,) = check([*lines[:2], other, *lines[2:]]).problems
    assert (problem.kind, problem.file) == ("replaced", "game4.replay")


@pytest.mark.parametrize("index", [0, 2, 5])
def test_a_foreign_entry_is_named(lines, check, key, stranger, index):
    for name, signer, origin in [("a", key, "another chain"), ("b", stranger, "another key")]:
        foreign = build(name, signer)[index]
        result = check([*lines[:index], foreign, *lines[index + 1 :]])
        assert faults(result) == [("foreign", index)]
        assert origin in result.problems[0].message
        assert faults(check([*lines[:2], foreign, *lines[2:]])) == [("foreign", None)]


def test_a_stranger_cannot_continue_a_chain(lines, check, stranger):
    statement = json.loads(json.loads(lines[5])["statement"])
    del statement["signer"], statement["signed_at"]
    assert faults(check([*lines[:5], write_entry(statement, stranger)[0]])) == [("foreign", 5)]


def test_nothing_follows_the_closing_entry(lines, check, key):
    statement = json.loads(json.loads(lines[4])["statement"])
    del statement["signer"], statement["signed_at"]
    late, _ = write_entry(statement | {"index": 6, "previous": check(lines).last_hash}, key)
    assert faults(check([*lines, late])) == [("after_close", 6)]


def test_an_altered_entry_is_named(lines, check):
    lines[2] = lines[2].replace("game2", "game9")
    assert faults(check(lines)) == [("invalid", 2)]


def test_faults_in_the_folder(lines, folder, check):
    (folder / "game1.replay").rename(folder / "opener.replay")
    (folder / "game2.replay").write_bytes(make_replay(Team0Score=9))
    (folder / "game3.replay").unlink()
    (folder / "friendly.replay").write_bytes(make_replay(Team0Score=8))
    result = check(lines, replays=folder)
    assert faults(result) == [("modified", 2), ("missing", 3)]
    assert result.problems[0].changed_sections == ("header", "metadata")
    assert (result.replays_matched, result.unlisted) == (2, (str(folder / "friendly.replay"),))


def test_two_replays_under_each_others_names(lines, folder, check):
    (folder / "game1.replay").write_bytes(GAMES[1])
    (folder / "game2.replay").write_bytes(GAMES[0])
    assert faults(check(lines, replays=folder)) == [("swapped", 1), ("swapped", 2)]


def test_next_weeks_game_of_the_same_name_is_not_called_modified(lines, folder, check):
    (folder / "week2").mkdir()
    (folder / "week2/game1.replay").write_bytes(make_replay(Team0Score=9))
    assert check(lines, replays=folder)


def test_only_a_sound_open_chain_of_ones_own_grows(lines, key, stranger):
    cases = [
        (lines, key, "closed"),
        (lines[:3], stranger, "one signer"),
        (lines[1:3], key, "broken"),
    ]
    for kept, signer, cause in cases:
        CHAIN.write_text("\n".join(kept))
        with pytest.raises(signing.SigningError, match=cause):
            signing.close_chain(CHAIN, key=signer)
        with pytest.raises(signing.SigningError, match="already exists"):
            signing.new_chain(CHAIN, "Cup", key=signer)
        assert CHAIN.read_text() == "\n".join(kept)


def test_a_replay_goes_in_once(key, folder):
    build(CHAIN, key, GAMES[:2], close=False)
    shutil.copy(folder / "game2.replay", "copy.replay")
    with signing.extend_chain(CHAIN, key=key) as writer:
        assert writer.add("copy.replay") == (2, False)
        assert writer.add(folder / "game3.replay") == (3, True)


def test_writers_at_once_lose_nothing(key, trust):
    signing.new_chain(CHAIN, "Cup", key=key)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda game: build(CHAIN, key, [game], start=False, close=False), GAMES))
    result = signing.verify_chain(CHAIN, trust=trust)
    assert (result.status, result.replay_count) == ("open", 4)


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_saved_again_by_an_editor(lines, trust, ending):
    CHAIN.write_bytes(ending.join([*lines, "", ""]).encode("utf-16"))
    assert signing.verify_chain(CHAIN, trust=trust)


def test_what_is_no_chain_is_explained(lines, check):
    with pytest.raises(signing.SigningError, match="not a backpost chain"):
        check(["hello"])
    with pytest.raises(signing.SigningError, match="Upgrade"):
        check([line.replace('"version":1', '"version":2') for line in lines])
