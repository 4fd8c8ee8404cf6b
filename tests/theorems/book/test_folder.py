import json

import pytest

from theorems.book import folder


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir() if file.name != folder.RECORD}


def test_a_rebuild_replaces_and_removes_its_own_files_only(tmp_path):
    (tmp_path / "notes").write_bytes(b"mine")
    folder.write(tmp_path, {"a": b"1", "stale": b"1", "edited": b"1"})
    (tmp_path / "edited").write_bytes(b"mine")
    folder.write(tmp_path, {"a": b"2"})
    assert contents(tmp_path) == {"a": b"2", "notes": b"mine", "edited": b"mine"}


@pytest.mark.parametrize("built_before", [False, True])
def test_a_users_file_stops_the_build_before_anything_is_written(tmp_path, built_before):
    if built_before:
        folder.write(tmp_path, {"b": b"1"})
    (tmp_path / "b").write_bytes(b"mine")
    with pytest.raises(ValueError, match="will not be overwritten"):
        folder.write(tmp_path, {"a": b"2", "b": b"2"})
    assert contents(tmp_path) == {"b": b"mine"}


def test_nothing_outside_the_folder_is_touched(tmp_path):
    site, outside = tmp_path / "site", tmp_path / "outside"
    outside.write_bytes(b"1")
    folder.write(site, {"a": b"1"})
    record = json.loads((site / folder.RECORD).read_text())
    record["files"]["../outside"] = record["files"]["a"]
    (site / folder.RECORD).write_text(json.dumps(record))
    folder.write(site, {"a": b"1"})
    (site / "a").unlink()
    (site / "a").symlink_to(outside)
    with pytest.raises(ValueError, match="will not be overwritten"):
        folder.write(site, {"a": b"2"})
    assert outside.read_bytes() == b"1"


@pytest.mark.parametrize("name", ["../a", "b/a", "..", "{}/a"])
def test_a_name_that_leaves_the_folder_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match="not the name of a file"):
        folder.write(tmp_path / "site", {name.format(tmp_path): b"1"})
    assert not list(tmp_path.iterdir())


def test_an_interrupted_build_can_be_run_again(tmp_path, monkeypatch):
    folder.write(tmp_path, {"a": b"1", "b": b"1"})
    replacing = folder.replacing

    def until_b(path):
        if path.name == "b":
            raise KeyboardInterrupt
        return replacing(path)

    with monkeypatch.context() as patch:
        patch.setattr(folder, "replacing", until_b)
        with pytest.raises(KeyboardInterrupt):
            folder.write(tmp_path, {"a": b"2", "b": b"2"})
    folder.write(tmp_path, {"a": b"3", "b": b"3"})
    assert contents(tmp_path) == {"a": b"3", "b": b"3"}


@pytest.mark.parametrize("record", ["[]", "{", '{"format_version": 2, "files": {}}'])
def test_a_strange_record_is_refused(tmp_path, record):
    (tmp_path / folder.RECORD).write_text(record)
    with pytest.raises(ValueError, match="not a record"):
        folder.write(tmp_path, {"a": b"1"})
