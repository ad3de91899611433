# Finds every library. scripts/packages.txt names the Debian packages that have them.

find_package(Threads REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(ZLIB REQUIRED)

# Loading these as shared libraries takes longer than solving a learning curve.
set(Boost_USE_STATIC_LIBS ${REPLICURVE_STATIC_DEPENDENCIES})
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS filesystem iostreams program_options)

# Defines the target dependency::NAME for libNAME and the folder of HEADER. Further arguments are
# what it links to in turn.
function(find_dependency_library name header)
  if(REPLICURVE_STATIC_DEPENDENCIES)
    set(archive lib${name}.a)
  endif()
  find_library(${name}_LIBRARY NAMES ${archive} ${name} REQUIRED)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(dependency::${name} UNKNOWN IMPORTED)
  set_target_properties(dependency::${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR}
    INTERFACE_LINK_LIBRARIES "${ARGN}")
endfunction()

# GSL takes its CBLAS from OpenBLAS: linked to its own, it would slow every matrix product tenfold.
find_dependency_library(openblas cblas.h gfortran Threads::Threads)
find_dependency_library(lapacke lapacke.h dependency::openblas)
find_dependency_library(gsl gsl/gsl_roots.h dependency::openblas)
find_dependency_library(csv csv.h)
find_dependency_library(minizip minizip/unzip.h ZLIB::ZLIB)

# Of Ceres, only the header-only Jet and TinySolver are used.
find_path(CERES_INCLUDE_DIR ceres/tiny_solver.h REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
find_path(GNUPLOT_IOSTREAM_INCLUDE_DIR gnuplot-iostream.h REQUIRED)
