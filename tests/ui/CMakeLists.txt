if(SOLOCRON_DESKTOP)
    solocron_subfolders()
endif()
