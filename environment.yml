name: regression-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18
  - click>=8.2
  - ipywidgets>=8.1
  - jupyterlab>=4.6
  - matplotlib-base>=3.10
  - nbval>=0.11
  - numpy>=2.0
  - psutil
  - tqdm
  # For the tests
  - hatchling
  - hypothesis
  - mpmath
  - pandas
  - playwright-python
  - pytest
  - scikit-learn
  - scipy
  - pip
  - pip:
      - --editable .
