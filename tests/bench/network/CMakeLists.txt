# The person network in XNNPACK and in our kernels, for tests/bench/person_networks.py.
find_library(XNNPACK XNNPACK)
find_library(PTHREADPOOL pthreadpool)
if(model_file AND XNNPACK AND PTHREADPOOL)
  add_library(person_networks MODULE ours.c xnnpack.c)
  target_link_libraries(person_networks PRIVATE reference ${XNNPACK} ${PTHREADPOOL})
endif()
