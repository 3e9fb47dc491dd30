import re

import pytest

from tests.conftest import ROOT
from tests.doc_examples import examples_in, first_missing_line, run_page

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), ROOT / "fixtures/README.md"])


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if examples_in(page)], ids=lambda page: page.name)
def test_console_examples_run(page, tmp_path):
    run_page(page, tmp_path)


@pytest.mark.parametrize(
    ("expected", "missing"),
    [("Found 12 ... of ships.\n...\na b", None), ("Found 1", "Found 1"), ("a b\nFound ...", "Found ...")],
)
def test_output_is_compared_in_order_and_by_whole_words(expected, missing):
    assert first_missing_line(expected, "Found 12 sets of ships.\n\na    b\n") == missing


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text()):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            headings = (
                re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                if anchor and target.exists()
                else []
            )
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {link}")
    assert not broken
