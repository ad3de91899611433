// MATLAB's version 7.3 is HDF5: an array is a data set with its dimensions reversed, a structure or
// a sparse matrix is a group, and a cell array holds references. It is not read with matio, because
// matio 1.5.23 cuts the last letter off the class names that h5py writes, and then knows none.

#include <hdf5.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/memory.h"
#include "base/refuse.h"
#include "io/formats/c_library.h"
#include "io/formats/matlab.h"

namespace replicurve {
namespace {

struct Hdf5 : SharedLibrary {
  Hdf5() : SharedLibrary(REPLICURVE_LIBHDF5, "MATLAB files of version 7.3") {}

  REPLICURVE_IMPORT(H5Eget_auto2);
  REPLICURVE_IMPORT(H5Eset_auto2);
  REPLICURVE_IMPORT(H5Fopen);
  REPLICURVE_IMPORT(H5Oopen);
  REPLICURVE_IMPORT(H5Iget_type);
  REPLICURVE_IMPORT(H5Idec_ref);
  REPLICURVE_IMPORT(H5Lexists);
  REPLICURVE_IMPORT(H5Lget_name_by_idx);
  REPLICURVE_IMPORT(H5Rdereference2);
  REPLICURVE_IMPORT(H5Aexists);
  REPLICURVE_IMPORT(H5Aopen);
  REPLICURVE_IMPORT(H5Aget_type);
  REPLICURVE_IMPORT(H5Aget_storage_size);
  REPLICURVE_IMPORT(H5Aread);
  REPLICURVE_IMPORT(H5Dget_space);
  REPLICURVE_IMPORT(H5Dget_type);
  REPLICURVE_IMPORT(H5Dread);
  REPLICURVE_IMPORT(H5Sget_simple_extent_dims);
  REPLICURVE_IMPORT(H5Tget_class);
  REPLICURVE_IMPORT(H5Tget_size);
  REPLICURVE_IMPORT(H5Tget_order);
  REPLICURVE_IMPORT(H5Tget_sign);
  REPLICURVE_IMPORT(H5Tis_variable_str);
};

class Hdf5Reader {
 public:
  // HDF5 prints its errors. A program that also uses it gets its own handler back afterwards.
  explicit Hdf5Reader(const StoredFile& file) : file_(file) {
    hdf5_.H5Eget_auto2(H5E_DEFAULT, &handler_, &handler_data_);
    hdf5_.H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  ~Hdf5Reader() { hdf5_.H5Eset_auto2(H5E_DEFAULT, handler_, handler_data_); }
  Hdf5Reader(const Hdf5Reader&) = delete;
  Hdf5Reader& operator=(const Hdf5Reader&) = delete;

  [[nodiscard]] MatlabValue Read() const {
    constexpr unsigned kReadOnly = 0;  // The macro for it calls into the library.
    return Descend(Handle(*this, hdf5_.H5Fopen(file_.path.c_str(), kReadOnly, H5P_DEFAULT)), "");
  }

 private:
  using enum MatlabValue::Kind;

  // Closes an identifier of any kind.
  class Handle {
   public:
    Handle(const Hdf5Reader& reader, hid_t id) : hdf5_(reader.hdf5_), id_(id) {
      if (id < 0) reader.Damaged();
    }
    ~Handle() { hdf5_.H5Idec_ref(id_); }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    operator hid_t() const { return id_; }

   private:
    const Hdf5& hdf5_;
    hid_t id_;
  };

  [[nodiscard]] Handle Open(hid_t group, const std::string& name) const {
    return {*this, hdf5_.H5Oopen(group, name.c_str(), H5P_DEFAULT)};
  }

  [[nodiscard]] bool Has(hid_t object, const char* attribute) const {
    return hdf5_.H5Aexists(object, attribute) > 0;
  }

  [[nodiscard]] bool IsGroup(hid_t object) const { return hdf5_.H5Iget_type(object) == H5I_GROUP; }

  // Groups whose names start with # hold the contents of cells and objects.
  [[nodiscard]] MatlabValue Descend(hid_t group, const std::string& prefix) const {
    std::vector<std::string> names;
    std::array<char, 1024> link{};
    for (hsize_t i = 0; hdf5_.H5Lget_name_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, i,
                                                 link.data(), link.size(), H5P_DEFAULT) > 0;
         ++i) {
      if (link[0] != '#') names.push_back(prefix + link.data());
    }
    if (file_.member.empty() && !prefix.empty()) file_.RefuseMember(names);
    const std::string& name = names[StepTowardsMember(file_, names)];
    const Handle object = Open(group, name.substr(prefix.size()));
    if (IsGroup(object) && !Has(object, "MATLAB_sparse")) return Descend(object, name + ".");
    if (file_.member.size() > name.size()) file_.RefuseMember({name});
    if (IsGroup(object)) return Sparse(object);
    MatlabValue value = ValueOf(object);
    if (value.kind == kCells) value.parts = Cells(object, value.bytes.view);
    return value;
  }

  // As it is stored; empty if there is none, or if it is a string of variable length.
  [[nodiscard]] std::string Attribute(hid_t object, const char* name) const {
    if (!Has(object, name)) return {};
    const Handle attribute(*this, hdf5_.H5Aopen(object, name, H5P_DEFAULT));
    const Handle type(*this, hdf5_.H5Aget_type(attribute));
    if (hdf5_.H5Tis_variable_str(type) != 0) return {};
    std::string bytes(hdf5_.H5Aget_storage_size(attribute), '\0');
    if (hdf5_.H5Aread(attribute, type, bytes.data()) < 0) Damaged();
    return bytes;
  }

  [[nodiscard]] MatlabValue ValueOf(hid_t set) const {
    if (IsGroup(set) || Has(set, "MATLAB_object_decode")) return {kObject};
    if (Has(set, "MATLAB_empty")) return {kEmpty};
    const Handle type(*this, hdf5_.H5Dget_type(set));
    const H5T_class_t family = hdf5_.H5Tget_class(type);
    if (family == H5T_COMPOUND) return {kComplex};
    if (family != H5T_FLOAT && family != H5T_INTEGER && family != H5T_REFERENCE) return {kObject};
    const std::size_t size = hdf5_.H5Tget_size(type);
    const char letter = family == H5T_FLOAT                    ? 'f'
                        : hdf5_.H5Tget_sign(type) == H5T_SGN_2 ? 'i'
                                                               : 'u';
    MatlabValue value{
        .kind = family == H5T_REFERENCE                              ? kCells
                : Attribute(set, "MATLAB_class").starts_with("char") ? kCharacters
                                                                     : kNumbers,
        .type = fmt::format("{}{}{}", hdf5_.H5Tget_order(type) == H5T_ORDER_BE ? '>' : '<', letter,
                            size)};

    std::array<hsize_t, H5S_MAX_RANK> extents{};
    const int rank = hdf5_.H5Sget_simple_extent_dims(Handle(*this, hdf5_.H5Dget_space(set)),
                                                     extents.data(), nullptr);
    if (rank < 0) Damaged();
    value.shape.assign(extents.rend() - rank, extents.rend());
    while (value.shape.size() < 2) value.shape.push_back(1);
    auto total = static_cast<double>(size);
    for (const std::size_t extent : value.shape) total *= static_cast<double>(extent);
    if (total == 0) return {kEmpty};
    RequireMemory(total, file_.name);
    std::string bytes(static_cast<std::size_t>(total), '\0');
    if (hdf5_.H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()) < 0) Damaged();
    value.bytes = OwnBytes(std::move(bytes));
    return value;
  }

  [[nodiscard]] std::vector<MatlabValue> Cells(hid_t set, std::string_view references) const {
    std::vector<MatlabValue> cells;
    for (hobj_ref_t cell = 0; references.size() >= sizeof cell;
         references.remove_prefix(sizeof cell)) {
      std::memcpy(&cell, references.data(), sizeof cell);
      cells.push_back(
          ValueOf(Handle(*this, hdf5_.H5Rdereference2(set, H5P_DEFAULT, H5R_OBJECT, &cell))));
    }
    return cells;
  }

  // The attribute counts the rows. A matrix of zeros has only its columns' starts.
  [[nodiscard]] MatlabValue Sparse(hid_t group) const {
    MatlabValue sparse{kSparse};
    for (const char* part : {"jc", "ir", "data"}) {
      const bool present = hdf5_.H5Lexists(group, part, H5P_DEFAULT) > 0;
      sparse.parts.push_back(present ? ValueOf(Open(group, part)) : MatlabValue{kEmpty});
      if (sparse.parts.back().kind == kComplex) return {kComplex};
    }
    if (sparse.parts[0].kind != kNumbers) Damaged();
    sparse.shape = {UnsignedIn(Attribute(group, "MATLAB_sparse"), std::endian::little),
                    std::ranges::max(sparse.parts[0].shape) - 1};
    return sparse;
  }

  [[noreturn]] void Damaged() const { Refuse("{} is truncated or damaged", file_.name); }

  const Hdf5& hdf5_ = Loaded<Hdf5>();
  const StoredFile& file_;
  H5E_auto2_t handler_ = nullptr;
  void* handler_data_ = nullptr;
};

}  // namespace

MatlabValue ReadWithHdf5(const StoredFile& file) { return Hdf5Reader(file).Read(); }

}  // namespace replicurve
