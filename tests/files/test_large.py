"""A table that stays on disk gives what it would give in memory."""

import errno
import gzip
import json
import os
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from distributed import LocalCluster
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

import subtui
from subtui import disk
from subtui.api.request import Request
from subtui.export.tables import write_table
from subtui.files import arrow, converting, parser
from subtui.files.large import parquet as large_parquet
from subtui.files.large import shelved, spill
from subtui.model.progress import Countdown, Progress
from tests.driver import Driver

ROWS = 6000


@pytest.fixture
def on_disk(monkeypatch):
    """Call it, and small tables are taken for large ones, in many parts and batches."""

    def switch():
        monkeypatch.setattr(shelved, "LARGE_ROWS", 100)
        monkeypatch.setattr(shelved, "LARGE_CELLS", 100)
        monkeypatch.setattr(large_parquet, "_PART_ROWS", 900)
        monkeypatch.setattr(large_parquet, "_BATCH_ROWS", (400, 400))
        monkeypatch.setattr(parser, "STREAMED_BYTES", 1 << 15)
        monkeypatch.setattr(disk, "_HELD_ROWS", (2500, 2500))
        monkeypatch.setattr(disk, "_ADDED_ROWS", 50)
        monkeypatch.setattr("subtui.export.tables._BATCH_ROWS", 1100)
        for module in arrow, converting:
            monkeypatch.setattr(module, "MOST_LISTED", 700)

    return switch


def frame(seed=0):
    """Sorted by its clusters, with every kind of column and of empty cell."""
    rng = np.random.default_rng(seed)
    kind = np.sort(rng.integers(3, size=ROWS))
    table = pd.DataFrame(rng.normal(size=(ROWS, 5)).round(4), columns=list("abcde"))
    table["a"] = (table["a"] + 9 * kind).round(4)
    table["b"] = (table["b"] - 8 * (kind == 1)).round(4)
    table.loc[rng.random(ROWS) < 0.05, "c"] = np.nan
    table.loc[rng.random(ROWS) < 0.02, "d"] = -999
    table["count"] = rng.integers(50, size=ROWS)
    table["flag"] = rng.random(ROWS) < 0.3
    table["site"] = rng.choice(["north", "south", "east"], ROWS)
    table.insert(0, "name", [f"s{i:x}" for i in rng.permutation(ROWS)])
    return table


def as_parquet(folder):
    table = frame().assign(serial=2**60 + np.arange(ROWS), e=lambda t: t.e.astype("float32"))
    table.to_parquet(path := folder / "t.parquet", row_group_size=500)
    return path


def as_folder(folder):
    """With partitions, a column that one file lacks, and one whose type differs."""
    table = pa.Table.from_pandas(frame())
    pair = pa.FixedSizeListArray.from_arrays(np.random.default_rng(1).random(2 * ROWS), 2)
    table = table.append_column("pair", pair)
    for number, start in enumerate(range(0, ROWS, 2000)):
        part = table[start : start + 2000]
        if number == 1:
            part = part.drop_columns(["e", "count"])
            part = part.append_column("count", table["count"][2000:4000].cast(pa.int32()))
        (own := folder / "t" / f"year={2020 + number}").mkdir(parents=True)
        parquet.write_table(part, own / "part.parquet", row_group_size=1500)
    return folder / "t"


def as_csv(folder):
    frame().to_csv(path := folder / "t.csv", index=False)
    return path


def as_packed_csv_with_words(folder):
    table = frame().astype({"e": object})
    table.loc[5000, "e"], table.loc[5500, "e"] = "<0.05", "failed"
    text = table.to_csv(index=False, sep=";").replace(".", ",")
    (path := folder / "t.csv.gz").write_bytes(gzip.compress(text.encode()))
    return path


def as_untidy_csv(folder):
    table = frame().drop(columns="flag")
    lines = table.to_csv(index=False).splitlines()
    lines[3000:3000] = ["," * 7, lines[0], "# a pause"]
    sums = [f"{total:.4f}" for total in table.iloc[:, 1:7].sum()]
    lines += [",".join(["Total", *sums, ""]), "Source: our own counts"]
    (path := folder / "t.csv").write_text("\n".join(["Survey of 2026", "", *lines]))
    return path


WRITERS = as_parquet, as_folder, as_csv, as_packed_csv_with_words, as_untidy_csv


def exported(table, path, rows=None):
    with path.open("wb") as file:
        write_table(table.columns, path.suffix, file, rows)
    return path.read_bytes() if path.suffix == ".csv" else pd.read_parquet(path).to_csv()


def all_about(path, folder):
    table = Request.of({}).start(path).table
    cells = [exported(table, folder / f"out{suffix}") for suffix in (".csv", ".parquet")]
    cells.append(exported(table, folder / "out.csv", np.arange(7, ROWS, 13)))
    return table, json.dumps(subtui.describe(path)), table.fingerprint, cells


@pytest.mark.parametrize("writer", WRITERS)
def test_it_is_read_and_exported_as_in_memory(writer, tmp_path, on_disk):
    held, *wanted = all_about(path := writer(tmp_path), tmp_path)
    on_disk()
    table, *found = all_about(path, tmp_path)
    assert not disk.is_on_disk(held)
    assert all(isinstance(table.columns[table.find(name)].store, disk.OnDisk) for name in "abcde")
    assert found == wanted
    assert table.blank.tolist() == held.blank.tolist()


def results_of(path, folder, **options):
    found = subtui.discover(path, **options)
    found.save(model := folder / "model.subtui", overwrite=True)
    found.save(labels := folder / "labels.csv", overwrite=True)
    return json.dumps(
        [
            found.to_dict() | {"seconds": 0},
            labels.read_text(),
            subtui.apply(model, path, **options).to_dict(),
            subtui.profile(model).to_dict(),
            subtui.outliers(path, **options).to_dict(),
        ]
    )


@pytest.mark.parametrize(
    ("writer", "options"),
    [(as_folder, {}), (as_untidy_csv, {"where": "c > -1", "derive": "f = a - b", "seed": 3})],
)
def test_every_command_gives_the_same_result(writer, options, tmp_path, on_disk):
    wanted = results_of(path := writer(tmp_path), tmp_path, threads=1, **options)
    on_disk()
    assert results_of(path, tmp_path, threads=2, **options) == wanted
    assert len(json.loads(wanted)[0]["alternatives"][0]["clusters"]) == 3


def test_dask_workers_read_the_files_themselves(tmp_path, on_disk):
    wanted = results_of(path := as_folder(tmp_path), tmp_path)
    on_disk()
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 60}
    with LocalCluster(n_workers=1, **local) as cluster, cluster.get_client() as client:
        assert results_of(path, tmp_path, scheduler=client) == wanted
        assert all(client.run(lambda: "pyarrow.parquet" in sys.modules).values())


def test_a_grouping_to_look_past_is_read_too(tmp_path, on_disk):
    wanted = subtui.discover(path := as_parquet(tmp_path), unlike="flag").labels
    on_disk()
    assert wanted.size
    assert np.array_equal(subtui.discover(path, unlike="flag").labels, wanted)


def test_any_rows_can_be_asked_for(tmp_path, on_disk):
    on_disk()
    table = Request.of({}).start(as_parquet(tmp_path)).table
    store, values = table.columns[table.find("c")].store, frame()["c"].to_numpy()
    row = st.integers(0, ROWS - 1)

    @given(row | st.slices(ROWS).filter(lambda s: (s.step or 1) > 0) | st.lists(row, min_size=1))
    def agrees(wanted):
        assert np.array_equal(store[wanted], values[wanted], equal_nan=True)

    agrees()


def test_labelling_reads_only_its_own_columns_and_tells_its_progress(
    tmp_path, on_disk, monkeypatch
):
    on_disk()
    steps, asked, arrays = [], [], large_parquet.ParquetShelf.arrays

    def spy(shelf, part, keys):
        asked.append((steps[-1].stage if steps else "", len(keys)))
        return arrays(shelf, part, keys)

    monkeypatch.setattr(large_parquet.ParquetShelf, "arrays", spy)
    found = subtui.discover(as_parquet(tmp_path), threads=1, progress=steps.append)
    used = max(len(each.model.names) for each in found.alternatives)
    assert 0 < max(count for stage, count in asked if stage == "labelling rows") <= used < 7
    for stage in "reading", "sampling":
        assert [step.done for step in steps if step.stage == stage] == [1, 2, 3, 4, 5, 6]


def test_the_time_left_follows_from_the_pace():
    clock = Countdown()
    steps = [("a", 10, 100.0), ("a", 11, 100.1), ("a", 20, 105.0), ("b", 1, 106.0), ("b", 2, 116.0)]
    told = [clock.left(Progress(stage, done, 100), time) for stage, done, time in steps]
    assert told == ["", "", ", about 40 s left", "", ", about 16 min left"]


def test_a_file_that_changes_meanwhile_is_noticed(tmp_path, on_disk):
    on_disk()
    table = Request.of({}).start(path := as_parquet(tmp_path)).table
    frame(1).to_parquet(path)
    with pytest.raises(subtui.InputError, match="has changed since it was read"):
        table.cells(table.find("a"))


def test_a_damaged_row_group_is_named(tmp_path, on_disk):
    on_disk()
    data = bytearray((path := as_parquet(tmp_path)).read_bytes())
    data[len(data) // 3 : len(data) // 2] = bytes(len(data) // 2 - len(data) // 3)
    path.write_bytes(data)
    with pytest.raises(subtui.InputError, match="not a sound Parquet file"):
        subtui.describe(path)


def test_no_room_for_a_text_file_is_a_plain_message(tmp_path, on_disk, monkeypatch):
    on_disk()
    path, usage = as_csv(tmp_path), spill.shutil.disk_usage(tmp_path)
    monkeypatch.setattr(spill.tempfile, "TemporaryFile", lambda: open("/dev/full", "w+b", 0))  # noqa: PTH123, SIM115
    with pytest.raises(subtui.InputError, match=f"{os.strerror(errno.ENOSPC).lower()}.*TMPDIR"):
        subtui.describe(path)
    monkeypatch.setattr(spill.shutil, "disk_usage", lambda _: usage._replace(free=1000))
    with pytest.raises(subtui.InputError, match=r"this large takes .* TMPDIR"):
        subtui.describe(path)


def test_the_screen_states_its_sample_and_exports_every_row(tmp_path, on_disk):
    wanted = subtui.discover(path := as_csv(tmp_path)).labels[:, 0]
    on_disk()
    screen = Driver(path)
    assert "6,000 rows, seen in a sample of 2,500" in screen.text
    assert "a sample of 2,500 of 6,000 rows" in screen.press("6").text
    screen.press(f"1 e enter ctrl+u '{tmp_path}/out.csv enter")
    assert np.array_equal(pd.read_csv(tmp_path / "out.csv")["alternative_1"], wanted)


def test_the_screen_profiles_the_sample_and_finds_a_row_outside_it(tmp_path, on_disk):
    on_disk()
    screen = Driver(as_parquet(tmp_path), size=(160, 48))
    profile = screen.press("2").scenery.profile(screen.workspace.alternatives[0])
    assert profile.markers.comparison.inside.rows[:, 0].sum() == 2500
    assert "a sample of 2,500 rows" in profile.about_p_values
    row = int(np.setdiff1d(np.arange(ROWS), screen.workspace.prepared.at_hand)[-1])
    name = frame()["name"][row]
    screen.press("6").do(screen.view.show_row, row)
    assert name in screen.press("right").text


def test_work_that_holds_every_cell_has_a_limit(tmp_path, on_disk, monkeypatch):
    on_disk()
    monkeypatch.setattr("subtui.model.limits.MAX_CELLS", 10_000)
    with pytest.raises(subtui.InputError, match="narrow it with --where or --columns"):
        subtui.cluster(as_parquet(tmp_path), "kmeans:k=3")
