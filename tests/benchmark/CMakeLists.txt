find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)

undula_add_test(benchmark_test
  SOURCES plot_test.cpp timing_test.cpp ../../cli/bench_plot.cpp ../../cli/terminal.cpp
  LIBRARIES undula_internal fmt::fmt pugixml::pugixml)
