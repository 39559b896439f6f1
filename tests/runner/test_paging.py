"""A check reads every page of the records, or says that it could not."""

import json

import pytest
from support.retrieval_server import TOKENS, RetrievalServer

from workbench.base.progress import Progress
from workbench.model.project.running import Check, Launch
from workbench.runner.checks import MOST_PAGES, Indeterminate, read_records
from workbench.runner.process import Launcher
from workbench.runner.redaction import Secrets

FIRST, SECOND = {"id": 1, "next": "/x", "total": 500}, {"id": 2}


@pytest.fixture
def read(tmp_path, server):
    """Serves the pages in order, each a body or a body with headers, and reads them."""
    launcher = Launcher(Launch(), tmp_path, Secrets(TOKENS))

    def reading(*pages, query="", **check):
        for number, page in enumerate(pages, start=1):
            body, headers = page if isinstance(page, tuple) else (page, {})
            server.mishaps[number] = lambda handler, b=body, h=headers: handler.reply(200, b, **h)
        url = f"{server.url}/api/invoices{query}"
        usual = {"via": "http", "url": url, "records": "value", "secret": "north"}
        return read_records(Check(**usual | check), {}, launcher, Progress())

    return reading


@pytest.mark.parametrize(
    "link",
    [
        {"@odata.nextLink": "HOST/api/invoices?page=2", "@odata.count": 2},
        {"odata.nextLink": "invoices?page=2"},
        {"__next": "HOST/api/invoices?page=2"},
        {"nextRecordsUrl": "/api/invoices?page=2", "done": False, "totalSize": 2},
        {"links": {"next": "?page=2"}},
        {"_links": {"next": {"href": "/api/invoices?page=2"}}},
        {"link": [{"relation": "self", "url": "/"}, {"relation": "next", "url": "?page=2"}]},
    ],
)
@pytest.mark.parametrize("first", [[FIRST], []])
def test_a_next_link_is_followed(read, server, link, first):
    link = json.loads(json.dumps(link).replace("HOST", server.url))
    assert read({"value": first} | link, {"value": [SECOND] * 2}) == [*first, SECOND, SECOND]
    assert server.requests[1]["path"] == "/api/invoices?page=2"
    assert server.requests[1]["headers"]["Authorization"] == f"Bearer {TOKENS['north']}"


@pytest.mark.parametrize("relation", ['rel="next"', "rel=next", 'REL="next last"'])
def test_a_link_header_is_followed(read, relation):
    header = {"Link": f'</api/invoices?page=1>; rel="first", </api/invoices?page=2>; {relation}'}
    assert read(([FIRST], header), [SECOND], records="") == [FIRST, SECOND]


def test_a_link_beside_nested_records_is_followed(read):
    pages = {"d": {"results": [FIRST], "__next": "?page=2"}}, {"d": {"results": [SECOND]}}
    assert read(*pages, records="d.results") == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("beside", "headers"),
    [
        ({"@odata.count": 2}, {}),
        ({"__count": "2"}, {}),
        ({"meta": {"total_count": 2}}, {}),
        ({"total": {"value": 2}}, {}),
        ({"has_more": True}, {}),
        ({"done": False}, {}),
        ({"nextPageToken": "abc"}, {}),
        ({"next_page": 2}, {}),
        ({"truncated": False, "next_cursor": "abc"}, {}),
        ({"pageInfo": {"hasNextPage": True, "endCursor": "abc"}}, {}),
        ({"continuationToken": "abc"}, {}),
        ({"offset": "itr1/rec2"}, {}),
        ({"page": 1, "total_pages": 2}, {}),
        ({"limit": 1}, {}),
        ({}, {"X_Total_Count": "2"}),
        ({}, {"Content_Range": "0-0/2"}),
        ({}, {"X_Next_Page": "2"}),
        ({}, {"x_ms_continuation": "abc"}),
    ],
)
def test_any_other_sign_of_more_is_indeterminate(read, beside, headers):
    with pytest.raises(Indeterminate, match=r"unread|counts 2 records"):
        read(({"value": [FIRST]} | beside, headers))


@pytest.mark.parametrize(
    "beside",
    [
        {},
        {"@odata.count": 1, "@odata.nextLink": None},
        {"count": 1, "next": None, "previous": None, "limit": 1},
        {"pageInfo": {"hasNextPage": False, "endCursor": "abc"}},
        {"done": True, "totalSize": 1, "offset": 0, "total_amount": 120, "account": 4711},
    ],
)
def test_a_last_page_is_whole(read, beside):
    assert read({"value": [FIRST]} | beside) == [FIRST]


def test_a_records_own_fields_say_nothing_of_pages(read):
    assert read(FIRST, records="") == [FIRST]


def test_a_count_is_held_against_a_single_record_too(read):
    with pytest.raises(Indeterminate, match="counts 2 records"):
        read({"value": [FIRST, SECOND], "@odata.count": 2}, records="value.0")


def test_an_address_that_cuts_the_records_short_is_indeterminate(read):
    with pytest.raises(Indeterminate, match="full"):
        read({"value": [FIRST]}, query="?$top=1")


def test_a_next_page_on_another_host_is_not_called(read):
    with RetrievalServer() as other:
        with pytest.raises(Indeterminate, match="not agreed"):
            read({"value": [FIRST], "@odata.nextLink": other.url})
        assert other.requests == []


def test_a_next_page_that_is_not_found_is_no_absent_record(read):
    with pytest.raises(Indeterminate, match="status 404"):
        read({"value": [FIRST], "next": "/gone"}, not_found_is_absent=True)


@pytest.mark.parametrize(("step", "calls"), [(0, 2), (1, MOST_PAGES)])
def test_pages_that_never_end_are_indeterminate(read, server, step, calls):
    pages = [{"value": [], "next": f"?page={n * step}"} for n in range(MOST_PAGES + 1)]
    with pytest.raises(Indeterminate, match="had not ended"):
        read(*pages)
    assert len(server.requests) == calls


def test_a_command_that_prints_one_page_is_indeterminate(read, python):
    page = json.dumps({"value": [FIRST], "@odata.nextLink": "/more"})
    with pytest.raises(Indeterminate, match="next page"):
        read(via="command", command=python(f"print({page!r})"))
