"""Listing and unpacking the members of mails, archives and portfolios."""

import base64
import struct
import zipfile

import pytest

from tests.documents.containers import archive, mail, picture, portfolio
from wukong_reader import InputError
from wukong_reader.documents.containers import entries, file_named, list_members, member_content
from wukong_reader.documents.sources import Member

PAGE = picture(800, 1100)


def unpacked(source, name="in"):
    """Each member's content, or the cause of its error, by its name."""
    found = {}
    for member in list_members(source, name):
        if isinstance(member, Member):
            found[member.name] = member_content(member)
        else:
            found[member.file] = member.cause
    return found


@pytest.mark.parametrize("is_on_disk", [True, False])
def test_nested_containers_give_each_file_under_its_path(tmp_path, is_on_disk):
    inner = archive(("2024/a.txt", b"a"), ("cases.pdf", portfolio(("b.txt", b"b"), ("c.txt", b"c"))))
    content = bytes(mail(("papers.zip", inner), ("Fwd.eml", mail(("Übersicht.txt", b"d"))), ("e.txt", b"e")))
    (tmp_path / "no suffix").write_bytes(content)

    assert list(unpacked(tmp_path / "no suffix" if is_on_disk else content).items()) == [
        ("in/papers.zip/2024/a.txt", b"a"),
        ("in/papers.zip/cases.pdf/b.txt", b"b"),
        ("in/papers.zip/cases.pdf/c.txt", b"c"),
        ("in/Fwd.eml/Übersicht.txt", b"d"),
        ("in/e.txt", b"e"),
    ]


def test_a_member_is_found_again_by_its_name_until_its_container_changes(tmp_path):
    path = tmp_path / "a.zip"
    path.write_bytes(archive(("x/b.zip", archive(("c.txt", b"old")))))
    assert file_named(f"{path}/x/b.zip/c.txt").content == b"old"
    [member] = list_members(path)

    path.write_bytes(archive(("x/b.zip", archive(("other name.txt", b"new")))))

    with pytest.raises(InputError, match="is no longer in"):
        file_named(f"{path}/x/b.zip/c.txt")
    with pytest.raises(InputError, match="has changed"):
        member_content(member)


def test_no_name_leads_outside_and_none_is_given_twice():
    names = ["../../a.txt", "/etc/b.txt", "C:\\Users\\c.txt", "d\n\u202e.txt", "a.txt", "x/../a.txt", ".."]
    expected = ["a.txt", "etc/b.txt", "Users/c.txt", "d__.txt", "a (2).txt", "x/a.txt", "unnamed"]

    found = unpacked(archive(*((name, name.encode()) for name in names)))

    assert found == {f"in/{safe}": name.encode() for safe, name in zip(expected, names, strict=True)}


def test_an_archive_leaves_out_what_the_system_has_added_and_mends_unmarked_utf8():
    names = ["__MACOSX/._a.pdf", "x/.DS_Store", "Thumbs.db", "x/", "M??rz.txt"]
    content = archive(*((name, b"a") for name in names)).replace(b"M??rz", "März".encode())

    assert list(unpacked(content)) == ["in/März.txt"]


def test_a_signatures_pictures_are_no_documents_but_a_pasted_scan_is():
    shown = [("logo.png", picture(320, 320)), ("banner.png", picture(1600, 420)), ("pasted.png", PAGE)]
    attached = [("image001.png", picture(120, 60)), ("ticket.png", picture(600, 300))]

    assert list(unpacked(bytes(mail(*attached, shown=shown)))) == ["in/pasted.png", "in/ticket.png"]


def test_a_mail_is_read_as_other_programs_write_it():
    inner = base64.encodebytes(bytes(mail(("a.txt", b"a")))).decode()
    parts = [
        "Content-Type: text/plain\n\nHello",
        "Content-Type: application/pdf\nContent-Disposition: inline\n\nno name",
        'Content-Type: text/plain; name="=?iso-8859-1?Q?M=E4rz.txt?="\nContent-Transfer-Encoding: Base64 \n\nYg==',
        f"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n{inner}",
        'Content-Type: application/pkcs7-signature; name="smime.p7s"\n\nsigned',
    ]
    text = "Content-Type: multipart/mixed; boundary=b\n" + "".join(f"\n--b\n{part}" for part in parts) + "\n--b--\n"

    found = unpacked(text.replace("\n", "\r\n").encode("utf-8-sig"))

    assert list(found) == ["in/part-2.pdf", "in/März.txt", "in/part-4.eml/a.txt"]
    assert (found["in/März.txt"], found["in/part-4.eml/a.txt"]) == (b"b", b"a")


def test_a_mail_that_is_cut_off_says_so_after_what_is_left():
    content = bytes(mail(("a.txt", b"a"), ("b.txt", b"b")))

    found = unpacked(content[: content.rindex(b"Content-Type")].rpartition(b"\n--")[0])

    assert found == {"in/a.txt": b"a", "in/rest": "the mail is cut off, so attachments may be missing"}


def test_a_member_that_cannot_be_unpacked_costs_only_itself():
    members = [("locked", b"1"), ("damaged", b"sound content"), ("cut.zip", archive(("a", b"a"))[:40]), ("last", b"z")]
    content = bytearray(archive(*members, method=zipfile.ZIP_STORED).replace(b"sound content", b"other content"))
    content[content.index(b"PK\x01\x02", content.index(b"lastz")) + 8] |= 1

    locked, damaged, cut, last = unpacked(content).values()

    assert "password" in locked and "damaged" in damaged and "cut off" in cut and last == b"z"


def test_an_archive_cannot_unpack_more_than_it_has_stated():
    content = bytearray(archive(("a", bytes(10**6))))
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, 10)

    assert "damaged" in unpacked(content)["in/a"]
    assert "Deflate" in unpacked(archive(("a", b"a"), method=zipfile.ZIP_BZIP2))["in/a"]


def nested(depth):
    return archive(("a", nested(depth - 1))) if depth else b"a"


def test_limits_count_through_all_levels_and_refuse_the_whole_file(monkeypatch):
    monkeypatch.setattr(entries, "MAX_MEMBERS", 6)
    monkeypatch.setattr(entries, "MAX_UNPACKED_BYTES", 10_000)
    three = archive(*((name, b"a") for name in "abc"))
    large = archive(("a", bytes(6000)))

    assert list(unpacked(nested(5)).values()) == [b"a"] and len(unpacked(archive(("a", three), ("b", large)))) == 4
    for content, cause in (
        (nested(6), "is nested more than 5 deep"),
        (archive(("a", three), ("b", three)), "holds more files than the limit of 6"),
        (archive(("a", large), ("b", large)), "unpacks to more than the limit of 10,000 bytes"),
    ):
        with pytest.raises(InputError, match=f"^in: {cause}"):
            list_members(content, "in")


def test_a_bomb_is_refused_before_anything_is_unpacked(monkeypatch):
    content = bytearray(archive(("a", b"a"), ("b", b"b")))
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, 2 * 10**9)
    monkeypatch.delattr(zipfile.ZipFile, "open")

    with pytest.raises(InputError, match="unpacks to more than"):
        list_members(content)


@pytest.mark.parametrize(
    "content",
    [
        PAGE,
        archive(("[Content_Types].xml", b"<a/>"), ("word/media/image1.png", PAGE)),
        portfolio(("terms.pdf", b"a"), is_collection=False),
        portfolio(("factur-x.xml", b"<a/>"), ("delivery note.pdf", b"a")),
        b"From: the text of a letter\nSubject: no mail\n",
    ],
    ids=["image", "docx", "attachment", "factur-x", "text"],
)
def test_other_files_are_no_containers(content):
    assert list_members(content) is None


def test_a_portfolio_with_more_than_a_cover_is_a_document_too():
    content = portfolio(("a.txt", b"a"), pages=2)

    assert unpacked(content) == {"in": content, "in/a.txt": b"a"}


@pytest.mark.parametrize(("content", "cause"), [(bytes(mail()), "no attached document"), (archive(), "no file")])
def test_a_container_with_nothing_to_read_is_an_error(content, cause):
    with pytest.raises(InputError, match=cause):
        list_members(content)
