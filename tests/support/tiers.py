"""Which tests lay out real reports, wait for the disk, or are quick.

Each entry starts a test's id.
"""

PDF = (
    "compat/test_kept_projects.py::test_work_goes_on_to_a_new_pack",
    "gui/test_whole_sprint.py",
    "pack/",
    "properties/test_verify.py",
    "report/test_pdf.py",
    "scrub/test_scan.py::test_text_that_only_a_template_adds",
    "vault/test_signer.py::test_create_export_and_verify",
)

# In any other test, `os.fsync` returns at once.
DURABLE = ("base/", "faults/", "project/")

QUICK = (
    "actions/",
    "base/",
    "beis/",
    "exports/",
    "harness/",
    "index/",
    "pilot/",
    "project/",
    "readers/",
    "reconciling/",
    "results/",
    "rules/",
    "queues/",
    "rulings/",
    "scrub/",
    "tables/",
)

# Left out of the quick tier, as are the tests that open a window or lay out a report.
SLOW = (
    "pilot/test_decisions.py",
    "pilot/test_sampling_and_sheets.py",
    "readers/test_damage.py",
    "readers/test_layouts.py",
    "readers/test_mutations.py",
    "rules/test_reuse.py",
    "rulings/test_methods.py",
    "rulings/test_any_sequence.py",
    "scrub/test_finished_pack.py",
    "scrub/test_markers.py",
    "scrub/test_side_outputs.py",
    "scrub/test_payload.py::test_each_sample_exports",
    "tables/test_sprint_tables.py::test_a_sprint_of_spreadsheets",
)
