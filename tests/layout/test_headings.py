from tests.readers.pdf.pages import BOLD, CHINESE_PROSE, PROSE, blocks, raw_pdf, read, wrapped


def sections(*headings, text=PROSE):
    def draw(sheet):
        for number, (title, size, font) in enumerate(headings):
            sheet.write(title, y=110 + 90 * number, size=size, font=font)
            sheet.prose(text, y=135 + 90 * number)

    return draw


def outline(*pages):
    return [(block.level, block.text) for block in read(*pages).blocks if block.kind == "heading"]


def test_levels_follow_size_and_weight():
    page = sections(("Handbook", 20, BOLD), ("Leave", 14, BOLD), ("Sick days", 10, BOLD), ("Pay", 14, BOLD))
    assert outline(page) == [(1, "Handbook"), (2, "Leave"), (3, "Sick days"), (2, "Pay")]


def test_levels_follow_numbers_where_the_type_is_the_same():
    page = sections(*((title, 12, BOLD) for title in ("1 Leave", "1.1 Sick days", "1.1.1 Notes", "2 Pay")))
    assert [level for level, _ in outline(page)] == [1, 2, 3, 1]


def test_chinese_numbers_make_headings_in_body_type():
    titles = ("第一章 总则", "一、适用范围", "（一）总部员工", "二、审批流程")
    page = sections(*((title, 10, None) for title in titles), text=CHINESE_PROSE)
    assert outline(page) == list(zip((1, 2, 3, 2), titles, strict=True))


def test_a_heading_that_a_list_follows_is_known_by_its_siblings():
    def draw(sheet):
        sections(("（一）新增发行", 10, None), ("（二）资产出售", 10, None), text=CHINESE_PROSE)(sheet)
        sheet.rows(["（三）重大诉讼", "1、职工安置费纠纷一案。", "2、银行借款纠纷一案。"], y=300, pitch=2)

    assert [text for _, text in outline(draw)] == ["（一）新增发行", "（二）资产出售", "（三）重大诉讼"]


def test_a_heading_is_parted_from_the_unit_on_its_line():
    def draw(sheet):
        sheet.write("2. Income statement", font=BOLD)
        sheet.write("In thousands", x=460)
        sheet.prose(y=130)

    assert outline(draw) == [(1, "2. Income statement")]


def test_a_paragraph_in_large_type_is_no_heading():
    def draw(sheet):
        sheet.write("第一节 重要提示", size=16)
        sheet.prose(CHINESE_PROSE, y=140, size=14)
        sheet.prose(CHINESE_PROSE * 4, y=240)

    assert outline(draw) == [(1, "第一节 重要提示")]


def test_a_table_of_contents_has_no_headings():
    def draw(sheet):
        sheet.rows([f"{title} {'.' * 60} {page}" for page, title in enumerate(("Leave", "Pay"), 2)], size=14, font=BOLD)
        sheet.prose(y=200)

    assert outline(draw) == []


def test_a_bookmark_makes_a_heading():
    def draw(sheet):
        sections(("Travel costs", 10, None))(sheet)
        sheet.bookmarkPage("costs")
        sheet.addOutlineEntry("Travel costs", "costs")

    assert outline(sections(("Travel costs", 10, None))) == []
    assert outline(draw) == [(1, "Travel costs")]


def test_tags_make_headings_through_the_role_map():
    lines = [("Titre", "Welcome"), ("P", "Lorem ipsum dolor"), ("H2", "Details"), ("P", "More to come")]
    content = " ".join(
        f"/{tag}<</MCID {mark}>>BDC BT /F 10 Tf 72 {700 - 13 * mark} Td ({text}) Tj ET EMC"
        for mark, (tag, text) in enumerate(lines)
    )
    kids = "[6 0 R 7 0 R 8 0 R 9 0 R]"
    tree = f"<</Type/StructTreeRoot/K{kids}/RoleMap<</Titre/H1>>/ParentTree<</Nums[0{kids}]>>>>"
    tags = [f"<</Type/StructElem/S/{tag}/P 5 0 R/Pg 3 0 R/K {mark}>>" for mark, (tag, _) in enumerate(lines)]
    catalog = "/MarkInfo<</Marked true>>/StructTreeRoot 5 0 R"
    data = raw_pdf(content, catalog=catalog, page="/StructParents 0", more=[tree, *tags])
    assert outline(data) == [(1, "Welcome"), (2, "Details")]


def test_a_title_on_two_widely_spaced_lines_is_one_heading():
    def draw(sheet):
        sheet.rows(
            ["Measures of Financial Literacy and of Other", "Cognitive Abilities"], size=17, font=BOLD, pitch=1.7
        )
        sheet.prose(y=170)

    assert outline(draw) == [(1, "Measures of Financial Literacy and of Other Cognitive Abilities")]


def test_chinese_articles_are_headings_in_any_type():
    def page(sheet):
        for y, number, title in ((100, 1, "第一条 合同标的"), (200, 2, "第二条 付款方式")):
            sheet.write(title, y=y)
            sheet.prose(f"{number}.1 {CHINESE_PROSE}", y=y + 20)

    assert [block.text for block in read(page).blocks if block.kind == "heading"] == [
        "第一条 合同标的",
        "第二条 付款方式",
    ]


def test_a_masthead_leaves_its_date_out():
    def page(sheet):
        sheet.write("The Post", size=30)
        sheet.write("May 2025", x=470)
        sheet.prose(y=150)

    assert [(block.kind, block.text) for block in read(page).blocks[:2]] == [
        ("heading", "The Post"),
        ("paragraph", "May 2025"),
    ]


def clauses(*titles):
    def draw(sheet):
        for number, title in enumerate(titles):
            sheet.prose(f"{number + 1}. {title} {PROSE}", y=100 + 200 * number)
            sheet.prose(y=200 + 200 * number)

    return draw


def test_a_clause_s_title_is_parted_from_the_text_that_it_runs_in_with():
    found = read(clauses("Right to Publish:", "Force Majeure.", "Governing Law.")).blocks
    assert [(block.kind, block.text, block.section_path) for block in found[:2]] == [
        ("heading", "1. Right to Publish:", ("1. Right to Publish",)),
        ("paragraph", PROSE, ("1. Right to Publish",)),
    ]
    assert found[-1].section_path == ("3. Governing Law.",)


def test_a_list_of_short_items_with_lead_words_stays_a_list():
    def draw(sheet):
        sheet.rows([f"{n}. {word}: We live by it." for n, word in enumerate(("Quality", "Integrity", "Respect"), 1)])
        sheet.prose(y=200)

    assert outline(draw) == []


def test_an_underlined_line_is_a_heading():
    def draw(sheet):
        sections(("Risk factors", 10, None))(sheet)
        sheet.line(72, sheet._pagesize[1] - 111.5, 125, sheet._pagesize[1] - 111.5)

    assert outline(draw) == [(1, "Risk factors")]


def test_a_title_is_parted_from_the_date_under_it():
    def draw(sheet):
        sheet.rows(["Consolidated Statement of Income", "Years ended December 31"], font=BOLD)
        sheet.prose(y=150)

    assert outline(draw) == [(1, "Consolidated Statement of Income")]


def test_a_number_is_joined_to_the_title_under_it():
    def draw(sheet):
        sheet.rows(["ARTICLE IV", "DEFINITIONS"], font=BOLD, pitch=2.2)
        sheet.prose(y=160)

    assert outline(draw) == [(1, "ARTICLE IV DEFINITIONS")]


def test_the_contents_page_names_headings_in_body_type():
    titles = ["Leave and rest", "Pay and tax", "Travel abroad", "Working from home"]

    def contents(sheet):
        sheet.rows([f"{title} {'.' * 60} {page}" for page, title in enumerate(titles, 1)])

    pages = [sections((title, 10, None)) for title in titles]
    assert outline(*pages) == []
    assert [text for _, text in outline(contents, *pages)] == titles


def test_a_clause_without_a_title_does_not_stand_under_the_one_before():
    def draw(sheet):
        for number, title in enumerate(("Term", "Fees", "", "Notices"), 1):
            sheet.write(f"{number}. {title}" if title else "", y=150 * number - 20, font=BOLD)
            sheet.prose(PROSE if title else f"3. {PROSE}", y=150 * number)

    paths = [block.section_path for block in read(draw).blocks if block.text == PROSE]
    assert paths == [("1. Term",), ("2. Fees",), ("3.",), ("4. Notices",)]


def test_a_clause_that_the_page_cuts_keeps_its_title():
    titles = ["1. Grant of Lease.", "2. Late Charges.", "3. Quiet Enjoyment.", "4. Governing Law."]
    cut = wrapped(f"{titles[2]} {PROSE} {PROSE} {PROSE}", 450)

    def first(sheet):
        sheet.prose(f"{titles[0]} {PROSE} {PROSE} {PROSE}", y=500)
        sheet.prose(f"{titles[1]} {PROSE} {PROSE} {PROSE}", y=600)
        sheet.write(cut[0], y=710)

    def second(sheet):
        sheet.rows(cut[1:])
        sheet.prose(f"{titles[3]} {PROSE} {PROSE} {PROSE}", y=200)

    assert [text.replace("\\", "") for kind, text in blocks(first, second) if kind == "heading"] == titles


def test_a_bold_title_is_parted_from_a_first_line_that_has_no_stop():
    titles = ["1.1. Fees.", "1.2. Terms.", "1.3. Notice."]

    def draw(sheet):
        for number, title in enumerate(titles):
            sheet.write(title, x=72, y=110 + 110 * number, font=BOLD)
            sheet.write(
                "The parties agree to these", x=72 + sheet.stringWidth(title, BOLD, 10) + 3, y=110 + 110 * number
            )
            sheet.prose(y=140 + 110 * number)

    assert [text for _, text in outline(draw)] == titles
