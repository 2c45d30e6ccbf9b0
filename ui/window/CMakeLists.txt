solocron_library(ui_window . solocron_ui_dialogs solocron_ui_pages)
