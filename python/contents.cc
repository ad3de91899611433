#include "python/contents.h"

#include <pybind11/numpy.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/numbers.h"
#include "base/refuse.h"
#include "io/text/numbers.h"

namespace replicurve::python {
namespace {

namespace py = pybind11;
using namespace py::literals;

// The last owner may be a thread without the GIL.
std::shared_ptr<const void> Keep(py::object object) {
  return {object.release().ptr(), [](PyObject* kept) {
            const py::gil_scoped_acquire gil;
            Py_DECREF(kept);
          }};
}

bool HasKind(py::handle values, std::string_view kinds) {
  return kinds.find(values.attr("dtype").attr("kind").cast<std::string>()) != std::string::npos;
}

bool IsNumeric(py::handle values) { return HasKind(values, "fiub"); }

// Only a reversed array, or one with gaps in over two dimensions, is copied.
InMemory ViewOf(py::array array) {
  const bool strided = (array.ndim() == 1 || array.ndim() == 2) && array.size() > 0 &&
                       std::ranges::min(std::span(array.strides(), array.ndim())) >= 0;
  if (!strided) array = py::array::ensure(array, py::array::c_style);
  InMemory memory{.type = py::str(array.dtype().attr("str")),
                  .shape = {array.shape(), array.shape() + array.ndim()}};
  auto extent = static_cast<std::size_t>(strided ? array.itemsize() : array.nbytes());
  for (py::ssize_t axis = 0; strided && axis < array.ndim(); ++axis)
    extent += (array.shape(axis) - 1) * memory.strides.emplace_back(array.strides(axis));
  memory.bytes = {static_cast<const char*>(array.data()), extent};
  memory.owner = Keep(std::move(array));
  return memory;
}

// With NaN for what is masked, or missing to pandas.
py::object Filled(py::handle numbers) {
  if (py::hasattr(numbers, "to_numpy"))
    return numbers.attr("to_numpy")("dtype"_a = "d", "na_value"_a = kNan);
  const py::module_ masked = py::module_::import("numpy.ma");
  return masked.attr("filled")(masked.attr("asarray")(numbers, "d"), kNan);
}

// A cell is read as its text would be in a file.
InMemory Gather(const py::list& columns, const std::string& name) {
  const std::size_t rows = columns.empty() ? 0 : py::len(columns[0]);
  py::array_t<double> numbers({rows, columns.size()});
  std::vector<InMemory::Word> words;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (py::len(columns[j]) != rows) Refuse("the columns of {} differ in length", name);
    if (HasKind(columns[j], columns.size() == 1 ? "cmM" : "c"))
      throw py::type_error(name + " must hold real numbers or words, not times or complex numbers");
    if (IsNumeric(columns[j])) {
      numbers[py::make_tuple(py::ellipsis(), j)] = Filled(columns[j]);
      continue;
    }
    for (std::size_t i = 0; const py::handle cell : columns[j].attr("tolist")()) {
      std::string text = py::str(cell);
      if (cell.is_none() || text == "<NA>" || text == "NaT" || text == "nan") text = "NA";
      const std::optional<double> number = ParseNumber(text);
      if (!number) words.push_back({i, j, std::move(text)});
      numbers.mutable_at(i++, j) = number.value_or(kNan);
    }
  }
  InMemory memory = ViewOf(numbers);
  memory.words = std::move(words);
  return memory;
}

// A frame of one numeric type is one array already.
InMemory NamedColumns(const py::object& table, const std::string& name) {
  std::vector<std::string> names;
  py::list columns;
  for (const py::handle item : table.attr("items")()) {
    const auto [key, column] = item.cast<std::pair<py::object, py::object>>();
    names.push_back(py::str(key));
    columns.append(py::hasattr(column, "dtype")
                       ? column
                       : py::module_::import("numpy").attr("asarray")(column));
    RefuseReordered(columns[0], column, "the columns of " + name);
  }
  const auto like_first = [&](py::handle column) {
    return IsNumeric(column) && column.attr("dtype").is(columns[0].attr("dtype")) &&
           py::isinstance<py::dtype>(column.attr("dtype"));
  };
  const bool uniform =
      py::hasattr(table, "to_numpy") && std::all_of(columns.begin(), columns.end(), like_first);
  InMemory memory = uniform ? ViewOf(table.attr("to_numpy")()) : Gather(columns, name);
  memory.column_names = std::move(names);
  return memory;
}

}  // namespace

InMemory ContentsOf(py::handle value, const std::string& name) {
  auto values = py::reinterpret_borrow<py::object>(value);
  if (py::isinstance<py::dict>(value) ||
      (py::hasattr(value, "columns") && py::hasattr(value, "items")))
    return NamedColumns(values, name);
  const bool is_pandas = py::hasattr(value, "isna");
  if (!is_pandas) values = py::module_::import("numpy").attr("asanyarray")(values);
  if (IsNumeric(values))
    return ViewOf(is_pandas || py::hasattr(values, "mask") ? Filled(values) : values);
  if (values.attr("ndim").cast<int>() == 0)
    throw py::type_error(fmt::format("{} is a file name or a dense array, not {}", name,
                                     Py_TYPE(value.ptr())->tp_name));
  return Gather(is_pandas ? py::list(py::make_tuple(values))
                          : py::list(values.attr("reshape")(py::len(values), -1).attr("T")),
                name);
}

void RefuseReordered(py::handle one, py::handle other, const std::string& both) {
  if (!py::hasattr(one, "iloc") || !py::hasattr(other, "iloc") || py::len(one) != py::len(other))
    return;
  const py::object first = one.attr("index");
  const py::object second = other.attr("index");
  if (!py::bool_(first.attr("equals")(second)) &&
      py::bool_(first.attr("isin")(second).attr("all")()))
    Refuse("{} have the same index in different orders; align them, or pass plain arrays", both);
}

}  // namespace replicurve::python
