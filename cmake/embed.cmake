# Turns text files into C strings: kernels/copy.cl becomes embedded_copy_cl.
# cmake -DOUTPUT=path/without/extension "-DFILES=a;b" -P embed.cmake
set(header "#pragma once\n\n")
set(source "")
foreach(file IN LISTS FILES)
  get_filename_component(name "${file}" NAME)
  string(MAKE_C_IDENTIFIER "embedded_${name}" symbol)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  string(APPEND header "extern const char ${symbol}[];\n")
  string(APPEND source "const char ${symbol}[] = {${bytes} 0};\n")
endforeach()
# The digest changes whenever one of the files does.
get_filename_component(library "${OUTPUT}" NAME)
string(MD5 digest "${source}")
string(APPEND header "extern const char ${library}_digest[];\n")
string(APPEND source "const char ${library}_digest[] = \"${digest}\";\n")
file(CONFIGURE OUTPUT "${OUTPUT}.h" CONTENT "${header}" @ONLY) # rewritten only if it differs
file(WRITE "${OUTPUT}.c" "${source}")
