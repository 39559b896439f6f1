"""The added methods. Each is one folder here, and one line of the registry below.

These modules of the folder are loaded by name, each when it is first needed:

    settings  SETTINGS, its section of the project (a MethodSettings)
    method    METHOD, with its tables, scoring and amendments (a Method)
    page      <Name>Page (a MethodPage); in a package, it is page/page.py
    commands  app, the commands under `workbench <name>`, if it has_commands
    collect   COLLECTOR, what it asks the system under test, if it collects

Those last three, and `actions`, may import from any layer. The rest import only downwards.
"""

from workbench.base.process.plugins import Plugin

# In the order of the pages and the annexes.
REGISTRY = (
    Plugin("index", "Reliability Index"),
    Plugin("pilot", "Measurement pilot", has_commands=True),
    Plugin("harness", "Evaluation harness", collects=True),
    Plugin("beis", "BEIS", collects=True),
)
