#include "replicurve/spectrum_file.h"

#include <random>

#include "tests/testing.h"

namespace replicurve::testing {
namespace {

std::vector<double> Flattened(const Spectrum& spectrum) {
  std::vector<double> numbers;
  for (const auto& [eigenvalue, power, multiplicity] : spectrum.Levels(100)) {
    numbers.insert(numbers.end(), {eigenvalue, power, multiplicity});
  }
  return numbers;
}

std::string RefusalOfFile(const std::string& name) {
  return Refusal([&] { static_cast<void>(ReadSpectrum(name)); });
}

TEST_CASE("Text as people save it gives the clean file's spectrum") {
  const TemporaryFolder folder;
  const std::string text = GENERATE(
      as<std::string>(), "eigenvalue,power\n0.5,0.25\n0.001,2\n", "0.5 0.25\n0.001 2",
      "  0.5 \t  0.25  \n\n  1.0D-3   +2.\n",
      "\xEF\xBB\xBF\"Eigenvalue\",\"POWER\"\r\n\"0.5\",\"0.25\"\r\n,\r\n0.001,2\r\n",
      "power\teigenvalue\r0.25\t0.5\r2\t1e-3\r", "eigenvalue;power\n0,5;0,25\n0,001;2\n",
      "0,5 0,25\n0,001 2\n", "eigenvalue,power\n\"0,5\",\"0,25\"\n\"0,001\",2\n",
      "Run 7, 2024\nridge,0.01\n\neigenvalue, power\n0.5, 0.25\n# halfway\n0.001, 2 # last\n",
      "My spectrum\n0.5,0.25\n0.001,2\n", "sep=;\neigenvalue;power;;\n0.5;0.25;;\n0.001;2;;\n",
      "# power eigenvalue\n0.25 0.5\n2 0.001\n", "# k eigenvalue power\n1 0.5 0.25\n2 0.001 2\n",
      "% power eigenvalue\n0.25 0.5\n2 0.001\n", " eigenvalue power\n0 0.5 0.25\n1 0.001 2\n",
      ",eigenvalue,power\n0,0.5,0.25\n1,0.001,2\n",
      "\"eigenvalue\" \"power\"\n\"1\" 0.5 0.25\n\"2\" 0.001 2\n",
      "k,eigenvalues,powers,remark\n1,0.5,0.25,\"big, \"\"first\"\"\none\"\n2,0.001,2,\n",
      "eigenvalue,power,multiplicity\n0.001,2,1\n0.5,0.25,1.0\n");
  CAPTURE(text);
  CHECK(Flattened(ReadSpectrum(WriteFile("s.txt", text))) ==
        std::vector<double>{0.5, 0.25, 1, 0.001, 2, 1});
}

TEST_CASE("Faulty or ambiguous text is refused with its cause") {
  const TemporaryFolder folder;
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"", "no rows of numbers"},
      {"eigenvalue,power\n", "no rows of numbers"},
      {"eigenvalue,power\nNA,1\n0.5,1\n", "line 2, column 1 (eigenvalue): 'NA'"},
      {"1,1\n#DIV/0!,1\n", "line 2, column 1: '#DIV/0!'"},
      {"0.5,oops\n0.2,1\n", "line 1, column 2: 'oops'"},
      {"eigenvalue,power\n1,1\n0.5,\n0.2\n", "3 eigenvalues but 1 powers"},
      {"eigenvalue,power\n1,1\n0.5,1,4\n", "line 3: 3 cells"},
      {"# note\n1,1\n\n-0.2,1\n", "line 4: the eigenvalue -0.2 is negative"},
      {"# eigenvalue multiplicity\n0.5 3\n", "no column named 'power'"},
      {"eigenvalue,power\nNA,NA\n1,1\n", "line 2, column 1"},
      {"eigenvalue,power,degeneracy\n1,1,1\n0.5,1,2\n", "could hold multiplicities"},
      {"lambda,power\n1,1\n", "no column named 'eigenvalue'"},
      {"eigenvalue,power,mult\n1,1,5\n0.5,1,9\n", "'mult' could hold multiplicities"},
      {"eigenvalue;power\n1,250;2\n", "decimals or thousands"},
      {"eigenvalue;power\n0,5;2.5\n", "one decimal mark"},
      {"eigenvalue\n1,5\n0,25\n", "only a column of eigenvalues"},
      {"0,1\n0.5,0.25\n", "pandas"},
      {"1\n0.5\n", "--spectrum-power"},
      {"1.0,2\n0.5,\"1\n0.2,1\n", "never closed"},
      {std::string("1\0,\0", 4), "UTF-8"},
  }));
  CHECK_THAT(RefusalOfFile(WriteFile("s.csv", text)), Mentions(cause) && Mentions("s.csv"));
}

TEST_CASE("NumPy arrays of any type and layout give the same numbers") {
  const std::string archive = Fixture("levels.npz:");
  const std::vector<double> expected = {4, 1.5, 2, 0.5, 0.25, 3, 0.125, 2, 1, 0.0625, 0.5, 7};
  CHECK(Flattened(ReadSpectrum(Fixture("levels.npy"))) == expected);
  for (const char* member : {"table", "half", "big_endian", "fortran", "wide"}) {
    CHECK(Flattened(ReadSpectrum(archive + member)) == expected);
  }
  CHECK(ReadSpectrum(archive + "integers").trace() == 5);
  CHECK(ReadSpectrum(archive + "flags").signal() == 1);
  CHECK(ReadSpectrum(archive + "eigenvalues", archive + "powers").signal() == 4.25);
}

TEST_CASE("Unusable NumPy files are refused by name") {
  const TemporaryFolder folder;
  const std::string archive = Fixture("levels.npz");
  CHECK_THAT(RefusalOfFile(archive + ":pickled"), Mentions("never loaded"));
  CHECK_THAT(RefusalOfFile(archive + ":cube"), Mentions("3 dimensions"));
  CHECK_THAT(RefusalOfFile(archive + ":imaginary"), Mentions("<c16"));
  CHECK_THAT(RefusalOfFile(archive), Mentions("table, eigenvalues"));
  CHECK_THAT(RefusalOfFile("absent.npy"), Mentions("absent.npy: No such file"));
  CHECK_THAT(Refusal([&] {
               static_cast<void>(ReadSpectrum(archive + ":eigenvalues", WriteFile("p", "1\n2\n")));
             }),
             Mentions("4 eigenvalues but 2 powers"));
  const std::string whole = ReadFile(Fixture("levels.npy"));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    CHECK_THAT(RefusalOfFile(WriteFile("cut.npy", whole.substr(0, size))), Mentions("cut.npy"));
  }
  CHECK_THAT(RefusalOfFile(WriteFile("cut.npz", ReadFile(archive).substr(0, 500))),
             Mentions("cut.npz is truncated"));
}

TEST_CASE("A damaged file is read or refused, and nothing else") {
  const TemporaryFolder folder;
  const auto [name, bytes] = GENERATE(table<std::string, std::string>(
      {{"s.csv", "Title\n,eigenvalue,\"power\"\n0,0.5,0.25\n# c\n1,1e-3,2\n"},
       {"s.npy", ReadFile(Fixture("levels.npy"))},
       {"s.npz", ReadFile(Fixture("levels.npz"))}}));
  std::mt19937 engine(1);
  const std::string replacements = ",;\"#\n 09-e'()\xFF";
  for (int trial = 0; trial < 500; ++trial) {
    std::string damaged = bytes;
    for (int i = 0; i <= trial % 6; ++i)
      damaged[engine() % bytes.size()] = replacements[engine() % replacements.size()];
    CHECK_NOTHROW(RefusalOfFile(WriteFile(name, damaged) + (name == "s.npz" ? ":table" : "")));
  }
}

}  // namespace
}  // namespace replicurve::testing
