"""The editor.

`window` puts panels together. A panel knows only the `Document` and `kit`, and offers its commands
as actions for the window to place. Workflows that load a solver are imported inside jobs, so that
the window does not wait for them.
"""
