"""The manual's `sh`, `python` and `toml` blocks run; `bash` and `text` blocks are only shown."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from scripts.build_reference import pages
from subtui.cli.config import config_path

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python|toml)\n(.*?)^```", re.M | re.S)


RELEASE = "bbbb70d"


def released(page):
    """Its text in the last release."""
    command = ["git", "show", f"{RELEASE}:{page.relative_to(ROOT)}"]
    shown = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if shown.returncode:
        pytest.skip("the release is not in this clone's history, or did not have the page")
    return shown.stdout


@pytest.mark.parametrize("read", [Path.read_text, released], ids=["today", "released"])
@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=lambda p: p.stem
)
def test_the_examples_run(page, read, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sample_data").symlink_to(ROOT / "sample_data")
    names = {}
    for kind, code in BLOCK.findall(read(page)):
        if kind == "python":
            exec(code, names)
        elif kind == "toml":
            config_path().parent.mkdir()
            config_path().write_text(code)
        for line in code.replace("\\\n", " ").splitlines() if kind == "sh" else ():
            status, _, errors = run(*shlex.split(line, comments=True)[1:])
            assert status == 0, errors


def test_the_generated_pages_are_current():
    for path, text in pages().items():
        assert path.read_text() == text, "run make docs"


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                assert f"# {anchor.replace('-', ' ')}\n" in target.read_text().lower(), anchor
