"""Copying, damaging, zipping and fingerprinting folders."""

import hashlib
import json
import shutil
import zipfile


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def fingerprint(folder):
    """Equal only where every name and byte under the folder is."""
    return {
        path.relative_to(folder): path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest()
        for path in folder.rglob("*")
    }


def copy_of(folder, target):
    shutil.copytree(folder, target, copy_function=shutil.copyfile)
    return target


def edit_json(path, change):
    """`change` is keys to set, or a function that edits the data in place."""
    data = json.loads(path.read_bytes())
    if callable(change):
        change(data)
    else:
        data.update(change)
    path.write_text(json.dumps(data, indent=1))


def truncate(path):
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2])


def zip_of(folder, target, top="", separator="/"):
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in files_in(folder):
            name = top + path.relative_to(folder).as_posix()
            archive.writestr(name.replace("/", separator), path.read_bytes())
    return target
