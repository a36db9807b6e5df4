import json
import os
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_reports import CPU, FIXTURES, RELEASE_0_1, report_of, resaved, saved

from pyjm.conformance.reports.files import require_writable, write_atomically
from pyjm.conformance.reports.html_page import report_html
from pyjm.conformance.reports.journal import Journal, read_journal
from pyjm.conformance.reports.json_format import decode, read_report, report_json
from pyjm.conformance.reports.junit import report_junit
from pyjm.conformance.reports.model import OUTCOMES, Device, EmptyCell, Record, Report

VERSION_1 = FIXTURES / "report-v1.json"
NASTY = '</pre>"><script>alert(1)</script><img src=x>&amp; ]]> \x00\x1b[0m \udc80'


def test_a_version_1_report_opens():
    """This file is never regenerated: every release must read it."""
    report = read_report(VERSION_1)
    assert (report.arch, report.backend, report.offset_overloads) == ("pvc", "portable", "emulated")
    assert report.counts() == {
        "pass": 3,
        "fail": 3,
        "crash": 2,
        "timeout": 1,
        "xfail": 2,
        "xpass": 1,
        "unsupported": 1,
    }
    cases = {record.id: record for record in report.cases}
    assert cases["fault.mismatch"].cell_map == ("....", "..X.")
    assert cases["fault.known"].excuse.reason == "driver bug"
    assert [stale.line for stale in report.stale_expectations] == [2, 3]


def test_no_key_of_version_1_is_ever_dropped():
    old, new = json.loads(VERSION_1.read_text()), json.loads(report_json(read_report(VERSION_1)))
    assert old.keys() <= new.keys()
    assert all(a.items() <= b.items() for a, b in zip(old["cases"], new["cases"], strict=True))


@pytest.mark.parametrize("name", ["shard-1.json", "shard-2.json", "compile-only.json"])
def test_a_report_of_release_0_1_opens_whole_with_its_verdict(name):
    old = json.loads((RELEASE_0_1 / name).read_text())
    added = {"strict": False, "simulated": False, "files": [], "generate": 0.0}
    assert json.loads(report_json(read_report(RELEASE_0_1 / name))) == old | added


def test_a_report_reads_the_same_however_it_was_saved(tmp_path):
    for data in resaved(VERSION_1.read_text()):
        (tmp_path / "r.json").write_bytes(data)
        assert read_report(tmp_path / "r.json") == read_report(VERSION_1)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"format": 1', '"format": 2', "newer report: its format is 2.*Upgrade pyjm"),
        ('"format": 1', '"formal": 1', "not a pyjm report"),
        ('"arch"', '"arc"', 'damaged: report has no "arch"'),
        ('"outcome": "pass"', '"outcome": "passed"', r"damaged: report.cases\[\d+\].outcome is"),
        ('"finished": true', '"finished": "no"', "damaged: report.finished is 'no'"),
        ('"fault.before"', '"fault.between"', "damaged: it has 2 results for fault.between"),
        (" ]\n}", "", "damaged, or is not JSON"),
    ],
)
def test_a_damaged_or_newer_report_is_named_as_such(tmp_path, old, new, complaint):
    (tmp_path / "r.json").write_text(VERSION_1.read_text().replace(old, new))
    with pytest.raises(ValueError, match=f"r.json is .*{complaint}"):
        read_report(tmp_path / "r.json")


@given(st.data(), st.sampled_from([None, True, -1, 0.5, "", "x", [], [[]], {}, {"a": 1}]))
def test_any_wrong_value_is_refused_or_can_be_shown(data, junk):
    document = json.loads(VERSION_1.read_text())
    holder = data.draw(st.sampled_from([document, document["devices"][0], *document["cases"]]))
    holder[data.draw(st.sampled_from(sorted(holder)))] = junk
    try:
        report = decode(Report, document, "report")
    except ValueError:
        return
    assert ElementTree.fromstring(report_junit(report)).get("tests") in ("13", "14")
    assert report_html(report).rstrip().endswith("</html>")


@pytest.mark.parametrize(
    ("outcomes", "fields", "objection"),
    [
        (["pass", "xfail", "xpass", "unsupported"], {}, None),
        (["built"], {}, None),
        (["pass", "fail"], {}, "1 of 2"),
        (["pass", "crash"], {}, "1 of 2"),
        (["pass", "timeout"], {}, "1 of 2"),
        (["unsupported"], {}, "no case ran"),
        ([], {}, "no case ran"),
        (["pass"], {"finished": False}, "did not finish"),
        (["pass"], {"planned": 2}, "has 1 of 2 results"),
        (["pass", "xfail"], {"strict": True}, "1 of 2"),
        (["pass", "xpass", "unsupported"], {"strict": True}, None),
    ],
)
def test_the_verdict_and_junit_agree(outcomes, fields, objection):
    report = report_of({f"case.{i}": outcome for i, outcome in enumerate(outcomes)}, **fields)
    assert objection in report.objection() if objection else report.objection() is None
    root = ElementTree.fromstring(report_junit(report))
    assert int(root.get("failures")) + int(root.get("errors")) == bool(objection)


def test_a_device_on_which_nothing_ran_spoils_the_run():
    report = replace(report_of({"a": "pass"}), devices=(Device(CPU), Device("level_zero:gpu:1")))
    assert report.objection() == "no case ran on level_zero:gpu:1"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


def test_names_and_logs_stay_text():
    texts = dict.fromkeys(["rule", "row", "column", "message", "log", "reproduce"], NASTY)
    report = replace(
        report_of({}, keyword=NASTY, versions={NASTY: NASTY}, rules={NASTY: NASTY}),
        devices=(Device(NASTY, NASTY, NASTY),),
        cases=tuple(Record(NASTY + outcome, NASTY, outcome, **texts) for outcome in OUTCOMES),
    )
    page = Page(report_html(report).encode().decode())
    assert not {"script", "img", "link"} & {tag for tag, _ in page.tags}
    assert "<script>alert(1)</script><img src=x>&amp;" in page.text
    logs = ElementTree.fromstring(report_junit(report).encode()).iter("system-err")
    assert "<script>alert(1)</script>" in next(logs).text


def test_the_page_has_the_matrix_and_the_maps_and_links_only_to_itself():
    report = read_report(VERSION_1)
    empty = EmptyCell("fault: row", "sg8", "PVC has no such sub-group")
    page = Page(report_html(replace(report, empty_cells=(empty,))))
    cells = [cell["class"] for tag, cell in page.tags if tag == "td" and "class" in cell]
    assert sorted(cells) == sorted(["empty", *(record.outcome for record in report.cases)])
    assert "PVC has no such sub-group" in page.text
    assert "M2 1h1v1h-1z" in page.values("d")
    assert {link.removeprefix("#") for link in page.values("href")} <= set(page.values("id"))
    assert not page.values("src")


def test_thousands_of_failures_are_all_named_and_each_cell_keeps_a_map():
    cases = [Record(f"m.case{i}.", CPU, "fail", row=f"{i // 500}") for i in range(2000)]
    page = Page(report_html(replace(report_of({}), cases=tuple(cases))))
    assert all(record.id in page.text for record in cases)
    assert len(set(page.values("href")) - {"#failures", "#coverage"}) == 4
    assert sum(tag == "article" for tag, _ in page.tags) == 300


def test_a_failed_write_leaves_the_old_report_whole(tmp_path, monkeypatch):
    path = tmp_path / "r.json"
    saved(path, report := report_of({"a": "pass"}))

    def disk_full(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, "half a report")
    assert read_report(path) == report
    assert list(tmp_path.iterdir()) == [path]


def test_a_link_or_a_pipe_is_written_through_and_not_replaced(tmp_path):
    (tmp_path / "link").symlink_to("real")
    write_atomically(tmp_path / "link", "text")
    assert (tmp_path / "real").read_text() == "text"
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(tmp_path / "pipe", "text")
    assert os.read(reader, 10) == b"text"
    os.close(reader)


def test_outputs_that_cannot_work_are_refused_at_the_start(tmp_path):
    (file := tmp_path / "file").touch()
    with pytest.raises(ValueError, match="it is a folder"):
        require_writable([tmp_path])
    with pytest.raises(ValueError, match="not a writable folder"):
        require_writable([file / "r.json"])
    with pytest.raises(ValueError, match="named twice"):
        require_writable([file], inputs=[file])


def test_a_journal_cut_short_loses_only_its_last_line(tmp_path):
    journal = Journal(path := tmp_path / "journal", report_of({"a": "pass"}))
    journal.append(Record("b", CPU, "fail"))
    journal.append(Record("c", CPU, "pass"))
    os.truncate(path, path.stat().st_size - 9)
    assert [record.id for record in read_journal(path).cases] == ["a", "b"]
    journal.close(keep=False)
    assert not path.exists()
