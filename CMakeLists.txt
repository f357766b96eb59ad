cmake_minimum_required(VERSION 3.25)
project(Histolens VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Qt6 6.8 REQUIRED COMPONENTS Concurrent Core Gui Sql Svg Widgets Test)
find_package(OpenCV REQUIRED COMPONENTS core geometry imgproc)
find_package(Torch REQUIRED)
find_package(dnnl REQUIRED)
find_package(OpenMP REQUIRED)
find_package(TIFF REQUIRED)
find_package(JPEG REQUIRED)
find_package(GEOS REQUIRED)
find_package(CLI11 REQUIRED)

# OpenSlide's pkg-config file asks for development packages that it does not need.
find_library(OPENSLIDE_LIBRARY openslide REQUIRED)
find_path(OPENSLIDE_INCLUDE_DIR openslide.h PATH_SUFFIXES openslide REQUIRED)
add_library(OpenSlide::OpenSlide UNKNOWN IMPORTED)
set_target_properties(OpenSlide::OpenSlide PROPERTIES
    IMPORTED_LOCATION "${OPENSLIDE_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${OPENSLIDE_INCLUDE_DIR}")

if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
    add_link_options($<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
endif()
add_compile_definitions(QT_NO_KEYWORDS)
include_directories("${PROJECT_SOURCE_DIR}")

add_subdirectory(resources)
add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
