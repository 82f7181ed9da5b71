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
    families.cpp
    grouping.cpp
    kernels.cpp
    layout_index.cpp
    look.cpp
    makeup.cpp
    names.cpp
    patch.cpp
    signature.cpp
    storage.cpp
    tone.cpp
  USES base image
  LINKS PkgConfig::highway
  TESTS copies_test.cpp)
