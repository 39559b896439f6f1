"""Telling where a damaged file lay, in a way that survives renamed folders and archives.

A path cannot do that: a good copy may come under another name, and a rerun under the same one.
"""

import bisect
import posixpath

from workbench.readers.source import Source, folder_of, name_of

_UNIQUE_TO_THEIR_FOLDER = ("REPORT.md", "report.json", "seal.json", "workflow.json")


def locate_problems(source: Source) -> None:
    """Give each problem the hash of its file, and the way to it from the nearest sound file."""
    if not source.problem_indexes:
        return
    damaged = {path for _, path in source.problem_indexes} - source.listed.keys()
    landmarks = sorted(
        path
        for path in {*source.under(""), *source.listed} - damaged
        if name_of(path) in _UNIQUE_TO_THEIR_FOLDER
    )
    problems = source.reading.problems
    for (_, path), index in source.problem_indexes.items():
        found, listed = source.sha256(path), source.listed.get(path, "")
        update = {"found_sha256": found}
        if not problems[index].wanted_sha256 and listed != found:
            update["wanted_sha256"] = listed
        if landmark := _nearest(landmarks, path):
            update["landmark_sha256"] = source.listed.get(landmark) or source.sha256(landmark)
            update["from_landmark"] = posixpath.relpath("/" + path, "/" + folder_of(landmark))
        problems[index] = problems[index].model_copy(update=update)


def _nearest(landmarks: list[str], path: str) -> str:
    folder = path
    while folder:
        folder = folder_of(folder)
        start = bisect.bisect_left(landmarks, folder)
        for landmark in landmarks[start : start + 2]:
            if landmark != path and landmark.startswith(folder):
                return landmark
    return ""
