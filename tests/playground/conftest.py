import pytest

MINE = 'import "core"\nword "wug" = NN\n'
COORDINATION = "S -> S 'and' S [0.3] | 'a' [0.7]\n"


@pytest.fixture
def root(tmp_path):
    """A project, with a folder beside it that the playground must leave alone."""
    grammars = tmp_path / "project" / "grammars"
    grammars.mkdir(parents=True)
    (grammars / "mine.cdpg").write_text(MINE)
    (grammars / "and.pcfg").write_text(COORDINATION)
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "private.cdpg").write_text("hidden words\n")
    return grammars.parent
