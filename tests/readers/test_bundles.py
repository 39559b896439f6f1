import pytest
from support import engine
from support.disk import edit_json
from support.status import codes, figures, message, status, take

from workbench.actions.importing.import_plan import import_paths
from workbench.base.errors import Refusal


@pytest.fixture
def read(session, tmp_path):
    def read_bundle(data, generation="D"):
        sealed = engine.write_bundle(tmp_path / "bundle", generation, data)
        take(session, sealed.folder)
        (bundle,) = session.evidence.bundles
        assert (bundle.digest, bundle.contract) == (sealed.digest, sealed.contract)
        assert session.evidence.problems == ()
        return bundle

    return read_bundle


def with_step(index, **changes):
    data = engine.workflow()
    data["steps"][index] |= changes
    return data


@pytest.mark.parametrize("generation", "BCD")
def test_digests_and_guards(read, generation):
    save = read(engine.workflow(generation, name="Księgowanie 請求"), generation).steps[2]
    assert (save.identity, save.effect, save.idempotency) == ("present",) * 3
    assert [effect.selector for effect in save.effects] == [("invoice",)] * 2


def test_the_oldest_save_is_raised_as_a_possible_write(session, tmp_path):
    take(session, engine.write_bundle(tmp_path / "bundle", "A").folder)
    assert figures(session, "steps", "consequential_steps") == (3, 0)
    assert "save" in message(session, "possible-write")


def test_a_loops_steps_count_once(read):
    steps = read(engine.looping(engine.workflow())).steps
    assert [(step.id, step.in_loop) for step in steps] == [
        ("open", True),
        ("fill", True),
        ("save", True),
    ]


def test_the_users_names_are_not_taken_for_the_engines(read):
    data = engine.looping(with_step(0, api_binding={"body_template": {"step": {"read": None}}}))
    data["subflows"] = {"match": data["subflows"]["body"]}
    assert len(read(data).steps) == 3


def test_an_effect_under_an_api_binding_makes_a_step_consequential(session, read):
    read(with_step(0, api_binding={"method": "POST", "effects": [{"kind": "record_written"}]}))
    assert status(session)["steps"][0]["risk"] == "consequential"


@pytest.mark.parametrize(("method", "raised"), [("POST", True), ("GET", False)])
def test_an_api_call_without_an_effect_may_be_a_write(session, read, method, raised):
    read(with_step(0, api_binding={"method": method}))
    assert ("possible-write" in codes(session)) == raised


@pytest.mark.parametrize(
    ("changes", "identity"),
    [
        ({"identity_armed": None}, "present"),
        ({"identity_armed": False}, "absent"),
        ({"anchor": {"template": "templates/save.png"}}, "absent"),
    ],
)
def test_armed_needs_something_to_compare(read, changes, identity):
    assert read(with_step(2, **changes)).steps[2].identity == identity


def test_an_effect_fixed_to_the_demonstrated_value(read):
    effect = {"kind": "field_equals", "field": "total", "value": "12.50"}
    assert read(with_step(2, effects=[effect])).steps[2].effects[0].fixed_to == ("amount",)


def test_a_typed_password_is_flagged_and_never_kept(read):
    typed = {"param": None, "text": "s3same", "intent": "type 's3same'", "field_label": "Password"}
    bundle = read(with_step(1, **typed))
    assert bundle.steps[1].may_type_secret
    assert "s3same" not in bundle.model_dump_json()


def test_parameters_are_the_union_of_three_lists(read):
    more = {"param_specs": {"due": {"type": "date"}}, "secret_params": ["token"]}
    parameters = read(engine.workflow() | more).parameters
    assert {p.name: p.secret for p in parameters} == {"amount": False, "due": False, "token": True}


@pytest.mark.parametrize(
    ("version", "schema", "code"),
    [
        ("2.4.9", 2, "changed-hash"),
        ("2.5.0", 2, "unconfirmed-digest"),
        ("10.0.0", 2, "unconfirmed-digest"),
        ("unknown", 3, "unconfirmed-digest"),
    ],
)
def test_a_digest_that_does_not_match(session, tmp_path, version, schema, code):
    folder = engine.write_bundle(tmp_path / "bundle", version=version).folder
    edit_json(folder / "workflow.json", {"added_later": [], "schema_version": schema})
    take(session, folder)
    assert [problem.kind for problem in session.evidence.problems] == [code]


@pytest.mark.parametrize(("left", "cause"), [("workflow.json.enc", "encrypted"), ("x", "is not")])
def test_a_bundle_without_a_readable_workflow(session, tmp_path, left, cause):
    folder = engine.write_bundle(tmp_path / "bundle").folder
    (folder / "workflow.json").rename(folder / left)
    with pytest.raises(Refusal, match=rf"workflow\.json.*{cause}"):
        take(session, folder)


def test_the_seal_of_something_else_is_no_lost_run(session, tmp_path):
    folder = engine.write_bundle(tmp_path / "bundle").folder
    engine.write(folder / "seal.json", {"subject_kind": "file", "subject_sha256": "0" * 64})
    take(session, folder)
    assert session.evidence.problems == ()


def test_any_file_can_be_the_bundle(session, tmp_path):
    digest = engine.write(tmp_path / "robot.nupkg", b"another tool's package")
    import_paths(session, [tmp_path / "robot.nupkg"], kind="bundle")
    assert status(session)["bundle_digest"] == digest
