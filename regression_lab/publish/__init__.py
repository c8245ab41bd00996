"""The lessons as slides and as a website. Both are plain pages round the notebooks' own frames."""
