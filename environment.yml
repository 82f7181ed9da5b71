# What building motifind and its Python package, and running their tests, needs from conda-forge.
# libspng and libcsv come from the system; scripts/test-conda shows how.
name: motifind
channels:
  - conda-forge
dependencies:
  - cli11
  - cmake
  - dask-core
  - distributed
  - eigen
  - expat
  - fmt
  - glib
  - gmock
  - gtest
  - gxx
  - lcms2
  - libboost-devel
  - libdeflate
  - libheif
  - libhwy
  - libjpeg-turbo
  - libjxl
  - libraw
  - libsqlite
  - libtiff
  - libutf8proc
  - libvips
  - libwebp
  - nanobind
  - ninja
  - nlohmann_json
  - numpy
  - pillow
  - pkg-config
  - pytest
  - python
  - scikit-learn
  - scipy
  - tifffile
  - utfcpp
  - xxhash
  - zlib
