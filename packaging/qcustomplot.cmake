# The target `qcustomplot`: Debian's build if there is one, else built from its maker's archive.
find_library(qcustomplot_LIBRARY QCustomPlotQt6 PATH_SUFFIXES x86_64-linux-gnu)
if(qcustomplot_LIBRARY)
    find_path(qcustomplot_INCLUDE_DIR qcustomplot.h REQUIRED)
    add_library(qcustomplot SHARED IMPORTED)
    set_target_properties(qcustomplot PROPERTIES
        IMPORTED_LOCATION "${qcustomplot_LIBRARY}"
        INTERFACE_INCLUDE_DIRECTORIES "${qcustomplot_INCLUDE_DIR}"
        INTERFACE_LINK_LIBRARIES Qt6::PrintSupport
        # It has no search path of its own, and must find the same Qt as the program.
        INTERFACE_LINK_OPTIONS "LINKER:--disable-new-dtags;LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/hide-qt.map")
else()
    include(FetchContent)
    FetchContent_Declare(qcustomplot
        URL https://www.qcustomplot.com/release/2.1.1/QCustomPlot.tar.gz
        URL_HASH SHA512=2e49a9b3f7ab03bcd580e5f3c3ae0d5e8c57d3ccce0ceed9862cde7ea23e2f3672a963af988be60e504cb5aa50bc462e4b28acf577eae41cc6fea2802642dc19)
    FetchContent_MakeAvailable(qcustomplot)
    add_library(qcustomplot STATIC "${qcustomplot_SOURCE_DIR}/qcustomplot.cpp" "${qcustomplot_SOURCE_DIR}/qcustomplot.h")
    target_include_directories(qcustomplot SYSTEM PUBLIC "${qcustomplot_SOURCE_DIR}")
    target_link_libraries(qcustomplot PUBLIC Qt6::PrintSupport)
    set_target_properties(qcustomplot PROPERTIES AUTOMOC ON COMPILE_WARNING_AS_ERROR OFF)
endif()
