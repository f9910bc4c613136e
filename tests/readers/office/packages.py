"""Taking Office files apart and putting them together."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

NAMESPACES = " ".join(
    f'xmlns:{prefix}="http://schemas.{address}"'
    for prefix, address in {
        "a": "openxmlformats.org/drawingml/2006/main",
        "a14": "microsoft.com/office/drawing/2010/main",
        "c": "openxmlformats.org/drawingml/2006/chart",
        "cx": "microsoft.com/office/drawing/2014/chartex",
        "dgm": "openxmlformats.org/drawingml/2006/diagram",
        "m": "openxmlformats.org/officeDocument/2006/math",
        "mc": "openxmlformats.org/markup-compatibility/2006",
        "p": "openxmlformats.org/presentationml/2006/main",
        "p14": "microsoft.com/office/powerpoint/2010/main",
        "p188": "microsoft.com/office/powerpoint/2018/8/main",
        "r": "openxmlformats.org/officeDocument/2006/relationships",
        "w": "openxmlformats.org/wordprocessingml/2006/main",
    }.items()
)


def root(tag, content="", attributes=""):
    return f"<{tag} {NAMESPACES} {attributes}>{content}</{tag}>"


def relationships(targets):
    """From {id: (kind, target)}. A target with a scheme is external."""
    entries = "".join(
        f'<Relationship Id="{key}" Target="{target}" TargetMode="{"External" if ":" in target else "Internal"}" '
        f'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"/>'
        for key, (kind, target) in targets.items()
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{entries}</Relationships>'


def parts_of(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts, method=ZIP_DEFLATED):
    buffer = BytesIO()
    with ZipFile(buffer, "w", method) as archive:
        for name, content in parts.items():
            with archive.open(name, "w") as entry:  # unlike writestr, this stamps no time
                entry.write(content.encode() if isinstance(content, str) else content)
    return buffer.getvalue()
