#include "validation/iterative_trainer.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "support/numbers.h"
#include "support/refuse.h"
#include "validation/convex_student.h"
#include "validation/gibbs_student.h"
#include "validation/message_passing.h"

namespace replicurve {
namespace {

bool IsStepAtZero(const Loss& loss) {
  return loss.pieces().size() == 2 && loss.pieces()[1].start == 0 &&
         std::ranges::all_of(loss.pieces(), [](const Loss::Piece& piece) {
           return piece.at_centre.slope == 0 && piece.at_centre.curvature == 0;
         });
}

// Under a flat prior, weights that the data do not confine are infinite. A classifier is then
// uniform over the directions that make no mistake, and a regression is no better than a guess.
template <typename Sampling>
Outcome WithFlatPrior(Problem problem, const GaussianFeatures& features,
                      const Sampling& sample_student) {
  const bool has_scale = problem.loss.convex();
  if (has_scale && std::isfinite(problem.loss.minimisers().high))
    return Quantities<double>{.test_mse = kInfinity, .test_loss = kInfinity};
  if (problem.intercept) return {};
  if (has_scale) std::tie(problem.loss, problem.temperature) = std::pair(Loss::ZeroOne(), 0.01);
  problem.ridge = features.eigenvalues().sum() * problem.temperature;
  Outcome outcome = sample_student(problem);
  if (outcome && has_scale) GrowWithoutBound(*outcome);
  if (outcome) outcome->m = outcome->q = kInfinity;
  return outcome;
}

}  // namespace

IterativeTrainer::IterativeTrainer(std::vector<Problem> problems, Eigen::Index dimension)
    : problems_(std::move(problems)), dimension_(dimension) {
  for (Problem& problem : problems_) {
    if (!problem.loss.convex() && !IsStepAtZero(problem.loss)) {
      Refuse("no sampler here covers the {} loss: it is neither convex nor one step at 0",
             problem.loss.name());
    }
    if (problem.teacher.classifies()) problem.loss = problem.loss.OnMargins();
    const auto size = static_cast<Eigen::Index>(problem.samples);
    if (!problem.bayes && problem.l1 == 0 && problem.temperature == 0 && size <= dimension)
      spanned_ = std::max(spanned_, size);
  }
}

double IterativeTrainer::Bytes() const {
  const auto d = static_cast<double>(dimension_);
  const auto spanned = static_cast<double>(spanned_);
  const double n = std::ranges::max(problems_, {}, &Problem::samples).samples;
  double work = 0;
  for (const Problem& problem : problems_) {
    const double side = std::min(problem.samples, d);
    double own = problem.bayes ? 0 : 2 * side * side;
    if (problem.l1 > 0) own += d * problem.samples;
    if (problem.temperature > 0)
      own += d * problem.samples + (problem.loss.convex() ? d * d : n * n);
    work = std::max(work, own);
  }
  const double copies = problems_.front().intercept ? 2 : 1;
  return sizeof(double) * ((copies * d + 20) * n + (d + spanned) * spanned + work);
}

Students IterativeTrainer::Train(const GaussianFeatures& features, RandomStream& random,
                                 const Checkpoint& checkpoint) const {
  const Sample sample = features.Draw(random);
  const Examiner examiner(features, sample, problems_.front().teacher.balance, random);
  const Coordinates coordinates(features, sample, spanned_, problems_.front().intercept);
  ConvexStudent convex(features, coordinates, examiner, checkpoint);
  Students students;
  for (const Problem& problem : problems_) {
    const Eigen::VectorXd labels = sample.Labels(problem);
    if (problem.bayes) {
      students.outcomes.push_back(
          PassMessages(problem, labels, features, sample, examiner, random, checkpoint));
    } else if (problem.temperature > 0) {
      const auto sample_student = [&](const Problem& sampled) {
        return TrainGibbsStudent(sampled, labels, features, coordinates, examiner, random,
                                 checkpoint);
      };
      const bool unconfined =
          problem.ridge == 0 && (!problem.loss.convex() || convex.CanFit(problem, labels));
      students.outcomes.push_back(unconfined ? WithFlatPrior(problem, features, sample_student)
                                             : sample_student(problem));
    } else {
      students.outcomes.push_back(convex.Train(problem, labels));
    }
  }
  return students;
}

}  // namespace replicurve
