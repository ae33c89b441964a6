# conda env create -f envs/environment.yaml, from the root of the project
name: extsum
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable ..
