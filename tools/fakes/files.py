"""Small files that take each route."""

from email.message import EmailMessage
from io import BytesIO

from PIL import Image, ImageDraw
from reportlab.pdfgen.canvas import Canvas


def text_pdf(pages):
    buffer = BytesIO()
    canvas = Canvas(buffer, invariant=True)
    for text in pages:
        canvas.drawString(72, 400, text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def drawing(words="A drawing"):
    picture = Image.new("RGB", (400, 560), "white")
    ImageDraw.Draw(picture).text((20, 200), words, fill="black", font_size=40)
    return picture


def scanned_pdf(pages, words="Page"):
    first, *rest = (drawing(f"{words} {number}") for number in range(pages))
    buffer = BytesIO()
    first.save(buffer, "PDF", save_all=True, append_images=rest, resolution=200)
    return buffer.getvalue()


def png(words="A drawing"):
    buffer = BytesIO()
    drawing(words).save(buffer, "PNG")
    return buffer.getvalue()


def damaged_docx(words="junk"):
    """The Word reader declines it, so it goes on to Document Mind."""
    return b"PK\x03\x04" + words.encode()


def mail(words, attachments):
    """Return an EML file with these files attached, by name."""
    message = EmailMessage()
    message["Subject"], message["From"], message["To"] = "Papers", "ada@example.com", "bo@example.com"
    message.set_content(words)
    for name, data in attachments.items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()
