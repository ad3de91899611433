// What replicurve assumes of GSL, LAPACK and the kernel.

#include <gsl/gsl_errno.h>

#include <atomic>
#include <cmath>
#include <numbers>

#include "base/gsl.h"
#include "base/process_limits.h"
#include "base/threads/parallel.h"
#include "linalg/lean_decompositions.h"
#include "tests/testing.h"

namespace replicurve::testing {
namespace {

std::atomic<int> gsl_errors = 0;

void CountGslError(const char* /*reason*/, const char* /*file*/, int /*line*/, int /*code*/) {
  ++gsl_errors;
}

TEST_CASE("GSL's error handler stays the host's, and is never called") {
  gsl_error_handler_t* const before = gsl_set_error_handler(CountGslError);
  const std::vector<double> arguments = {-kInfinity, -1e300, -38,   -37.6,     -1,  0, 1e-310,
                                         1e-9,       0.05,   0.5,   1,         1.5, 3, 40,
                                         1e6,        1e15,   1e300, kInfinity, kNan};
  ParallelFor(arguments.size(), 3, [&](std::size_t i) {
    const double x = arguments[i];
    for (const auto function : {ScaledBesselK0, ScaledBesselK1, NormalHazard, LogNormalTail})
      static_cast<void>(function(x));
    for (const double y : arguments) {
      static_cast<void>(HurwitzZeta(x, y));
      static_cast<void>(StudentQuantile(x, y));
      static_cast<void>(FindRoot([](double t) { return std::log(t); }, x, y, 1e-9));
      static_cast<void>(FindMinimum([](double t) { return t - std::log(t); }, x, 1.2, y));
    }
  });
  const auto holed = [](double x) { return std::abs(x) < 0.1 ? kNan : x; };
  CHECK(std::isnan(FindRoot(holed, -1, 2, 1e-9)));
  CHECK(std::isnan(FindRoot(holed, 1, 2, 1e-9)));
  CHECK(std::abs(FindMinimum([&](double x) { return Square(holed(x)); }, -1, 0.5, 2)) >= 0.1);
  CHECK_THAT(FindRoot([](double x) { return std::cos(x); }, 1, 2, 1e-14),
             WithinRel(std::numbers::pi / 2, 1e-14));
  CHECK_THAT(StudentQuantile(0.025, 10), WithinRel(2.228138852, 1e-9));
  CHECK(Run("predict --power-law 1.5,2 --samples 100 --ridge best").failures.empty());
  CHECK(gsl_errors == 0);
  CHECK(gsl_set_error_handler(before) == CountGslError);
}

TEST_CASE("Past LAPACK's 32-bit workspace, other routines give the same factors") {
  STATIC_REQUIRE((EigenWorkspaceFits(32766) && !EigenWorkspaceFits(32767)));
  STATIC_REQUIRE((SvdWorkspaceFits(23169) && !SvdWorkspaceFits(23170)));
  // Differences along a chain of n points, whose singular values are 2 sin(k pi / (2 (n + 1))).
  constexpr int kSize = 30;
  Eigen::MatrixXd differences = Eigen::MatrixXd::Identity(kSize + 1, kSize);
  differences.diagonal(-1).setConstant(-1);
  const Eigen::MatrixXd laplacian = differences.transpose() * differences;
  Eigen::VectorXd exact(kSize);
  for (int k = 0; k < kSize; ++k)
    exact(k) = 2 * std::sin((kSize - k) * std::numbers::pi / (2 * (kSize + 1)));
  const auto rebuilt = [](Eigen::MatrixXd left, const Eigen::VectorXd& values,
                          const Eigen::MatrixXd& right) -> Eigen::MatrixXd {
    left *= values.asDiagonal();
    return left * right;
  };

  const auto [eigenvalues, vectors] = LeanSymmetricEigen(laplacian);
  CHECK(eigenvalues.isApprox(exact.reverse().cwiseAbs2(), 1e-13));
  CHECK(rebuilt(vectors, eigenvalues, vectors.transpose()).isApprox(laplacian, 1e-13));
  for (const Eigen::MatrixXd& matrix : {differences, Eigen::MatrixXd(differences.transpose())}) {
    const Svd svd = LeanThinSvd(matrix);
    CHECK(svd.values.isApprox(exact, 1e-13));
    CHECK(rebuilt(svd.left, svd.values, svd.right_transposed).isApprox(matrix, 1e-13));
  }
  const auto [values, right] = LeanGradedSvd(differences);
  CHECK(values.isApprox(exact, 1e-13));
  CHECK(rebuilt(right, values.cwiseAbs2(), right.transpose()).isApprox(laplacian, 1e-13));
}

GroupLimits LimitsOfMock(const std::map<std::string, std::string>& files) {
  const TemporaryFolder folder;
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories(std::filesystem::path(name).parent_path());
    WriteFile(name, text + '\n');
  }
  return ReadGroupLimits(".");
}

TEST_CASE("A control group of version 2 has the least limits of those above it") {
  const GroupLimits limits = LimitsOfMock(
      {{"proc/self/cgroup", "0::/job/step:1/task"},
       {"proc/self/mountinfo", "30 23 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw"},
       {"sys/fs/cgroup/job/memory.max", "4000"},
       {"sys/fs/cgroup/job/cpu.max", "400000 100000"},
       {"sys/fs/cgroup/job/step:1/memory.max", "9000"},
       {"sys/fs/cgroup/job/step:1/cpu.max", "75000 50000"},
       {"sys/fs/cgroup/job/step:1/task/memory.max", "max"},
       {"sys/fs/cgroup/job/step:1/task/cpu.max", "max 100000"},
       {"sys/fs/cgroup/other/memory.max", "1"}});
  CHECK(limits.bytes == 4000);
  CHECK(limits.cores == 1.5);
  CHECK(LimitsOfMock({}).bytes == kInfinity);
}

TEST_CASE("A control group of version 1 is found on a host and in a container") {
  const auto [top, below] =
      GENERATE(table<std::string, std::string>({{"/", "/docker/a"}, {"/docker/a", ""}}));
  const GroupLimits limits =
      LimitsOfMock({{"proc/self/cgroup",
                     "5:cpuset:/\n4:memory:/docker/a/job\n3:cpu,cpuacct:/docker/a/job\n0::/"},
                    {"proc/self/mountinfo",
                     "37 36 0:33 " + top + " /groups/cpu rw - cgroup cgroup rw,cpu,cpuacct\n" +  //
                         "38 36 0:34 " + top + " /groups/memory rw - cgroup cgroup rw,memory\n" +
                         "39 36 0:35 / /groups/unified rw - cgroup2 cgroup2 rw"},
                    {"groups/memory" + below + "/memory.limit_in_bytes", "9223372036854771712"},
                    {"groups/memory" + below + "/job/memory.limit_in_bytes", "5000"},
                    {"groups/cpu" + below + "/cpu.cfs_quota_us", "250000"},
                    {"groups/cpu" + below + "/cpu.cfs_period_us", "100000"},
                    {"groups/cpu" + below + "/job/cpu.cfs_quota_us", "-1"},
                    {"groups/cpu" + below + "/job/cpu.cfs_period_us", "100000"}});
  CHECK(limits.bytes == 5000);
  CHECK(limits.cores == 2.5);
}

}  // namespace
}  // namespace replicurve::testing
