"""Each lesson's empty panels: labels, limits and ticks, kept out of its cells."""
