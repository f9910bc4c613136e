"""The public Office files keep the words that their own XML holds."""

import docsluice
from tools.benchmarks.score.office_recall import score

# One holds five blank SmartArt boxes and the other a photograph. A document with no words is never a success.
REFUSED = {"poi_SmartArt.pptx": "empty", "unstructured_test-image-jpg-mime.pptx": "empty"}


def test_office_recall(corpus, tmp_path):
    refused = {}
    for path in sorted((corpus / "office").glob("???x/*")):
        try:
            (tmp_path / f"{path.name}.md").write_text(docsluice.to_markdown(docsluice.parse(path)), "utf-8")
        except docsluice.ParseError as error:
            refused[path.name] = error.code
    assert refused == REFUSED
    assert {name for name, share in score(corpus / "office", tmp_path).items() if share < 0.9} == set(REFUSED)
