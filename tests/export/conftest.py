import pytest

from tools.writer import BLUE, ORANGE, ScriptedMatch, quick_game


@pytest.fixture(scope="session")
def scripted():
    """Ada drives, boosts, touches the ball and scores. Bo is demolished."""
    match = ScriptedMatch(team_names=("Owls", "Foxes"))
    ada = match.join("Ada", BLUE, id="76561198000000001")
    bo = match.join("Bo", ORANGE, platform="epic")
    match.kickoff()
    ada.place((100, -2000), velocity=(0, 900))
    ada.inputs(throttle=255, steer=64)
    marks = {"driving": match.frame}
    match.advance(2)
    marks["touch"] = match.frame
    match.touch(ada, velocity=(0, 2000))
    match.advance(1)
    match.demolish(ada, bo)
    match.advance(1)
    marks["demolished"] = match.frame
    match.advance(0.6)
    marks["goal"] = match.frame
    match.goal(ada)
    match.set_clock(0)
    match.finish()
    return match.to_bytes(), marks


@pytest.fixture
def replay(scripted, tmp_path):
    path = tmp_path / "scripted.replay"
    path.write_bytes(scripted[0])
    return path


@pytest.fixture
def game(tmp_path):
    """Writes a short game into the folder `games`; each call's is later than the last."""
    folder = tmp_path / "games"
    folder.mkdir()

    def write(blue=("Ada",), orange=("Bo",), score=(2, 1), **options):
        number = len(list(folder.iterdir()))
        options = {"length_s": 30, "start": 1_773_000_000 + 600 * number} | options
        path = folder / f"{number}.replay"
        quick_game(list(blue), list(orange), score=score, **options).write(path)
        return path

    write.folder = folder
    return write
