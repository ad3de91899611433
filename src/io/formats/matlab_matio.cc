// MATLAB's files up to version 7, read with matio.

#include <matio.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <memory>
#include <span>

#include "base/memory.h"
#include "base/refuse.h"
#include "io/formats/c_library.h"
#include "io/formats/matlab.h"

namespace replicurve {
namespace {

struct Matio : SharedLibrary {
  Matio() : SharedLibrary(REPLICURVE_LIBMATIO, "MATLAB files") {}

  REPLICURVE_IMPORT(Mat_Open);
  REPLICURVE_IMPORT(Mat_Close);
  REPLICURVE_IMPORT(Mat_GetDir);
  REPLICURVE_IMPORT(Mat_SizeOf);
  REPLICURVE_IMPORT(Mat_VarReadInfo);
  REPLICURVE_IMPORT(Mat_VarReadDataAll);
  REPLICURVE_IMPORT(Mat_VarFree);
  REPLICURVE_IMPORT(Mat_VarGetNumberOfFields);
  REPLICURVE_IMPORT(Mat_VarGetStructFieldnames);
  REPLICURVE_IMPORT(Mat_VarGetStructFieldByIndex);
};

double CountOf(const matvar_t& variable) {
  double count = variable.rank > 0 ? 1 : 0;
  for (int i = 0; i < variable.rank; ++i) count *= static_cast<double>(variable.dims[i]);
  return count;
}

class MatioReader {
 public:
  explicit MatioReader(const StoredFile& file) : file_(file) {}

  MatlabValue Read() {
    const std::unique_ptr<mat_t, decltype(matio_.Mat_Close)> mat(
        matio_.Mat_Open(file_.path.c_str(), MAT_ACC_RDONLY), matio_.Mat_Close);
    std::size_t count = 0;
    const auto* listed = mat ? matio_.Mat_GetDir(mat.get(), &count) : nullptr;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < count; ++i) {
      if (listed[i] != nullptr && *listed[i] != '\0') names.emplace_back(listed[i]);
    }
    if (names.empty()) {
      Refuse("{} is damaged, or holds only objects such as tables; writetable saves one as text",
             file_.path);
    }
    const std::string& name = names[StepTowardsMember(file_, names)];
    variable_.reset(matio_.Mat_VarReadInfo(mat.get(), name.c_str()), matio_.Mat_VarFree);
    if (!variable_) Damaged();
    RequireMemory(CountOf(*variable_) * std::max(variable_->data_size, 1), file_.name);
    if (matio_.Mat_VarReadDataAll(mat.get(), variable_.get()) != MATIO_E_NO_ERROR) Damaged();
    return ValueOf(&Descend(*variable_, name));
  }

 private:
  using enum MatlabValue::Kind;

  const matvar_t& Descend(matvar_t& variable, const std::string& name) const {
    if (variable.class_type != MAT_C_STRUCT) {
      if (file_.member.size() > name.size()) file_.RefuseMember({name});
      return variable;
    }
    if (CountOf(variable) != 1) Refuse("{}:{} is an array of structures", file_.path, name);
    std::vector<std::string> names(matio_.Mat_VarGetNumberOfFields(&variable), name + ".");
    for (std::size_t i = 0; i < names.size(); ++i)
      names[i] += matio_.Mat_VarGetStructFieldnames(&variable)[i];
    const std::size_t step = StepTowardsMember(file_, names);
    matvar_t* field = matio_.Mat_VarGetStructFieldByIndex(&variable, step, 0);
    if (field == nullptr) Damaged();
    return Descend(*field, names[step]);
  }

  [[nodiscard]] MatlabValue ValueOf(const matvar_t* variable) const {
    if (variable == nullptr) return {kEmpty};
    const matio_classes kind = variable->class_type;
    if (kind == MAT_C_STRUCT || kind == MAT_C_OBJECT || kind > MAT_C_UINT64) return {kObject};
    if (kind == MAT_C_EMPTY || CountOf(*variable) == 0) return {kEmpty};
    if (variable->isComplex != 0) return {kComplex};
    if (variable->data == nullptr) Damaged();
    MatlabValue value = kind == MAT_C_CELL     ? Cells(*variable)
                        : kind == MAT_C_SPARSE ? Sparse(*variable)
                        : kind == MAT_C_CHAR
                            ? Characters(*variable)
                            : Numbers(variable->data, variable->nbytes, variable->data_type);
    value.shape.assign(variable->dims, variable->dims + variable->rank);
    return value;
  }

  [[nodiscard]] MatlabValue Numbers(const void* data, std::size_t bytes, matio_types type) const {
    // In the order of matio_types.
    constexpr std::array kNumpyTypes = {"",    "=i1", "=u1", "=i2", "=u2", "=i4", "=u4",
                                        "=f4", "",    "=f8", "",    "",    "=i8", "=u8"};
    if (type >= kNumpyTypes.size()) Damaged();
    return {.kind = kNumbers,
            .type = kNumpyTypes.at(type),
            .bytes = {{static_cast<const char*>(data), bytes}, variable_}};
  }

  [[nodiscard]] MatlabValue Characters(const matvar_t& variable) const {
    const auto* text = static_cast<const char*>(variable.data);
    if (variable.data_type != MAT_T_UTF8) {
      return {.kind = kCharacters,
              .type = fmt::format("=u{}", variable.data_size),
              .bytes = {{text, variable.nbytes}, variable_}};
    }
    const std::u16string codes =
        boost::locale::conv::utf_to_utf<char16_t>(text, text + variable.nbytes);
    return {.kind = kCharacters,
            .type = "=u2",
            .bytes = OwnBytes({reinterpret_cast<const char*>(codes.data()), 2 * codes.size()})};
  }

  [[nodiscard]] MatlabValue Sparse(const matvar_t& variable) const {
    const auto list = [this](const void* data, std::size_t count, matio_types type) {
      if (data == nullptr || count == 0) return MatlabValue{kEmpty};
      MatlabValue value = Numbers(data, count * matio_.Mat_SizeOf(type), type);
      value.shape = {count};
      return value;
    };
    const auto& sparse = *static_cast<const mat_sparse_t*>(variable.data);
    return {.kind = kSparse,
            .parts = {list(sparse.jc, sparse.njc, MAT_T_UINT32),
                      list(sparse.ir, sparse.nir, MAT_T_UINT32),
                      list(sparse.data, sparse.ndata, variable.data_type)}};
  }

  [[nodiscard]] MatlabValue Cells(const matvar_t& variable) const {
    MatlabValue cells{kCells};
    for (const matvar_t* cell :
         std::span(static_cast<matvar_t* const*>(variable.data), variable.nbytes / sizeof(void*)))
      cells.parts.push_back(ValueOf(cell));
    return cells;
  }

  [[noreturn]] void Damaged() const { Refuse("{} is truncated or damaged", file_.name); }

  const Matio& matio_ = Loaded<Matio>();
  const StoredFile& file_;
  std::shared_ptr<matvar_t> variable_;
};

}  // namespace

MatlabValue ReadWithMatio(const StoredFile& file) { return MatioReader(file).Read(); }

}  // namespace replicurve
