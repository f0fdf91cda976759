import pytest

from wukong_reader.system.atomic import replacing, write_text


def test_the_old_content_stays_until_the_new_is_whole(tmp_path):
    path = tmp_path / "new folder" / "模型.json"
    write_text(path, "旧")
    with replacing(path) as temporary:
        temporary.write_text("new")
        assert path.read_bytes() == "旧".encode()
    assert path.read_text() == "new"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("kind", [OSError, KeyboardInterrupt])
def test_a_failed_write_leaves_no_trace(tmp_path, kind):
    write_text(path := tmp_path / "a", "old")
    with pytest.raises(kind), replacing(path) as temporary:
        temporary.write_text("half")
        raise kind
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a": "old"}


def test_two_writers_do_not_mix(tmp_path):
    with replacing(tmp_path / "a") as outer:
        outer.write_text("last to finish")
        write_text(tmp_path / "a", "first to finish")
    assert (tmp_path / "a").read_text() == "last to finish"


def test_the_file_is_as_readable_as_any_other(tmp_path):
    (tmp_path / "plain").touch()
    write_text(tmp_path / "a", "")
    assert (tmp_path / "a").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_an_error_names_the_file_and_not_its_stand_in(tmp_path):
    (tmp_path / "a").mkdir()
    with pytest.raises(IsADirectoryError) as caught:
        write_text(tmp_path / "a", "text")
    assert caught.value.filename == str(tmp_path / "a")
    assert [file.name for file in tmp_path.iterdir()] == ["a"]
