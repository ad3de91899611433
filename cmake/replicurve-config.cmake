# Read by find_package(replicurve). It defines replicurve::replicurve.
include(CMakeFindDependencyMacro)
find_dependency(Eigen3 NO_MODULE)
include(${CMAKE_CURRENT_LIST_DIR}/replicurve-targets.cmake)
