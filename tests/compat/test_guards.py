"""The checks of the promises can fail."""

import copy

import pytest
from support.formats import growth, surface
from support.formats.schemas import check, schema_of


def rename(fields, old, new):
    fields[new] = fields.pop(old)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda d: d["Targets"]["properties"]["verified_rate"].update(default=0.8), "default"),
        (lambda d: d["Policy"]["properties"]["irreversible"]["default"].clear(), "default"),
        (lambda d: d["Needs"]["properties"]["effect"].update(default=True), "default"),
        (lambda d: d["Targets"]["properties"]["trials_per_case"].update(minimum=5), "tighter"),
        (lambda d: rename(d["Decision"]["properties"], "boundary", "scope"), "boundary is gone"),
        (lambda d: d["Stage"]["enum"].remove("approved"), "no longer has the values"),
        (lambda d: d["Gate"]["enum"].pop(), "no longer has the values"),
        (lambda d: d["Decision"]["properties"]["expires"]["anyOf"].pop(), "narrower"),
        (
            lambda d: d["Decision"].update(required=["x"], properties={"x": {}}),
            "x is new",
        ),
    ],
)
def test_a_change_of_a_stored_format_is_found(change, cause):
    new = copy.deepcopy(old := schema_of("project"))
    change(new["$defs"])
    assert cause in " ".join(growth.breaks(old, new, stored=True))


def test_a_new_field_or_value_breaks_nothing_but_is_growth():
    new = copy.deepcopy(old := schema_of("project"))
    new["$defs"]["Decision"]["properties"]["later"] = {"type": "string", "default": ""}
    new["$defs"]["Stage"]["enum"].append("later")
    assert list(growth.breaks(old, new, stored=True)) == []
    assert growth.additions(old, new) == ["economics.recovered_stage", "decision.later"]


def test_output_may_not_become_absent_or_null():
    new = copy.deepcopy(old := schema_of("verify"))
    new["required"].remove("raw")
    new["properties"]["problems"]["type"] = ["array", "null"]
    found = list(growth.breaks(old, new, stored=False))
    assert found == ["problems may now be ['null']", "raw may now be absent"]


def test_a_key_that_no_schema_describes_is_found():
    signer = {"name": "", "fingerprint": "", "issuer": "", "expires": "", "certificate": ""}
    check("signer-show", signer)
    with pytest.raises(AssertionError, match="later"):
        check("signer-show", signer | {"later": 1})


def test_a_lost_flag_or_a_new_demand_is_found():
    old = ["workbench new", "workbench new --kind is optional", "table steps risk is optional"]
    more = ["workbench later", "workbench later <1> is required", "table later id is required"]
    assert surface.lost(old, old + more) == []
    assert len(surface.lost(old, old[:1])) == 2
    demands = ["workbench new --name is required", "table steps owner is required"]
    assert len(surface.lost(old, old + demands)) == 2
