#include <gmock/gmock.h>
#include <pugixml.hpp>

#include "cli/bench_plot.hpp"

namespace undula::cli {
namespace {

JobResult timed(const char* job, std::int64_t size, double rate, bool bound) {
  return {.job = job,
          .size = size,
          .size_unit = "worlds",
          .item = "steps",
          .items = rate,
          .seconds = {0.9, 1, 1.2},
          .rate = rate,
          .share = 0.5,
          .bound = bound};
}

TEST(BenchPlot, HasAPanelForEachTimedJobAndLogarithmicAxes) {
  Benchmark benchmark{{"cuda", 0, "A <card> & more"}, ""};
  benchmark.results = {timed("first", 1000, 2e8, true),
                       timed("first", 10, 2e6, true),
                       timed("first", 100, 2e7, true),
                       {"broken", 1, 10, "worlds", "steps", JobStatus::failed},
                       timed("second", 1, 5, false)};
  pugi::xml_document picture;
  ASSERT_TRUE(picture.load_string(plot_benchmark(benchmark, Precision::float32).c_str()));
  EXPECT_STREQ(picture.select_node("//text[@class='title']").node().child_value(),
               "cuda: A <card> & more, single precision");
  EXPECT_EQ(picture.select_nodes("//g").size(), 2);
  EXPECT_EQ(picture.select_nodes("//polyline[@class='ceiling']").size(), 1);

  const pugi::xpath_node_set dots = picture.select_nodes("//g[1]/circle");
  ASSERT_EQ(dots.size(), 3);
  const auto step = [&](int from, const char* axis) {
    return dots[from + 1].node().attribute(axis).as_double() -
           dots[from].node().attribute(axis).as_double();
  };
  constexpr double rounding = 0.21;  // Of four coordinates, to a tenth of a pixel.
  EXPECT_GT(step(0, "cx"), 20);
  EXPECT_LT(step(0, "cy"), -20);
  EXPECT_NEAR(step(1, "cx"), step(0, "cx"), rounding);
  EXPECT_NEAR(step(1, "cy"), step(0, "cy"), rounding);
}

TEST(BenchPlot, NumbersHaveThreeDigitsAndAPrefix) {
  EXPECT_EQ(with_prefix(999), "999");
  EXPECT_EQ(with_prefix(999.7), "1 k");
  EXPECT_EQ(with_prefix(12.34e6), "12.3 M");
  EXPECT_EQ(with_prefix(3.35e12), "3.35 T");
}

}  // namespace
}  // namespace undula::cli
