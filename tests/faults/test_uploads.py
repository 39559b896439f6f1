"""A logo or a registration is stored before the edit that names it, and may be stopped between."""

import signal
from datetime import date
from functools import partial
from itertools import islice
from random import Random

import pytest
from PIL import Image
from support.disk import files_in
from support.faults.killing import KILL, end_at, moments, survey

from workbench.actions.exporting.logo import set_logo
from workbench.actions.session import Session
from workbench.methods.pilot.actions.rulings import attach_registration

DAY = date(2020, 1, 1)
UPLOADS = {
    "logo": set_logo,
    "registration": partial(attach_registration, registered=DAY, opened=DAY, by="Sample lead"),
}


@pytest.mark.parametrize("by", [KILL, signal.SIGINT])
@pytest.mark.parametrize("what", UPLOADS)
def test_a_stopped_upload_is_there_whole_or_leaves_no_file(what, by, tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "upload.png")

    def begin(project):
        def upload():
            with Session.open(project) as session:
                UPLOADS[what](session, tmp_path / "upload.png")

        Session.create(project).close()
        return [upload]

    changes, outcomes = survey(begin(tmp_path / "0")), set()
    every = islice(moments(changes, Random(0), torn=False), len(changes))
    for number, moment in enumerate(every, start=1):
        project = tmp_path / str(number)
        end_at(moment, begin(project), by)
        with Session.open(project) as session:
            named = {session.project.branding.logo, *(f.sha256 for f in session.folder.files())}
        assert {path.name for path in files_in(project / "evidence")} == named - {""}, moment
        outcomes.add(named == {""})
    assert outcomes == {True, False}
