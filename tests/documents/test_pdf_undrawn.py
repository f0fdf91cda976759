import pytest

from tests.documents.pdf_samples import said, stream, written

COVER = "BT/F 12 Tf 40 200 Td(Cover)Tj ET"
FIELD = "<</Type/Annot/Subtype/Widget/FT/Tx/T(number)/Rect[40 100 200 120]/DA(/F 12 Tf 0 g)/F 4%s>>"


@pytest.mark.parametrize(
    ("is_dynamic", "data", "value", "expected"),
    [
        (True, "", "", "Cover !xfa_form"),
        (False, "4711", "", "Cover !xfa_form"),
        (False, "4711", "/V(4711)", "Cover 4711"),
        (False, "", "", "Cover"),
    ],
)
def test_an_xfa_form_is_read_or_warned_of(tmp_path, caplog, is_dynamic, data, value, expected):
    packet = stream(f"<xfa:datasets><xfa:data><form><number>{data}</number></form></xfa:data></xfa:datasets>")
    catalog = "/AcroForm<</Fields[6 0 R]/XFA[(datasets)5 0 R]>>" + "/NeedsRendering true" * is_dynamic
    page = written(tmp_path, COVER, packet, FIELD % value, page="/Annots[6 0 R]", catalog=catalog)
    assert said(page) == expected and not caplog.text


@pytest.mark.parametrize(
    ("name", "collection", "content", "expected"),
    [
        ("a.pdf", "/Collection<</View/D>>", COVER, "Cover !portfolio"),
        ("a.pdf", "/Collection 7 0 R", "", "!portfolio"),
        ("terms.pdf", "", COVER, "Cover"),
        ("factur-x.xml", "/Collection<</View/H>>", COVER, "Cover !unreadable_xml"),
    ],
)
def test_a_portfolios_cover_names_its_files(tmp_path, name, collection, content, expected):
    objects = f"<</Type/Filespec/F({name})/EF<</F 6 0 R>>>>", stream("content"), "<</View/T>>"
    page = written(tmp_path, content, *objects, catalog=f"/Names<</EmbeddedFiles<</Names[(a)5 0 R]>>>>{collection}")
    assert said(page) == expected
    assert all(name in warning.message and warning.box is None for warning in page.warnings)
