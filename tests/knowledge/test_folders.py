import pytest

from counterfoil.base.errors import Invalid, NotFound
from counterfoil.knowledge.folders import find_documents


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Text.")


def test_a_folder_gives_its_documents_at_any_depth_and_names_what_it_leaves_out(tmp_path):
    make(tmp_path, "fees.MD", "cards/terms.txt", "logo.svg", ".git/notes.md", "~$fees.docx")

    found = find_documents([tmp_path, tmp_path / "fees.MD"])

    assert sorted(found.documents) == ["fees", "terms"]
    assert found.passed_over == [tmp_path / "logo.svg"]


@pytest.mark.parametrize(
    ("files", "name", "message"),
    [
        (["a/fees.md", "a/fees.txt"], None, 'both be named "fees"'),
        (["fees.md", "terms.md"], "tariff", "names one document"),
        (["logo.svg"], None, "holds no documents"),
    ],
)
def test_a_folder_that_is_unclear_is_refused(tmp_path, files, name, message):
    make(tmp_path, *files)
    with pytest.raises(Invalid, match=message):
        find_documents([tmp_path], name)


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(NotFound, match="nowhere"):
        find_documents([tmp_path / "nowhere"])


def test_a_mirrors_pages_are_named_by_their_paths_and_other_files_keep_their_stems(tmp_path):
    pages = ["index.html", "personal/index.html", "personal/checking/index.html", "about/fees.html", "about/fees.pdf"]
    make(tmp_path, *pages, "forms/terms.pdf", "img/logo.png", "robots.txt")

    found = find_documents([tmp_path])

    assert found.documents.keys() == {"index", "personal", "personal-checking", "about-fees", "about-fees-pdf", "terms"}
    assert sorted(file.name for file in found.passed_over) == ["logo.png", "robots.txt"]


def test_a_saved_page_gets_only_the_sheets_inside_the_added_folder(tmp_path):
    make(tmp_path, "out.css", "site/css/a.css", "site/fees/b c.css", "site/fees/index.html")
    (tmp_path / "site/css/link.css").symlink_to(tmp_path / "out.css")
    addresses = ("/css/a.css?v=2", "b%20c.css", "../../out.css", "/css/link.css", tmp_path / "out.css")
    page = tmp_path / "site/fees/index.html"
    page.write_text("".join(f'<link rel="stylesheet" href="{address}">' for address in addresses))

    assert list(find_documents([tmp_path / "site"]).sheets[page]) == ["/css/a.css?v=2", "b%20c.css"]
    assert list(find_documents([page]).sheets[page]) == ["b%20c.css"]
