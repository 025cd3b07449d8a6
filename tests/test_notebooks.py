"""The notebooks run, and can be read without running."""

from pathlib import Path

import nbclient
import nbformat
import pytest

NOTEBOOKS = sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_its_saved_copy_shows_what_it_does(path, tmp_path):
    def shows(notebook):
        return [any(output.get("name") != "stderr" for output in cell.get("outputs", ())) for cell in notebook.cells]

    saved = nbformat.read(path, as_version=4)
    fresh = nbclient.execute(nbformat.read(path, as_version=4), cwd=str(tmp_path), timeout=600)
    assert shows(fresh) == shows(saved)
    assert "<svg" in str(fresh)
