#pragma once

#include <functional>
#include <memory>

#include "replicurve/problem.h"
#include "theory/labels/label_model.h"
#include "theory/replica/response.h"

// The points of a training set or a test set, as populations that each have one loss of one number.
namespace replicurve {

struct Averaging {
  double anchor = 0;   // The intercept is measured from it; see InterceptAnchor.
  bool rough = false;  // Four digits will do, as on the way along a path.
  bool steep = false;  // What is averaged may grow exponentially, so that far tails count.
};

class Populations {
 public:
  // Adds what a population gives to the averages.
  using Visitor = std::function<void(const Population&, Response&)>;

  virtual ~Populations() = default;

  // Of the problem that they were made for, only the loss may differ; for classes it is on margins.
  // The mass is NaN on failure.
  [[nodiscard]] virtual Response Average(const Problem& problem, const Overlaps& overlaps,
                                         Averaging how, const Visitor& visit) const = 0;

  [[nodiscard]] virtual double kept() const { return 1; }        // Their share of the samples.
  [[nodiscard]] virtual double label_size() const { return 1; }  // The unit of the intercept.
  [[nodiscard]] virtual bool has_rough_averages() const { return false; }  // That are quicker.

  // A class's share of the samples, times its mean weight. Only the ratio of the two counts.
  [[nodiscard]] virtual double WeightOfClass(double label) const = 0;
};

using SharedPopulations = std::shared_ptr<const Populations>;

// All that the equations average over, for one teacher, noise and selection.
struct Disorder {
  Disorder(const Problem& problem, double signal);

  [[nodiscard]] bool IsFor(const Problem& problem) const;

  SharedPopulations training;
  SharedPopulations test;
  std::shared_ptr<const LabelModel> labels;  // Null where only `test` gives the errors.

 private:
  Teacher teacher_;
  double noise_;
  Selection selection_;
  bool by_label_;
};

// With a kinked loss and unbalanced classes, a weak student's intercept puts the whole majority on
// the kink, ever more narrowly. The intercept is then measured from this value, and each class
// from where that puts it, so that no digit is lost. Otherwise the anchor is 0.
[[nodiscard]] double InterceptAnchor(const Problem& problem, const Populations& training);

// The points of one class, whose density is that of their margin less its value at the anchor.
[[nodiscard]] Population OfClass(const Loss& loss, double label, FieldDensity density,
                                 double weight, double anchor);

// Whether one density in closed form serves all points, or each class of a mixture.
[[nodiscard]] bool HasClosedForm(const Problem& problem);

// The kinks in z of the labels and of the selection, for points with this label.
[[nodiscard]] std::vector<double> KinksOf(const LabelLaw& law, const Selection& selection,
                                          double label);

// Each is in a file of its own. The last serves every law but a mixture, and the second classes
// whose weights are steps in z.
[[nodiscard]] SharedPopulations PopulationsInClosedForm(const Teacher& teacher, double signal,
                                                        const Selection& selection);
[[nodiscard]] SharedPopulations PopulationsByClass(const LabelParameters& labels,
                                                   const Selection& selection);
[[nodiscard]] SharedPopulations PopulationsByOutput(const LabelParameters& labels,
                                                    const Selection& selection);

}  // namespace replicurve
