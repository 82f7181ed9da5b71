motifind_module(search
  SOURCES
    byte_cosines.cpp
    diffusion.cpp
    direction_sketch.cpp
    distance_matrix.cpp
    distances.cpp
    divergence.cpp
    log_sketch.cpp
    neighbour_graph.cpp
    pairwise.cpp
    probe.cpp
    ranking.cpp
    scan.cpp
    screen.cpp
    sketch.cpp
  USES base
  LINKS PkgConfig::highway
  TESTS
    diffusion_test.cpp
    distances_test.cpp
    divergence_test.cpp
    ranking_test.cpp
    scan_test.cpp)

# Lets the compiler use vectors for roots and guarded divisions. No result changes.
set_source_files_properties(byte_cosines.cpp distances.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")
