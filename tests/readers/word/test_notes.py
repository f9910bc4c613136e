from tests.readers.word.build import NEW_PAGE, cell, p, prop, read, row, run, table, texts, warning_codes


def cite(kind, note_id, more=""):
    return f'<w:r><w:{kind}Reference w:id="{note_id}" {more}/></w:r>'


def note(kind, note_id, *content, more=""):
    return f'<w:{kind} w:id="{note_id}" {more}>{"".join(content)}</w:{kind}>'


def test_a_note_closes_the_section_that_cites_it_and_has_its_page():
    body = p("One", style="Heading1"), p(NEW_PAGE, "Fact", cite("footnote", 7)), p("More")
    second = p("Two", cite("endnote", 7), style="Heading1"), p("End")
    document = read(
        *body, *second, footnotes=note("footnote", 7, p("Why"), p("And how")), endnotes=note("endnote", 7, p("Source"))
    )
    shown = ["One", "Fact[^1]", "More", "[^1]: Why\nAnd how", "Two[^i]", "End", "[^i]: Source"]
    assert [block.text for block in document.blocks] == shown
    footnote = document.blocks[3]
    assert (footnote.kind, footnote.section_path, footnote.locator.page) == ("note", ("One",), 2)


def test_deleted_notes_and_those_with_their_own_mark_take_no_number():
    marks = f"<w:del>{cite('footnote', 1)}</w:del>", cite("footnote", 2, 'w:customMarkFollows="1"'), cite("footnote", 3)
    notes = "".join(note("footnote", index, p(text)) for index, text in enumerate(["Gone", "Star", "First"], 1))
    assert texts(p("Text", *marks), footnotes=notes) == ["Text[^note1][^1]", "[^note1]: Star", "[^1]: First"]


def test_a_note_that_cites_itself_is_read_once():
    notes = note("footnote", 1, p("See", cite("footnote", 1)))
    assert texts(p("Text", cite("footnote", 1)), footnotes=notes) == ["Text[^1]", "[^1]: See[^1]"]


def test_a_missing_note_is_reported():
    assert warning_codes(read(p("Text", cite("footnote", 1)))) == ["damaged_part"]


def test_comments_name_their_author_and_passage():
    passage = '<w:commentRangeStart w:id="1"/>', run("ten days"), '<w:commentRangeEnd w:id="1"/>', cite("comment", 1)
    comments = (
        note("comment", 1, p("Too short"), more='w:author="Legal"')
        + note("comment", 2, p("On deleted text"))
        + note("comment", 3, p("Tied to nothing"))
    )
    assert texts(p("Pay in ", *passage, ".", f"<w:del>{cite('comment', 2)}</w:del>"), comments=comments) == [
        "Pay in ten days.",
        "Comment by Legal on “ten days”: Too short",
        "Comment: Tied to nothing",
    ]


def test_headers_and_footers_that_show_are_kept_once():
    references = (
        '<w:headerReference w:type="default" r:id="header1"/><w:headerReference w:type="first" r:id="header2"/>'
        '<w:footerReference w:type="even" r:id="footer1"/>'
    )
    section = f"<w:sectPr>{references}</w:sectPr>"
    document = read(
        p("Text", props=section),
        section,
        header1=table(row(cell("Acme"), cell("Rev. 3"))),
        header2=p("Turned off"),
        footer1=p("Internal"),
        settings=prop("evenAndOddHeaders"),
    )
    found = [(block.kind, block.text) for block in document.blocks]
    assert found == [("header", "Acme; Rev. 3"), ("paragraph", "Text"), ("footer", "Internal")]
