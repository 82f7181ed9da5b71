motifind_module(search
  SOURCES
    byte_cosines.cpp
    diffusion.cpp
    distances.cpp
    divergence.cpp
    neighbour_graph.cpp
    ranking.cpp
    scan.cpp
  USES base
  LINKS PkgConfig::highway
  TESTS
    diffusion_test.cpp
    distances_test.cpp
    divergence_test.cpp
    ranking_test.cpp)
