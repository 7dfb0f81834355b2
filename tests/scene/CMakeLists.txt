undula_add_test(scene_test
  SOURCES copies_test.cpp figure_tables_test.cpp scene_file_test.cpp overrides_test.cpp params_test.cpp
          placement_check_test.cpp saved_text_test.cpp world_sampler_test.cpp
  LIBRARIES undula_scene undula_placement)
