#include <undula/params.hpp>
#include <undula/variations.hpp>

#include "tests/scene/scenes.hpp"

namespace undula::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

Scene with_table(std::string_view table, const std::string& more = "",
                 const std::vector<std::string>& overrides = {}) {
  Scene scene = ball_with(more, overrides);
  parse_params(scene, table, "p.csv", overrides);
  return scene;
}

std::map<std::string, double> row_of(const Scene& scene, std::int64_t world) {
  std::map<std::string, double> row;
  for (const VariedValue& varied : varied_values(scene, world)) {
    row[varied.key] = varied.value;
  }
  return row;
}

std::string utf16(std::string_view ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
  for (const char letter : ascii) {
    bytes += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  }
  return bytes;
}

TEST(Params, ReadsOneTableHoweverItIsSaved) {
  const std::string tabs = "ball.young\tball.velocity.x\r\n1500000\t-0,5\r\n2000000\t1,25\r\n";
  for (const std::string& table : std::vector<std::string>{
           "ball.young,ball.velocity.x\n1.5e6,-0.5\n2e6,1.25",
           "\ufeffball.young;ball.velocity.x\r\n1,5E+06;-0,5\r\n2000000;1,250\r\n",
           "ball.young|ball.velocity.x\r1500000|-.5\r2D6|+1.25\r", tabs, utf16(tabs, false),
           utf16(tabs, true),
           "sep=;\nball.young;ball.velocity.x\n1.500.000;\u22120,5\n2.000.000,00;125%\n",
           "\"ball.young\",\"ball.velocity.x\"\n\"1,500,000\",\"-0.5\"\n\"2 000 000\",\"1.25\"\n",
           " ball.young , \"ball.velocity.x\" \n 1.5e6\xc2\xa0, -0.5\n\t2e6 , 1.25 \n",
           "ball.young,ball.velocity.x,,\n,,,\n1.5e6,-0.5,,\n\n# a note\n2e6,1.25,,\n,,,\n",
           ("\"Sweep of ball.young,\nv2.final\";;\nYear;2024\n;;\nball.young;ball.velocity.x\n"
            "1500000;-0,5\n2000000;1,25\n"),
           "ball.young,Remarks,ball.velocity.x\n1.5e6,\"soft, slow\",-0.5\n2e6,,1.25\n",
           ",ball.young,ball.velocity.x\n0,1.5e6,-0.5\n1,2e6,1.25\n",
           "# ball.young ball.velocity.x\n1.5e+06 -5.0e-01\n2.0e+06 1.25e+00\n",
           "ball.young   ball.velocity.x\n     1.5e6   -0.5\n       2e6   1.25\n",
           ("world,status,ball.velocity.x,ball.young,max_strain\n7,ok,-0.5,1.5e6,0\n"
            "9,escaped,1.25,2e6,nan\n")}) {
    SCOPED_TRACE(table);
    const Scene scene = with_table(table);
    EXPECT_EQ(scene.simulation.worlds, 2);
    EXPECT_THAT(row_of(scene, 0),
                ElementsAre(Pair("ball.velocity.x", -0.5), Pair("ball.young", 1.5e6)));
    EXPECT_THAT(row_of(scene, 1),
                ElementsAre(Pair("ball.velocity.x", 1.25), Pair("ball.young", 2e6)));
  }
}

TEST(Params, TheRestOfTheFileDecidesWhatCouldBeThousands) {
  const auto first = [](const char* table) {
    return row_of(with_table(table), 0).at("ball.density");
  };
  EXPECT_EQ(first("ball.density,ball.young\n1.234,1e6\n"), 1.234);
  EXPECT_EQ(first("ball.density\n1,234\n0,5\n"), 1.234);
  EXPECT_EQ(first("ball.density;ball.young\n1.234;2.000.000\n"), 1234);
  EXPECT_EQ(first("ball.density;ball.young\n1,234;2.000.000\n"), 1.234);
}

TEST(Params, BadTablesAreRefusedWithLineColumnAndCauseAndChangeNothing) {
  for (const auto& [table, message] : std::initializer_list<Refused>{
           {"", "p.csv:1: no line names the columns"},
           {"young,density\n1,2", "p.csv:1: no line names the columns"},
           {"Title\nball.young\n\n", "p.csv:2: no rows follow"},
           {"ball.young\n1\nball.young\n2",
            "p.csv:3: this is a second header, after that of line 1"},
           {"T\nball.young\n1\n\nball.density;ball.young\n2;3", "p.csv:5: this is a second header"},
           {"ball.young,ball.densty\n1,2",
            "p.csv:1: column 2: unknown key 'densty' in [[body]]; did you mean 'density'?"},
           {"ball.young,density\n1,2", "p.csv:2: column 2: 'density' holds numbers, but is not"},
           {"bal.young\n1", "p.csv:1: column 1: the scene has nothing named 'bal'; did you mean"},
           {"ball.young,ball.young\n1,2", "p.csv:1: column 2: ball.young is in column 1 already"},
           {"ball.poisson\n0.3", "p.csv:1: column 1: ball.poisson cannot vary"},
           {"ball.velocity\n1", "p.csv:1: column 1: ball.velocity has several components"},
           {"ball.young\r\n1\r\n\r\n-2", "p.csv:4: column 1: ball.young must be above 0, not -2"},
           {"ball.young,ball.density\n1,", "p.csv:2: column 2: ball.density has no value"},
           {"ball.young,ball.density\n1", "p.csv:2: column 2: ball.density has no value"},
           {"ball.young,ball.density\n1,000,5", "p.csv:2: column 3: '5' has no heading"},
           {"ball.young\n#N/A", "p.csv:2: column 1: ball.young must be a finite number"},
           {"ball.young\nnan", "p.csv:2: column 1: ball.young must be a finite number"},
           {"ball.young\n1e999", "p.csv:2: column 1: ball.young must be a finite number"},
           {"ball.young\n1,23,4", "p.csv:2: column 1: ball.young must be a finite number"},
           {"ball.young\n\"1\n2", "p.csv:2: column 1: a quote opens here"},
           {"ball.young;ball.density\n5;1,234", "p.csv:2: column 2: '1,234' is ambiguous"},
           {"ball.young;ball.density\n0,5;1.234", "p.csv:2: column 2: '1.234' is ambiguous"},
           {"ball.young,ball.density\n0.5,\"1,234\"", "p.csv:2: column 2: '1,234' is ambiguous"},
           {"PK\x03\x04", "p.csv: this is a workbook"},
           {"\xff\xfe"
            "b",
            "p.csv: the file starts as UTF-16"}}) {
    Scene scene = ball_with("");
    const std::string_view text = table;
    EXPECT_THAT(refusal_of([&] { parse_params(scene, text, "p.csv"); }), StartsWith(message));
    EXPECT_TRUE(scene.variations.empty());
  }
}

TEST(Params, ASettingAboveTheHeaderIsNotIgnoredInSilence) {
  EXPECT_THAT(with_table("ball.density;900\nball.young;ball.friction\n1;0").warnings,
              ElementsAre(StartsWith("p.csv:1: ball.density is above the header")));
}

TEST(Params, ColumnsReplaceRulesAndGiveWayToOverrides) {
  const char* table = "ball.young,ball.density\n1,10\n2,20\n3,30";
  const std::string more =
      "[simulation]\nworlds = 50\n[vary]\nball.young = { values = [8, 9] }\n"
      "ball.friction = { values = [0, 1] }";
  const Scene scene = with_table(table, more);
  EXPECT_EQ(scene.simulation.worlds, 3);
  EXPECT_THAT(scene.warnings, ElementsAre("p.csv takes the place of \"ball.young\" in [vary]"));
  // Rows and cells start over, each at their own end.
  EXPECT_THAT(row_of(scene, 3), ElementsAre(Pair("ball.density", 10), Pair("ball.friction", 1),
                                            Pair("ball.young", 1)));

  const Scene set = with_table(table, more, {"ball.density=7", "simulation.worlds=2"});
  EXPECT_EQ(set.simulation.worlds, 2);
  EXPECT_FALSE(row_of(set, 1).contains("ball.density"));
  EXPECT_THAT(set.warnings, Contains(HasSubstr("--set ball.density=7 takes the place of")));

  const Scene copies = with_table(table, "spacing = 1", {"ball.copies=2", "ball_1.young=5"});
  EXPECT_THAT(row_of(copies, 1), ElementsAre(Pair("ball.density", 20), Pair("ball.young", 2),
                                             Pair("ball_1.young", 5)));
}

}  // namespace
}  // namespace undula::test
