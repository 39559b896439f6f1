"""Qualification Workbench.

Scripts use the ``workbench`` command and its JSON. Apart from ``__version__``, everything in
this package is internal and may change between releases.
"""

__version__ = "0.2.0"
__all__ = ["__version__"]
