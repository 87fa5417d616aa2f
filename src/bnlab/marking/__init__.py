"""`bnlab mark`: read a class's submissions, run each answer in a sandbox, and write the reports.

`folders.py` finds the students, and `submissions.py` their answers. `sandbox.py` runs those, in
the Python that `runtime.py` prepares. `reports.py` and `sheet.py` word the results, and
`keeping.py` writes them without losing an instructor's edits. `marker.py` calls them in turn.
"""
