#include "plots/script_file.h"

#include <gnuplot-iostream.h>

#include <iomanip>

#include "io/output_file.h"

namespace replicurve {

void SaveScript(const std::filesystem::path& path, std::string_view commands,
                std::span<const DataBlock> data) {
  OutputFile file(path);
  {
    // On a file, not on its usual pipe to gnuplot, which would hide the exit status.
    Gnuplot stream(file.Reopen());
    stream << std::defaultfloat << std::setprecision(10) << commands;
    for (const DataBlock& block : data) {
      stream << block.name << " << e\n";
      stream.send1d(block.rows);
    }
    if (!stream.flush()) file.Fail();
  }
  file.Commit();
}

}  // namespace replicurve
