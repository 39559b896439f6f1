"""The source stays easy to find one's way in."""

import re
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import workbench

SOURCE = Path(workbench.__file__).parent


def test_no_module_imports_itself_through_others():
    graph = grimp.build_graph("workbench", cache_dir=None)
    imports = {
        name: graph.find_modules_directly_imported_by(name) - {name} for name in graph.modules
    }
    assert len(list(TopologicalSorter(imports).static_order())) > 500


def test_no_folder_is_crowded():
    modules = Counter(path.parent for path in SOURCE.rglob("*.py") if path.stem != "__init__")
    assert [folder for folder, number in modules.items() if number > 22] == []


def test_the_architecture_page_names_only_files_that_exist():
    page = (SOURCE.parent / "docs/architecture.md").read_text("utf-8")
    paths = set(re.findall(r"`([a-z_]+/[a-z_/]*(?:\w+\.\w+)?)`", page))
    assert len(paths) > 40
    missing = [p for p in paths if not ((SOURCE / p).exists() or (SOURCE.parent / p).exists())]
    assert missing == []
