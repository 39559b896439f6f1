"""The folder that the queue sample's customer would have sent, for a new user to practise on."""

from pathlib import Path

from workbench.base import clock
from workbench.base.cross_platform import is_vacant
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.samples.catalog import story_data
from workbench.samples.queue.package import write_package
from workbench.samples.queue.script import Robot
from workbench.samples.queue.simulation import Day
from workbench.samples.tables import write_table


def write_practice_files(folder: Path) -> list[Path]:
    """Write the robot's package, a day of its ordinary work, the work list and the ledger."""
    robot = Robot.model_validate(story_data("supplier-invoices")["robot"])
    ordinary = tuple(batch for batch in robot.batches if not batch.fault)
    day = Day(robot.model_copy(update={"batches": ordinary}), clock.today())
    queue = [row for _, rows in day.exports for row in rows]
    with refusing_os_errors(f"write the practice files to {folder}"):
        if folder.exists() and not is_vacant(folder):
            raise Refusal(f"{folder} already exists and is not empty. Choose a new folder.")
        folder.mkdir(parents=True, exist_ok=True)
        return [
            write_package(robot, folder),
            write_table(folder / "queue-synthetic.csv", queue),
            write_table(folder / "work-list-synthetic.csv", day.work_list),
            write_table(folder / "ledger-synthetic.csv", day.ledger),
        ]
