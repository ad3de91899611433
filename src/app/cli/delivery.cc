#include "app/cli/delivery.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <exception>
#include <system_error>

#include "app/cli/terminal.h"
#include "io/results/table_text.h"

namespace replicurve {
namespace {

void PrintTable(const Table& table, int threads) {
  if (IsTerminal(stdout)) {
    Print(AlignedText(table, SizeOf(stdout).columns));
  } else {
    constexpr int kPipeBytes = 1 << 20;  // A roomier pipe saves waiting for the reader.
    fcntl(fileno(stdout), F_SETPIPE_SZ, kPipeBytes);
    WriteCsv(
        table, [](std::string_view text) { Print(text); }, threads);
  }
}

// Returns whether the table is left for standard output, as it also is if its file fails.
bool SaveOrLeave(const Study& study, Result& result) {
  try {
    return !result.table.columns.empty() && !study.Save(result);
  } catch (const std::system_error& error) {
    result.failures.push_back(std::string(error.what()) + "; the table went to standard output");
    return true;
  }
}

// A reader that has left, as `head` does, needs no message.
template <typename Printing>
bool TryTo(const Printing& print) {
  try {
    print();
    return true;
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::broken_pipe) Tell("replicurve", error.what());
    return false;
  }
}

}  // namespace

void Tell(const char* kind, const std::string& message) {
  static_cast<void>(std::fprintf(stderr, "%s: %s\n", kind, message.c_str()));
}

void Print(std::string_view text, std::FILE* stream) {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

bool Deliver(const Study& study, Result result) {
  const bool prints_table = SaveOrLeave(study, result);
  std::FILE* const screen = prints_table ? stderr : stdout;
  const auto [columns, lines] = SizeOf(screen);
  Drawing drawing;
  std::exception_ptr undrawn;
  try {
    drawing = study.Draw(result, std::clamp(columns, 40, 140), std::clamp(lines - 2, 16, 40));
  } catch (...) {
    undrawn = std::current_exception();
  }

  for (const std::string& note : result.notes) Tell("note", note);
  const bool printed = !prints_table || TryTo([&] { PrintTable(result.table, study.threads()); });
  for (const std::string& failure : result.failures) Tell("replicurve", failure);
  if (!result.verdict.empty()) Tell("verdict", result.verdict);
  if (undrawn) std::rethrow_exception(undrawn);
  const bool shown = TryTo([&] { Print(drawing.text, screen); });
  for (const std::string& note : drawing.notes) Tell("note", note);
  return printed && shown && result.failures.empty();
}

}  // namespace replicurve
