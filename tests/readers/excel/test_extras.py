"""Notes, pictures, charts, controls and page margins."""

from io import BytesIO

import openpyxl
from openpyxl.chart import BarChart, Reference

from tests.readers.excel.workbooks import MAIN, cells, grid, inline, outline, png, raw, read, tables, texts, warned
from tests.readers.office.packages import relationships, root

ROWS = [["Item", "Price", "Photo"], ["Tea", 4], ["Jam", 5]]


def picture(colour="red", **options):
    return {"image_data": BytesIO(png(colour)), **options}


def test_notes_follow_their_table_and_say_what_they_are_about():
    def add(_, sheet):
        sheet.write_comment("B1", "With tax")
        sheet.write_comment("B3", "Ann:\nUp in *May*", {"author": "Ann"})
        sheet.write_comment("F9", "On an empty cell")

    data = grid(*ROWS, then=add)
    assert outline(data) == ["table A1:C3", "note B1", "note B3", "note F9"]
    assert texts(read(data), "note") == [
        "B1 (Price): With tax",
        "B3 (Jam, 5): Ann: Up in \\*May\\*",
        "F9: On an empty cell",
    ]


def test_a_thread_replaces_the_note_kept_for_old_versions():
    thread = "".join(
        f'<threadedComment ref="A1" personId="{person}"><text>{text}</text></threadedComment>'
        for person, text in (("1", "Why?"), ("2", "Because"))
    )
    old = '<commentList><comment ref="A1"><text><t>[Threaded comment] Why?</t></text></comment></commentList>'
    parts = {
        "xl/_rels/sheet.xml.rels": relationships({"a": ("comments", "old.xml"), "b": ("threadedComment", "new.xml")}),
        "xl/old.xml": root("comments", old, MAIN),
        "xl/new.xml": root("ThreadedComments", thread),
        "xl/people.xml": root("personList", '<person id="1" displayName="Ann"/><person id="2" displayName="Bo"/>'),
    }
    data = raw(f"<row>{inline('A1', 'Tea')}</row>", related={"p": ("person", "people.xml")}, parts=parts)
    assert texts(read(data), "note") == ["A1 (Tea): Ann: Why?\nBo: Because"]


def test_pictures_in_a_table_stay_on_their_rows_and_others_are_figures():
    def add(_, sheet):
        sheet.embed_image("C2", "tea.png", picture(description="Tea tin"))
        sheet.insert_image("C3", "jam.png", picture("blue", description="Jam jar"))
        sheet.insert_image("F1", "logo.png", picture("green", description="Logo"))

    document = read(grid(*ROWS, then=add))
    tea, jam, logo = sorted(document.assets, key=lambda asset: "".join(cells(document)).index(asset.id))
    assert [row[2] for row in tables(document)[0].rows[1:]] == [
        f"![Tea tin](asset://{tea.id})",
        f"![Jam jar](asset://{jam.id})",
    ]
    assert texts(document, "figure") == [f"![Logo](asset://{logo.id})"]


def test_a_wps_picture_in_a_cell():
    entry = '<cellImage><pic><cNvPr name="ID_1" descr="Tin"/><a:blip r:embed="image"/></pic></cellImage>'
    parts = {
        "xl/cellimages.xml": root("cellImages", entry),
        "xl/_rels/cellimages.xml.rels": relationships({"image": ("image", "media/tin.png")}),
        "xl/media/tin.png": png(),
    }
    cell = '<c t="str"><f>_xlfn.DISPIMG("ID_1",1)</f><v>=DISPIMG("ID_1",1)</v></c>'
    document = read(raw(f"<row>{inline('A1', 'Tea')}{cell}</row>", parts=parts))
    assert cells(document) == ["Tea", f"![Tin](asset://{document.assets[0].id})"]


def test_a_chart_that_stores_no_values_reads_them_from_another_sheet():
    workbook = openpyxl.Workbook()
    data = workbook.active
    data.title = "Bo's data"
    for row in (["Item", "Share"], ["Tea", 0.25], ["Jam", 0.75]):
        data.append(row)
    data["B2"].number_format = data["B3"].number_format = "0%"
    chart = BarChart()
    chart.title = "Shares"
    chart.add_data(Reference(data, 2, 1, 2, 3), titles_from_data=True)
    chart.set_categories(Reference(data, 1, 2, 1, 3))
    workbook.create_chartsheet("Chart", 0).add_chart(chart)
    workbook.save(saved := BytesIO())

    document = read(saved.getvalue())
    plotted, source = tables(document)
    assert texts(document, "heading") == ["Chart", "Bo's data"]
    assert (plotted.caption, plotted.rows[1:]) == ("Shares", (("Tea", "25%"), ("Jam", "75%")))
    assert source.rows[1:] == plotted.rows[1:]


def test_check_boxes_are_read_and_embedded_objects_are_named():
    shapes = "".join(
        f'<shape><textbox><div>{label}</div></textbox><ClientData ObjectType="Checkbox">'
        f"<Anchor>\n 1, 5, {row}, 2, 2, 0, {row}, 9</Anchor>{checked}</ClientData></shape>"
        for label, row, checked in (("Insured", 1, "<Checked>1</Checked>"), ("Fragile", 2, ""))
    )
    targets = {"a": ("vmlDrawing", "form.vml"), "b": ("ctrlProp", "box.xml"), "c": ("oleObject", "object.bin")}
    parts = {
        "xl/_rels/sheet.xml.rels": relationships(targets),
        "xl/form.vml": root("xml", shapes),
        "xl/box.xml": "<a/>",
    }
    document = read(raw("", parts=parts))
    assert [(block.text, block.locator.cell_range) for block in document.blocks[1:]] == [
        ("☒ Insured", "B2"),
        ("☐ Fragile", "B3"),
    ]
    assert warned(document) == ["content_skipped"]


def test_page_headers_and_footers():
    def add(_, sheet):
        sheet.set_header('&L&"Arial,Bold"&12R&&D&R&KFF0000&A')
        sheet.set_footer("&LInternal&CPage &P of &N")

    document = read(grid(*ROWS, then=add))
    assert (texts(document, "header"), texts(document, "footer")) == (["R&D Data"], ["Internal"])


def test_check_boxes_stay_with_the_question_on_their_row():
    shapes = "".join(
        f'<shape><textbox>{label}</textbox><ClientData ObjectType="Checkbox"><Anchor>{anchor}</Anchor>'
        f"<Checked>{checked}</Checked></ClientData></shape>"
        for label, anchor, checked in (
            ("Yes", "1, 0, 1, 2, 1, 30, 2, 1", 1),
            ("No", "1, 32, 0, 18, 1, 60, 2, 1", 0),
            ("Yes", "1, 0, 1, 18, 1, 30, 2, 19", 0),
        )
    )
    parts = {
        "xl/_rels/sheet.xml.rels": relationships({"a": ("vmlDrawing", "form.vml"), "b": ("ctrlProp", "box.xml")}),
        "xl/form.vml": root("xml", shapes),
        "xl/box.xml": "<a/>",
    }
    rows = [inline("A1", "Question") + inline("B1", "Answer"), inline("A2", "Insured?"), inline("A3", "Fragile?")]
    document = read(raw("".join(f"<row>{row}</row>" for row in rows), parts=parts))
    assert tables(document)[0].rows[1:] == (("Insured?", "☒ Yes ☐ No"), ("Fragile?", "☐ Yes"))
