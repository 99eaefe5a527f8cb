# The person model, as the library `model`. It is Google's, and no part of this tree.
set(CAMFILTER_MODEL "${PROJECT_SOURCE_DIR}/model" CACHE PATH
    "The folder that has selfie_segmentation.tflite")
# The glob has CMake run again when the file appears.
file(GLOB model_file CONFIGURE_DEPENDS "${CAMFILTER_MODEL}/selfie_segmentation.tflite")

if(NOT model_file)
  message(WARNING "${CAMFILTER_MODEL} has no selfie_segmentation.tflite, so background and follow "
                  "will not work. ./dev build fetches it.")
  add_compile_definitions(CAMFILTER_PERSON_MODEL=0)
  add_library(model INTERFACE)
  set(model_left_out "/src/analysis/(person|network)[a-z_]*\\.c$")
  return()
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${model_file}")
file(SHA256 "${model_file}" model_sum)
if(NOT model_sum STREQUAL 8d13b7fae74af625c641226813616a2117bd6bca19eb3b75574621fc08557f27)
  message(FATAL_ERROR "${model_file} is damaged or of another version. Delete it, and ./dev build "
                      "fetches the right one.")
endif()

add_compile_definitions(CAMFILTER_PERSON_MODEL=1)
set(model_left_out "/src/analysis/nobody\\.c$")
add_executable(tflite_to_c src/analysis/model/tflite_to_c.c)
target_link_libraries(tflite_to_c PRIVATE m)
set(model_tables "${PROJECT_BINARY_DIR}/generated/person_model.c")
add_custom_command(OUTPUT "${model_tables}"
                   COMMAND tflite_to_c person_model "${model_file}" >"${model_tables}"
                   DEPENDS tflite_to_c "${model_file}")
add_library(model STATIC "${model_tables}")
