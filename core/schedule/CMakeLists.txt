solocron_library(schedule . solocron_base ${CCTZ_LIBRARY})
