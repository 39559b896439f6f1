import typer

from workbench.cli.console import say
from workbench.cli.projects import Folder, open_project

app = typer.Typer(help="The toy's commands.")


@app.command()
def share(folder: Folder):
    """Print the share of checks that held."""
    with open_project(folder, write=False) as session:
        say(session.assessment.metrics["toy.share"].as_rate())
