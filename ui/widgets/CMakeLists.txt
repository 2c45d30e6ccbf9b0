solocron_library(ui_widgets . solocron_ui_models solocron_ui_theme)
