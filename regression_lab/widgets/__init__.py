"""Live figures: from controls to frames in the browser. Nothing here knows any regression."""
