find_package(Catch2 REQUIRED)
include(Catch)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(replicurve_tests ${sources})
add_dependencies(replicurve_tests replicurve)
target_link_libraries(replicurve_tests PRIVATE replicurve::replicurve Catch2::Catch2WithMain)
target_compile_options(replicurve_tests PRIVATE -O1)  # Quicker to build; the work is in the library.
target_compile_definitions(replicurve_tests PRIVATE
  REPLICURVE_PROGRAM="$<TARGET_FILE:replicurve>"
  REPLICURVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
catch_discover_tests(replicurve_tests)

# A simulation that borrowed the theory's formulas could not check them. This links all of the
# simulation without the theory, so the build fails if it ever does.
file(CONFIGURE OUTPUT empty_main.cc CONTENT "int main() {}\n")
add_executable(validation_stands_alone ${CMAKE_CURRENT_BINARY_DIR}/empty_main.cc)
target_link_libraries(validation_stands_alone PRIVATE
  -Wl,--whole-archive replicurve_validation -Wl,--no-whole-archive)
