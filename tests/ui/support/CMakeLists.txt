solocron_library(test_ui . solocron_test_main solocron_ui_widgets)
