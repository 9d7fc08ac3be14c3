# rattler-build build --recipe pkgconfig/conda --channel conda-forge --output-dir build-conda
package:
  name: bgme
  version: 1.0.0

source:
  path: ../..

build:
  skip: not linux
  script:
    - >-
      meson setup build-conda ${MESON_ARGS} -Dtests=false -Dlhapdf=enabled -Dhdf5=enabled
      -Dopenmp=enabled -Dzlib=enabled -Dcuda=disabled -Dmpi=disabled -Dsherpa=disabled
    - meson compile -C build-conda -j ${CPU_COUNT}
    - meson install -C build-conda
    - ${PYTHON} -m pip install --no-deps --no-build-isolation ./lib/hosts/python

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - meson
    - ninja
    - pkg-config
  host:
    - hatchling
    - hdf5
    - lhapdf
    - libgomp
    - pip
    - python
    - zlib
  run:
    - numpy >=1.21
    - python
  run_exports:
    - ${{ pin_subpackage('bgme', upper_bound='x') }}

tests:
  - files:
      source:
        - examples/evaluate.py
    script:
      - bgme info "g g > t t~"
      - bgme-ufo --help
      - python examples/evaluate.py
      - test -f "$(python -c 'import bgme; print(bgme.get_include())')/bgme/bgme.h"

about:
  summary: Tree-level squared matrix elements for particle physics
  license: MIT
  license_file: LICENSE
