"""The synthetic projects whose results the golden file holds.

A story is a generator that builds one project, and yields a label wherever its results are to be
kept. Each such moment is a scenario, named `module / story / label`. Add stories freely, and
labels at the end of a story. Changing or dropping a released scenario needs a new rules version.
"""
