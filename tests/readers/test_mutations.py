"""Whatever is done to the evidence, an import gives a result or a refusal."""

import json
import random
from contextlib import suppress

import pytest
from support import engine
from support.disk import files_in, zip_of
from support.status import status, take

from workbench.actions.session import Session
from workbench.base.errors import Refusal

ODD = [None, True, -1, 0, 10**30, 1e308, float("inf"), "", "{x}", "../..", [], [None], {}, {"": {}}]


def places(node):
    """Every (container, key) in a JSON value."""
    if isinstance(node, dict | list):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places(node[key])


def mutate(path, chance):
    content = path.read_bytes()
    if chance.random() < 0.15:
        path.write_bytes(content[: chance.randrange(len(content))])
        return
    data = json.loads(content)
    container, key = chance.choice(list(places(data)))
    if chance.random() < 0.3:
        del container[key]
    else:
        container[key] = chance.choice(ODD)
    path.write_text(json.dumps(data))


def write_evidence(root, generation):
    if generation in "CD":
        engine.write_campaign(root, generation, {"representative": ["verified", "partial"]})
    data = engine.looping(engine.workflow(generation))
    bundle = engine.write_bundle(root / "loose/bundle", generation, data)
    engine.write_run(root / "loose/one", engine.report(generation, bundle, "halt"), seal=True)


def import_and_reopen(folder, sources):
    with Session.create(folder) as session:
        for source in sources():
            with suppress(Refusal):
                take(session, source)
        before = json.dumps(status(session), allow_nan=False)
    with Session.open(folder) as session:
        assert json.dumps(status(session)) == before
        assert session.evidence.runs


@pytest.mark.parametrize("generation", engine.GENERATIONS)
def test_mutated_json(tmp_path, generation, rounds=60):
    chance = random.Random(generation)
    root = tmp_path / "evidence"
    write_evidence(root, generation)
    targets = [path for path in files_in(root) if path.suffix == ".json"]

    def sources():
        for _ in range(rounds):
            originals = {path: path.read_bytes() for path in chance.sample(targets, 2)}
            for path in originals:
                mutate(path, chance)
            yield root
            for path, content in originals.items():
                path.write_bytes(content)

    import_and_reopen(tmp_path / "project", sources)


def test_mutated_zip(tmp_path, rounds=80):
    chance = random.Random(1)
    write_evidence(tmp_path / "evidence", "B")
    archive = zip_of(tmp_path / "evidence", tmp_path / "sent.zip")
    whole = archive.read_bytes()

    def sources():
        for _ in range(rounds):
            content = bytearray(whole)
            for _ in range(3):
                content[chance.randrange(len(content))] = chance.randrange(256)
            archive.write_bytes(content)
            yield archive

    import_and_reopen(tmp_path / "project", sources)
