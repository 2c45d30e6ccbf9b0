solocron_library(redis . solocron_base Qt6::Network ${HIREDIS_LIBRARY})
