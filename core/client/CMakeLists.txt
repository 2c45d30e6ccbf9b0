solocron_library(client . solocron_store solocron_job tomlplusplus::tomlplusplus)
# In a unity build, GCC takes a coroutine's frame with a file-local type for a header's mistake.
target_compile_options(solocron_client PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
