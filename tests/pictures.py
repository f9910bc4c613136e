"""Small pictures and scans, made in code."""

from io import BytesIO

from PIL import Image, ImageDraw


def drawing(size=(200, 150), shade=0, mode="RGB"):
    """A white picture whose top left quarter is a grey of the given shade."""
    picture = Image.new("L", size, 255)
    ImageDraw.Draw(picture).rectangle((0, 0, size[0] // 2, size[1] // 2), fill=shade)
    return picture.convert(mode)


def printed(size):
    """A white page with thin lines in its top left quarter, as print would be."""
    picture = Image.new("RGB", size, "white")
    for top in range(0, size[1] // 2, 6):
        ImageDraw.Draw(picture).line((0, top, size[0] // 2, top), fill="black")
    return picture


def notice(*lines, size=(600, 300)):
    """A white picture with these lines of print."""
    picture = Image.new("L", size, 255)
    ImageDraw.Draw(picture).multiline_text((30, 30), "\n\n".join(lines), font_size=28)
    return picture


def saved(picture, format="PNG", **options):
    buffer = BytesIO()
    picture.save(buffer, format, **options)
    return buffer.getvalue()


def pages(count, format="TIFF", **options):
    """Page n is 200 + n pixels wide, so that a test can tell which it was given."""
    first, *others = (printed((200 + number, 150)) for number in range(1, count + 1))
    return saved(first, format, save_all=True, append_images=others, **options)


def opened(data):
    return Image.open(BytesIO(data))
