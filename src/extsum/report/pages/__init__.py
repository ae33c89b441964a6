"""The report, the viewer and the methods paragraph."""
