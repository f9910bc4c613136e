import pytest

from tests.readers.pdf.pages import blocks, markdown, texts


def linked(address):
    def draw(sheet):
        sheet.write("Read the travel policy first.")
        sheet.linkURL(address, (114, 697, 168, 709))

    return draw


def test_a_link_marks_its_words():
    assert texts(linked("https://example.com/travel")) == [
        "Read the [travel policy](https://example.com/travel) first."
    ]


def test_a_script_is_no_link():
    assert texts(linked("javascript:alert(1)")) == ["Read the travel policy first."]


def test_form_values_stand_beside_their_labels():
    def draw(sheet):
        form = sheet.acroForm
        sheet.rows(["Name:", "Country:", "Member:", "Guest:", "Code:"], pitch=4)
        form.textfield(name="name", value="Alice Wong", x=130, y=695, height=16, width=120)
        form.choice(name="land", value="fr", options=[("France", "fr"), ("Spain", "es")], x=130, y=655, height=16)
        form.checkbox(name="member", checked=True, x=130, y=617, size=12)
        form.checkbox(name="guest", x=130, y=577, size=12)
        form.textfield(name="code", value="hunter2", fieldFlags="password", x=130, y=535, height=16)

    said = " ".join(markdown(draw).replace("|", " ").replace("---", "").split())
    assert said == "Name: Alice Wong Country: France Member: ☒ Guest: ☐ Code:"


@pytest.mark.parametrize("comment", ["Too short", "期限太短"])
def test_a_comment_is_a_note(comment):
    def draw(sheet):
        sheet.write("Notice is ten days.")
        sheet.textAnnotation(comment, Rect=(200, 690, 220, 710))

    assert blocks(draw) == [("paragraph", "Notice is ten days."), ("note", f"Comment: {comment}")]


def test_a_value_follows_the_label_above_it():
    def draw(sheet):
        for name, label, x in (("Alice", "Your first name", 72), ("Wong", "Your last name", 300)):
            sheet.write(label, x, size=8)
            sheet.acroForm.textfield(name=label, value=name, x=x, y=680, height=16, width=150)

    assert " ".join(markdown(draw).split()) == "Your first name Alice Your last name Wong"


def test_a_link_marks_part_of_a_chinese_line():
    def draw(sheet):
        sheet.write("详见运维手册和安全规范。")
        sheet.linkURL("https://example.com/ops", (92, 697, 132, 709))

    assert texts(draw) == ["详见[运维手册](https://example.com/ops)和安全规范。"]
