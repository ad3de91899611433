#pragma once

#include <cstddef>

// Compiles a function for AVX2 as well as for the baseline; the loader picks one. The second adds
// AVX-512, for long loops of pure arithmetic.
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12
#define REPLICURVE_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#define REPLICURVE_WIDELY_VECTORISED \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#else
#define REPLICURVE_VECTORISED
#define REPLICURVE_WIDELY_VECTORISED
#endif

namespace replicurve {

inline constexpr std::size_t kLanes = 4;

// Four doubles with element-wise arithmetic. The alignment is that of the widest clone.
using Lanes = double __attribute__((vector_size(kLanes * sizeof(double)), aligned(32)));

// The same, at any address of doubles.
struct [[gnu::packed, gnu::may_alias]] UnalignedLanes {
  double __attribute__((vector_size(sizeof(Lanes)))) lanes;
};

inline const UnalignedLanes& LanesAt(const double* first) {
  return *reinterpret_cast<const UnalignedLanes*>(first);
}

inline double Total(const Lanes& x) { return (x[0] + x[1]) + (x[2] + x[3]); }

}  // namespace replicurve
