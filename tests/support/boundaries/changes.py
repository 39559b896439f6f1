"""Changes that several rules share."""

from support.scene import CONTRACT, NOON, RULING, effects
from workbench.model.evidence.reconciliation import Reconciliation
from workbench.model.evidence.split import CaseSplit
from workbench.model.history import CheckSample, History

OTHER = {"digest": "1" * 64, "contract": "2" * 64}
RIG = RULING | {"rig_fault": True}
DUE = {"text": "Train the team", "owner": "Owner", "due": "2026-03-01"}


def same(scene):
    return scene


def setting(key, value):
    return lambda scene: scene.set({key: value})


def problem(kind):
    return (
        lambda s: s.problem(kind, settled=True),
        lambda s: s.problem(kind, contract=CONTRACT),
    )


def healthy(scene, ending, found=None, times=3, **fields):
    return scene.without("healthy").add(ending, found, times=times, **fields)


def fault(scene, class_id, ending, found=None, **fields):
    return scene.without(class_id).add(ending, found, fault=class_id, times=3, **fields)


def waived(scene, class_id, **more):
    return scene.without(class_id).set({("waivers", class_id): RULING | more})


def tolerant(scene):
    """So that one healthy run that stops raises nothing else."""
    return scene.add("verified", "right", times=96)


def strength(scene, name):
    return healthy(scene, "verified", "right", effects=effects("confirmed", strength=name))


def public_web(scene):
    lane = {"data_class": "confidential", "reach": "public-web", "lane": "managed-browser"}
    return scene.set({f"deployment.{key}": value for key, value in lane.items()})


def no_effect(scene):
    return scene.step("save", effect="absent", effects=[])


def assistant_without_trials(scene):
    scene.runs, scene.checks = [], []
    return scene.set({"kind": "assistant", "deployment.model_provider": "Example Models"})


def reconciled(scene, *kinds, **result):
    """Add a reconciliation of the runs so far, with one difference of each kind."""
    scene.reconciliations.append(
        Reconciliation(
            at=NOON,
            by="First Person",
            rules={"keys": [{"expected": "Invoice", "record": "Ref"}]},
            records={"name": "ledger.csv", "sha256": "ledger", "rows": 3},
            runs_before=len(scene.runs),
            differences=[{"kind": kind, "reference": "INV-1"} for kind in kinds],
            **result,
        )
    )
    return scene


def kept_export(scene, sha256):
    scene.kept.append({"role": "records", "path": "ledger.csv", "sha256": sha256, "size": 9})
    return scene


def explained(scene, kind):
    return reconciled(scene, kind).set({"explanations.INV-1": RULING})


def declined(scene):
    return scene.add("halt", declined=True, declined_for="No order")


def once_split(scene, ending):
    """The newest run had a part to itself, in a split that is no longer in force."""
    tolerant(scene).add(ending)
    scene.splits.append(CaseSplit(case="healthy", column="Kind", parts={"Fax": (scene.last,)}))
    return scene


def sampled(scene, found):
    scene.add("unverified", times=9).add("unverified", found)
    sample = CheckSample(seed=1, start=0, end=len(scene.runs), drawn=(scene.last,))
    scene.history = History(samples=(sample,))
    return scene
