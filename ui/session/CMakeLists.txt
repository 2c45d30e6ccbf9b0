solocron_library(ui_session . solocron_ui_models qt6keychain)
