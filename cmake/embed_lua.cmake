# Run with -P. Writes OUTPUT: a C++ initialiser {name, source} for each script under FOLDER, in order.
file(GLOB_RECURSE scripts RELATIVE ${FOLDER} ${FOLDER}/*.lua)
set(text "")
foreach(script IN LISTS scripts)
    file(READ ${FOLDER}/${script} source)
    string(REGEX REPLACE "\\.lua$" "" name ${script})
    string(APPEND text "{\"${name}\", R\"lua(${source})lua\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${text}")
