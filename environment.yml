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
  # For the tests
  - hypothesis
  - mpmath
  - pandas
  - pytest
  - scikit-learn
  - scipy
  - pip
  - pip:
      - --editable .
