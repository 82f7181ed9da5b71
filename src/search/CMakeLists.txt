motifind_module(search
  SOURCES
    byte_cosines.cpp
    diffusion.cpp
    direction_sketch.cpp
    distances.cpp
    divergence.cpp
    log_sketch.cpp
    neighbour_graph.cpp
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
