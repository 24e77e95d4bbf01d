"""Every link within the README and the docs leads somewhere, and the README lists every page."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
README, DOCS = ROOT / "README.md", sorted(ROOT.glob("docs/*.md"))


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link as it is written, with the file and the anchor that it names."""
    for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    return [
        link
        for link, file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


@pytest.mark.parametrize("page", [README, *DOCS], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_a_broken_link(tmp_path):
    (tmp_path / "rules.md").write_text("## A duel's `end`†\n\n```sh\n# comment\n```\n")
    good = ["rules.md", "rules.md#a-duels-end", "#top", "https://example.org/gone.md"]
    bad = ["gone.md", "rules.md#top", "rules.md#comment", "#a-duels-end"]
    page = tmp_path / "page.md"
    page.write_text("# Top\n" + " ".join(f"[text]({link})" for link in good + bad))
    assert broken_links(page) == bad


def test_the_readme_lists_every_page():
    listed = {file for _, file, anchor in links(README) if not anchor}
    assert [page.name for page in DOCS if page not in listed] == []
