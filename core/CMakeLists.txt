# The only code that includes Torch, whose headers are slow to compile.
file(GLOB nn_sources CONFIGURE_DEPENDS nn/*.cpp)
add_library(histolens_nn STATIC ${nn_sources})
target_link_libraries(histolens_nn PRIVATE torch OpenMP::OpenMP_CXX)
target_precompile_headers(histolens_nn PRIVATE <torch/nn/module.h> <torch/types.h>)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.cpp *.h)
list(REMOVE_ITEM core_sources ${nn_sources})
add_library(histolens_core STATIC ${core_sources})
target_link_libraries(histolens_core
    PUBLIC Qt6::Core Qt6::Gui opencv_core opencv_imgproc histolens_nn
    PRIVATE Qt6::Network Qt6::Sql HighFive::Include opencv_geometry openslide::openslide lcms2::lcms2
        BLAS::BLAS DNNL::dnnl OpenMP::OpenMP_CXX TIFF::TIFF JPEG::JPEG PNG::PNG GEOS::geos_c
        RapidJSON pugixml::pugixml LibArchive::LibArchive zstd::libzstd_shared)
set_target_properties(histolens_core PROPERTIES AUTOMOC ON)
target_compile_definitions(histolens_core PUBLIC HISTOLENS_VERSION="${PROJECT_VERSION}")
target_precompile_headers(histolens_core PRIVATE <QtCore> <QImage> <opencv2/imgproc.hpp>)
