solocron_library(ui_models . solocron_client)
