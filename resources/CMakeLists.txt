# An object library, so that the linker keeps the resources although no code names them.
add_library(histolens_resources OBJECT)
target_link_libraries(histolens_resources PRIVATE Qt6::Core)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.safetensors *.svg *.qss)
qt_add_resources(histolens_resources resources PREFIX / OPTIONS --no-compress FILES ${files})
