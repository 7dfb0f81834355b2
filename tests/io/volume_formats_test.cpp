// What holds for every volume format.

#include <clocale>
#include <locale>
#include <sstream>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/geometry/tet_topology.hpp"
#include "tests/io/volume_samples.hpp"
#include "tests/support/files.hpp"

namespace undula::test {
namespace {

using testing::IsEmpty;

std::string replaced(std::string text, std::string_view from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST(VolumeFormats, GiveBackLinearAndCurvedMeshesExactly) {
  // The box's arrays fill several buffers of the inflater.
  for (const TetMesh& mesh : {make_box({0.1, 0.2, 0.3}, 10), make_sphere(0.1, 2)}) {
    for (const Sample& sample : all_samples(mesh)) {
      SCOPED_TRACE(sample.name);
      const MeshFile file = parse(sample).solid;
      EXPECT_TRUE(file.mesh.tets == mesh.tets);
      if (sample.name.starts_with("single")) {
        EXPECT_NEAR(volume(file.mesh) / volume(mesh), 1, 1e-6);  // Single precision.
      } else {
        EXPECT_TRUE(file.mesh.nodes == mesh.nodes);
      }
      if (!sample.name.ends_with(".msh")) {  // Those have points, lines and faces too.
        EXPECT_THAT(file.warnings, IsEmpty());
      }
    }
  }
}

TEST(VolumeFormats, AreRecognisedUnderAnyExtension) {
  for (Sample sample : all_samples(two_tets())) {
    if (sample.node_file.empty()) {
      sample.name += ".txt";
      EXPECT_EQ(parse(sample).solid.mesh.tets, two_tets().tets) << sample.name;
    }
  }
}

TEST(VolumeFormats, TextMeansTheSameHoweverAnEditorSavesIt) {
  const TetMesh mesh = make_sphere(0.1, 2);
  for (const Sample& sample : all_samples(mesh)) {
    if (sample.comment.empty()) {
      continue;
    }
    const std::vector<std::pair<std::string, std::string>> changes{
        {"\n", "\r\n"},  {"\n", "\r"},   {" ", "\t"},
        {"\n", " \t\n"}, {"\n", "\n\n"}, {"\n", "\n   "},
        {"e-", "D-"},    {"e+", "d+"},   {"\n", "\n" + sample.comment + "\n"}};
    for (const auto& [from, to] : changes) {
      SCOPED_TRACE(sample.name + ": " + to);
      const std::string mark = "\xEF\xBB\xBF";
      const MeshFile file = parse({sample.name, mark + replaced(sample.contents, from, to), "",
                                   mark + replaced(sample.node_file, from, to)})
                                .solid;
      EXPECT_TRUE(file.mesh.nodes == mesh.nodes && file.mesh.tets == mesh.tets);
      EXPECT_EQ(file.warnings, parse(sample).solid.warnings);
    }
  }
}

TEST(VolumeFormats, TakeFortransExponentOfThreeDigits) {
  Sample sample = medit_samples(two_tets()).front();
  sample.contents = replaced(sample.contents, "1.25e+00", "0.125+001");
  EXPECT_EQ(parse(sample).solid.mesh.nodes, two_tets().nodes);
}

TEST(VolumeFormats, IgnoreADecimalCommaLocaleAndTheCaseAndScriptOfPaths) {
  struct Comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const Samples samples = all_samples(two_tets());
  const ScratchFolder folder;
  const std::locale previous = std::locale::global(std::locale(std::locale(), new Comma));
  std::setlocale(LC_NUMERIC, "de_DE.UTF-8");  // For the C library too, where it is installed.
  for (const Sample& sample : samples) {
    std::string name = sample.name;
    std::ranges::transform(name, name.begin(), [](char letter) { return std::toupper(letter); });
    name.insert(0, "K\xC3\xB6rper \xE8\x84\xB3 ");
    folder.write(replaced(name, ".ELE", ".NODE") + (sample.node_file.empty() ? "~" : ""),
                 sample.node_file);
    EXPECT_EQ(read_mesh(folder.write(name, sample.contents)).mesh.nodes, two_tets().nodes) << name;
  }
  std::locale::global(previous);
  std::setlocale(LC_NUMERIC, "C");
}

TEST(VolumeFormats, EveryPublicFileHasItsListedCountsAndVolume) {
  if (data_file("meshes").empty()) {
    GTEST_SKIP() << "UNDULA_TEST_DATA is not set";
  }
  std::istringstream manifest(read_text(data_file("meshes/manifest.tsv")));
  int files = 0;
  for (std::string line; std::getline(manifest, line);) {
    std::vector<std::string> fields;
    std::istringstream row(line);
    for (std::string field; std::getline(row, field, '\t');) {
      fields.push_back(field);
    }
    if (fields[6].empty() || fields[6] == "tets") {
      continue;
    }
    SCOPED_TRACE(fields[0]);
    const auto [mesh, warnings] =
        read_mesh(data_file("meshes/" + fields[0].substr(0, fields[0].find(' '))));
    const std::string label = "curved volume ";
    const std::size_t curved = line.find(label);
    const double listed =
        std::stod(curved == std::string::npos ? fields[8] : line.substr(curved + label.size()));
    const std::size_t unused = line.find(" nodes in no tet");
    EXPECT_EQ(
        std::ssize(mesh.nodes) +
            (unused == std::string::npos ? 0 : std::stol(line.substr(line.rfind(';', unused) + 1))),
        std::stol(fields[5]));
    EXPECT_EQ(mesh.tet_count(), std::stol(fields[6]));
    // The manifest has nine digits, but took the text of one file as single precision.
    EXPECT_NEAR(volume(mesh) / listed, 1, fields[0].ends_with(".vtu") ? 1e-7 : 1e-8);
    const auto listed_as = [&](const char* words) { return line.find(words) != std::string::npos; };
    EXPECT_EQ(std::ssize(warnings), listed_as(" triangle") + listed_as("in no tet"));
    EXPECT_EQ(geometry::find_parts(mesh).count > 1, listed_as("components"));
    ++files;
  }
  EXPECT_GE(files, 22);
}

}  // namespace
}  // namespace undula::test
