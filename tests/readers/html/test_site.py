import pytest

from tests.readers.html.test_html import document, markdown

LINKS = "<ul><li><a href=/>Home</a><li><a href=/shop>Shop</a></ul>"
ARTICLE = "<main><h1>Roses</h1><p>Cut each stem.</p></main>"


@pytest.mark.parametrize(
    "around",
    [
        f"<nav>{LINKS}</nav>",
        f"<div class='site-menu dark'>{LINKS}</div>",
        f"<aside><h2>Popular posts</h2>{LINKS}</aside>",
        "<a href=#main>Skip to content</a>",
        "<div id=cookie-banner><p>We use cookies.</p><button>Accept</button></div>",
        "<footer>© 2024 Acme. All rights reserved.</footer>",
    ],
)
def test_what_the_site_puts_around_a_page_is_furniture(around):
    html = around + ARTICLE + around
    assert [block.kind for block in document(html).blocks] == ["header", "heading", "paragraph", "footer"]
    assert markdown(html) == "# Roses\n\nCut each stem."


@pytest.mark.parametrize(
    "html",
    [
        "<div class=menu><p>Soup of the day, kept warm</p><a href=/o>Order</a></div><p>Open daily.",
        "<section id=cookie-policy><p>The cookies that are kept: <a href=/c>list</a></section><p>More.",
        f"<nav>{LINKS}<p>The menu was never closed, and this long paragraph is still kept.",
        "<article><p>Text</p><footer><a href=/s>A source that is kept</a></footer></article>",
        "<nav><a href=/a>An index is kept</a></nav>",
    ],
)
def test_content_with_such_a_name_stays(html):
    assert "kept" in markdown(html)


def test_meta_tags_fill_the_metadata():
    found = document(
        "<html lang=zh-CN><title>Rules</title><meta name=Author content=Ann><meta name=keywords content='报销，差旅'>"
        "<meta property=og:description content=Travel><meta name=DC.date content=2024-03-05>"
        "<meta property=article:modified_time content=2024-04-01T08:00:00Z><p>text"
    ).metadata
    assert (found.title, found.author, found.subject, found.language) == ("Rules", "Ann", "Travel", "zh-CN")
    assert (found.keywords, found.created) == (("报销", "差旅"), "2024-03-05")
    assert found.modified == "2024-04-01T08:00:00+00:00"


def test_a_page_without_heading_tags_gets_its_clause_titles():
    titles = ("Term", "Fees", "Notices")
    html = "".join(f"<p>{n}. <b>{title}.</b> It applies.<p>So does this." for n, title in enumerate(titles, 1))
    assert markdown(html).startswith("# 1. Term.\n\nIt applies.\n\nSo does this.\n\n# 2. Fees.")
