"""A workflow's definition over a limit. A part that is not read is a step that may write."""

import json
import zipfile

import pytest
from support import definitions as made
from support.oversized import archive, deepened, too_large, understated

from workbench.actions.session import Session

POST = "lib/net45/Parts/Post%20Invoice.xaml"
FLOW = "Workflows/Pay.json"
SOLUTION = made.SOLUTION | {FLOW: json.dumps(made.FLOW)}
TOO_LARGE, TOO_DEEP = "it is larger than 512 MiB", "it is nested more than 200 levels deep"


def nested(tag, levels, inside):
    return f"<{tag}>" * levels + inside + f"</{tag}>" * levels


def xaml(levels):
    return made.xaml(nested("Sequence", levels - 2, "<ui:SendMail/>"))


def bpmn(levels):
    process = f"<process>{nested('subProcess', levels - 3, '<sendTask/>')}</process>"
    return (
        f'<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">{process}</definitions>'
    )


def flow(scopes):
    actions = {"Send": {"type": "Http"}}
    for _ in range(scopes):
        actions = {"Scope": {"type": "Scope", "actions": actions}}
    return json.dumps({"triggers": {}, "actions": actions})


@pytest.fixture
def imported(capped, project):
    """Import a definition. Gives its steps' actions, and the warnings."""

    def workbench(*arguments, **cap):
        ran = capped("import", project, *arguments, **cap)
        assert ran.code == 0, ran
        with Session.open(project, write=False) as session:
            (bundle,) = session.evidence.bundles
        return [step.action for step in bundle.defined_steps], " ".join(ran.err.split())

    return workbench


@pytest.mark.parametrize(
    ("name", "content", "action"),
    [
        ("robot.nupkg", made.NUPKG | {"lib/net45/Main.xaml": xaml(200)}, "send mail"),
        ("process.bpmn", bpmn(200), "send task"),
        ("flow.json", flow(98), "http"),
    ],
    ids=["xaml", "bpmn", "json"],
)
def test_200_levels_are_read(name, content, action, imported, tmp_path):
    assert imported(made.save(tmp_path / name, content))[0] == [action]


@pytest.mark.parametrize(
    ("name", "content"),
    [("p.bpmn", bpmn(201)), ("p.xml", bpmn(50_000)), ("n.json", deepened(made.N8N, 201))],
    ids=["bpmn", "far-deeper", "json"],
)
def test_a_file_that_is_too_deep(name, content, refused, project, tmp_path):
    assert f"{name}: {TOO_DEEP}" in refused("import", project, made.save(tmp_path / name, content))


def test_a_diagram_over_512_mib_can_only_be_the_bundle(refused, imported, project, tmp_path):
    sent = too_large(tmp_path / "p.bpmn", made.BPMN.encode())
    assert f"p.bpmn: {TOO_LARGE}" in refused("import", project, sent, lowered=True)
    steps, warnings = imported(sent, "--as", "bundle", lowered=True)
    assert not steps and TOO_LARGE in warnings


@pytest.mark.parametrize(
    ("name", "members"),
    [("robot.nupkg", made.NUPKG), ("flows.zip", SOLUTION)],
    ids=["nupkg", "zip"],
)
def test_a_package_that_unpacks_past_50_gib(name, members, refused, project, tmp_path):
    sent = archive(tmp_path / name, members | {"a.dll": ""}, {"a.dll": 50 * 2**30})
    assert f"{name}: it unpacks to more than 50 GiB" in refused("import", project, sent)


def packed_otherwise(path, members, name):
    archive(path, {each: text for each, text in members.items() if each != name})
    with zipfile.ZipFile(path, "a") as writing:
        writing.writestr(name, members[name], zipfile.ZIP_BZIP2)
    return path


def over_512_mib(path, members, name):
    return archive(path, members, {name: 2**29 + 1})


def too_deep(path, members, name):
    return archive(path, members | {name: xaml(201) if name == POST else deepened(made.FLOW, 201)})


def longer_than_stated(path, members, name):
    return understated(path, members | {name: members[name].encode()}, name)


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (over_512_mib, TOO_LARGE),
        (too_deep, TOO_DEEP),
        (longer_than_stated, "it is damaged in the archive"),
        (packed_otherwise, "it is not packed by the usual method"),
    ],
    ids=["large", "deep", "understated", "method"],
)
@pytest.mark.parametrize(
    ("name", "members", "part", "action"),
    [("robot.nupkg", made.NUPKG, POST, "workflow"), ("flows.zip", SOLUTION, FLOW, "flow")],
    ids=["xaml", "flow"],
)
def test_a_part_that_is_not_read_is_one_step(
    write, cause, name, members, part, action, imported, tmp_path
):
    steps, warnings = imported(write(tmp_path / name, members, part), mebibytes=64)
    assert steps.count(action) == 1 and len(steps) > 1
    assert cause in warnings


@pytest.mark.parametrize("outside", ["../Post.xaml", "/Post.xaml", "C:\\Post.xaml"])
def test_an_entry_that_points_outside_is_not_read(outside, imported, tmp_path):
    main = made.xaml(f'<ui:InvokeWorkflowFile WorkflowFileName="{outside}"/>')
    members = {"project.json": made.UIPATH["project.json"], "Main.xaml": main, outside: made.POST}
    steps, warnings = imported(archive(tmp_path / "robot.nupkg", members))
    assert steps == ["workflow"]
    assert "it points outside the archive" in warnings
    assert not [*tmp_path.rglob("Post.xaml")]


@pytest.mark.parametrize("invoked", ["../Post.xaml", "Link.xaml"])
def test_a_workflow_outside_the_folder_is_not_read(invoked, imported, tmp_path):
    main = made.xaml(f'<ui:InvokeWorkflowFile WorkflowFileName="{invoked}"/>')
    folder = made.save(tmp_path / "robot", made.UIPATH | {"Main.xaml": main})
    (folder / "Link.xaml").symlink_to(made.save(tmp_path / "Post.xaml", made.POST))
    assert imported(folder)[0] == ["workflow"]
