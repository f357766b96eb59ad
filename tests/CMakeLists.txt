find_package(rapidcheck REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(histolens_test_support STATIC ${support_sources})
target_link_libraries(histolens_test_support PUBLIC histolens_ui Qt6::Network Qt6::Test HighFive::Include opencv_geometry rapidcheck)
target_compile_definitions(histolens_test_support PUBLIC
    HISTOLENS_PROGRAM="$<TARGET_FILE:histolens>" HISTOLENS_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_precompile_headers(histolens_test_support PRIVATE <QtWidgets> <QtTest> <opencv2/imgproc.hpp>)
add_dependencies(histolens_test_support histolens)

function(add_test_program name source)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE histolens_test_support histolens_resources)
    target_precompile_headers(${name} REUSE_FROM histolens_test_support)
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
endfunction()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
list(FILTER test_sources EXCLUDE REGEX "/tests/nn/[^/]*$")
foreach(source IN LISTS test_sources)
    cmake_path(GET source STEM program)
    string(REGEX REPLACE "_test$" "" name ${program})
    add_test_program(${program} "${source}")
    add_test(NAME ${name} COMMAND ${program})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen;RC_PARAMS=seed=1" TIMEOUT 600)
endforeach()

# The window's long jobs run at idle priority, so a test beside them would starve them.
set_tests_properties(research scanning PROPERTIES RUN_SERIAL ON)

# The one test that includes Torch.
add_executable(learning_test nn/learning_test.cpp)
target_link_libraries(learning_test PRIVATE histolens_test_support histolens_resources torch)
set_target_properties(learning_test PROPERTIES AUTOMOC ON)
add_test(NAME learning COMMAND learning_test)

foreach(scale IN ITEMS 1.5 2)
    add_test(NAME alignment_at_${scale} COMMAND alignment_test)
    set_tests_properties(alignment_at_${scale} PROPERTIES
        ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QT_SCALE_FACTOR=${scale}" TIMEOUT 600)
endforeach()

add_test_program(viewer_tour bench/viewer_tour.cpp)
target_link_libraries(viewer_tour PRIVATE openslide::openslide)

add_test_program(annotation_tour bench/annotation_tour.cpp)
add_test_program(review_tour bench/review_tour.cpp)
add_test_program(insight_tour bench/insight_tour.cpp)
