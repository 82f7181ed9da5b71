motifind_module(copies
  SOURCES
    account.cpp
    alignment.cpp
    blocks.cpp
    border.cpp
    candidates.cpp
    changes.cpp
    comparison.cpp
    detail.cpp
    enlargement.cpp
    examiner.cpp
    extras.cpp
    families.cpp
    grouping.cpp
    hollowness.cpp
    kernels.cpp
    layout_index.cpp
    look.cpp
    makeup.cpp
    names.cpp
    palette.cpp
    patch.cpp
    rounding.cpp
    sharpening.cpp
    signature.cpp
    storage.cpp
    tone.cpp
  USES base image
  LINKS PkgConfig::highway
  TESTS copies_test.cpp)
